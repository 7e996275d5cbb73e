"""The built-in solvers, one algorithm a file."""
