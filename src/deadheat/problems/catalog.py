"""The built-in problems, by the names that an experiment file uses."""

from deadheat.problems.problem import BuiltInProblem
from deadheat.problems.qap.problem import Qap

PROBLEMS: dict[str, BuiltInProblem] = {"qap": Qap()}
