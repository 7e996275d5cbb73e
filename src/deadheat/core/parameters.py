"""One parameter: the values that it may take, and their places on the unit interval."""

import math
from collections import Counter
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

from deadheat.core.errors import DeadheatError
from deadheat.core.expressions import Expression, Values, read_value
from deadheat.core.runs import Value

MAX_STEPS = 10_000


@dataclass(frozen=True)
class Range:
    """A parameter's domain as the numbers from `low` to `high`, both included.

    A bound may depend on other parameters.

    Reals are rounded to `digits` decimals or, without it, to about a ten-thousandth of the range.
    """

    low: float | Expression
    high: float | Expression
    integer: bool = False
    log: bool = False
    digits: int | None = None

    def __post_init__(self) -> None:
        low, high = self.low, self.high
        if isinstance(low, Expression) or isinstance(high, Expression):
            return
        if not (math.isfinite(high - low) and low <= high):
            raise DeadheatError(
                f"a range goes from a finite number up to another, but this is [{low:g}, {high:g}]."
            )
        if self.log and low <= 0:
            start = 1 if self.integer else abs(high) / 1000
            raise DeadheatError(
                f"a log range must be above 0, but it starts at {low:g}. Try [{start:g}, {high:g}]."
            )
        if self.integer and (low % 1 or high % 1):
            raise DeadheatError(
                f"an integer range needs whole bounds, but this is [{low:g}, {high:g}]. "
                f"Try [{math.ceil(low)}, {math.ceil(high)}]."
            )

    @property
    def scale(self) -> Literal["linear", "log"]:
        return "log" if self.log else "linear"

    def bounds(self, others: Values) -> tuple[float, float] | None:
        """None where the other parameters leave this one no value."""
        low, high = self.low, self.high
        start = low.evaluate(others) if isinstance(low, Expression) else low
        end = high.evaluate(others) if isinstance(high, Expression) else high
        if not isinstance(start, int | float) or not isinstance(end, int | float):
            return None
        if self.integer:
            start, end = math.ceil(start), math.floor(end)
        return None if start > end or (self.log and start <= 0) else (start, end)

    def value_at(self, position: float, others: Values) -> Value | None:
        if (bounds := self.bounds(others)) is None:
            return None
        low, high = bounds
        start, end = self._axis(low, high)
        value = start + position * (end - start)
        value = math.exp(value) if self.log else value
        if self.integer:
            return int(min(max(round(value), low), high))
        scale = min(value, high - low) if self.log else high - low
        digits = self.digits if self.digits is not None else 4 - math.floor(math.log10(scale or 1))
        return float(min(max(round(value, digits), low), high))

    def position_of(self, value: Value, others: Values) -> float:
        start, end = self._axis(*(self.bounds(others) or (float(value), float(value))))
        place = math.log(float(value)) if self.log else float(value)
        return (place - start) / (end - start) if end > start else 0.5

    def contains(self, value: Value, others: Values) -> bool:
        if isinstance(value, str | bool) or (bounds := self.bounds(others)) is None:
            return False
        return bounds[0] <= value <= bounds[1] and not (self.integer and value % 1)

    def _axis(self, low: float, high: float) -> tuple[float, float]:
        if self.integer:  # the end values get as wide a share as the others
            low, high = low - 0.5, high + 0.5
        return (math.log(low), math.log(high)) if self.log else (low, high)

    def __str__(self) -> str:
        low, high = (
            bound.text if isinstance(bound, Expression) else f"{bound:.12g}"
            for bound in (self.low, self.high)
        )
        kind = "an integer" if self.integer else "a number"
        return f"{kind} from {low} to {high}" + (" (log scale)" if self.log else "")


