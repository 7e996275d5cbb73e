"""QAPLIB's format: the size, then the flows and the distances, in rows that may wrap anywhere."""

from pathlib import Path

import numpy as np

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import check_cost
from deadheat.problems.files import read_file, write_file
from deadheat.problems.qap.instance import MAX_SIZE, Matrix, QapInstance
from deadheat.problems.tokens import as_lines, read_integers

MAX_MEGABYTES = 64

_MAX_HEADER_NUMBERS = 3


def read(path: Path) -> QapInstance:
    return read_file(path, "qap", MAX_MEGABYTES, _parse)


def write(path: Path, instance: QapInstance) -> None:
    blocks = [as_lines(matrix.tolist()) for matrix in (instance.flow, instance.distance)]
    write_file(path, "\n\n".join([str(instance.size), *blocks]) + "\n")


def _parse(text: str) -> QapInstance:
    instance = QapInstance(*_matrices(text))
    _check_costs(instance)
    return instance


def _matrices(text: str) -> Matrix:
    numbers = read_integers(text, "A QAPLIB file")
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


def _check_costs(instance: QapInstance) -> None:
    """No cost passes that of pairing the entries in order of magnitude."""
    flows, distances = (
        np.sort(np.abs(matrix), axis=None).astype(float)
        for matrix in (instance.flow, instance.distance)
    )
    check_cost((flows * distances).sum(), "the flows or the distances")
