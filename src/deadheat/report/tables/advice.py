"""The table of the designs that would decide each open pair."""

from deadheat.report.tables.table import UNKNOWN, Table
from deadheat.report.text.advice import advised_pairs
from deadheat.report.view import ClassView, Row
from deadheat.report.wording import number

_OBSTACLES = {
    "too few": "too little data",
    "all tied": "all runs tied",
    "unbounded": "no bound yet",
    "too large": "out of reach",
}


def advice_table(view: ClassView) -> Table:
    rows = [
        {"A": first, "B": second, **_cells(view, row)}
        for (first, second), plans in advised_pairs(view).items()
        for (_, plan), row in plans.items()
        if plan == "cheapest"
    ]
    if not rows and view.pairs and all(pair.verdict != "undecided" for pair in view.pairs):
        return Table.empty(view.marked(f"No pair is left undecided on {view.scope}."))
    caption = (
        f"From {view.scope}: the cheapest new experiment that should reach each verdict four "
        "times in five: a winner if the two differ, a dead heat if they do not. Costs are for all "
        "the algorithms."
    )
    if any(row["Margin"] != UNKNOWN for row in rows):
        unit = ", in percentage points" * view.measure.in_percent
        caption += f" The margin is the narrowest within which it should show a dead heat{unit}."
    return Table.of(view.marked(caption), rows, words=3)


def _cells(view: ClassView, row: Row) -> dict[str, str]:
    obstacle = f": {_OBSTACLES[row.obstacle]}" if row.obstacle else ""
    return {
        "To show": f"a {row.goal}{obstacle}",
        "Instances": UNKNOWN if view.only_instance else number(row.instances),
        "Runs": number(row.runs),
        "Repeats": number(row.repeats) if view.class_row.repeats > 1 else UNKNOWN,
        "Runs in all": number(row.test_runs),
        "CPU hours": number(row.cpu_hours, 2),
        "Of which tuning": number(row.tuning_hours, 2) if row.tuning_hours else UNKNOWN,
        "Margin": view.measure.gap(row.margin) if row.margin >= 0 else UNKNOWN,
    }
