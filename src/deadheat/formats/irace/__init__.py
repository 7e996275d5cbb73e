"""The files that irace users already have."""
