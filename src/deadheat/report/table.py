"""A table for people to read, which the page and LaTeX both show."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass

from deadheat.report.escaping import latex

UNKNOWN = "–"
_ROWS_IN_A_FLOAT = 36


@dataclass(frozen=True)
class Table:
    """The first `words` columns hold words, and the others numbers."""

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

    def latex(self) -> str:
        """Floats that need no package; a long table takes several."""
        starts = range(0, len(self.rows), _ROWS_IN_A_FLOAT)
        return "".join(self._float(start) for start in starts)

    def _float(self, start: int) -> str:
        rule = r"\noalign{\smallskip}\hline\noalign{\smallskip}"
        columns = "l" * self.words + "r" * (len(self.headings) - self.words)
        headings = (_heading(each, side) for each, side in zip(self.headings, columns, strict=True))
        rows = self.rows[start : start + _ROWS_IN_A_FLOAT]
        lines = [
            r"\begin{table*}[tp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{latex(self.caption)}{' (Continued.)' if start else ''}}}",
            r"\makebox[\linewidth]{%",  # a table too wide for the text stays centred
            rf"\begin{{tabular}}{{@{{}}{columns}@{{}}}}",
            rule,
            " & ".join(headings) + r" \\",
            rule,
            *(" & ".join(map(latex, row)) + r" \\" for row in rows),
            r"\noalign{\smallskip}\hline",
            r"\end{tabular}}",
            r"\end{table*}",
        ]
        return "\n".join(lines) + "\n\n"


def _heading(text: str, side: str) -> str:
    lines = r"\\".join(
        map(latex, textwrap.wrap(text, 8, break_long_words=False, break_on_hyphens=False))
    )
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{lines}\end{{tabular}}"
