"""How often the advised designs reach their verdict, and what they cost against the cheapest.

    python -m benchmarks.advice [--experiments N] [--set held-out|development] [--no-costs]

Each row simulates first experiments (see `simulated_runs.World`). Where one leaves the first pair
undecided, the advised design is run on a fresh seed and judged by the product's own tests. The
plans take turns. The model's constants were chosen on the development set alone.

Wins: the true advantage is uniform from 0 to 1.5 times the `reach`, which is the advantage that
the first design finds four times in five; "small" is below a quarter of it. "Pilot" is the share
won again where the first experiment had a winner. Dead heats: there is none, and the margin is half
the usual half-width of the first design's interval.

Costs are the median of the advised cheapest design, over that of the cheapest one for somebody who
knows the truth, which is searched for by simulation. For wins the advantage is half the reach.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count, islice, product
from typing import NamedTuple

import numpy as np
import pandas as pd

from benchmarks.simulated_runs import TimedWorld, World
from deadheat.core.measures import Analysis, Statistic
from deadheat.core.seeds import derive_seed
from deadheat.stats.analyse import findings_of
from deadheat.stats.findings import Findings
from deadheat.stats.tables.advice import advice
from deadheat.stats.tables.pairs import pairwise

TUNING_SECONDS = 200.0
MEAN = Analysis()

DEVELOPMENT = {
    "20 instances, 5 runs": (World(instances=20, runs=5, interaction=0.2), MEAN),
    "10 instances, 1 run": (World(instances=10, runs=1, interaction=0.2), MEAN),
    "One instance, 10 runs": (World(), MEAN),
    "5 repeats": (World(instances=15, runs=2, repeats=5, tuning=0.2, interaction=0.2), MEAN),
    "Time": (TimedWorld(instances=20, runs=3, interaction=0.4), MEAN),
}

HELD_OUT = {
    "12 instances, 10 runs, no interaction": (World(instances=12, runs=10), MEAN),
    "30 instances, strong interaction": (
        World(instances=30, runs=3, noise=0.2, interaction=0.6),
        MEAN,
    ),
    "6 instances, 4 runs": (World(instances=6, runs=4, interaction=0.15, noise=0.3), MEAN),
    "Heavy ties": (World(instances=16, runs=4, step=1.5, interaction=0.2), MEAN),
    "5 algorithms": (World(algorithms=5, instances=15, runs=3, interaction=0.25), MEAN),
    "One instance, 15 runs, ties": (World(runs=15, step=0.5), MEAN),
    "6 repeats, 12 instances": (World(instances=12, runs=3, repeats=6, tuning=0.12), MEAN),
    "5 repeats, one side tuned": (World(instances=20, runs=2, repeats=5, tuning=(0.3, 0)), MEAN),
    "5 repeats, one instance": (World(runs=4, repeats=5, tuning=0.25), MEAN),
    "Time, both deterministic": (TimedWorld(instances=40, runs=1, deterministic=2), MEAN),
    "Time, one deterministic": (
        TimedWorld(instances=25, runs=5, deterministic=1, interaction=0.3),
        MEAN,
    ),
    "The median, 10% of runs fail": (
        World(instances=25, runs=4, failures=0.1, interaction=0.2),
        Analysis(statistic=Statistic("quantile", 0.5)),
    ),
    "The share below 1": (
        World(instances=20, runs=5, interaction=0.3),
        Analysis(statistic=Statistic("below", 1.0)),
    ),
}


class Outcome(NamedTuple):
    """Whether an advised design reached its goal. NaN if none was advised."""

    advantage: float
    plan: str
    reached: float


def judged(world: World, analysis: Analysis, seed: int) -> Findings:
    """Without traces, since advice concerns the verdict at the budget."""
    evidence = replace(world, improvements=1).evidence(seed)
    tuned = dict.fromkeys(world.names, TUNING_SECONDS * (world.repeats > 1))
    evidence = replace(
        evidence, improvements=evidence.improvements[:0], tuning_seconds={"simulated": tuned}
    )
    return findings_of(evidence, evidence.runs, analysis, seed)


def reaches(goal: str, world: World, analysis: Analysis, seed: int) -> bool:
    """A win counts only if it goes to the better side."""
    found = judged(world, analysis, seed)
    if goal == "winner":
        return bool(found.verdicts.at_budget[0] == 1)
    return bool(pairwise(found)["verdict"][0] == goal)


def advised(
    goal: str, world: World, analysis: Analysis, seed: int, is_pilot: bool = False
) -> pd.DataFrame:
    """The first pair's rows for a goal: if it is undecided, or as a pilot, only if it is won."""
    found = judged(world, analysis, seed)
    if is_pilot and not found.verdicts.at_budget[0]:
        return pd.DataFrame()
    table, _ = advice(found, pairwise(found), is_pilot)
    return table[(table["a"] == "a0") & (table["b"] == "a1") & (table["goal"] == goal)]


