"""Reading what a command prints: `cost 123 work 456` and `solution 3 1 2`, or its own words."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_LINE_BYTES = 2**26
"""A longer line is ignored."""
MAX_PATTERN_LINE = 10_000
"""A pattern that reads no solution sees this much of a line, so that chatter cannot stall it."""

_PROTOCOL = re.compile(
    r"^[ \t]*(?:cost[ \t]+(?P<cost>\S+)(?:[ \t]+work[ \t]+(?P<work>\S+))?"
    r"|work[ \t]+(?P<total>\S+)|solution(?P<solution>(?:[ \t]+[-+.\d][^\n]*)?))[ \t]*$",
    re.MULTILINE,
)


class Line(NamedTuple):
    cost: float | None
    work: float | None
    solution: str | None


class LineReader:
    """A `pattern` takes the place of the protocol for those groups that it has."""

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
            yield from self._parse(text)
        if len(self._unfinished) < MAX_LINE_BYTES:
            self._unfinished += rest

    def _parse(self, text: str) -> Iterator[Line]:
        if self._pattern is None:
            if "cost" in text or "solution" in text or "work" in text:
                yield from map(_line, _PROTOCOL.finditer(text))
            return
        seen = None if self._reads_solutions else MAX_PATTERN_LINE
        for line in text.split("\n"):
            if match := self._pattern.search(line[:seen]):
                yield _line(match)
            elif match := _PROTOCOL.match(line):
                yield _line(match)._replace(cost=None)


def _line(match: re.Match[str]) -> Line:
    groups = match.groupdict()
    work = _number(groups.get("work") or groups.get("total"))
    work = work if work is not None and 0 <= work < math.inf else None
    return Line(_number(groups.get("cost")), work, groups.get("solution"))


def _number(text: str | None) -> float | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return None


def read_last_number(printed: bytes) -> float | None:
    """The first word of the last line, which is where a target-runner puts its cost."""
    words = printed.decode(errors="replace").strip().rpartition("\n")[2].split()
    return _number(words[0]) if words else None
