"""Numbers and truth values as people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable

from deadheat.core.errors import DeadheatError

MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "–", "—"})
TRUE_WORDS = frozenset({"true", "t", "yes", "y", "1", "1.0"})
FALSE_WORDS = frozenset({"false", "f", "no", "n", "0", "0.0"})
EXACT_UP_TO = 2**53

_NUMBERS = {
    mark: re.compile(
        rf"[+-]?((\d+|[1-9]\d{{0,2}}([{group} '’]\d{{3}})+)([{mark}]\d*)?|[{mark}]\d+)(e[+-]?\d+)?"
        r"|[+-]?inf(inity)?",
        re.ASCII | re.IGNORECASE,
    )
    for mark, group in (".,", ",.")
}
_TYPOGRAPHY = str.maketrans("−\u00a0\u202f", "-  ")


def decimal_mark(cells: Iterable[str], points_are_decimal: bool) -> str:
    """The mark that these numbers use. One cell that can be read in only one way settles it."""
    doubtful = None
    for cell in cells:
        if len(marks := _marks(cell)) == 1:
            return marks[0]
        if marks and ("," in cell or not points_are_decimal):
            doubtful = doubtful or cell
    if doubtful:
        raise DeadheatError(
            f"{doubtful!r} may be {read_number(doubtful, '.'):g} or "
            f"{read_number(doubtful, ','):g}, and no other number in the table settles it. "
            "Save it with commas between cells, decimal points and no thousands separators."
        )
    return "."


def is_number(cell: str) -> bool:
    return bool(_marks(cell))


def read_number(cell: str, mark: str) -> float:
    """NaN where the cell is empty or says that there is no value."""
    if cell.casefold() in MISSING:
        return math.nan
    if not (marks := _marks(cell)):
        raise DeadheatError(
            f"{cell!r} is not a number. Write it as 1234.5, with no unit or remark."
        )
    if mark not in marks:
        raise DeadheatError(
            f"{cell!r} does not go with the decimal mark {mark!r} of the table's other numbers. "
            "Write them all alike."
        )
    text = re.sub(rf"[^\w+{mark}-]", "", cell.translate(_TYPOGRAPHY)).replace(mark, ".")
    if re.fullmatch(r"[+-]?\d{16,300}", text) and int(text) != float(text):
        raise DeadheatError(
            f"{cell} would be rounded, as whole numbers are exact only up to {EXACT_UP_TO}. "
            "Subtract a constant from each instance's costs, or write inf for no solution."
        )
    return float(text)


def _marks(cell: str) -> list[str]:
    return [mark for mark in _NUMBERS if _NUMBERS[mark].fullmatch(cell.translate(_TYPOGRAPHY))]
