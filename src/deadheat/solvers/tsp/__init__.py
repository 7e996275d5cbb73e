"""The operations of the travelling salesman problem, symmetric or not."""
