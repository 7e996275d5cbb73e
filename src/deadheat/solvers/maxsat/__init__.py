"""The cost of an assignment to weighted clauses, kept up to date flip by flip."""
