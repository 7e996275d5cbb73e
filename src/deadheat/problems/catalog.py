"""The built-in problems, by the names that an experiment file uses."""

from deadheat.problems.landscape.problem import Nk, Trap
from deadheat.problems.maxsat.problem import MaxSat
from deadheat.problems.problem import BuiltInProblem
from deadheat.problems.qap.problem import Qap
from deadheat.problems.tsp.problem import Tsp

PROBLEMS: dict[str, BuiltInProblem] = {
    "qap": Qap(),
    "tsp": Tsp(),
    "maxsat": MaxSat(),
    "nk": Nk(),
    "trap": Trap(),
}
