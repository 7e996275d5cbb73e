"""A table for people to read, which the page and LaTeX both show."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

UNKNOWN = "–"
MARKS = "*†‡"
"""They may follow a number, and stand out of its column so that the digits stay aligned."""


class Bold(str):
    """The text of a cell that is the best of its row."""

    is_bold = True


@dataclass(frozen=True)
class Table:
    """A caption, headings, and rows of formatted text.

    The first `words` columns hold words, and the others numbers. `groups` has each column's common
    heading, or "" for none. The last `totals` rows sum up the others. A `Bold` cell stands out.
    A table that is cut into panels has its names in each, and so many `repeated` columns more.
    `why_empty` is set where the results, rather than the design, have left it without rows.
    """

    caption: str
    headings: list[str]
    rows: list[list[str]]
    words: int = 1
    groups: Sequence[str] = ()
    totals: int = 0
    repeated: int = 0
    why_empty: str = ""

    @classmethod
    def empty(cls, why: str = "") -> "Table":
        return cls("", [], [], why_empty=why)

    @classmethod
    def of(cls, caption: str, rows: Sequence[dict[str, str]], words: int = 1) -> "Table":
        """Leaves out the columns in which nothing is known."""
        headings = [
            heading
            for place, heading in enumerate(rows[0] if rows else ())
            if place < words or any(row[heading] != UNKNOWN for row in rows)
        ]
        return cls(caption, headings, [[row[each] for each in headings] for row in rows], words)

    def spans(self, columns: Sequence[int] | None = None) -> list[tuple[str, int]]:
        """The groups of these columns, or of all, each with how many it spans."""
        groups = [self.groups[each] for each in columns] if columns and self.groups else self.groups
        return [(group, len(list(same))) for group, same in groupby(groups)]
