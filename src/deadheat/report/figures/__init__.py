"""The report's figures, one kind a file. Each is a matplotlib Figure, to use within `style`."""
