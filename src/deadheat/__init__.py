"""Experiments on metaheuristics that a referee can trust."""
