"""The power of a fresh experiment, as far as the runs of one class foretell it."""
