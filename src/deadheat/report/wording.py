"""Numbers and lists as a sentence would have them."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

from deadheat.core.runs import Effort, Value

_SUPERSCRIPT = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")

Unit = Effort | Literal["share"]
"""Of an axis of effort: a clock, or the share of each run's own budget."""

CLOCKS = {
    "cpu_seconds": "CPU time",
    "elapsed_seconds": "elapsed time",
    "work": "work",
    "share": "budget share",
}


def number(value: float, digits: int = 3, padded: bool = False) -> str:
    """`digits` significant digits, but all of those before the point; `padded` keeps last zeros."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif value and not 1e-4 <= abs(value) < 1e9:
        text = scientific(value, digits)
    elif abs(value) >= 10**digits - 0.5:
        text = f"{value:,.0f}"
    else:
        text = f"{value + 0.0:{'#' if padded and value else ''},.{digits}g}".rstrip(".")
    return text.replace("-", "−")


def decimals(value: float, places: int) -> str:
    """As in a paper's table, with no separator of thousands."""
    if not math.isfinite(value):
        return number(value)
    return f"{value:z.{places}f}".replace("-", "−")


def spelled(value: Value) -> str:
    """A parameter's value, as in the experiment file."""
    if isinstance(value, bool):
        return str(value).lower()
    return f"{value:.15g}" if isinstance(value, float) else str(value)


def scientific(value: float, digits: int = 3) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    power = "10" + str(int(exponent)).translate(_SUPERSCRIPT)
    return power if float(mantissa) == 1 else f"{float(mantissa):g}×{power}"


def percent(share: float, padded: bool = False) -> str:
    if 1e4 <= share < math.inf:
        return f"{scientific(100 * share)}%"
    return number(100 * share, padded=padded) + ("%" if math.isfinite(share) else "")


def p_value(value: float) -> str:
    return "<\u00a00.0001" if value < 1e-4 else number(value, 2)


def p_equals(value: float) -> str:
    """As in a sentence: "p = 0.03", "p < 0.0001"."""
    shown = p_value(value)
    return f"p\u00a0{shown if '<' in shown else f'= {shown}'}"


def amount(value: float, effort: Unit, digits: int = 2, like: float = math.nan) -> str:
    """An effort without its clock's name: "20 ms", "3×10⁶". A time takes the unit of `like`."""
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "never"
    if value < 0:
        return f"−{amount(-value, effort, digits, like)}"
    if effort == "share":
        return f"{number(100 * value, digits)}%"
    if effort == "work":
        rounded = float(f"{value:.{digits}g}")
        return scientific(value, digits) if rounded >= 1e6 else number(rounded, digits)
    size = like if like > 0 else value
    scale, unit = (1, "s") if size >= 0.9995 or size == 0 else (1e3, "ms")
    if 0 < size < 0.9995e-3:
        scale, unit = 1e6, "µs"
    return f"{number(value * scale, digits)}\u00a0{unit}"


def effort_phrase(value: float, effort: Effort) -> str:
    clock = "units of work" if effort == "work" else f"of {CLOCKS[effort]}"
    return f"{amount(value, effort, digits=6)} {clock}"


def effort_range(least: float, most: float, effort: Effort) -> str:
    start = f"{amount(least, effort, digits=6)} to " * (least < most)
    return start + effort_phrase(most, effort)


def count(many: int, noun: str, plural: str = "") -> str:
    return f"{many:,} {noun if many == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int | None = None, last: str = "and") -> str:
    """ "a, b and c", with the names past `most` counted instead."""
    items = list(names)
    if most is not None and len(items) > most:
        items[most - 1 :] = [f"{len(items) - most + 1:,} others"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def agreeing(names: Sequence[str], singular: str, plural: str, most: int | None = None) -> str:
    """The names and their verb: "a is", "a and b are"."""
    return f"{listed(names, most)} {singular if len(names) == 1 else plural}"
