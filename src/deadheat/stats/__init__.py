"""Statistics: from arrays to results, with no files and no plots."""
