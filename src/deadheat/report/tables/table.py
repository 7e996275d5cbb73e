"""A table for people to read, which the page and LaTeX both show."""

from collections.abc import Sequence
from dataclasses import dataclass

UNKNOWN = "–"


@dataclass(frozen=True)
class Table:
    """A caption, headings, and rows of formatted text.

    The first `words` columns hold words, and the others numbers.
    """

    caption: str
    headings: list[str]
    rows: list[list[str]]
    words: int = 1

    @classmethod
    def of(cls, caption: str, rows: Sequence[dict[str, str]], words: int = 1) -> "Table":
        """Leaves out the columns in which nothing is known."""
        headings = [
            heading
            for place, heading in enumerate(rows[0] if rows else ())
            if place < words or any(row[heading] != UNKNOWN for row in rows)
        ]
        return cls(caption, headings, [[row[each] for each in headings] for row in rows], words)
