"""The question for a table with a row for each result, whose headings do not say enough."""

from collections.abc import Sequence

from deadheat.formats.logs import headings as known
from deadheat.formats.logs.headings import direction, mentions
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.time_columns import penalty_in
from deadheat.formats.logs.wide import TRANSPOSED, cost_answers, numbered_stem
from deadheat.formats.question import Changes, Question
from deadheat.formats.table import FILE_NAME, TABLE_NUMBER, UNNAMED_FIRST, Table, quoted
from deadheat.report.wording import listed


def require_roles(
    table: Table,
    roles: dict[str, list[str]],
    unused: list[str],
    options: Options,
    siblings: Sequence[Table],
) -> None:
    """A role may be absent only where no unused column, and no file's name, might have it."""
    unused = [heading for heading in unused if heading not in (UNNAMED_FIRST, TABLE_NUMBER)]
    in_doubt = {
        "algorithm": unused and not siblings and "cost" not in options.column,
        "instance": unused or (siblings and _has_rivals(table, roles)),
    }
    missing = [role for role in in_doubt if in_doubt[role] and role not in roles]
    if not missing and roles.get("cost"):
        return
    proposed = _proposed_names(table, roles, unused, missing, bool(siblings))
    case = "".join(
        f"{heading!r} is the {role}, " if heading else f"there is one {role}, "
        for role, heading in proposed.items()
    )
    numeric = [h for h in unused if h not in proposed.values() and table.is_numeric(h)]
    answers: dict[str, Changes] = {}
    if roles.get("cost"):
        answers[case.removesuffix(", ")] = {"column": _as_lists(proposed)}
    else:
        missing.append("cost")
        lead = f"{case}and " if case else ""
        for cost, text in cost_answers(numeric + roles.get("cpu_seconds", [])).items():
            higher, aim = direction(cost)
            answers[lead + text + higher] = {"column": _as_lists(proposed | {"cost": cost}), **aim}
    has_times = any(map(penalty_in, unused)) or {"status", "cpu_seconds"} <= roles.keys()
    if "cost" in missing and has_times and options.objective is None:
        answers["these are times to solve"] = {"objective": "time"}
    names = roles.get("algorithm", [proposed.get("algorithm", "")])
    if names == list(table.columns)[:1] and numeric[1:] and "instance" in missing:
        are_runs = mentions(numbered_stem(numeric) or "", known.RUN)
        if len(table.sample(names[0])) == len(table) and not (are_runs or roles.get("cost")):
            answers = TRANSPOSED | answers
    wide = numeric + roles.get("cost", [])
    if wide[1:] and "algorithm" not in roles and "cost" not in options.column:
        as_wide = {f"{quoted(wide)} are algorithms": {"algorithms": wide}}
        answers = answers | as_wide if any(names) or siblings else as_wide | answers
    raise Question(
        f"{table.name}: there is no column {listed(map(repr, missing), last='or')} among "
        f"{quoted(table.columns, 12)}. Say which is which.",
        answers,
    )


def _has_rivals(table: Table, roles: dict[str, list[str]]) -> bool:
    return any(len(table.text(heading).categories) > 1 for heading in roles.get("algorithm", []))


def _proposed_names(
    table: Table, roles: dict[str, list[str]], unused: list[str], missing: list[str], several: bool
) -> dict[str, str]:
    """For each `missing` role, a column whose heading hints at it, or else a column of names."""
    by_variety = sorted(unused, key=lambda heading: len(table.text(heading).categories))
    proposed: dict[str, str] = {}
    for role in missing:
        free = [heading for heading in by_variety if heading not in proposed.values()]
        if role == "algorithm":
            hinted = [heading for heading in free if mentions(heading, known.ALGORITHM)]
            free = [h for h in free if table.sample(h)[1:] and not mentions(h, known.INSTANCE)]
        else:
            hinted = [heading for heading in free[::-1] if mentions(heading, known.INSTANCE)]
            free = [heading for heading in free[::-1] if table.sample(heading)[1:]]
        text = [heading for heading in free if not table.is_numeric(heading)]
        is_file = role == "instance" and several and _has_rivals(table, roles)
        numbers = [
            heading
            for heading in (free if role == "instance" else [])
            if mentions(heading, known.SIZE) or heading == next(iter(table.columns))
            if 2 * len(table.sample(heading)) <= len(table)
        ]
        proposed[role] = [*hinted, *text, *numbers, FILE_NAME if is_file else ""][0]
    return proposed


def _as_lists(column: dict[str, str]) -> dict[str, list[str]]:
    return {role: [heading] for role, heading in column.items()}
