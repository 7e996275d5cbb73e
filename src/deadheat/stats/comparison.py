"""The results of the statistics, as plain tables and scalars."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from deadheat.core.runs import Effort, Objective


@dataclass(frozen=True)
class Comparison:
    """The tables of errors and verdicts of all classes, with the settings that made them.

    Every table starts with `class`. Costs have the user's sign; errors are never negative.

    `value` is always the chosen statistic of the error, with instances weighing equally. Lower is
    better, except for `below`, which is a probability. `low` and `high` bound it at level
    1 − alpha, and may be infinite. `winner` is a name or "". Tables with an `effort`, and
    `leaders`, are empty where only final results are known. Where a class's budgets differ, its
    efforts are shares of the budget. `budget` is the largest of all. Counts of runs leave out the
    copies that a deterministic algorithm has in several repeats.

    Under the integral objective, a run's error at an effort is its mean up to that effort.

    Under the time objective, a run's error is its effort to solve, or `penalty` times its budget.
    The tables over time are then empty, and others gain the columns that are marked "time".
    """

    effort: Effort
    budget: float
    maximize: bool
    statistic: Literal["mean", "quantile", "below"]
    statistic_level: float
    alpha: float
    speed_factor: float
    margin: float | None
    seed: int

    classes: pd.DataFrame
    """One row per class.

    error: the kind used. instances, algorithms, repeats: how many. runs: the fewest that any
    algorithm had on any instance, over all repeats. unequal_runs: whether others had more.
    unit: "instances", or "runs" on a single instance. needed: how many units any verdict needs;
    enough: whether there were that many. covers_tuning: whether verdicts and intervals allow for
    the tuner's own randomness, as they do from 5 repeats. permutations: the most drawn by a test.
    friedman_statistic, friedman_p, critical_difference (Conover's, between mean ranks): on each
    instance's mean costs; NaN with one instance or one algorithm. least_budget, most_budget.
    Time: virtual_best (the mean penalised time of each instance's fastest algorithm), ever_solved
    (the instances that any run solved).
    """

    runs: pd.DataFrame
    """The evidence's runs, in their order, with `error` after `cost`.

    Time: solved. A solved run's clock shows when it solved its instance.
    """

    instances: pd.DataFrame
    """One row per instance: instance, reference, source, given, random_cost, worst_cost.

    `source` is "proven", "given", "improved" (a run beat the given value) or "found" (none was
    given, so it is the best that any run found).
    """

    summary: pd.DataFrame
    """One row per algorithm: algorithm, value, low, high, failed, runs, and more.

    failed: runs whose status is not ok or that have no solution. mean_error, mean_cost: whatever
    the statistic. mean_rank: Friedman's. wins, losses: its verdicts in `pairwise`. repeat_min,
    repeat_max: the spread of `value` between repeated tunings. Time: solved (runs).
    """

    pairwise: pd.DataFrame
    """One row per pair, at the budget: a, b, p_a_better, p_value (Holm's), winner, and more.

    verdict: "winner", "dead heat" or "undecided". difference, difference_low, difference_high:
    a's value minus b's; NaN, between infinite bounds, if both are infinite. slowdown: the largest
    factor tried, up to 1000, that the win survives; 1 if none, NaN without a winner or traces.
    robust: whether that reaches `speed_factor`. mean_disagrees, value_disagrees: the winner by
    ranks has the worse mean error, or the worse value. failed_a, failed_b, runs_a, runs_b.
    same_rate: whether their work per second agrees within 10%, so that one second axis serves.
    instances_needed: for an undecided pair, the instances that a win needs at as many runs on each.
    Time: speedup, speedup_low, speedup_high (b's effort over a's; NaN if neither solved anything).
    """

    over_time: pd.DataFrame
    """One row per pair and effort: a, b, effort, p_a_better, confidence, winner, robust.

    `confidence` is Taillard's curve: 1 − p where a leads and p where b leads, p being the
    leader's one-sided p-value at that point alone. It crosses alpha and 1 − alpha, the confidence
    lines, where that p-value is alpha. `winner` holds the level over the whole table.
    """

    curves: pd.DataFrame
    """One row per algorithm and effort: algorithm, effort, value, low, high, and more.

    solved: the share of runs with a solution. wins, losses: its verdicts in `over_time`.
    mean_cost, cost_low, cost_high: on a single instance, else NaN; infinite until all are solved.
    mean_of_solved: the mean error of the runs whose error is finite.
    """

    leaders: pd.DataFrame
    """Each stretch of `over_time` in which one beats every other: algorithm, start, end."""

    by_instance: pd.DataFrame
    """One row per instance and algorithm: instance, algorithm, value, mean_cost, failed, runs.

    best: the best cost of any run. gap: the mean cost's distance from the given best-known one, or
    else the best found, as a share of it. time_to_best: the mean effort of the last improvement.
    Time: solved, fastest (whether the virtual best solver picks it).
    """

    instance_verdicts: pd.DataFrame
    """Only for classes with several instances, but too few: each instance's own verdicts.

    instance, a, b, p_a_better, p_value (Holm's, over all the class's rows), winner.
    """

    by_repeat: pd.DataFrame
    """One row per algorithm and repeat: algorithm, repeat, value."""

    run_times: pd.DataFrame
    """Run-time distributions: algorithm, target_kind, target, effort, reached.

    `reached` is the share of runs with an error of at most `target`. `target_kind` is "reference"
    (an error of 0) or "median" (of all final errors in the class, if above 0 and finite).
    """

    audit: pd.DataFrame
    """One row per algorithm, on what its test runs spent. NaN is unknown.

    algorithm, runs, cpu_seconds, work, restarts (totals), work_per_second, first_solution (the
    median effort), overruns (runs more than 2% and 0.2 ms over the budget), most_spent (by any
    run, as a share of the budget), and a count for each bad status: crashed, timeout, memory,
    invalid, no_solution. Under such a budget, elapsed_seconds is a further total.
    """

    reading: str = ""
    left_out: str = ""
    are_means: bool = False
    """As in the evidence."""
    objective: Objective = "cost"
    penalty: float = 10.0
    control: str = ""

    overall: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The verdicts over all classes: see `stats.tables.overall`. It has no `class`."""

    overall_ranks: pd.DataFrame = field(default_factory=pd.DataFrame)

    advice: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The designs that would decide each undecided pair: see `stats.tables.advice`."""

    published: pd.DataFrame = field(default_factory=pd.DataFrame)
    """As in the evidence. It enters no verdict."""

    expected_times: pd.DataFrame = field(default_factory=pd.DataFrame)
    """One row per target and algorithm: algorithm, target, expected_time, reached, runs.

    `expected_time` is the effort of all runs, each up to the target, over how many `reached` it.
    """

    instance_expected_times: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The same for each `instance`."""

    target_distribution: pd.DataFrame = field(default_factory=pd.DataFrame)
    """The share of all pairs of a run and a target: algorithm, effort, reached."""