def followed(
    goal: str, draw: Callable[[int], World], analysis: Analysis, name: str, is_pilot: bool = False
) -> Iterator[Outcome]:
    for number in count():
        seed = partial(derive_seed, name, goal, is_pilot, number)
        world = draw(seed("truth"))
        if (rows := advised(goal, world, analysis, seed("first"), is_pilot)).empty:
            continue
        if (rows := rows[rows["obstacle"] == ""]).empty:
            yield Outcome(world.advantage, "", np.nan)
            continue
        row = rows.iloc[number % len(rows)]
        fresh = replace(world, **{key: int(row[key]) for key in ("instances", "runs", "repeats")})
        yield Outcome(world.advantage, row["plan"], reaches(goal, fresh, analysis, seed("fresh")))


def four_in_five(succeeds: Callable[[float, int], bool], start: float, name: str) -> float:
    """The size that succeeds four times in five, by Robbins and Monro's search."""
    logs = [np.log(start)]
    for step in range(120):
        success = succeeds(float(np.exp(logs[-1])), derive_seed(name, step))
        logs.append(logs[-1] + (0.8 - success) * 4 / (step + 5) ** 0.85)
    return float(np.exp(np.mean(logs[40:])))


def cost_ratio(goal: str, world: World, analysis: Analysis, name: str) -> float:
    tables = (advised(goal, world, analysis, derive_seed(name, "cost", n)) for n in count())
    cheapest = pd.concat(islice((rows[:1] for rows in tables if len(rows)), 40))
    hours, usual = cheapest["cpu_hours"].fillna(np.inf).median(), cheapest.dropna().iloc[:, 4:7]
    usual = usual.median().round().astype(int)
    if world.repeats > 1:
        field = "repeats"
        instances = {1} if world.instances == 1 else {usual.instances // 2, usual.instances}
        runs = {1} if world.instances > 1 else {max(usual.runs // 2, 1), usual.runs}
        shapes = [{"instances": n, "runs": r} for n, r in product(instances, runs)]
    elif world.instances == 1:
        field, shapes = "runs", [{}]
    else:
        field, shapes = "instances", [{"runs": r} for r in {1, min(3, world.runs)}]
    start = usual[field] / 2
    return hours / min(
        _least_hours(goal, replace(world, **shape), analysis, field, start) for shape in shapes
    )


def _least_hours(goal: str, world: World, analysis: Analysis, field: str, start: float) -> float:
    def sized(size: float) -> World:
        return replace(world, **{field: max(round(size), 5)})

    def succeeds(size: float, seed: int) -> bool:
        return reaches(goal, sized(size), analysis, seed)

    best = sized(four_in_five(succeeds, start, f"{goal} {world}"))
    runs = judged(best, analysis, 0).evidence.runs
    tuning = TUNING_SECONDS * best.algorithms * best.repeats * (best.repeats > 1)
    return float(runs["cpu_seconds"].sum() + tuning) / 3600


def scales(world: World, analysis: Analysis, name: str) -> tuple[float, float]:
    """The reach and the margin."""

    def succeeds(advantage: float, seed: int) -> bool:
        return reaches("winner", replace(world, advantage=advantage), analysis, seed)

    firsts = pd.concat(pairwise(judged(world, analysis, seed))[:1] for seed in range(20))
    width = (firsts["difference_high"] - firsts["difference_low"]).median()
    return four_in_five(succeeds, 0.6, name), float(width) / 4


def wins(
    world: World, analysis: Analysis, reach: float, name: str, many: int, is_pilot: bool = False
) -> pd.DataFrame:
    def draw(seed: int) -> World:
        return replace(world, advantage=np.random.default_rng(seed).uniform(0, 1.5 * reach))

    outcomes = islice(followed("winner", draw, analysis, name, is_pilot), many)
    return pd.DataFrame(outcomes).astype({"reached": float})


def dead_heats(world: World, analysis: Analysis, name: str, many: int) -> pd.DataFrame:
    outcomes = islice(followed("dead heat", lambda _: world, analysis, name), many)
    return pd.DataFrame(outcomes).astype({"reached": float})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experiments", type=int, default=200)
    parser.add_argument("--set", choices=["held-out", "development"], default="held-out")
    parser.add_argument("--no-costs", action="store_true")
    arguments = parser.parse_args()
    print("| First experiment | Wins | Small | Larger | Pilot | Dead heats | No design | Costs |")
    print("|---|---|---|---|---|---|---|---|")
    scenarios = HELD_OUT if arguments.set == "held-out" else DEVELOPMENT
    outcomes = []
    for name, (world, analysis) in scenarios.items():
        reach, margin = scales(world, analysis, name)
        within = replace(analysis, margin=margin)
        won = wins(world, analysis, reach, name, arguments.experiments)
        level = dead_heats(world, within, name, arguments.experiments)
        outcomes += [won.assign(goal="winner"), level.assign(goal="dead heat")]
        level = level["reached"]
        again = wins(world, analysis, reach, name, arguments.experiments // 2, True)["reached"]
        is_small, won = won["advantage"] < reach / 4, won["reached"]
        shares = [won, won[is_small], won[~is_small], again, level, pd.concat([won, level]).isna()]
        cells = [f"{each.mean():.0%}" for each in shares]
        if not arguments.no_costs:
            of_win = cost_ratio("winner", replace(world, advantage=reach / 2), analysis, name)
            cells.append(f"{of_win:.1f}×, {cost_ratio('dead heat', world, within, name):.1f}×")
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
    print(pd.concat(outcomes).groupby(["goal", "plan"])["reached"].agg(["mean", "count"]))


if __name__ == "__main__":
    main()
