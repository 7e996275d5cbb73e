"""Reading what a command prints: `cost 123 work 456` and `solution 3 1 2`, or its own words."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_LINE_BYTES = 2**26
"""A longer line is ignored."""
MAX_PATTERN_LINE = 10_000
"""A pattern that reads no solution sees this much of a line, so that chatter cannot stall it."""

_KEYWORD = re.compile(r"^[ \t]*(cost|work|solution|solved)(?![^\W\d])(.*)", re.MULTILINE)
_TO_COLUMN = re.compile(r"\x1b\[[\d;]*[GH]")
_ESCAPE = re.compile(r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\a\x1b\n]*\a?|[ -/]*[0-~])|\ufeff")
_NUMBER = r"[+-]?(?:(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?|inf(?:inity)?|nan)"
# A remark may follow, but not more digits: `5,000` and `5 000` are not 5.
_AMOUNT = re.compile(rf"(?:\s*[:=])?\s*({_NUMBER})(?:[,;]?\s+(?![\s\d])|[,;]?\s*$)", re.I | re.A)
_WORK = re.compile(r"\bwork\b")
_GOES_ON = re.compile(r"\.?\d|,\d{3}\b|[eE][+-]?\d")


class Line(NamedTuple):
    """What a line says. `solved` is the answer, which may be empty. `unreadable` is the line
    itself, if it should have had a number."""

    cost: float | None = None
    work: float | None = None
    solution: str | None = None
    solved: str | None = None
    unreadable: str = ""


class LineReader:
    """Turns chunks of output into lines. A `pattern` takes the place of `cost` lines."""

    def __init__(self, pattern: re.Pattern[str] | None) -> None:
        self._pattern = pattern
        self._reads_solutions = pattern is not None and "solution" in pattern.groupindex
        self._unfinished = bytearray()

    @property
    def is_in_mid_solution(self) -> bool:
        """Under a pattern for solutions, any long line may turn out to be one."""
        line = self._unfinished
        is_long = self._reads_solutions and len(line) > 1000
        return len(line) < MAX_LINE_BYTES and (is_long or b"solution " in line[:20])

    def feed(self, chunk: bytes) -> Iterator[Line]:
        whole, newline, rest = chunk.replace(b"\r", b"\n").rpartition(b"\n")
        if newline:
            if len(self._unfinished) >= MAX_LINE_BYTES:
                self._unfinished.clear()
                whole = whole.partition(b"\n")[2]
            self._unfinished += whole
            text = self._unfinished.decode(errors="replace")
            self._unfinished.clear()
            if "\x1b" in text or "\ufeff" in text:
                text = _ESCAPE.sub("", _TO_COLUMN.sub("\n", text))
            yield from self._parse(text)
        if len(self._unfinished) < MAX_LINE_BYTES:
            self._unfinished += rest

    def _parse(self, text: str) -> Iterator[Line]:
        if self._pattern is None:
            if "cost" in text or "sol" in text or "work" in text:
                yield from filter(None, map(_of_keyword, _KEYWORD.finditer(text)))
            return
        seen = None if self._reads_solutions else MAX_PATTERN_LINE
        has_cost = "cost" in self._pattern.groupindex
        for line in text.split("\n"):
            if match := self._pattern.search(line[:seen]):
                yield _of_pattern(match)
            elif (match := _KEYWORD.match(line)) and not (has_cost and match[1] == "cost"):
                yield from filter(None, [_of_keyword(match)])


def _of_keyword(match: re.Match[str]) -> Line | None:
    keyword, rest = match.groups()
    if keyword == "solution":
        numbers = rest.lstrip(" \t:=")
        return Line(solution=numbers) if numbers[:1] in "-+.[(0123456789" else None
    if keyword == "solved":
        is_one_word = len(rest.split()) <= 1 and rest[:1] in " \t"
        return Line(solved=rest.strip()) if is_one_word else None
    amount = _AMOUNT.match(rest)
    if keyword == "work":
        is_all = amount and amount.end() == len(rest)
        return Line(work=_countable(float(amount[1]))) if amount and is_all else None
    named = _WORK.search(rest)
    work = named and _AMOUNT.match(rest, named.end())
    if not amount or (named and not work):
        return Line(unreadable=match[0].strip())
    return Line(float(amount[1]), _countable(float(work[1])) if work else None)


def _of_pattern(match: re.Match[str]) -> Line:
    groups = match.groupdict()
    try:
        cost, work = (
            _number(match, name) if groups.get(name) else None for name in ("cost", "work")
        )
    except ValueError:
        return Line(unreadable=match.string.strip())
    return Line(cost, work and _countable(work), groups.get("solution"), groups.get("solved"))


def _number(match: re.Match[str], group: str) -> float:
    """A group such as \\d+ would take 12 from 12.5, and leave the sign of -12."""
    start, end = match.span(group)
    has_lost_sign = match.string[max(start - 2, 0) : start] in ("-", " -", "=-", ":-")
    is_sign_in_pattern = "-(?P<" in match.re.pattern
    if _GOES_ON.match(match.string, end) or (has_lost_sign and not is_sign_in_pattern):
        raise ValueError
    return float(match[group].rstrip(",;"))


def _countable(work: float) -> float | None:
    return work if 0 <= work < math.inf else None
