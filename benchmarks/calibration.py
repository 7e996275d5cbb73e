"""How often the statistics name a false winner, find a true one, and cover the truth.

    python -m benchmarks.calibration [--experiments N] [--objective cost|time]

Each row simulates N experiments on independent seeds (see `simulated_runs.World`) and judges them
at alpha = 0.05. An experiment counts as a false alarm if any pair, at any point where the two do
not differ, has a winner. An interval's truth comes from the world's own distribution.
"""

import argparse
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from benchmarks.simulated_runs import EARLY, TimedWorld, World
from deadheat.core.measures import Analysis, Statistic
from deadheat.core.seeds import derive_seed
from deadheat.stats.analyse import findings_of
from deadheat.stats.errors import statistic_of
from deadheat.stats.intervals import difference

ALPHA = 0.05

CLASS = World(instances=20, runs=5)
TUNED = World(instances=20, runs=2, repeats=5, tuning=0.3, interaction=0.2)

NO_DIFFERENCE = {
    "One instance, 10 runs": World(),
    "One instance, 40 runs": World(runs=40),
    "20 instances, 5 runs": CLASS,
    "6 instances, 5 runs": replace(CLASS, instances=6),
    "Algorithms and instances interact": replace(CLASS, interaction=1),
    "Heavy ties, one instance": World(runs=20, step=1.5),
    "Heavy ties, 20 instances": replace(CLASS, step=1.5),
    "6 algorithms, one instance": World(algorithms=6),
    "6 algorithms, 20 instances": replace(CLASS, algorithms=6, interaction=0.5),
    "30% of runs fail, one instance": World(failures=0.3),
    "30% of runs fail, 20 instances": replace(CLASS, failures=0.3),
    "5 runs against 25, one instance": World(runs=(5, 25)),
    "3 runs against 10, 20 instances": replace(CLASS, runs=(3, 10), interaction=0.5),
    "1 run against 20, heavy ties, 10 instances": World(
        instances=10, runs=(1, 20), step=2, hardness=0.1
    ),
    "Differ early but not late, one instance": World(algorithms=3, late_start=3),
    "Differ early but not late, 20 instances": replace(CLASS, algorithms=3, late_start=3),
    "5 repeated tunings, 20 instances": TUNED,
    "5 repeated tunings that differ widely": replace(TUNED, tuning=1),
    "5 repeated tunings, one instance": World(runs=4, repeats=5, tuning=0.5),
    "5 repeated tunings that differ widely, 4 algorithms": replace(TUNED, algorithms=4, tuning=3),
}

FIRST_IS_BETTER = {
    "One instance, 10 runs": World(advantage=0.75),
    "20 instances, 5 runs": replace(CLASS, advantage=0.25),
    "Algorithms and instances interact": replace(CLASS, interaction=0.5, advantage=0.6),
    "Heavy ties, 20 instances": replace(CLASS, step=1.5, advantage=0.4),
    "6 algorithms, 20 instances": replace(CLASS, algorithms=6, advantage=0.35),
    "3 runs against 10, 20 instances": replace(CLASS, runs=(3, 10), advantage=0.3),
    "5 repeated tunings, 20 instances": replace(TUNED, advantage=0.75),
}

INTERVALS = {
    "One instance, 10 runs": World(advantage=0.3),
    "10 instances, 5 runs": replace(CLASS, instances=10, advantage=0.3, interaction=0.3),
    "30 instances, 5 runs": replace(CLASS, instances=30, advantage=0.3, interaction=0.3),
    "Heavy ties, 20 instances": replace(CLASS, advantage=0.3, step=1.5),
    "5 repeated tunings, 20 instances": replace(TUNED, advantage=0.3),
}

TAIL_UNSEEN = {
    "Very skewed errors, 10 instances": replace(CLASS, instances=10, advantage=0.3, hardness=1.2),
    "One instance, 10 runs, 4 in 5 optimal": World(advantage=0.3, step=1.13),
}
"""Samples that often miss the tail altogether, where no interval for a mean can cover."""

TIMED = TimedWorld(instances=20, runs=5)
SOLVERS = TimedWorld(instances=30, runs=1, interaction=0.5)

SAME_SPEED = {
    "One instance, 10 runs, half unsolved": TimedWorld(cutoff=1),
    "One instance, 40 runs, 9 in 10 unsolved": TimedWorld(runs=40, cutoff=0.53),
    "20 instances, 5 runs, a third unsolved": TIMED,
    "30 instances, 1 run, 4 in 5 unsolved": replace(SOLVERS, cutoff=0.25),
    "Long tails, and a cutoff for each instance": replace(TIMED, noise=2, sized=True),
    "Times in whole seconds, 20% of runs crash": replace(TIMED, step=1, cutoff=5, failures=0.2),
    "6 algorithms, 30 instances": replace(SOLVERS, algorithms=6),
    "1 run against 10, 4 in 5 unsolved": replace(SOLVERS, runs=(1, 10), cutoff=0.25),
    "5 repeated tunings, 20 instances": replace(TIMED, runs=2, repeats=5, tuning=0.3),
    "Both deterministic, 5 repeats, one instance": TimedWorld(repeats=5, deterministic=2),
    "One deterministic, 4 repeats, 3 in 4 unsolved": replace(
        TIMED, runs=1, repeats=4, deterministic=1, hardness=0.1, cutoff=0.7
    ),
}

