"""The tables of a `Comparison`, built from each class's findings."""
