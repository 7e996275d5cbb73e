"""Simulated experiments whose truth is known, for calibrating and timing the statistics."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from deadheat.stats.evidence import Evidence

EARLY = 0.03


@dataclass(frozen=True)
class World:
    """Every run is drawn on its own: no two algorithms share a seed.

    A run improves at random times, log-uniform from 0.001 to 1 second. The logarithm of its
    final cost is a sum of normal terms: the instance's (sd `hardness`), the algorithm's on that
    instance (`interaction`), the tuning's (`tuning`), and the run's own (`noise`). The first
    algorithm's is lower by `advantage`, and each one's is higher than the last's by `gap`. On the
    way down the costs are a random walk above the final one.

    `runs` is per instance and repeat, for all or for each algorithm, as `tuning` may be. `step`
    rounds costs down to its multiples, which makes ties. A share `failures` of runs crash without
    a solution. Until `EARLY` seconds, every algorithm but the first is worse by `late_start`.
    """

    algorithms: int = 2
    instances: int = 1
    runs: int | tuple[int, ...] = 10
    repeats: int = 1
    improvements: int = 12
    hardness: float = 0.5
    interaction: float = 0.0
    tuning: float | tuple[float, ...] = 0.0
    noise: float = 0.5
    advantage: float = 0.0
    gap: float = 0.0
    step: float = 0.0
    failures: float = 0.0
    late_start: float = 0.0

    def evidence(self, seed: int) -> Evidence:
        rng = np.random.default_rng(seed)
        instance, algorithm, repeat, run = self._design()
        tuning = np.reshape(self.tuning, (-1, 1))
        level = (
            rng.normal(0, self.instance_spread, self.instances)[instance]
            + rng.normal(0, self.interaction, (self.instances, self.algorithms))[
                instance, algorithm
            ]
            + rng.normal(0, tuning, (self.algorithms, self.repeats))[algorithm, repeat]
            + rng.normal(0, self.noise, len(run))
            - self.advantage * (algorithm == 0)
            + self.gap * algorithm
        )
        failed = rng.random(len(run)) < self.failures
        row, seconds, cost = self._improvements(np.exp(level), algorithm > 0, failed, rng)
        final = np.full(len(run), np.inf)
        np.minimum.at(final, row, cost)
        names = [f"i{each}" for each in range(self.instances)]
        runs = {
            "class": "simulated",
            "algorithm": pd.Categorical.from_codes(algorithm, self.names),
            "repeat": repeat,
            "instance": pd.Categorical.from_codes(instance, names),
            "run": run,
            "status": pd.Categorical.from_codes(failed.astype(int), ["ok", "crashed"]),
            "cost": final,
            "cpu_seconds": 1.0,
            "work": 1e6,
        }
        improvements = {"row": row, "cost": cost, "cpu_seconds": seconds, "work": 1e6 * seconds}
        instances = {"class": "simulated", "instance": names, "reference": 0.0, "proven": True}
        return Evidence(
            pd.DataFrame(runs),
            pd.DataFrame(improvements, copy=False),
            pd.DataFrame(instances | {"random_cost": np.nan, "worst_cost": np.nan}),
            effort="cpu_seconds",
            budget=1.0,
        )

    @property
    def names(self) -> list[str]:
        return [f"a{each}" for each in range(self.algorithms)]

    @property
    def instance_spread(self) -> float:
        return self.hardness if self.instances > 1 else 0.0

    def rounded(self, cost):
        return np.floor(cost / self.step) * self.step if self.step else cost

    def _design(self):
        runs = np.broadcast_to(self.runs, self.algorithms)
        cells = np.indices((self.instances, self.algorithms, self.repeats, runs.max()))
        return cells[:, cells[3] < runs[cells[1]]]

    def _improvements(self, final, starts_late, failed, rng):
        shape = len(final), self.improvements
        seconds = np.sort(10 ** rng.uniform(-3, 0, shape))
        cost = rng.exponential(3 / self.improvements, shape)
        cost[:, 0] = 0
        cost = (np.cumsum(cost, axis=1, out=cost) + final[:, None])[:, ::-1]
        cost = self.rounded(cost)
        if self.late_start:
            # Every run reports again at EARLY, so from then on nothing of the handicap is left.
            last_early = np.maximum((seconds < EARLY).sum(axis=1) - 1, 0)
            seconds[np.arange(len(final)), last_early] = EARLY
            cost = cost + self.late_start * (starts_late[:, None] & (seconds < EARLY))
        kept = np.ones(shape, dtype=bool)
        kept[:, 1:] = cost[:, 1:] < cost[:, :-1]
        kept[failed] = False
        return np.repeat(np.arange(len(final)), kept.sum(axis=1)), seconds[kept], cost[kept]


@dataclass(frozen=True)
class TimedWorld(World):
    """A `World` whose final costs are times to solve, censored at `cutoff`. The median time is 1.

    With `sized`, each instance has a cutoff of its own. The first `deterministic` algorithms have
    one run on an instance, which all their repeats share.
    """

    hardness: float = 1.5
    cutoff: float = 2.0
    sized: bool = False
    deterministic: int = 0

    def evidence(self, seed: int) -> Evidence:
        drawn = super().evidence(seed)
        runs = drawn.runs.assign(run_id=drawn.runs.index)
        is_fixed = runs["algorithm"].cat.codes < self.deterministic
        first = runs.groupby(["algorithm", "instance"], observed=True).transform("first")
        for name in ("run_id", "status", "cost"):
            runs[name] = runs[name].mask(is_fixed, first[name])
        runs = runs[~is_fixed | (runs["run"] == 0)].reset_index(drop=True)
        cutoffs = self.cutoff * 2.0 ** (self.sized * (runs["instance"].cat.codes % 5 - 2))
        runs = runs.assign(
            budget=cutoffs,
            solved_at=runs["cost"].where(runs["cost"] <= cutoffs, np.inf),
            cpu_seconds=np.minimum(runs["cost"], cutoffs),
            cost=np.inf,
        )
        steps, most = drawn.improvements[:0], float(cutoffs.max())
        return Evidence(runs, steps, drawn.instances, "cpu_seconds", most, objective="time")
