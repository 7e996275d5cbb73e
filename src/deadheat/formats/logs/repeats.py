"""The questions for rows on one algorithm and instance, which may not be runs of one kind."""

import numpy as np
import pandas as pd

from deadheat.formats.logs import headings as known
from deadheat.formats.logs.budget import SAME_END
from deadheat.formats.logs.headings import direction, labels_runs, mentions
from deadheat.formats.logs.layout import Layout
from deadheat.formats.logs.log import CLOCKS, RUN_KEY, positions
from deadheat.formats.logs.options import Options
from deadheat.formats.question import Changes, Question
from deadheat.formats.table import TABLE_NUMBER, UNNAMED_FIRST, Table, quoted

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
        if layout.roles.get("run") == [] and labels_runs(heading):
            continue
        if _is_setting(table, heading, cell, run if is_numbered else None):
            raise _setting_question(table, layout, heading, options)
    unused = [heading for heading in unused if heading not in (UNNAMED_FIRST, TABLE_NUMBER)]
    if is_numbered:
        is_settled = clocks or not again.any() or not layout.roles["run"]
    else:
        runs_are_columns = layout.roles["cost"][1:] and not layout.algorithms
        is_settled = runs_are_columns if clocks else layout.algorithms or not unused
    if not is_settled:
        answers = _run_answers(table, layout, run, [*unused, *clocks], bool(clocks))
        raise Question(
            _repetition(table, layout, rows, run, again),
            _without_repeaters(table, layout, again, options) | answers,
        )


def _values_in(groups: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """How many different codes each group has."""
    width = int(codes.max()) + 1
    return np.bincount(pd.unique(groups * width + codes) // width)


def _is_setting(table: Table, heading: str, cell: np.ndarray, run: np.ndarray | None) -> bool:
    """Whether the column divides an algorithm's rows on an instance into kinds."""
    is_key = heading == TABLE_NUMBER or all(mentions(w, *_KEYS) for w in known.words(heading))
    is_label = labels_runs(heading)
    if not (is_key or is_label) and len(table.sample(heading)) > MOST_LEVELS:
        return False
    cells = table.text(heading)
    levels, values = len(cells.categories), _values_in(cell, cells.codes)
    if is_label:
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
        answers = first | dict(list(one.items())[:1]) | every
    return Question(f"{table.name}: {doubt}.", answers)


def _repetition(
    table: Table, layout: Layout, rows: pd.DataFrame, run: np.ndarray, again: np.ndarray
) -> str:
    row = rows.iloc[at := again.argmax()]
    first = table.place(run == run[at]).removeprefix(f"{table.name}, ")
    what = repr(row["instance"])
    what = what if layout.algorithms else f"{row['algorithm']!r} on {what}"
    what = f"run {row['run']} of {what}" if layout.roles.get("run") else what
    doubt = f"{what} is in {first} too, and nothing says whether both are of one run."
    if len(names := rows["algorithm"][again].unique()) < rows["algorithm"].nunique():
        doubt += f" Such rows are those of {quoted(names, 6)}; --algorithms can pick others."
    return f"{table.place(again)}: {doubt}"


def _without_repeaters(
    table: Table, layout: Layout, again: np.ndarray, options: Options
) -> dict[str, Changes]:
    """Where a few algorithms among many have repeated rows, those may be slips."""
    if len(headings := layout.roles.get("algorithm", [])) != 1:
        return {}
    cells = table.text(heading := headings[0])
    names = list(cells[again].unique())
    if names[5:] or 4 * len(names) > len(cells.categories):
        return {}
    without = {heading: [*options.without.get(heading, ()), *names]}
    return {f"{quoted(names)} can be left out": {"without": without}}


def _run_answers(
    table: Table, layout: Layout, run: np.ndarray, free: list[str], timed: bool
) -> dict[str, Changes]:
    own = layout.roles.get("run", [])
    answers: dict[str, Changes] = {}
    for heading in sorted(free, key=lambda h: (not labels_runs(h), not mentions(h, known.EFFORT))):
        cells = table.text(heading)
        values = _values_in(run, cells.codes)
        if values.max() == 1 or len(answers) == 3:
            continue
        tells_apart = values.sum() == len(run)
        is_counter = tells_apart and len(cells.categories) == np.bincount(run).max()
        if labels_runs(heading) or (is_counter and not own):
            answers[f"{heading!r} numbers the runs"] = {"column": {"run": [*own, heading]}}
        elif own and table.is_numeric(heading):
            clock = "cpu_seconds" if mentions(heading, known.TIME) else "work"
            case = f"the rows are improvements, with their {clock} under {heading!r}"
            answers[case] = {"column": {clock: [heading]}}
    answers["each row is a run of its own"] = {"column": {"run": [""]}}
    if timed:
        answers["the rows are the improvements of one run"] = {"column": {"run": ["file name"]}}
    return answers
