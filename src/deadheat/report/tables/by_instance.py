"""The table by instance, as papers print it: best, mean, gap and time to best."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np

from deadheat.report.tables.instance_columns import Column, InstanceColumns, spelling_of
from deadheat.report.tables.table import UNKNOWN, Bold, Table
from deadheat.report.text.budgets import budget_range
from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS, count, listed
from deadheat.stats.errors import Floats

_MARKS = {
    "*": "* marks a new best-known value, whose solution was checked.",
    "†": "† marks a claim to a new best-known value, with no solution checked.",
    "‡": "‡ marks the best value found here, where no best-known one was given.",
}


def by_instance_table(view: ClassView, most_cells: int) -> Table:
    """Past `most_cells`, the later instances count only in the means."""
    if "best" not in view.comparison.by_instance:  # format 1 lacks it
        return Table.empty()
    results = InstanceColumns(view)
    columns, names = list(results.all()), list(results.instances.index)
    shown = names[: max(1, most_cells // len(columns))]
    cells = [[each.spell(value) for value in each.values[: len(shown)]] for each in columns]
    marks = set()
    for place, row, mark in chain(
        _records(view, results, columns, len(shown)), _stand_ins(view, results, len(shown))
    ):
        cells[place][row] += mark
        marks.add(mark)
    losses = np.array([each.sign * each.values[: len(shown)] for each in columns], dtype=float)
    losses[:, ~results.has_results[: len(shown)]] = np.inf
    rows = [
        [name, *_emboldened(columns, texts, losses[:, row])]
        for row, (name, *texts) in enumerate(zip(shown, *cells, strict=True))
    ]
    totals = list(_totals(results, columns)) if names[1:] else []
    notes = [*_caption(view, results), *(_MARKS[mark] for mark in sorted(marks))]
    if len(shown) < len(names):
        notes.append(f"It shows the first {len(shown):,} instances, and its means are over all.")
    return Table(
        view.marked(" ".join(notes)),
        ["Instance", *(each.heading for each in columns)],
        rows + totals,
        groups=["", *(each.group for each in columns)],
        totals=len(totals),
        repeated=0 if view.is_timed else 1,
    )


def _caption(view: ClassView, results: InstanceColumns) -> Iterator[str]:
    row = view.class_row
    runs = f"{'at least ' * bool(row.unequal_runs)}{count(row.runs, view.run_noun)}"
    if view.comparison.are_means:
        yield f"Mean results on {view.scope}."
    else:
        yield f"Results on {view.scope}, from {runs} of each algorithm on each."
    if view.is_timed:
        yield (
            f"It gives the runs that solved the instance, and the {view.measure.name}. An unsolved "
            f"run counts as {view.comparison.penalty:g} times its cutoff of {budget_range([view])}."
        )
    if view.pairs:
        yield "Bold marks the best of all algorithms."
    if results.has_gaps:
        yield f"Gaps are to the {results.known_heading.lower()} value, in percent of it."
    if not view.is_timed:
        yield from _other_bests(view, results)
    if view.is_integral:
        yield f"The {results.integral_heading.lower()} column has the {view.measure.name}."
    if heading := results.time_unit[0]:
        clock = CLOCKS[view.comparison.effort]
        yield f"{heading.split()[0]} is the mean {clock} until a run found its best solution."
    if results.published:
        yield "Published results had other budgets and machines, and enter no verdict."


def _other_bests(view: ClassView, results: InstanceColumns) -> Iterator[str]:
    """What would puzzle a reader who works the numbers out."""
    instances, rows = results.instances, view.rows(view.comparison.by_instance)
    shown = (results.sign * rows["best"]).groupby(rows["instance"]).min().reindex(instances.index)
    is_ours = instances["source"].isin(["improved", "found"]) & bool(view.provenance)
    hidden = instances["reference"][is_ours & (results.sign * instances["reference"] < shown)]
    if len(hidden):
        where = (f"{name} ({value:.12g})" for name, value in hidden.items())
        yield f"Runs outside this comparison did better still on {listed(where, 4)}."
    if (instances["source"] == "improved").any():
        yield "All errors but these gaps are measured against the improved values."


def _totals(results: InstanceColumns, columns: list[Column]) -> Iterator[list[str]]:
    """A published column with a gap has none, since it would be over other instances."""
    means = np.array([each.values.mean() for each in columns])
    texts = [each.spell_mean(mean) for each, mean in zip(columns, means, strict=True)]
    yield ["Mean", *_emboldened(columns, texts, means * [each.sign for each in columns])]
    has_own = [each.is_cost and each.rivals != "Mean" and bool(each.group) for each in columns]
    if results.has_gaps and (results.published or not results.has_one_run):
        gaps = np.array([results.mean_gap(each) for each in columns])
        spell = spelling_of(gaps[has_own])
        texts = [spell(gap) if own else "" for own, gap in zip(has_own, gaps, strict=True)]
        yield ["Gap (%)", *_emboldened(columns, texts, gaps)]


def _emboldened(columns: list[Column], texts: list[str], losses: Floats) -> list[str]:
    rivals = defaultdict(list)
    for each, loss in zip(columns, losses, strict=True):
        rivals[each.rivals].append(loss)
    best = {name: min(own) for name, own in rivals.items() if name and own[1:]}
    return [
        Bold(text)
        if text not in ("", UNKNOWN) and loss == best.get(each.rivals) != np.inf
        else text
        for each, text, loss in zip(columns, texts, losses, strict=True)
    ]


def _records(
    view: ClassView, results: InstanceColumns, columns: list[Column], rows: int
) -> Iterator[tuple[int, int, str]]:
    """The column, row and mark of each value that is the best known now: it beats the given one
    and every published one, and no run did better."""
    others = np.array([results.known, *(each.values for each in results.published)])
    to_beat, runs = np.fmin.reduce(results.sign * others), view.runs
    checked = runs[runs["checked"].astype(bool)] if "checked" in runs else runs[:0]
    for row, instance in enumerate(results.instances[:rows].itertuples()):
        cost = results.sign * instance.reference
        if instance.source != "improved" or not _beats(cost, to_beat[row]):
            continue
        costs = checked["cost"][checked["instance"] == instance.Index]
        mark = "*" if np.isclose(costs, instance.reference, rtol=1e-11, atol=0).any() else "†"
        for place, each in enumerate(columns):
            if each.rivals in ("Best", "Result") and each.values[row] == instance.reference:
                yield place, row, mark


def _stand_ins(view: ClassView, results: InstanceColumns, rows: int) -> list[tuple[int, int, str]]:
    """Likewise, the cells under "Best known" that have only our own best run."""
    is_given = results.instances["given"].notna().to_numpy()
    if view.is_timed or not is_given.any():
        return []
    has_stand_in = ~is_given & np.isfinite(results.known)
    return [(0, row, "‡") for row in range(rows) if has_stand_in[row]]


def _beats(cost: float, known: float) -> bool:
    """A known value may have been rounded, so the cost must beat it at its own decimals."""
    places = next((n for n in range(12) if round(known, n) == known), 12)
    return round(cost, places) < known
