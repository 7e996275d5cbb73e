"""The .pcs file of ParamILS and SMAC, in the older dialect and in the one that names each type."""

import re
from pathlib import Path

from deadheat.core.errors import DeadheatError, located
from deadheat.core.parameters import Choices, Range
from deadheat.formats.irace.lines import read_lines
from deadheat.formats.spaces.builder import SpaceBuilder, SpaceWithDefaults, as_number

_NAME = r"""["']?([^\s\[\]{}|,=`"']+?)["']?"""
_LISTED = re.compile(_NAME + r"(?:\s+(categorical|ordinal|c|o))?\s*\{([^{}]*)\}\s*\[([^\]]*)\]")
_RANGE = re.compile(
    _NAME + r"(?:\s+(real|integer|r|i))?\s*\[([^,\]]*),([^,\]]*)\]\s*\[([^\]]*)\]"
    r"\s*(log|i?\s*l?|l\s*i)"
)
_CONDITION = re.compile(_NAME + r"\s*\|(?!\|)(.*)")
_AMONG = re.compile(_NAME + r"\s+in\s*\{([^{}]*)\}")
_COMPARISON = re.compile(_NAME + r"\s*(==|!=|<=|>=|<|>|=)\s*([^=<>]+)")
_CONNECTIVE = re.compile(r"(&&|\|\||[()]|,(?![^{}]*\}))")
_CONNECTIVES = {"&&": " and ", ",": " and ", "||": " or ", "(": "(", ")": ")"}
_HEADINGS = ("conditionals:", "forbidden:")  # of ParamILS


def read_pcs(path: Path) -> SpaceWithDefaults:
    builder, rules = SpaceBuilder(), []
    for place, line in read_lines(path):
        if line.startswith("{") or _CONDITION.fullmatch(line):
            rules.append((place, line))
        elif line.lower() not in _HEADINGS:
            with located(place):
                _add_parameter(builder, line)
    for place, line in rules:
        with located(place):
            if condition := _CONDITION.fullmatch(line):
                builder.activate(condition[1], _expression(builder, condition[2]))
            elif line.endswith("}"):
                builder.forbid(_expression(builder, line[1:-1]))
            else:
                raise DeadheatError(f"{line[:60]!r} is not closed. End it with }}.")
    with located(path):
        return builder.build()


def _add_parameter(builder: SpaceBuilder, line: str) -> None:
    domain: Range | Choices
    if match := _LISTED.fullmatch(line):
        name, kind, values, default = match.groups("")
        domain = Choices.spelled(_words(values), ordered=kind.startswith("o"))
    elif match := _RANGE.fullmatch(line):
        name, kind, low, high, default, flags = match.groups("")
        integer = kind.startswith("i") or "i" in flags
        domain = Range(as_number(low), as_number(high), integer, log="l" in flags)
    else:
        raise DeadheatError(
            f"{line[:60]!r} is no parameter, condition or forbidden clause. Write one such as "
            "`ants integer [5, 100] [10] log` or `mode {fast, slow} [fast]`, or put # before it."
        )
    builder.add(name, domain, _word(default))


def _expression(builder: SpaceBuilder, text: str) -> str:
    parts = (part.strip() for part in _CONNECTIVE.split(text))
    return "".join(_CONNECTIVES.get(part) or _comparison(builder, part) for part in parts if part)


def _comparison(builder: SpaceBuilder, text: str) -> str:
    if match := _AMONG.fullmatch(text):
        return builder.among(match[1], _words(match[2]))
    if not (match := _COMPARISON.fullmatch(text)):
        raise DeadheatError(
            f"{text[:60]!r} is no comparison, such as `mode in {{fast, slow}}` or `ants > 10`. "
            "A rule with arithmetic goes under `forbidden` in the experiment file."
        )
    name, sign, other = match[1], "==" if match[2] == "=" else match[2], _word(match[3])
    domain = builder.domains.get(name)
    if other in builder.domains and not (isinstance(domain, Choices) and other in domain.spellings):
        return builder.relate(name, sign, other)
    return builder.compare(name, sign, other)


def _words(text: str) -> tuple[str, ...]:
    if not all(map(str.strip, words := text.split(","))):
        raise DeadheatError(f"{{{text[:60]}}} lacks a value. Put one comma between each two.")
    return tuple(map(_word, words))


def _word(text: str) -> str:
    return text.strip().strip("\"'")
