"""The table of expected running times."""

from deadheat.report.tables.table import Bold, Table
from deadheat.report.view import ClassView
from deadheat.report.wording import CLOCKS


def expected_times_table(view: ClassView) -> Table:
    times = view.rows(view.comparison.expected_times)
    if times.empty:
        return Table.empty()
    measure, rows = view.measure, []
    for target, own in times.groupby("target", sort=False):
        cells, least = [measure.error(target)], own["expected_time"].min()
        for row in own.itertuples():
            is_best = len(own) > 1 and row.reached and row.expected_time == least
            text = measure.effort(row.expected_time, like=least)
            cells += [Bold(text) if is_best else text, f"{row.reached:,}/{row.runs:,}"]
        rows.append(cells)
    names = list(times["algorithm"].unique())
    caption = (
        f"The expected running time (ERT) to reach each {measure.error_name} on {view.scope}: the "
        f"{CLOCKS[view.comparison.effort]} of all runs, each up to the target, over the number of "
        "runs that reached it. The least is in bold; no test is made."
    )
    if view.comparison.reading:
        caption += " A run with no logged end counts as having used its budget."
    groups = ["", *(name for name in names for _ in range(2))]
    return Table(
        view.marked(caption), ["Target", *["ERT", "Reached"] * len(names)], rows, 1, groups
    )