FIRST_IS_FASTER = {
    "One instance, 10 runs, half unsolved": TimedWorld(cutoff=0.7, advantage=np.log(2)),
    "20 instances, 5 runs, a third unsolved": replace(TIMED, advantage=np.log(1.4)),
    "30 instances, 1 run, a third unsolved": replace(SOLVERS, advantage=np.log(2.5)),
    "10 instances, 1 run, few unsolved": replace(
        SOLVERS, instances=10, cutoff=20, advantage=np.log(12)
    ),
    "5 repeated tunings, 20 instances": replace(
        TIMED, runs=2, repeats=5, tuning=0.3, advantage=np.log(2.5)
    ),
}

STATISTICS = {
    "mean": Statistic(),
    "median": Statistic("quantile", 0.5),
    "quantile 0.75": Statistic("quantile", 0.75),
    "below 1": Statistic("below", 1.0),
}


class Rates(NamedTuple):
    at_budget: float
    over_time: float
    pointwise: float
    """Taillard's curve crosses a confidence line, each at alpha / 2, somewhere on the axis."""


class TimeRates(NamedTuple):
    any_winner: float
    first_wins: float
    overrated: float
    covered: float


def experiments(world, count, statistic=STATISTICS["mean"], traces=True):
    analysis = Analysis("absolute", statistic, ALPHA)
    for number in range(count):
        evidence = world.evidence(derive_seed(repr(world), number))
        if not traces:
            evidence = replace(evidence, improvements=evidence.improvements[:0], budget=np.nan)
        yield findings_of(evidence, evidence.runs, analysis, seed=number)


def false_winners(world, count):
    alarms = []
    for found in experiments(world, count):
        verdicts = found.verdicts
        handicapped = (found.index.pairs[:, :1] == 0) & (found.efforts < EARLY)
        equal = ~(handicapped & bool(world.late_start))
        crosses = verdicts.combined_test.p_values[equal] <= ALPHA
        alarms.append([verdicts.at_budget.any(), verdicts.over_time[equal].any(), crosses.any()])
    return Rates(*np.mean(alarms, axis=0))


def power(world, count):
    """How often the first algorithm beats the second at the budget, and anywhere on the axis."""
    verdicts = (found.verdicts for found in experiments(world, count))
    return np.mean([(each.at_budget[0] == 1, 1 in each.over_time[0]) for each in verdicts], axis=0)


def time_verdicts(world, count):
    """How often there is any winner, the first beats the second, its win survives a slow-down
    beyond its true speed-up, and the speed-up's interval holds the true one."""
    speedup, outcomes = np.exp(world.advantage), []
    for found in experiments(world, count):
        winners, (_, low, high) = found.verdicts.at_budget, found.speedups()[:, 0]
        overrated = winners[0] == 1 and found.slowdowns()[0] > speedup
        outcomes.append(
            [winners.any(), winners[0] == 1, overrated, not (low > speedup or high < speedup)]
        )
    return TimeRates(*np.mean(outcomes, axis=0))


def coverage(world, statistic, count):
    """How often the intervals hold the first algorithm's value, and its lead over the second."""
    first, second = (truth(world, statistic, advantage) for advantage in (world.advantage, 0))
    covered = []
    for found in experiments(world, count, statistic, traces=False):
        a, b = found.estimates
        _, low, high = difference(a, b, statistic, ALPHA)
        covered.append([a.low[-1] <= first <= a.high[-1], low <= first - second <= high])
    return np.mean(covered, axis=0)


def truth(world, statistic, advantage):
    """The statistic over runs that each have an instance and a tuning of their own."""
    spread = np.linalg.norm([world.instance_spread, world.interaction, world.tuning, world.noise])
    level = spread * ndtri((np.arange(100_000) + 0.5) / 100_000) - advantage
    return statistic_of(world.rounded(np.exp(level)), statistic)


def print_row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row("---", *["---:"] * (len(cells) - 1))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experiments", type=int, default=250)
    parser.add_argument("--objective", choices=["cost", "time"], help="only its rows")
    arguments = parser.parse_args()
    if arguments.objective != "time":
        print_costs(arguments.experiments)
    if arguments.objective != "cost":
        print_times(arguments.experiments)


def print_times(count):
    print_header("Equally fast", "False winners", "Interval holds 1")
    for name, world in SAME_SPEED.items():
        rates = time_verdicts(world, count)
        print_row(name, f"{rates.any_winner:.1%}", f"{rates.covered:.1%}")
    print_header("One is faster", "Speed-up", "It wins", "Survives more", "Interval holds it")
    for name, world in FIRST_IS_FASTER.items():
        _, wins, overrated, covered = time_verdicts(world, count)
        speedup = f"{np.exp(world.advantage):.2g}"
        print_row(name, speedup, f"{wins:.0%}", f"{overrated:.1%}", f"{covered:.0%}")


def print_costs(count):
    print_header("No true difference", "At the budget", "Over the axis", "Uncorrected curve")
    for name, world in NO_DIFFERENCE.items():
        print_row(name, *(f"{rate:.1%}" for rate in false_winners(world, count)))
    print_header("A true difference", "Ratio of errors", "At the budget", "Over the axis")
    for name, world in FIRST_IS_BETTER.items():
        rates = (f"{rate:.0%}" for rate in power(world, count))
        print_row(name, f"{np.exp(-world.advantage):.2f}", *rates)
    print_header("Coverage: value / difference", *STATISTICS)
    for name, world in (INTERVALS | TAIL_UNSEEN).items():
        rates = (coverage(world, statistic, count) for statistic in STATISTICS.values())
        print_row(name, *(f"{value:.1%} / {gap:.1%}" for value, gap in rates))


if __name__ == "__main__":
    main()
