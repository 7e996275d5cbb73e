"""How often the advised design finds the winner, with published runs in place of simulated ones.

    python -m benchmarks.advice_on_logs LOGS [--budget WORK] [--experiments N]

The logs stand for a class. Each first experiment takes two of their algorithms at random, and
draws 12 instances and up to 3 runs on each, with replacement. So does the advised one. A win counts
only if it goes to the side that leads over all the logs.
"""

import argparse
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd

import deadheat
from benchmarks.advice import followed
from benchmarks.simulated_runs import World
from deadheat.core.measures import Analysis
from deadheat.stats.errors import Floats
from deadheat.stats.evidence import Evidence


@dataclass(frozen=True)
class Resampled(World):
    """A `World` of two algorithms whose runs are drawn from `costs` [instance, side, run]."""

    costs: Floats | None = None

    def evidence(self, seed: int) -> Evidence:
        drawn, rng = super().evidence(seed), np.random.default_rng([seed, 1])
        instance, side = (drawn.runs[key].cat.codes for key in ("instance", "algorithm"))
        instances = rng.integers(len(self.costs), size=self.instances)
        cost = self.costs[
            instances[instance], side, rng.integers(self.costs.shape[2], size=len(side))
        ]
        return replace(drawn, runs=drawn.runs.assign(cost=cost))


def pairs_of(runs: pd.DataFrame) -> list[Floats]:
    """[instance, side, run] of each pair that differs at all, with the better side first."""
    runs = runs.sort_values(["instance", "algorithm"])
    costs = runs["cost"].to_numpy().reshape(*runs[["instance", "algorithm"]].nunique(), -1)
    costs = costs - costs.min()
    sides = [costs[:, pair] for pair in np.argwhere(~np.eye(costs.shape[1], dtype=bool))]
    return [each for each in sides if np.sign(each[:, 1, :, None] - each[:, 0, None]).sum() > 0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("logs")
    parser.add_argument("--budget", type=float)
    parser.add_argument("--experiments", type=int, default=300)
    arguments = parser.parse_args()
    effort = "work" if arguments.budget else None
    results = deadheat.compare(arguments.logs, arguments.budget, effort, maximize=False)
    pairs = pairs_of(results.comparison.runs)

    def draw(seed: int) -> World:
        costs = pairs[seed % len(pairs)]
        return Resampled(instances=12, runs=min(3, costs.shape[2]), costs=costs)

    outcomes = followed("winner", draw, Analysis(), "logs")
    reached = pd.DataFrame(islice(outcomes, arguments.experiments))["reached"].astype(float)
    print(f"{len(pairs)} pairs. Wins: {reached.mean():.0%}. No design: {reached.isna().mean():.0%}")


if __name__ == "__main__":
    main()
