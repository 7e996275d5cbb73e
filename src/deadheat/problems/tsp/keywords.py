"""The layout of a TSPLIB file: `KEY: value` lines, and sections of numbers."""

import re
from collections.abc import Iterable
from typing import Any

from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.problems.tokens import line_at, quote, read_numbers

_KEYWORD = re.compile(r"\n[ \t]*+([A-Za-z]\w*+)[ \t]*+:?")


class Keywords:
    """A TSPLIB file, split at its keywords.

    A keyword has whatever follows it, up to the next one. The file ends at any EOF.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._spans: dict[str, tuple[int, int]] = {}
        found = _KEYWORD.finditer(f"\n{text}\nEOF")  # so positions in it are 1 too high
        match = next(found)
        self._check_blank(0, max(match.start() - 1, 0))
        while (keyword := match[1].upper()) != "EOF":
            start, match = match.end() - 1, next(found)
            if keyword in self._spans and keyword != "COMMENT":
                raise DeadheatError(
                    f"line {line_at(text, start)}: {keyword[:30]} comes a second time. Keep one."
                )
            self._spans[keyword] = start, match.start() - 1

    def __contains__(self, keyword: str) -> bool:
        return keyword in self._spans

    def word(self, keyword: str) -> str:
        """The first word of the value, which a remark may follow."""
        start, stop = self._span(keyword)
        line = self._text[start:stop].partition("\n")[0]
        self._check_blank(start + len(line), stop)
        return "".join(line.split()[:1]).upper()

    def choice(self, keyword: str, known: Iterable[str]) -> str:
        if (word := self.word(keyword)) not in known:
            raise DeadheatError(
                f"{keyword} is {word[:30]!r}, which cannot be read. Use one of: {', '.join(known)}."
            )
        return word

    def numbers(self, section: str) -> NDArray[Any]:
        return read_numbers(self._text, *self._span(section))

    def allow_only(self, known: Iterable[str]) -> None:
        """Another keyword might change the problem, so it is not passed over."""
        for keyword, (start, _) in self._spans.items():
            if keyword not in known:
                raise DeadheatError(
                    f"line {line_at(self._text, start)}: {keyword[:30]!r} is not a keyword of a "
                    "TSP file. Correct it, or put COMMENT: before it."
                )

    def _span(self, keyword: str) -> tuple[int, int]:
        if keyword not in self._spans:
            raise DeadheatError(f"there is no {keyword}. Add it, or copy the whole file again.")
        return self._spans[keyword]

    def _check_blank(self, start: int, stop: int) -> None:
        if stray := self._text[start:stop].lstrip():
            raise DeadheatError(
                f"{quote(self._text, stop - len(stray))} is outside any section. A TSPLIB file has "
                "lines such as `DIMENSION: 52`, then NODE_COORD_SECTION or EDGE_WEIGHT_SECTION."
            )
