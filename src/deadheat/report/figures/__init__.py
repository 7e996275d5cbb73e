"""One kind of figure a file. Each returns a matplotlib Figure, to be used within `style`."""