@dataclass(frozen=True)
class Choices:
    """A parameter's domain as a list of values.

    `spellings` are the values as the user typed them, which is how a command gets them.
    """

    values: tuple[Value, ...]
    ordered: bool = False
    spellings: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.values:
            raise DeadheatError("there is no value to choose from. List at least one.")
        if len(set(self.values)) < len(self.values):
            twice = next(value for value in self.values if self.values.count(value) > 1)
            raise DeadheatError(f"the value {twice!r} is listed twice. Remove one.")

    @staticmethod
    def spelled(spellings: tuple[str, ...], ordered: bool) -> "Choices":
        """Words stand for the numbers that they spell, unless two spell the same."""
        readings = Counter(map(read_value, spellings))
        values = tuple(read_value(s) if readings[read_value(s)] == 1 else s for s in spellings)
        return Choices(values, ordered, spellings)

    @property
    def scale(self) -> Literal["levels", "choices"]:
        return "levels" if self.ordered else "choices"

    @cached_property
    def _places(self) -> dict[Value, int]:
        return {value: place for place, value in enumerate(self.values)}

    def value_at(self, position: float, others: Values) -> Value:
        return self.values[min(int(position * len(self.values)), len(self.values) - 1)]

    def position_of(self, value: Value, others: Values) -> float:
        return (self._places[value] + 0.5) / len(self.values)

    def contains(self, value: Value, others: Values) -> bool:
        return value in self.values

    def __str__(self) -> str:
        spellings = self.spellings or tuple(map(str, self.values))
        return spellings[0] if len(spellings) == 1 else f"one of {', '.join(spellings)}"


class Steps(Choices):
    """A parameter's domain as evenly spaced numbers, which tuners treat as any other levels."""

    @staticmethod
    def over(whole: Range, step: float) -> "Steps":
        """From the low end of `whole`, as far as it reaches."""
        if isinstance(whole.low, Expression) or isinstance(whole.high, Expression):
            raise DeadheatError("with a step, both ends are numbers. Use `forbidden` for the rest.")
        if whole.log:
            raise DeadheatError("steps are even, and a log scale is not. List `levels` instead.")
        low, high, stride = (Decimal(str(each)) for each in (whole.low, whole.high, step))
        if not 0 < stride <= high - low or (whole.integer and step % 1):
            kind = "a whole number" if whole.integer else "a number"
            raise DeadheatError(f"the step is {step:g}. Give {kind} above 0, up to {high - low}.")
        if (count := int((high - low) / stride) + 1) > MAX_STEPS:
            raise DeadheatError(
                f"a step of {step:g} makes {count:,} values, and {MAX_STEPS:,} is the most. "
                "Raise it, or leave it out."
            )
        number = int if whole.integer else float
        return Steps(tuple(number(low + place * stride) for place in range(count)), ordered=True)

    def __str__(self) -> str:
        low, second, high = (float(self.values[place]) for place in (0, 1, -1))
        return f"a number from {low:.12g} to {high:.12g} in steps of {second - low:.9g}"


@dataclass(frozen=True)
class Parameter:
    """One parameter of an algorithm: its name, its domain and the condition for it to be active.

    `switch` is irace's text in front of the value; without one a command gets `--name value`.
    """

    name: str
    domain: Range | Choices
    when: Expression | None = None
    switch: str | None = None

    @property
    def fixed(self) -> bool:
        if isinstance(self.domain, Choices):
            return len(self.domain.values) == 1
        return self.domain.low == self.domain.high

    @property
    def bounded_by(self) -> tuple[str, ...]:
        bounds = (self.domain.low, self.domain.high) if isinstance(self.domain, Range) else ()
        return tuple(n for bound in bounds if isinstance(bound, Expression) for n in bound.names)

    @property
    def parents(self) -> tuple[str, ...]:
        return (self.when.names if self.when else ()) + self.bounded_by

    def is_active(self, others: Values) -> bool:
        if self.when is not None and not self.when.holds(others):
            return False
        return all(name in others for name in self.bounded_by)

    def spell(self, value: Value) -> str:
        if isinstance(self.domain, Choices) and self.domain.spellings:
            return self.domain.spellings[self.domain.values.index(value)]
        if not isinstance(value, float):
            return str(value)
        text = repr(value)  # but many a solver's parser stops at the "e" of 1e-05
        return format(Decimal(text), "f") if "e" in text else text.removesuffix(".0")
