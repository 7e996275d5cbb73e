"""Checks on the settings of a generator."""

from numbers import Real

from deadheat.core.errors import DeadheatError
from deadheat.core.parameters import Range


def integer(name: str, value: int, low: int, high: int) -> int:
    _check(name, value, Range(low, high, integer=True))
    return int(value)


def number(name: str, value: float, low: float, high: float) -> float:
    _check(name, value, Range(low, high))
    return float(value)


def flag(name: str, value: bool) -> bool:
    if not isinstance(value, bool):
        raise DeadheatError(f"{name} is {value!r}, but it must be true or false.")
    return value


def _check(name: str, value: float, allowed: Range) -> None:
    if not (isinstance(value, Real) and allowed.contains(value, {})):
        raise DeadheatError(f"{name} is {value!r}, but it must be {allowed}.")
