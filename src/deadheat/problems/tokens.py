"""Reading numbers between white space. numpy is quick but loose, so a pattern checks first."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import Integers

UNSIGNED = r"(?:\d{1,18}+(?:\.\d*+)?+|\.\d++)(?:[eE][+-]?0?\d\d?+)?+"
"""Fits 64 bits if it is an integer, and is finite even when squared."""

_INTEGERS = re.compile(r"(?:\s*+[+-]?\d{1,16}+(?!\S))*+\s*+", re.ASCII)
_NUMBERS = re.compile(rf"(?:\s*+[+-]?{UNSIGNED}(?!\S))*+\s*+", re.ASCII)
_TOKEN = re.compile(r"\S{1,30}", re.ASCII)
_COMMENT = re.compile(r"\n[ \t]*+c.*")
_HEADER = re.compile(r"\s*+(p\b.*)")


def read_integers(text: str, holder: str) -> Integers:
    if (stop := end_of_match(_INTEGERS, text)) < len(text):
        raise DeadheatError(
            f"{quote(text, stop)} is not an integer of up to 16 digits. {holder} holds "
            "only integers and white space: scale and round any fractions."
        )
    return convert(text)


def read_numbers(text: str, start: int, stop: int) -> NDArray[Any]:
    if (end := end_of_match(_NUMBERS, text, start, stop)) < stop:
        raise DeadheatError(
            f"{quote(text, end)} is not a number such as 12, -3.5 or 1.2e+03. "
            "Correct it, and put only white space between numbers."
        )
    return convert(text[start:stop])


def convert(checked: str) -> NDArray[Any]:
    """Integers if all are written as such, and otherwise floats."""
    if not checked or checked.isspace():
        return np.zeros(0, dtype=np.int64)
    is_real = any(mark in checked for mark in ".eE")
    return np.fromstring(checked, dtype=np.float64 if is_real else np.int64, sep=" ")


def end_of_match(pattern: re.Pattern[str], text: str, *span: int) -> int:
    """For a pattern that can match nothing."""
    match = pattern.match(text, *span)
    assert match
    return match.end()


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def quote(text: str, position: int) -> str:
    token = _TOKEN.match(text, position)
    return f"line {line_at(text, position)}: {token[0] if token else ''!r}"


def split_header(text: str) -> tuple[list[str], str]:
    """The words of any `p` line, and the text with that and all `c` lines left blank."""
    text = _COMMENT.sub("\n", "\n" + text)[1:]
    if header := _HEADER.match(text):
        return header[1].split(), text[: header.start(1)] + text[header.end() :]
    return [], text


def count_in(word: str, meaning: str, low: int, high: int) -> int:
    if not (re.fullmatch("[0-9]{1,18}", word) and low <= int(word) <= high):
        raise DeadheatError(
            f"{meaning} is {word[:30]!r}, but it must be an integer from {low} to {high}."
        )
    return int(word)


def way_out_of_count(found: int, stated: int) -> str:
    if found < stated:
        return "The file may be cut short: copy it again, or correct the header."
    return "Correct the header, or remove what is too much."


def as_lines(rows: Iterable[Iterable[object]]) -> str:
    return "\n".join([" ".join(map(str, row)) for row in rows])
