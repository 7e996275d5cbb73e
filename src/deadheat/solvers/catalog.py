"""The built-in solvers: their papers, spaces and defaults. This module does not import numba.

Sizes and costs are kept out of the parameters, so that one space suits any class of instances.
"""

from dataclasses import dataclass
from pathlib import Path

from deadheat.core.expressions import Expression
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.runs import Configuration
from deadheat.core.space import Space


@dataclass(frozen=True)
class BuiltIn:
    """`helpers` names the modules that it shares with some other solvers."""

    name: str
    paper: str
    space: Space
    defaults: Configuration
    problems: tuple[str, ...]
    helpers: tuple[str, ...] = ()


def _space(*shared: Parameter, **domains: Range | Choices) -> Space:
    return Space(tuple(Parameter(name, domain) for name, domain in domains.items()) + shared)


_LOCAL_SEARCH = (
    Parameter("local_search", Choices(("none", "first", "best"))),
    Parameter(
        "scans", Range(1, 100, integer=True, log=True), Expression("local_search == 'first'")
    ),
)

_FANT = BuiltIn(
    name="fant",
    paper="Taillard (2000), An introduction to ant systems",
    space=_space(*_LOCAL_SEARCH, reinforcement=Range(0.1, 100, log=True)),
    defaults={"reinforcement": 5.0, "local_search": "first", "scans": 2},
    problems=("qap",),
    helpers=("descent", "trails"),
)

_MMAS = BuiltIn(
    name="mmas",
    paper="Stützle and Hoos (2000), MAX-MIN ant system",
    space=_space(
        *_LOCAL_SEARCH,
        ants=Range(1, 100, integer=True, log=True),
        evaporation=Range(0.01, 1, log=True),
        floor=Range(0.01, 10, log=True),
        elitism=Range(0, 1),
        patience=Range(2, 10_000, integer=True, log=True),
    ),
    defaults={
        "ants": 5,
        "evaporation": 0.2,
        "floor": 0.2,
        "elitism": 0.5,
        "patience": 100,
        "local_search": "best",
        "scans": 2,
    },
    problems=("qap",),
    helpers=("descent", "trails"),
)

_TABU = BuiltIn(
    name="tabu",
    paper="Taillard (1991), Robust taboo search for the quadratic assignment problem",
    space=_space(
        tenure=Range(0.02, 50, log=True),
        spread=Choices(("narrow", "skewed")),
        aspiration=Range(0.1, 1000, log=True),
    ),
    defaults={"tenure": 2.0, "spread": "skewed", "aspiration": 10.0},
    problems=("qap",),
)

_ANNEALING = BuiltIn(
    name="annealing",
    paper="Connolly (1990), An improved annealing scheme for the QAP",
    space=_space(
        temperature=Range(0.005, 5, log=True),
        cooling=Range(0.001, 1, log=True),
        sweeps=Range(1, 100_000, integer=True, log=True),
        growth=Range(1, 4),
    ),
    defaults={"temperature": 0.25, "cooling": 0.1, "sweeps": 100, "growth": 1.5},
    problems=("qap",),
)

SOLVERS: dict[str, BuiltIn] = {solver.name: solver for solver in (_FANT, _MMAS, _TABU, _ANNEALING)}


def source_files(problem: str, solver: str) -> list[Path]:
    """The files that decide the result of a configuration of this solver on this problem."""
    here = Path(__file__).parent
    modules = ("search", "operations", solver, *SOLVERS[solver].helpers)
    packages = [path for name in ("engine", problem) for path in (here / name).glob("[a-z]*.py")]
    return sorted([here / f"{name}.py" for name in modules] + packages)
