"""Which column of a table has which role: as the user says, or as its heading does."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from deadheat.core.errors import DeadheatError
from deadheat.formats.logs import headings as known
from deadheat.formats.logs.column_names import named_columns
from deadheat.formats.logs.headings import holds_names, mentions
from deadheat.formats.logs.log import CLOCKS
from deadheat.formats.logs.long import require_roles
from deadheat.formats.logs.options import OF_REFERENCES, Options
from deadheat.formats.logs.selection import refuse_summaries
from deadheat.formats.logs.wide import check_algorithms, require_measure
from deadheat.formats.numbers import is_number
from deadheat.formats.references import LOWER, UPPER, best_known_columns
from deadheat.formats.table import TABLE_NUMBER, UNNAMED_FIRST, Table, keyword, quoted


@dataclass(frozen=True)
class Layout:
    """The headings that have each role, and those `unused`. A role with none is said to be absent.

    In a wide table, `algorithms` has the algorithm of each column of costs.
    """

    roles: dict[str, list[str]]
    algorithms: list[str]
    unused: list[str]

    @property
    def counts_rows(self) -> bool:
        """Whether each row is an instance, for want of anything that says otherwise."""
        return bool(self.algorithms) and not {"instance", "run", *CLOCKS} & self.roles.keys()

    def meaning(self, noun: str) -> str:
        """The layout in a sentence or two. `noun` is "cost" or "time"."""
        costs = self.roles["cost"]
        place = f"the {'columns' if costs[1:] else 'column'} {quoted(costs, 6)}"
        if self.algorithms:
            parts = [f"The {noun}s are in {place}"]
        else:
            parts = [f"The {noun} is in {place}" + (", one for each run" if costs[1:] else "")]
        parts += [
            f"{role} is {quoted(headings)}"
            for role, headings in self.roles.items()
            if headings and list(map(keyword, headings)) != [keyword(role)]
            if role != "cost" and not (noun == "time" and headings == costs)
        ]
        unused = [heading for heading in self.unused if heading != TABLE_NUMBER]
        text = "; ".join(parts) + (f". Not used: {quoted(unused)}." if unused else ".")
        return f"{text} Each row is an instance." if self.counts_rows else text


def layout_of(table: Table, options: Options, siblings: Sequence[Table], is_own: bool) -> Layout:
    """`siblings` are the other tables in the comparison, and `is_own` says deadheat wrote it."""
    roles = {
        role: [heading for name in names if name for heading in table.find(name)]
        for role, names in options.column.items()
        if not (role in OF_REFERENCES and options.references)
    }
    if is_own and "budget" in table.columns:
        roles.setdefault("budget", ["budget"])
    ignored = [*roles.get("ignore", [])]
    ignored += [table.find(name)[0] for name, values in options.where.items() if not values[1:]]
    for role in (*CLOCKS, "status", *OF_REFERENCES, *known.TIME_ROLES):
        if roles.get(role, [])[1:]:
            raise DeadheatError(f"{table.name}: {quoted(roles[role])} are all {role}. Name one.")
    has_names = table.called(known.ROLES["algorithm"].split()) and "algorithm" not in roles
    is_long = has_names or roles.get("algorithm") or roles.get("cost")
    if options.algorithms and not is_long:
        require_measure(table, options.algorithms)
    named = {} if is_long else named_columns(table, options.algorithms, may_lack=bool(siblings))
    _add_known_roles(table, roles, {*roles.pop("ignore", []), *named})
    unused = _unused(table, roles, {*ignored, *named})
    if is_wide := bool(named) or not (is_long or _looks_long(table, roles, unused)):
        roles.pop("cost", None)
        if "instance" not in roles and (names := _names(table, unused)):
            roles["instance"] = names
        bounds = table.called(LOWER if options.maximize else UPPER)
        roles.setdefault("best_known", [h for h in bounds if h in unused][:1])
    for role in () if is_own else ("instance", "run", "algorithm"):
        for heading in roles.get(role, []):
            refuse_summaries(table, role, heading, options)
    unused = _unused(table, roles, {*ignored, *named})
    if not is_wide:
        require_roles(table, roles, unused, options, siblings)
        return Layout(roles, [], unused)
    if not named:
        named = {heading: heading for heading in _candidates(table, unused)}
        check_algorithms(table, roles, list(named), siblings)
    unused = [heading for heading in unused if heading not in named]
    return Layout(roles | {"cost": list(named)}, list(named.values()), unused)


def _add_known_roles(table: Table, roles: dict[str, list[str]], taken: set[str]) -> None:
    costs = roles.get("cost", [])
    taken = taken.union(*roles.values())
    for role, names in known.ROLES.items():
        free = [
            heading
            for heading in table.called(names.split())
            if heading not in taken or (role in CLOCKS and heading in costs)
        ]
        alike = [heading for heading in free[1:] if keyword(heading) == keyword(free[0])]
        is_one_of_several = alike or (role == "cost" and free[1:] and keyword(free[0]) != "cost")
        if free and not is_one_of_several:
            roles.setdefault(role, free[:1])
    if free := [heading for heading in best_known_columns(table) if heading not in taken]:
        roles.setdefault("best_known", free[:1])


def _unused(table: Table, roles: dict[str, list[str]], taken: set[str]) -> list[str]:
    taken = taken.union(*roles.values())
    return [heading for heading in table.columns if heading not in taken]


def _names(table: Table, unused: list[str]) -> list[str]:
    """The column of text before the results that tells rows apart, or else the first."""
    others = [UNNAMED_FIRST, *table.called(known.BYSTANDERS.split())]
    leading = takewhile(lambda heading: heading in others or not table.is_numeric(heading), unused)
    text = [heading for heading in leading if holds_names(table, heading)]
    return sorted(text, key=lambda heading: _repeats(table, heading))[:1]


def _candidates(table: Table, unused: list[str]) -> list[str]:
    others = {TABLE_NUMBER, UNNAMED_FIRST, *table.called(known.BYSTANDERS.split())}
    return [
        heading
        for heading in unused
        if heading not in others
        and (table.is_numeric(heading) or any(map(is_number, table.sample(heading)[:50])))
    ]


def _looks_long(table: Table, roles: dict[str, list[str]], unused: list[str]) -> bool:
    """Whether to ask for the columns of a long table, rather than look for those of a wide one."""
    text = [heading for heading in unused if holds_names(table, heading)]
    names = [] if {"instance", "run"} & roles.keys() else _names(table, unused) or text[:1]
    is_explained = TABLE_NUMBER in unused or any(mentions(h, known.METRIC) for h in text)
    return bool(
        table.called(known.ROLES["cost"].split())
        or len(_candidates(table, unused)) < 2
        or any(mentions(heading, known.ALGORITHM) for heading in text)
        or (names and _repeats(table, names[0]) and not is_explained)
    )


def _repeats(table: Table, heading: str) -> bool:
    return len(table.text(heading).categories) < len(table)
