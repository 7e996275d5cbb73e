"""A solution as the words of a `solution` line, whose labels count from `first`."""

import json
from typing import Any, NamedTuple

from deadheat.core.expressions import read_value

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
    """A list or an array as words, and other plain data as JSON. Anything else is empty."""
    items = solution.tolist() if hasattr(solution, "tolist") else solution
    if isinstance(items, list | tuple):
        return " ".join([str(item + first if isinstance(item, int) else item) for item in items])
    try:
        return json.dumps(items, default=lambda array: array.tolist())
    except (AttributeError, TypeError, ValueError):
        return ""
