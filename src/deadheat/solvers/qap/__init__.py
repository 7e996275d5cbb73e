"""The operations of the quadratic assignment problem, on the neighbourhood of swaps."""
