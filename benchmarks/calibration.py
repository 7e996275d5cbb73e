"""How often the statistics name a false winner, find a true one, and cover the truth.

    python -m benchmarks.calibration [--experiments N] [--only cost|time|integral|control|overall]

Each row simulates N experiments on independent seeds (see `simulated_runs.World`) and judges them
at alpha = 0.05. An experiment counts as a false alarm if any pair, at any point where the two do
not differ, has a winner. An interval's truth comes from the world's own distribution.
"""

import argparse
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from benchmarks.simulated_classes import FIRST_IS_BETTER_OVERALL, NONE_BETTER_OVERALL
from benchmarks.simulated_runs import EARLY, TimedWorld, World
from deadheat.core.measures import Analysis, Statistic
from deadheat.core.seeds import derive_seed
from deadheat.stats.analyse import findings_of
from deadheat.stats.errors import statistic_of
from deadheat.stats.intervals import difference
from deadheat.stats.tables.overall import final_results, overall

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
    "5 repeated tunings that differ a little, 6 algorithms": replace(
        TUNED, algorithms=6, tuning=0.15, interaction=0
    ),
    "5 repeated tunings of only one": replace(TUNED, tuning=(0.3, 0)),
    "5 repeated tunings of only one, that differ widely": replace(TUNED, tuning=(1, 0)),
}

FIRST_IS_BETTER = {
    "One instance, 10 runs": World(advantage=0.75),
    "20 instances, 5 runs": replace(CLASS, advantage=0.25),
    "Algorithms and instances interact": replace(CLASS, interaction=0.5, advantage=0.6),
    "Heavy ties, 20 instances": replace(CLASS, step=1.5, advantage=0.4),
    "6 algorithms, 20 instances": replace(CLASS, algorithms=6, advantage=0.35),
    "3 runs against 10, 20 instances": replace(CLASS, runs=(3, 10), advantage=0.3),
    "5 repeated tunings, 20 instances": replace(TUNED, advantage=0.75),
    "5 repeated tunings that differ a little": replace(TUNED, tuning=0.1, advantage=0.4),
}

WITH_A_CONTROL = {
    "10 algorithms, 10 instances": replace(CLASS, algorithms=10, instances=10, advantage=0.6),
    "6 algorithms, 20 instances, interacting": replace(
        CLASS, algorithms=6, interaction=0.5, advantage=0.7
    ),
    "6 algorithms, one instance": World(algorithms=6, advantage=0.9),
    "4 algorithms, 5 repeated tunings": replace(TUNED, algorithms=4, advantage=0.9),
}
"""Each is also run without its advantage, for the false winners. Likewise those below."""

BY_THE_INTEGRAL = {
    "One instance, 10 runs": World(advantage=0.9),
    "20 instances, 5 runs": replace(CLASS, advantage=0.3),
    "30% of runs fail, 20 instances": replace(CLASS, failures=0.3, advantage=0.7),
    "Equal at the end, but one starts better": replace(CLASS, late_start=20),
    "5 repeated tunings, 20 instances": replace(TUNED, advantage=0.8),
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


class OverallRates(NamedTuple):
    any_winner: float
    first_wins: float
    first_wins_a_class: float


def experiments(
    world, count, statistic=STATISTICS["mean"], traces=True, control=None, objective=None
):
    analysis = Analysis("absolute", statistic, ALPHA, control=control)
    for number in range(count):
        evidence = world.evidence(derive_seed(repr(world), number))
        evidence = replace(evidence, objective=objective or evidence.objective)
        if not traces:
            evidence = replace(evidence, improvements=evidence.improvements[:0], budget=np.nan)
        yield findings_of(evidence, evidence.runs, analysis, seed=number)


def false_winners(world, count, **settings):
    alarms = []
    for found in experiments(world, count, **settings):
        verdicts = found.verdicts
        handicapped = (found.index.pairs[:, :1] == 0) & (found.efforts < EARLY)
        equal = ~(handicapped & bool(world.late_start))
        crosses = verdicts.combined_test.p_values[equal] <= ALPHA
        alarms.append([verdicts.at_budget.any(), verdicts.over_time[equal].any(), crosses.any()])
    return Rates(*np.mean(alarms, axis=0))


def power(world, count, **settings):
    """How often the first algorithm beats the second at the budget, and anywhere on the axis."""
    verdicts = (found.verdicts for found in experiments(world, count, **settings))
    return np.mean([(each.at_budget[0] == 1, 1 in each.over_time[0]) for each in verdicts], axis=0)


def levelled(world):
    return replace(world, advantage=0.0, late_start=0.0)


def overall_verdicts(classes, count):
    """How often there is any winner over all classes, the first beats the second there, and it does
    so in some class."""
    analysis, outcomes = Analysis("absolute", alpha=ALPHA, control=classes.control), []
    for number in range(count):
        evidence = classes.evidence(derive_seed(repr(classes), number))
        finals = [
            final_results(findings_of(evidence, runs, analysis, seed=number))
            for _, runs in evidence.runs.groupby("class")
        ]
        pairs = overall(finals, analysis, seed=number)["overall"]
        outcomes.append([any(pairs["winner"]), pairs["winner"][0] == "a0", pairs["won_a"][0] > 0])
    return OverallRates(*np.mean(outcomes, axis=0))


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
    parts = {
        "cost": print_costs,
        "time": print_times,
        "integral": print_integral,
        "control": print_control,
        "overall": print_overall,
    }
    parser.add_argument("--only", choices=list(parts), help="these rows alone")
    arguments = parser.parse_args()
    for name in [arguments.only] if arguments.only else parts:
        parts[name](arguments.experiments)


def print_integral(count):
    print_header("By the integral", "False winners", "Over the axis", "Power", "By the final cost")
    for name, world in BY_THE_INTEGRAL.items():
        false = false_winners(levelled(world), count, objective="integral")[:2]
        found = (power(world, count, objective=each)[0] for each in ("integral", "cost"))
        print_row(name, *(f"{rate:.1%}" for rate in false), *(f"{rate:.0%}" for rate in found))


def print_control(count):
    print_header("With a control", "False winners", "Over the axis", "Power", "Without a control")
    for name, world in WITH_A_CONTROL.items():
        false = false_winners(levelled(world), count, control="a0")[:2]
        found = (power(world, count, traces=False, control=each)[0] for each in ("a0", None))
        print_row(name, *(f"{rate:.1%}" for rate in false), *(f"{rate:.0%}" for rate in found))


def print_overall(count):
    print_header("No difference over all classes", "False winners")
    for name, classes in NONE_BETTER_OVERALL.items():
        print_row(name, f"{overall_verdicts(classes, count).any_winner:.1%}")
    print_header("One is better", "It wins overall", "It wins some class")
    for name, classes in FIRST_IS_BETTER_OVERALL.items():
        print_row(name, *(f"{rate:.0%}" for rate in overall_verdicts(classes, count)[1:]))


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
