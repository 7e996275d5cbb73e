"""The least numbers of instances and runs that allow a verdict. Needs no numpy."""

from itertools import count
from math import ceil, comb

from deadheat.core.errors import DeadheatError

REPEATS_NEEDED = 5
"""From this many repeated tunings, a verdict concerns the algorithms under their tuners."""
UNITS_TO_PLAN_FROM = 4
"""The fewest instances, or runs of each side on one instance, that give advice on sample size."""
POINTS = 50
"""On the axis of effort."""
MOST_PAIRED_SETTINGS = 12
"""Of a sweep. The grid of their diagrams fills a page."""

MOST_ALGORITHMS = 250
MOST_PERMUTATIONS = 1_000_000
MOST_RUNS_ON_AN_INSTANCE = 100_000
MOST_LEADS = 50_000_000
_FEWEST_PERMUTATIONS = 4096


def pairs_tested(algorithms: int, has_control: bool = False) -> int:
    return algorithms - 1 if has_control else comb(algorithms, 2)


def permutations_needed(pairs: int, alpha: float) -> int:
    return max(_FEWEST_PERMUTATIONS, ceil(20 / (alpha / max(pairs, 1))))


def check_size(
    algorithms: int,
    instances: int,
    runs_on_one: int,
    alpha: float,
    has_traces: bool = True,
    has_control: bool = False,
) -> None:
    """Refuse a class that is too large to analyse."""
    pairs = pairs_tested(algorithms, has_control)
    if algorithms > MOST_ALGORITHMS:
        raise DeadheatError(
            f"there are {algorithms:,} algorithms, and the limit is {MOST_ALGORITHMS}. "
            "Compare fewer algorithms."
        )
    if (needed := permutations_needed(pairs, alpha)) > MOST_PERMUTATIONS:
        raise DeadheatError(
            f"{algorithms} algorithms at alpha {alpha:g} need {needed:,} permutations, and the "
            f"limit is {MOST_PERMUTATIONS:,}. Compare fewer algorithms, "
            f"{'' if has_control else 'name a control, '}or raise alpha."
        )
    if runs_on_one > MOST_RUNS_ON_AN_INSTANCE:
        raise DeadheatError(
            f"one instance has {runs_on_one:,} runs, and the limit is "
            f"{MOST_RUNS_ON_AN_INSTANCE:,}. Use fewer runs."
        )
    if instances > (limit := MOST_LEADS // (max(pairs, 1) * (POINTS if has_traces else 1))):
        raise DeadheatError(
            f"there are {instances:,} instances, and the limit for {algorithms} algorithms is "
            f"{limit:,}. Split the class, or compare fewer algorithms."
        )


def instances_needed(algorithms: int, alpha: float, has_control: bool = False) -> int:
    """The fewest instances on which winning every one names a winner."""
    pairs = pairs_tested(algorithms, has_control)
    return next(n for n in count(1) if _is_enough(2**n, pairs, alpha))


def runs_needed(algorithms: int, alpha: float, has_control: bool = False) -> int:
    """The fewest runs of each algorithm on one instance that can name a winner."""
    pairs = pairs_tested(algorithms, has_control)
    return next(n for n in count(1) if _is_enough(comb(2 * n, n), pairs, alpha))


def are_enough_runs(one: int, other: int, pairs: int, alpha: float) -> bool:
    """Whether so many runs of two algorithms on one instance can name a winner."""
    return _is_enough(comb(one + other, one), pairs, alpha)


def _is_enough(outcomes: int, pairs: int, alpha: float) -> bool:
    """The two most lopsided of all equally likely outcomes must fit in one pair's share."""
    return 2 * pairs / outcomes <= alpha
