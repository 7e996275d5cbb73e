"""irace's parameters.txt: `name "switch" type (domain) | condition`, [forbidden] and [global]."""

import ast
import re
from decimal import Decimal
from pathlib import Path

from deadheat.core.errors import DeadheatError, located, suggest
from deadheat.core.expressions import Expression, read_value
from deadheat.core.parameters import Choices, Parameter, Range
from deadheat.core.space import Space
from deadheat.formats.irace.lines import read_lines, split_words
from deadheat.formats.irace.r_syntax import translate, translate_list

DEFAULT_DIGITS = 4

_FIELDS = {
    r"([\w.]+)(?=[\s\"])": "a name of letters, digits, dots and underscores",
    r'"([^"]*)"': 'a switch in double quotes, such as "--ants "',
    r"([co]|[ir](?:\s*,\s*log)?)(?=[\s(])": "a type: c, o, i, r, i,log or r,log",
    r'\(((?:"[^"]*"|[^|"])*)\)': "the values in parentheses, such as (1, 10)",
    r"(?:\|\s*(.+))?$": "nothing, or | and a condition",
}
_CHOICE = re.compile(r'\s*(?:"([^"]*)"|([^,\s][^,]*))\s*,?')

_Lines = list[tuple[str, str]]


def read_parameters(path: Path) -> Space:
    sections = _sections(path)
    if not sections["parameters"]:
        raise DeadheatError(f'{path}: there is no parameter. Add one: ants "--ants " i (5, 100)')
    digits = _digits(sections["[global]"])
    parameters: dict[str, Parameter] = {}
    uses: list[tuple[str, tuple[str, ...]]] = []
    for place, line in sections["parameters"]:
        with located(place):
            parameter = _parameter(line, digits)
            if parameters.setdefault(parameter.name, parameter) is not parameter:
                raise DeadheatError(f"{parameter.name} is defined twice. Rename one.")
            uses.append((place, parameter.parents))
    forbidden = []
    for place, line in sections["[forbidden]"]:
        with located(place):
            forbidden.append(translate(line))
            uses.append((place, forbidden[-1].names))
    for place, names in uses:
        with located(place):
            for name in names:
                _check_use(name, parameters)
    with located(path):
        return Space(tuple(parameters.values()), tuple(forbidden))


def _sections(path: Path) -> dict[str, _Lines]:
    sections: dict[str, _Lines] = {"parameters": [], "[forbidden]": [], "[global]": []}
    current = sections["parameters"]
    for place, line in read_lines(path):
        if not line.startswith("["):
            current.append((place, line))
        elif line in sections:
            current = sections[line]
        else:
            raise DeadheatError(f"{place}: {line!r} is no section. Use [forbidden] or [global].")
    return sections


def _digits(lines: _Lines) -> int:
    digits = DEFAULT_DIGITS
    for place, line in lines:
        if not (match := re.fullmatch(r"digits\s*=\s*([1-9]|1[0-5])", line)):
            raise DeadheatError(
                f"{place}: {line!r} has no place under [global]. It takes only digits = 1 to 15."
            )
        digits = int(match[1])
    return digits


def _parameter(line: str, digits: int) -> Parameter:
    fields = []
    for pattern, wanted in _FIELDS.items():
        if not (match := re.match(pattern, line)):
            found = repr(line[:60]) if line else "the end of the line"
            raise DeadheatError(f"expected {wanted}, but found {found}.")
        fields.append(match[1])
        line = line[match.end() :].lstrip()
    name, switch, kind, values, condition = fields
    with located(name):
        domain = _choices(values, kind) if kind in "co" else _range(values, kind, digits)
        for spelling in domain.spellings if isinstance(domain, Choices) else ("0",):
            split_words(switch + spelling)
        return Parameter(name, domain, translate(condition) if condition else None, switch)


def _choices(text: str, kind: str) -> Choices:
    spellings = tuple(quoted or bare.rstrip() for quoted, bare in _CHOICE.findall(text))
    return Choices.spelled(spellings, ordered=kind == "o")


def _range(text: str, kind: str, digits: int) -> Range:
    bounds, integer = translate_list(text), kind.startswith("i")
    if len(bounds) != 2:
        raise DeadheatError(f"({text}) is no range. Give two bounds, or use type o for a list.")
    low, high = (_bound(bound, integer) for bound in bounds)
    # Rounding (0.00001, 0.0001) to four decimals would leave only its two ends.
    needed = [_decimals(bound) for bound in (low, high) if not isinstance(bound, Expression)]
    return Range(low, high, integer, "log" in kind, None if integer else max([digits, *needed]))


def _bound(bound: Expression, integer: bool) -> float | Expression:
    if re.fullmatch(r"""'[^']*'|"[^"]*\"""", bound.text):  # irace lets a bound stand in quotes
        bound = translate(ast.literal_eval(bound.text))
    if bound.names:
        return Expression(f"trunc({bound.text})") if integer else bound
    if type(number := bound.evaluate({})) not in (int, float):
        raise DeadheatError(f"the bound {bound.text} is not a number. Use type c for a list.")
    return float(number)


def _decimals(number: float) -> int:
    return len(format(Decimal(f"{number:.15g}"), "f").partition(".")[2])


def _check_use(name: str, parameters: dict[str, Parameter]) -> None:
    if name not in parameters:
        raise DeadheatError(
            f"{name!r} is no parameter. {suggest(name, parameters)} Text needs quotes."
        )
    if isinstance(domain := parameters[name].domain, Choices):
        alike = [v for v in domain.values if isinstance(v, str) and read_value(v) != v]
        if alike:
            raise DeadheatError(
                f"a condition cannot tell {name}'s values {' and '.join(alike)} apart, "
                "as they are equal as numbers. Spell one of them differently."
            )
