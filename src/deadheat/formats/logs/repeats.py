"""The questions for rows on one algorithm and instance, which may not be runs of one kind."""

import numpy as np
import pandas as pd

from deadheat.formats.logs import headings as known
from deadheat.formats.logs.budget import SAME_END
from deadheat.formats.logs.headings import direction, mentions
from deadheat.formats.logs.layout import Layout
from deadheat.formats.logs.log import CLOCKS, RUN_KEY, positions
from deadheat.formats.logs.options import Options
from deadheat.formats.question import Changes, Question
from deadheat.formats.table import TABLE_NUMBER, Table, quoted

MOST_LEVELS = 20
"""A column with more values is taken for a setting only if its heading says so."""

_KEYS = (known.ALGORITHM, known.INSTANCE, known.SETTING, "n size dim dimension class")


def check_repeats(table: Table, layout: Layout, rows: pd.DataFrame, options: Options) -> None:
    """`rows` has the names and the clocks of each row of the table."""
    cell, run = positions(rows, RUN_KEY[:-1]), positions(rows)
    if cell.max() + 1 == len(cell):
        return
    again = pd.Series(run).duplicated().to_numpy()
    clocks = [layout.roles[clock][0] for clock in CLOCKS if rows[clock].notna().any()]
    unused = [h for h in layout.unused if h not in table.called(known.LABELS.split())]
    is_numbered = "run" in layout.roles
    ends = rows[list(CLOCKS)]
    if is_numbered and not (ends.min() < (1 - SAME_END) * ends.max()).any():
        clocks = []  # total times, which cannot tell the rows of one run apart
    for heading in unused:
        if heading == TABLE_NUMBER and is_numbered and (clocks or not again.any()):
            continue  # files that were joined
        if layout.roles.get("run") == [] and mentions(heading, known.RUN):
            continue
        if _is_setting(table, heading, cell, run if is_numbered else None):
            raise _setting_question(table, layout, heading, options)
    unused = [heading for heading in unused if heading not in ("column 1", TABLE_NUMBER)]
    if is_numbered:
        is_settled = clocks or not again.any() or not layout.roles["run"]
    else:
        runs_are_columns = layout.roles["cost"][1:] and not layout.algorithms
        is_settled = runs_are_columns if clocks else layout.algorithms or not unused
    if not is_settled:
        raise _run_question(table, layout, run, again, [*unused, *clocks], bool(clocks))


def _values_in(groups: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """How many different codes each group has."""
    width = int(codes.max()) + 1
    return np.bincount(pd.unique(groups * width + codes) // width)


def _is_setting(table: Table, heading: str, cell: np.ndarray, run: np.ndarray | None) -> bool:
    """Whether the column divides an algorithm's rows on an instance into kinds."""
    is_key = heading == TABLE_NUMBER or all(mentions(w, *_KEYS) for w in known.words(heading))
    labels_runs = mentions(heading, known.RUN)
    if not (is_key or labels_runs) and len(table.sample(heading)) > MOST_LEVELS:
        return False
    cells = table.text(heading)
    levels, values = len(cells.categories), _values_in(cell, cells.codes)
    if labels_runs:
        return run is not None and _values_in(run, cells.codes).max() > 1
    rows = np.bincount(cell)
    if is_key and known.words(heading):
        names_each_run = run is not None and levels == run.max() + 1 > values.max()
        return bool(values.max() > 1) and not names_each_run
    # A measurement takes its values by chance; a design has each equally often, or nearly.
    is_crossed = (
        1 < levels <= MOST_LEVELS and ((values == levels) & (rows % levels == 0)).mean() > 0.5
    )
    if not is_crossed or not table.is_numeric(heading) or mentions(heading, known.SIZE):
        return bool(is_crossed)
    return bool(
        np.median(rows) > levels if run is None else np.median(_values_in(cell, run)) != levels
    )


def _setting_question(table: Table, layout: Layout, heading: str, options: Options) -> Question:
    values = list(table.text(heading).unique())
    one: dict[str, Changes] = {
        f"only {heading} {value!r} is to be compared{direction(value)[0]}": {
            "where": {heading: [value]},
            **direction(value)[1],
        }
        for value in [value for value in values if not mentions(value, known.SPREAD)][:8]
    }
    cases = {
        "class": f"each {heading} is to be compared on its own",
        "instance": f"{heading!r} is a part of the instance",
        "algorithm": f"{heading!r} is a part of the algorithm",
        "run": f"{heading!r} only tells runs apart",
    }
    every: dict[str, Changes] = {
        case: {"column": {role: [*layout.roles.get(role, []), heading]}}
        for role, case in cases.items()
        if not (role == "algorithm" and layout.algorithms)
    }
    every[f"{heading!r} does not matter"] = options.ignoring(heading)
    doubt = f"an algorithm has rows on one instance with {quoted(values, 5)} under {heading!r}"
    if heading == TABLE_NUMBER:
        doubt = "the header comes again, and so do the instances, as in a second table"
        answers = one | {"both hold runs of the same kind": every[cases["run"]]}
    elif mentions(heading, known.METRIC):
        answers = one
    else:
        likely = "run" if mentions(heading, known.RUN) else "class"
        likely = "algorithm" if mentions(heading, known.ALGORITHM, "config variant") else likely
        first = {case: every[case] for case in every if case == cases[likely]}
        answers = first | dict(list(one.items())[:3]) | every
    return Question(f"{table.name}: {doubt}.", answers)


def _run_question(
    table: Table, layout: Layout, run: np.ndarray, again: np.ndarray, free: list[str], timed: bool
) -> Question:
    own = layout.roles.get("run", [])
    answers: dict[str, Changes] = {}
    for heading in sorted(free, key=lambda heading: not mentions(heading, known.RUN)):
        cells = table.text(heading)
        tells_apart = _values_in(run, cells.codes).sum() == len(run)
        is_counter = tells_apart and len(cells.categories) == np.bincount(run).max()
        if mentions(heading, known.RUN) or (is_counter and not own):
            answers[f"{heading!r} numbers the runs"] = {"column": {"run": [*own, heading]}}
        elif own and table.is_numeric(heading) and len(answers) < 4:
            clock = "cpu_seconds" if mentions(heading, known.TIME) else "work"
            case = f"the rows are improvements, with their {clock} under {heading!r}"
            answers[case] = {"column": {clock: [heading]}}
    answers["each row is a run of its own"] = {"column": {"run": [""]}}
    if timed:
        answers["the rows are the improvements of one run"] = {"column": {"run": ["file name"]}}
    return Question(
        f"{table.place(again)}: this {'run' if own else 'algorithm and instance'} has a row "
        "above, and nothing says whether it is of the same run.",
        answers,
    )
