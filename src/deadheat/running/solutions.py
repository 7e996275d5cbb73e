"""A solution as the words of a `solution` line, whose labels count from `first`."""

from typing import Any, NamedTuple

from deadheat.core.expressions import read_value

MAX_KEPT_ENTRIES = 5000

_PUNCTUATION = str.maketrans(",;[]()", "      ")


class Printed(NamedTuple):
    """A solution as a command printed it."""

    text: str
    maybe_torn: bool

    def parse(self, first: int) -> list[Any]:
        words = self.text.translate(_PUNCTUATION).split()
        try:
            return [int(word) - first for word in words]
        except ValueError:
            return [read_value.__wrapped__(word) for word in words]  # too many to cache


def spell(solution: Any, first: int) -> str:
    """Empty unless it is a list or an array that is short enough to keep."""
    items = solution.tolist() if hasattr(solution, "tolist") else solution
    if not isinstance(items, list | tuple) or len(items) > MAX_KEPT_ENTRIES:
        return ""
    return " ".join([str(item + first if isinstance(item, int) else item) for item in items])
