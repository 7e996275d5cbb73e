"""From a class's findings to the tables of a `Comparison`."""
