"""Sums of small tables over a bit string: NK landscapes and trap functions."""
