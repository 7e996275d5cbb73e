"""The statistics of one class, as arrays. `stats.tables` turns them into tables."""

from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from deadheat.core.measures import Analysis
from deadheat.stats.design import check_size
from deadheat.stats.errors import Floats, Integers, shown
from deadheat.stats.evidence import Evidence
from deadheat.stats.intervals import Estimate, estimate
from deadheat.stats.references import References
from deadheat.stats.run_index import index_runs
from deadheat.stats.sample import Sample
from deadheat.stats.significance.friedman import Friedman, friedman
from deadheat.stats.significance.permutations import Family
from deadheat.stats.significance.verdicts import Verdicts
from deadheat.stats.traces import Traces

SLOWDOWNS = (1.25, 1.5, 2, 3, 4, 6, 8, 10, 15, 20, 30, 50, 100, 300, 1000)


class Findings:
    """One class's costs, errors, estimates and verdicts, each computed when first needed.

    `runs` are the rows of the evidence that belong to the class.
    """

    def __init__(self, evidence: Evidence, runs: pd.DataFrame, analysis: Analysis, seed: int):
        self.evidence, self.analysis = evidence, analysis
        self.class_name: str = runs["class"].iloc[0]
        order = pd.Index(evidence.runs["algorithm"].unique())
        self.index, self.names = index_runs(runs, order, analysis.control)
        self.family = Family(len(self.index.pairs), analysis.alpha, seed)
        self.traces = Traces(evidence, self.names.rows)
        self.samples = [Sample(self.index, each) for each in range(self.index.algorithms)]
        given = evidence.instances[evidence.instances["class"] == self.class_name]
        kind = analysis.error if evidence.objective != "time" else "absolute"
        self.references = References(
            given, self.traces.final, self.index, self.names, kind, evidence.maximize
        )

    @property
    def error_kind(self) -> str:
        return self.references.kind

    @property
    def has_results(self) -> NDArray[np.bool_]:
        """[pair]: whether its values tell anything, as a dead heat requires."""
        return np.ones(len(self.index.pairs), dtype=bool)

    @property
    def runs_made(self) -> Integers:
        """[instance, algorithm], without copies."""
        return self.index.distinct.runs

    @cached_property
    def efforts(self) -> Floats:
        return self.traces.axis()

    @cached_property
    def costs(self) -> Floats:
        """[point, run]"""
        return self.traces.costs_at(self.efforts)

    @cached_property
    def errors(self) -> Floats:
        """[point, run]"""
        return self.references.errors(self.costs)

    @cached_property
    def estimates(self) -> list[Estimate]:
        statistic, alpha = self.analysis.statistic, self.analysis.alpha
        return [estimate(self.errors[:, s.places], s, statistic, alpha) for s in self.samples]

    @cached_property
    def verdicts(self) -> Verdicts:
        return Verdicts(self.index, self.costs, self.family)

    @property
    def is_ok(self) -> NDArray[np.bool_]:
        """[run]"""
        return np.asarray(self.evidence.runs["status"] == "ok", dtype=bool)[self.names.rows]

    @cached_property
    def failed(self) -> NDArray[np.bool_]:
        """[run]"""
        return np.asarray(~self.is_ok | np.isinf(self.traces.final))

    @cached_property
    def times_to_best(self) -> Floats:
        """[run]: the effort of its last improvement; infinite if it has no solution."""
        return self.traces.efforts_to(self.traces.final)

    @cached_property
    def spent(self) -> Floats:
        """[run]: its effort, up to its budget. A log that stops at an improvement does not say when
        the run did, so it counts as all of the budget."""
        logged = self.column(self.evidence.effort)
        if not self.evidence.has_ends:
            last = np.nan_to_num(self.times_to_best, posinf=0)
            logged = np.where(logged > last, logged, np.nan)
        return np.fmin(logged, self.traces.budgets)

    @cached_property
    def mean_costs(self) -> Floats:
        """[instance, algorithm]"""
        return self.means_of(self.traces.final)

    @cached_property
    def instance_means(self) -> Floats:
        """[instance, algorithm]: the mean of what is minimised."""
        return self.mean_costs

    def means_of(self, values: Floats) -> Floats:
        """[instance, algorithm]. Summed above the lowest, so that equal results tie exactly."""
        lowest = np.nan_to_num(self.index.lowest(values), posinf=0)
        excess = self.sums(values - lowest[self.index.instance_of_run])
        return np.asarray(lowest[:, None] + excess / self.index.runs)

    @cached_property
    def mean_errors(self) -> Floats:
        """[algorithm]"""
        return np.asarray((self.sums(self.errors[-1]) / self.index.runs).mean(axis=0))

    @cached_property
    def friedman(self) -> Friedman:
        return friedman(self.instance_means)

    def sums(self, values: NDArray[np.generic]) -> Floats:
        """[instance, algorithm] from one value per run."""
        sums = np.add.reduceat(values, self.index.starts[:, :, 0].ravel(), dtype=float)
        return np.asarray(sums.reshape(self.index.runs.shape))

    def count(self, flags: NDArray[np.bool_]) -> Integers:
        """[algorithm]: how many of its runs are flagged."""
        return np.asarray(self.counts_by_instance(flags).sum(axis=0))

    def counts_by_instance(self, flags: NDArray[np.bool_]) -> Integers:
        """[instance, algorithm], without copies."""
        return self.sums(flags & self.index.is_original).astype(int)

    def column(self, name: str) -> Floats:
        """[run]: a number that the evidence may hold on each run."""
        runs = self.evidence.runs
        if name not in runs:
            return np.full(len(self.names.rows), np.nan)
        return np.asarray(runs[name].to_numpy(dtype=float, na_value=np.nan)[self.names.rows])

    def signed(self, costs: Floats) -> Floats:
        """Costs as the user knows them."""
        return shown(costs, self.evidence.maximize)

    def robust(self) -> NDArray[np.bool_]:
        """[pair, point]: whether the winner still wins when it is `speed_factor` times slower."""
        if not self.traces.known:
            return np.zeros(self.verdicts.over_time.shape, dtype=bool)
        return self.verdicts.robust(self.traces.costs_at(self.efforts / self.analysis.speed_factor))

    def slowed(self, factors: Floats) -> Floats | None:
        """[factor, run]: the final costs on machines so many times slower, if they are known."""
        if not self.traces.known:
            return None
        return self.traces.costs_at(self.traces.budget / factors[::-1])[::-1]

    def slowdowns(self) -> Floats:
        """[pair]: the largest that the win at the budget survives."""
        won = self.verdicts.at_budget != 0
        factors = np.union1d(SLOWDOWNS, [self.analysis.speed_factor])
        if (slowed := self.slowed(factors)) is None:
            return np.full(len(won), np.nan)
        survived = self.verdicts.slowdowns_survived(slowed)
        return np.where(won, np.append(1.0, factors)[survived], np.nan)

    def refuse_excess(self) -> None:
        """Refuse a class that is too large, before any pair is tested."""
        index, alpha = self.index, self.analysis.alpha
        most_runs = int(index.runs.sum(axis=1).max())
        has_traces, has_control = self.traces.known, index.control is not None
        check_size(index.algorithms, index.instances, most_runs, alpha, has_traces, has_control)
