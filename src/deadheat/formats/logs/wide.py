"""The questions for a table with a column for each algorithm, whose columns may be other things."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from deadheat.formats.logs import headings as known
from deadheat.formats.logs.column_names import by_measure, compared_by, entries_for
from deadheat.formats.logs.headings import MEASURES, direction, mentions, unlikeliness
from deadheat.formats.numbers import is_number
from deadheat.formats.question import Changes, Question
from deadheat.formats.table import Table, quoted

OTHER_SCALE = 3
"""Columns this many times apart in every row may hold different things. Its square, for a pair."""

MOST_NAMED = 12
"""A longer list of columns is not offered beside a likelier reading."""

TRANSPOSED: dict[str, Changes] = {
    "each row is an algorithm, and each column an instance": {"transpose": True}
}

_SYMBOL = re.compile(r"[mkt]|\|.\||#.*|.*%.*|(.* )?column \d+|[tT] ?[(\[].*")


def check_algorithms(
    table: Table, roles: dict[str, list[str]], columns: list[str], siblings: Sequence[Table]
) -> None:
    """Ask, unless nothing in the headings or the numbers speaks against taking `columns`."""
    is_named = table.called(known.ROLES["instance"].split())
    odd = [
        heading
        for heading in columns
        if _SYMBOL.fullmatch(heading)
        or _counts_rows(table, roles, heading)
        or mentions(heading, *MEASURES, known.SIZE, known.RUN, "lb bound known optimal opt bks")
    ]
    plain = [heading for heading in columns if heading not in odd]
    stem = numbered_stem(plain) if plain[2:] else None
    answers: dict[str, Changes] = {}
    if odd:
        doubt = f"{quoted(odd)} may be a size, a time, a statistic or a run, and no algorithm"
        alike, _ = _on_one_scale(table, plain)
        for measure, group in by_measure(columns).items():
            answers |= compared_by(measure, entries_for(table, group)) if len(group) > 1 else {}
        answers |= {} if stem or (answers and alike[MOST_NAMED:]) else _take(alike)
    elif stem is not None and not mentions(stem, known.ALGORITHM, "config"):
        doubt = f"{quoted(columns, 4)} may be runs, instances or algorithms"
    elif all(map(is_number, columns)):
        doubt = f"{quoted(columns, 4)} are numbers, as if the header were missing"
    elif (groups := _on_one_scale(table, columns))[1]:
        doubt = f"the numbers under {quoted(groups[1])} are unlike those under {quoted(groups[0])}"
        answers = _take(groups[0]) | _take(groups[1])
    elif not is_named and roles.get("instance") and _may_be_transposed(table, columns):
        doubt = "nothing says whether the rows or the columns are the algorithms"
        answers = dict(TRANSPOSED)
    elif twin := _twin(table, roles, siblings):
        doubt = f"it has the columns and instances of {twin.name}, so it may be one algorithm's"
    else:
        return
    everything = {f"all of {quoted(columns, 4)} are algorithms": {"algorithms": columns}}
    if odd and answers and columns[MOST_NAMED:]:
        everything = {}
    if stem is not None and not mentions(stem, known.RUN):
        if not is_named and len(columns) > len(table):
            answers |= TRANSPOSED
        elif not (siblings or odd):
            answers |= everything | ({} if is_named else TRANSPOSED)
    if siblings or stem is not None:
        for cost, text in cost_answers(columns + table.called(["best"])).items():
            higher, options = direction(cost)
            case = f"each file is an algorithm, and {text}{higher}"
            answers[case] = {"column": {"cost": [cost]}, **options}
    raise Question(f"{table.name}: {doubt}. Name the columns to compare.", answers | everything)


def require_measure(table: Table, algorithms: Sequence[str]) -> None:
    """Ask which column is meant by GA, where there are `GA best` and `GA avg`."""
    groups = by_measure(list(table.columns))
    names = {name for group in groups.values() for name in group}
    if bare := [name for name in algorithms if name in names and name not in table.columns]:
        answers: dict[str, Changes] = {}
        for measure, group in groups.items():
            if all(name in group for name in bare):
                entries = [f"{n}={group[n]}" if n in bare else n for n in algorithms]
                answers |= compared_by(measure, entries)
        own = [group[bare[0]] for group in groups.values() if bare[0] in group]
        raise Question(
            f"{table.name}: there is no column {bare[0]!r}, but {quoted(own)}. Say which.", answers
        )


def _counts_rows(table: Table, roles: dict[str, list[str]], heading: str) -> bool:
    headings, cells = list(table.columns), table.sample(heading)
    follows_names = {*roles.get("instance", [])} & {*headings[: headings.index(heading)]}
    counts = ([str(start + at) for at in range(max(len(cells), 5))] for start in (0, 1))
    return not follows_names and cells in counts


def numbered_stem(columns: list[str]) -> str | None:
    """`z` for z0, z1 and so on."""
    stems = {re.sub(r"\d+$", "*", heading) for heading in columns}
    return stem[:-1] if len(stems) == 1 and (stem := stems.pop()).endswith("*") else None


def cost_answers(columns: list[str]) -> dict[str, str]:
    """The columns or patterns that may hold the costs, the likeliest first, each with its case."""
    numbered = defaultdict(list)
    for heading in columns:
        numbered[numbered_stem([heading])].append(heading)
    answers, singles = {}, []
    for stem, group in numbered.items():
        if stem is None or not group[1:]:
            singles += [
                heading for heading in group if not mentions(heading, known.SPREAD, known.RUN)
            ]
        else:
            clashes = any(other.startswith(stem) for other in columns if other not in group)
            pattern = f"{stem}[0-9]*" if clashes or not stem else f"{stem}*"
            answers[pattern] = f"{group[0]!r} to {group[-1]!r} are runs"
    singles.sort(key=unlikeliness)
    likely = [h for h in singles if not unlikeliness(h)[0] and not all(unlikeliness(h)[1:])]
    offered = likely[:3] if likely[1:] else singles[:4]
    return answers | {heading: f"{heading!r} is the cost" for heading in offered}


def _take(columns: list[str]) -> dict[str, Changes]:
    return {f"{quoted(columns)} are the algorithms": {"algorithms": columns}} if columns[1:] else {}


def _on_one_scale(table: Table, columns: list[str]) -> tuple[list[str], list[str]]:
    """The columns that look like results, and those whose numbers set them apart."""
    if not columns[1:] or len(table) < 5:
        return columns, []
    values = np.abs(table.numbers(columns))
    values = values[:, np.isfinite(values).all(axis=0)]
    if values.shape[1] < 5:
        return columns, []
    order = np.argsort(np.median(values, axis=1))
    below = np.maximum.accumulate(values[order])[:-1]
    above = np.minimum.accumulate(values[order[::-1]])[::-1][1:]
    factor = OTHER_SCALE if columns[2:] else OTHER_SCALE**2
    for cut in np.flatnonzero(((factor * below < above) & (below > 0)).mean(axis=1) >= 0.9):
        low, high = sorted(order[: cut + 1]), sorted(order[cut + 1 :])
        is_weak_baseline = len(high) == 1 and high[0] > 0 and len(low) > 1
        if not is_weak_baseline:
            few, many = sorted((low, high), key=lambda group: (len(group), group[-1]))
            return [columns[at] for at in many], [columns[at] for at in few]
    variety = [len(np.unique(column)) for column in values]
    is_setting = variety[0] > 1 and 4 * variety[0] <= min(variety[1:]) and columns[2:]
    return (columns[1:], columns[:1]) if is_setting else (columns, [])


def _may_be_transposed(table: Table, columns: list[str]) -> bool:
    """Instances are usually more than algorithms, and differ more."""
    if not columns[2:]:
        return False
    values = np.nan_to_num(table.numbers(columns), posinf=0, neginf=0)
    between_columns, between_rows = (np.ptp(np.median(values, axis=axis)) for axis in (1, 0))
    return len(columns) > len(table) or bool(between_columns > OTHER_SCALE * between_rows)


def _twin(table: Table, roles: dict[str, list[str]], siblings: Sequence[Table]) -> Table | None:
    keys = [*roles.get("class", []), *roles.get("instance", []), *roles.get("run", [])]
    for other in siblings:
        if other.columns.keys() == table.columns.keys() and all(
            table.text(key).isin(other.text(key).categories).any() for key in keys
        ):
            return other
    return None
