"""QAPLIB's format: the size, then the flows and the distances, in rows that may wrap anywhere."""

import re
from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError, located
from deadheat.core.text import read_text
from deadheat.problems.qap.instance import MAX_SIZE, Matrix, QapInstance

MAX_MEGABYTES = 64
MAX_COST = 2**53  # up to here a float holds every integer, and costs travel as floats

_MAX_HEADER_NUMBERS = 3
_INTEGERS = re.compile(r"(?:\s*+[+-]?\d{1,16}+(?!\S))*+\s*+", re.ASCII)
_TOKEN = re.compile(r"\S{1,30}", re.ASCII)


def read(path: Path) -> QapInstance:
    if path.is_file() and path.stat().st_size > MAX_MEGABYTES * 2**20:
        raise DeadheatError(
            f"{path}: the file is over {MAX_MEGABYTES} MB, more than a QAP instance of the largest "
            f"size ({MAX_SIZE}) needs. Check that it is the right file."
        )
    text = read_text(path)
    with located(path):
        instance = QapInstance(*_matrices(text))
        _check_costs(instance)
    return instance


def write(path: Path, instance: QapInstance) -> None:
    blocks = [
        "\n".join(" ".join(map(str, row)) for row in matrix.tolist())
        for matrix in (instance.flow, instance.distance)
    ]
    path.write_text("\n\n".join([str(instance.size), *blocks]) + "\n", encoding="utf-8")


def _matrices(text: str) -> Matrix:
    numbers = _integers(text)
    size = int(numbers[0])
    if not 1 <= size <= MAX_SIZE:
        raise DeadheatError(
            f"the first number gives the size as {size}, but it must be from 1 to {MAX_SIZE}. "
            "Check that this is a QAPLIB file."
        )
    entries = numbers[_header_length(text, size) :]
    if len(entries) != (needed := 2 * size * size):
        way_out = "The file may be cut short: copy it again, or correct the size."
        if len(entries) > needed:
            way_out = "Correct the size, or remove what is not one of the two matrices."
        raise DeadheatError(
            f"size {size} needs {needed} numbers after the header (two matrices), "
            f"but there are {len(entries)}. {way_out}"
        )
    return entries.reshape(2, size, size)


def _header_length(text: str, size: int) -> int:
    """Some collections put a best-known cost or a bound beside the size.

    The first line decides, not the count of numbers: by the count, such a file that had also lost
    its last number would pass, with every entry in the wrong place.
    """
    count = len(text.lstrip().partition("\n")[0].split())
    if count <= _MAX_HEADER_NUMBERS:
        return count
    if count > size * size:  # whole matrices on the size's line
        return 1
    raise DeadheatError(
        f"the first line has {count} numbers, but a header is the size and at most two more. "
        "Start the first matrix on a new line."
    )


def _integers(text: str) -> Matrix:
    valid = _INTEGERS.match(text)
    if valid and (token := _TOKEN.match(text, valid.end())):
        line = text.count("\n", 0, token.start()) + 1
        raise DeadheatError(
            f"line {line}: {token[0]!r} is not an integer of up to 16 digits. A QAPLIB file holds "
            "only integers and white space: scale and round any fractions."
        )
    if not text.strip():
        raise DeadheatError("the file is empty. It needs a size and two matrices.")
    return np.fromstring(text, dtype=np.int64, sep=" ")


def _check_costs(instance: QapInstance) -> None:
    """No cost passes that of pairing the entries in order of magnitude."""
    flows, distances = (
        np.sort(np.abs(matrix), axis=None).astype(float)
        for matrix in (instance.flow, instance.distance)
    )
    if (bound := (flows * distances).sum()) >= MAX_COST:
        raise DeadheatError(
            f"a cost could reach {bound:.3g}, but costs are exact only below 2^53 (9e+15). "
            "Scale the flows or the distances down."
        )
