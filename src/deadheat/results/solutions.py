"""The best checked solution of each instance, from the journal of the run that found it."""

from collections.abc import Iterator

import pandas as pd

from deadheat.experiment.model import InstanceClass
from deadheat.planning import keys
from deadheat.planning.specs import ClassResults, StatisticsSpec
from deadheat.store.journal import find_run
from deadheat.store.layout import Layout
from deadheat.store.shards import read_columns

_COLUMNS = ["class", "instance", "algorithm", "cost", "run_id", "solution"]


def best_solutions(spec: StatisticsSpec) -> pd.DataFrame:
    """`Record` describes it."""
    rows = [row for each, results in spec.tested for row in _rows(each, results, spec.layout)]
    table = pd.DataFrame(rows, columns=_COLUMNS)
    return table.assign(cost=spec.experiment.rules.sign * table["cost"] + 0.0)


def _rows(
    each: InstanceClass, results: ClassResults, layout: Layout
) -> Iterator[tuple[object, ...]]:
    """Of equal ones, it is the first in the design, so that it does not hang on the schedule."""
    order = ["cost", "contest", "entrant", "repeat", "run"]
    runs = pd.concat(
        read_columns(shard, ["run_id", "instance", "checked", "cost", *order[2:]])
        .loc[lambda runs: runs["checked"]]
        .assign(contest=place)
        for place, contest in enumerate(results.contests)
        for shard in contest.shards
    )
    best = {
        run.instance: run
        for run in runs.sort_values(order).groupby("instance").head(1).itertuples()
    }
    for instance in sorted(each.test.members.read(), key=lambda instance: instance.name):
        if run := best.get(instance.content):
            algorithm = results.contests[run.contest].entrants[run.entrant].algorithm
            key = keys.of_algorithm(algorithm, each.budget.of(instance))
            journal = layout.test_journal(key, instance.content)
            record = find_run(journal, run.run_id) if journal.exists() else None
            if record and (solution := record.result.solution):
                who = f"{algorithm.name} (a study's setting)" if run.contest else algorithm.name
                yield each.name, instance.name, who, run.cost, run.run_id, solution
