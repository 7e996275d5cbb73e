"""Which columns of a table have the times to solve, and what is known of them."""

import re
from dataclasses import replace

from deadheat.core.runs import Effort
from deadheat.formats.logs.headings import ROLES, TIME_ROLES, WALL_CLOCK
from deadheat.formats.logs.log import CLOCKS
from deadheat.formats.logs.options import Options
from deadheat.formats.logs.own_tables import own_clock
from deadheat.formats.question import Question
from deadheat.formats.table import Table, keyword

_HEADINGS = {clock: ROLES[clock].split() for clock in CLOCKS}
_HEADINGS["elapsed_seconds"] += WALL_CLOCK.split()
_PREFERRED: tuple[Effort, ...] = ("cpu_seconds", "elapsed_seconds", "work")


def with_time_columns(table: Table, options: Options, is_own: bool) -> Options:
    """The options with the column of times as the cost, its clock, and the further roles."""
    column = dict(options.column)
    taken = {h for names in column.values() for name in names if name for h in table.matching(name)}
    effort = options.effort or (own_clock(table) if is_own else None)
    if is_own:
        column["cost"] = [effort or CLOCKS[0]]
    elif "cost" not in column and (found := _times(table, options, taken)):
        effort, column["cost"] = found[0], [found[1]]
    elif effort is None:
        named = table.find(column["cost"][0])[:1] if any(column.get("cost", ())) else []
        effort = next((c for c in CLOCKS if {*named} & {*table.called(_HEADINGS[c])}), None)
    if "cost" not in column:
        _refuse_costs(table, options)
    for role, names in TIME_ROLES.items():
        free = [
            h for h in table.called(names.split()) if h not in {*taken, *column.get("cost", ())}
        ]
        free = [h for h in free if keyword(h) != "result" or not table.is_numeric(h)]
        if free and role not in column:
            is_status = keyword(free[0]) == "result" and not _has_status(table, options)
            column["status" if is_status else role] = free[:1]
    return replace(options, column=column, effort=effort, objective="time", maximize=None)


def penalty_in(heading: str) -> float | None:
    """10 for PAR10."""
    return float(found[1]) if (found := re.fullmatch(r"par([1-9]\d*)", keyword(heading))) else None


def _times(table: Table, options: Options, taken: set[str]) -> tuple[Effort, str] | None:
    clocks = [options.effort] if options.effort else _PREFERRED
    for clock in clocks:
        if any(options.column.get(clock, ())):
            return clock, options.column[clock][0]
    for clock in clocks:
        found = table.called(_HEADINGS[clock])
        found += [h for h in table.columns if penalty_in(h) and clock == clocks[0]]
        if free := [heading for heading in found if heading not in taken]:
            return clock, free[0]
    return None


def _refuse_costs(table: Table, options: Options) -> None:
    """A column headed like a cost is taken for the time only on the user's word."""
    if costs := [h for h in table.called(ROLES["cost"].split()) if table.is_numeric(h)]:
        others = [h for h in table.columns if table.is_numeric(h) and h not in costs]
        others = [h for h in others if h not in table.called(" ".join(ROLES.values()).split())]
        raise Question(
            f"{table.name}: no column is headed like {options.effort or 'a time'}.",
            {f"{h!r} is the time to solve": {"column": {"cost": [h]}} for h in others[:4] + costs},
        )


def _has_status(table: Table, options: Options) -> bool:
    return "status" in options.column or bool(table.called(ROLES["status"].split()))
