"""The schema's scalar types, read from text as people type it."""

from decimal import Decimal
from typing import Annotated, Any, NamedTuple

from pydantic import BeforeValidator, Field, PlainValidator, ValidationInfo

from deadheat.core.expressions import read_value
from deadheat.core.runs import Value
from deadheat.parsing.yaml_file import Unquoted


class Typed(NamedTuple):
    """A value as it was typed. A command gets the text, and a Python solver the value."""

    text: str
    value: Value


def _typed(given: Any) -> Typed:
    if not isinstance(given, str):
        raise ValueError("it should be a single value")
    return Typed(str(given), read_value(given) if isinstance(given, Unquoted) else given)


def _number(given: Any) -> float:
    value = read_value(given.strip()) if isinstance(given, str) else None
    if value is None or isinstance(value, str | bool) or abs(value) > 1e300:
        raise ValueError("it should be a number, such as 2, 0.5 or 1e6")
    return value


def is_percentage(given: Any) -> bool:
    return isinstance(given, str) and given.strip().endswith("%")


def _error(given: Any, entry: ValidationInfo) -> float:
    """0.7% is the very same number as 0.007, which a division in floats would not give."""
    try:
        value = _number(given.strip()[:-1] if is_percentage(given) else given)
    except ValueError:
        raise ValueError("it should be an error, such as 0.02 or 2%") from None
    if is_percentage(given) and entry.data.get("error") == "absolute":
        raise ValueError("it should be a plain number, since the absolute error is no share")
    return float(Decimal(str(value)) / 100) if is_percentage(given) else value


def _whole(given: Any) -> int:
    if (value := _number(given)) % 1:
        raise ValueError("it should be a whole number")
    return int(value)


def _word(given: Any) -> str:
    if isinstance(given, dict) and len(given) == 1:
        raise ValueError(
            f'YAML reads braces as a mapping, so write "{{{next(iter(given))}}}" in quotes'
        )
    if "\0" in (text := _typed(given).text):
        raise ValueError("it should have no NUL character")
    return text


Scalar = Annotated[Typed, PlainValidator(_typed)]
Number = Annotated[float, BeforeValidator(_number)]
Error = Annotated[float, BeforeValidator(_error), Field(ge=0)]
Whole = Annotated[int, BeforeValidator(_whole)]
Word = Annotated[str, BeforeValidator(_word)]
Text = Annotated[Word, Field(min_length=1)]
