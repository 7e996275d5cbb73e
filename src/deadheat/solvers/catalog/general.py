"""The solvers that run on every problem."""

from deadheat.core.parameters import Choices, Range
from deadheat.solvers.catalog.entry import CatalogEntry, Option


def counts(low: int, high: int) -> Range:
    return Range(low, high, integer=True, log=True)


def local_search(*choices: str) -> tuple[Option, ...]:
    """The first choice is the default."""
    kinds = Choices(tuple(k for k in ("none", "first", "best", "nearby") if k in choices))
    return (
        Option("local_search", kinds, choices[0], "See [local searches](#local-searches)."),
        Option(
            "scans", counts(1, 100), 2, "The most passes over the moves.", "local_search == 'first'"
        ),
    )


_DESCENT = local_search("nearby", "first", "best")
_DESCENT_OR_NONE = local_search("nearby", "first", "best", "none")
_GREED = Option(
    "greed",
    Range(0, 10),
    2.0,
    "An edge's trail is divided by its length to this power.",
    problems=("tsp",),
)

_ANNEALING = CatalogEntry(
    "annealing",
    "Simulated annealing, with moves tried in turn. "
    "It cannot know its budget, so it cools, reheats, and cools more slowly.",
    "Connolly (1990), An improved annealing scheme for the QAP",
    ("annealing",),
    (
        Option(
            "temperature",
            Range(0.005, 5, log=True),
            0.25,
            "The first temperature, over the mean size of a non-zero delta at the start.",
        ),
        Option(
            "cooling",
            Range(0.001, 1, log=True),
            0.1,
            "The last temperature over the first. Cooling is geometric. With hard clauses, "
            "the last temperature is relative to the deltas without their penalties.",
        ),
        Option("sweeps", counts(1, 100_000), 100, "Passes over the moves in the first cooling."),
        Option("growth", Range(1, 4), 1.5, "Each cooling is this many times as long as the last."),
    ),
)

_TABU = CatalogEntry(
    "tabu",
    "Robust tabu search.",
    "Taillard (1991), Robust taboo search for the quadratic assignment problem",
    ("tabu",),
    (
        Option(
            "tenure",
            Range(0.02, 50, log=True),
            2.0,
            "The mean number of iterations for which a move may not be undone, over the size. "
            "The mean is at least 2.",
        ),
        Option(
            "spread",
            Choices(("narrow", "skewed")),
            "skewed",
            "`narrow` draws a tenure within 10% of the mean. "
            "`skewed` draws 4u³ times the mean, with u uniform.",
        ),
        Option(
            "aspiration",
            Range(0.1, 1000, log=True),
            10.0,
            "A move left alone for this many times the number of moves is forced.",
        ),
    ),
)

_ILS = CatalogEntry(
    "ils",
    "Iterated local search: kick a local optimum, descend, and keep the result or go back.",
    "Lourenço, Martin and Stützle (2003), Iterated local search",
    ("ils", "descent"),
    (
        Option("kicks", counts(1, 100), 8, "Each perturbation has from half this many to all."),
        Option(
            "tolerance",
            Range(0.001, 10, log=True),
            0.1,
            "The temperature at which a worse optimum is kept, over the mean worsening so far.",
        ),
        Option(
            "patience",
            counts(1, 10_000),
            100,
            "Perturbations without a better solution before a restart, over the size.",
        ),
        *_DESCENT,
    ),
)

_EA = CatalogEntry(
    "ea",
    "A steady-state evolutionary algorithm; with local search, a memetic one. "
    "A child replaces the worst member, unless it is worse or a member has its cost.",
    "Merz and Freisleben (2000), Fitness landscape analysis and memetic algorithms for the "
    "quadratic assignment problem",
    ("ea", "descent"),
    (
        Option("population", counts(2, 200), 30, "The number of members."),
        Option("tournament", counts(1, 8), 1, "A parent is the best of this many members."),
        Option("crossover", Range(0, 1), 0.9, "The chance that a child has two parents."),
        Option("mutation", Range(0.1, 100, log=True), 2.0, "The mean number of kicks to a child."),
        Option(
            "patience",
            counts(1, 1000),
            10,
            "Generations with no child accepted before all members but the best are replaced.",
        ),
        *_DESCENT_OR_NONE,
    ),
)

_MMAS = CatalogEntry(
    "mmas",
    "The MAX-MIN ant system. Deposits do not depend on costs, so costs may be zero or negative.",
    "Stützle and Hoos (2000), MAX-MIN ant system",
    ("mmas", "descent", "trails"),
    (
        Option("ants", counts(1, 100), 5, "Solutions built in each iteration."),
        Option(
            "evaporation",
            Range(0.01, 1, log=True),
            0.2,
            "The share of each trail lost in an iteration, and the deposit. Trails are at most 1.",
        ),
        Option("floor", Range(0.01, 10, log=True), 0.2, "The least trail, times the size."),
        Option(
            "elitism",
            Range(0, 1),
            0.5,
            "The chance that the best solution since the last restart deposits, "
            "and not the iteration's best.",
        ),
        Option(
            "patience",
            counts(2, 10_000),
            100,
            "Iterations without a better solution before the trails are reset.",
        ),
        _GREED,
        *_DESCENT_OR_NONE,
    ),
)

_FANT = CatalogEntry(
    "fant",
    "The fast ant system: one ant, and no evaporation.",
    "Taillard (2000), An introduction to ant systems",
    ("fant", "descent", "trails"),
    (
        Option(
            "reinforcement",
            Range(0.1, 100, log=True),
            5.0,
            "Added along the best solution after each ant. "
            "The ant's own solution gets 1, and more once the search stagnates.",
        ),
        _GREED,
        *_DESCENT_OR_NONE,
    ),
)

_LOCAL_SEARCH = CatalogEntry(
    "local-search",
    "A baseline: descend from one new start after another.",
    "Lin (1965), Computer solutions of the traveling salesman problem",
    ("local_search", "descent"),
    _DESCENT,
)

_RANDOM = CatalogEntry(
    "random",
    "A baseline: draw solutions uniformly at random.",
    "Brooks (1958), A discussion of random methods for seeking maxima",
    ("random",),
    (),
)

ENTRIES = (_ANNEALING, _TABU, _ILS, _EA, _MMAS, _FANT, _LOCAL_SEARCH, _RANDOM)
