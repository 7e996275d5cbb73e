"""The cost of a bit string on an NK or trap landscape, kept up to date flip by flip."""
