"""TSPLIB's format (Reinelt 1991), for files of TYPE TSP and ATSP."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadheat.core.errors import DeadheatError
from deadheat.problems.arrays import Floats, Integers
from deadheat.problems.files import read_file, write_file
from deadheat.problems.tokens import as_lines, count_in, way_out_of_count
from deadheat.problems.tsp.instance import (
    EXPLICIT,
    MAX_DISTANCE,
    MAX_MATRIX_SIZE,
    MAX_SIZE,
    MIN_SIZE,
    TspInstance,
)
from deadheat.problems.tsp.keywords import Keywords
from deadheat.problems.tsp.metrics import METRICS

MAX_MEGABYTES = 1024

_READ = "TYPE DIMENSION EDGE_WEIGHT_TYPE EDGE_WEIGHT_FORMAT NODE_COORD_SECTION EDGE_WEIGHT_SECTION"
_IGNORED = "NAME COMMENT NODE_COORD_TYPE DISPLAY_DATA_TYPE DISPLAY_DATA_SECTION TOUR_SECTION"
_CONSTRAINTS = {"FIXED_EDGES_SECTION": "fixed edges", "EDGE_DATA_SECTION": "missing edges"}

# Which cells are given, row by row. A triangle by columns is its mirror image by rows.
_FORMATS: dict[str, Callable[..., NDArray[np.bool_]]] = {
    "FULL_MATRIX": lambda row, column: (row >= 0) & (column >= 0),
    "UPPER_ROW": np.less,
    "LOWER_ROW": np.greater,
    "UPPER_DIAG_ROW": np.less_equal,
    "LOWER_DIAG_ROW": np.greater_equal,
    "UPPER_COL": np.greater,
    "LOWER_COL": np.less,
    "UPPER_DIAG_COL": np.greater_equal,
    "LOWER_DIAG_COL": np.less_equal,
}


def read(path: Path) -> TspInstance:
    return read_file(path, "tsp", MAX_MEGABYTES, _parse)


def write(path: Path, instance: TspInstance) -> None:
    if instance.coordinates is None:
        data = ["EDGE_WEIGHT_FORMAT : FULL_MATRIX", "EDGE_WEIGHT_SECTION"]
        rows = instance.distance.tolist()
    else:
        data = ["NODE_COORD_SECTION"]
        rows = [
            [city, *(str(value).removesuffix(".0") for value in point)]
            for city, point in enumerate(instance.coordinates.tolist(), 1)
        ]
    header = [
        f"NAME : n{instance.size}",
        f"TYPE : {'TSP' if instance.symmetric else 'ATSP'}",
        f"DIMENSION : {instance.size}",
        f"EDGE_WEIGHT_TYPE : {instance.metric}",
    ]
    write_file(path, "\n".join([*header, *data, as_lines(rows), "EOF\n"]))


def _parse(text: str) -> TspInstance:
    file = Keywords(text)
    kind = file.word("TYPE") if "TYPE" in file else None
    if kind not in (None, "TSP", "ATSP"):
        raise DeadheatError(
            f"its TYPE is {kind!r:.30}, but only TSP and ATSP can be read. Leave the file out."
        )
    for section, what in _CONSTRAINTS.items():
        if section in file:
            raise DeadheatError(
                f"it has {what} ({section}), but any order of the cities counts as a tour here. "
                "Leave the file out, or remove the section."
            )
    file.allow_only(f"{_READ} {_IGNORED}".split())
    metric = file.choice("EDGE_WEIGHT_TYPE", (EXPLICIT, *METRICS))
    if metric != EXPLICIT:
        return TspInstance(metric, coordinates=_coordinates(file, metric))
    matrix = _matrix(file)
    if kind == "TSP":
        _check_symmetry(matrix)
    return TspInstance(metric, matrix=matrix)


def _coordinates(file: Keywords, metric: str) -> Floats:
    if "EDGE_WEIGHT_SECTION" in file:
        raise DeadheatError(
            f"it has an EDGE_WEIGHT_SECTION, but its EDGE_WEIGHT_TYPE is {metric}. "
            "Make the type EXPLICIT, or remove the section."
        )
    size = count_in(file.word("DIMENSION"), "DIMENSION", MIN_SIZE, MAX_SIZE)
    axes, between = METRICS[metric]
    layout = f"{size} and {metric} (a city's number and {axes} coordinates)"
    rows = _section(file, "NODE_COORD_SECTION", size * (1 + axes), layout).reshape(size, -1)
    if len(missing := np.setdiff1d(np.arange(1, size + 1), rows[:, 0])):
        raise DeadheatError(
            f"NODE_COORD_SECTION has no city {missing[0]}. Number the cities from 1 to {size}."
        )
    points = rows[rows[:, 0].argsort(), 1:].astype(np.float64)
    across = between(points.min(axis=0)[:, None], points.max(axis=0)[:, None]).item()
    if across > MAX_DISTANCE:
        raise DeadheatError(
            f"the box around the cities is {across:.12g} across, but a distance may be at most "
            f"{MAX_DISTANCE}. Scale the coordinates down."
        )
    return points


def _matrix(file: Keywords) -> Integers:
    size = count_in(file.word("DIMENSION"), "the DIMENSION of a matrix", MIN_SIZE, MAX_MATRIX_SIZE)
    form = file.choice("EDGE_WEIGHT_FORMAT", _FORMATS)
    given = _FORMATS[form](*np.ogrid[:size, :size])
    numbers = _section(file, "EDGE_WEIGHT_SECTION", int(given.sum()), f"{size} and {form}")
    matrix = np.zeros((size, size), dtype=numbers.dtype)
    matrix.T[given] = numbers  # the half that a triangle leaves out
    matrix[given] = numbers
    np.fill_diagonal(matrix, 0)  # files put anything there
    if (is_bad := (matrix < 0) | (matrix > MAX_DISTANCE) | (matrix != matrix.round())).any():
        a, b = divmod(is_bad.argmax(), size)
        raise DeadheatError(
            f"the distance from city {a + 1} to {b + 1} is {matrix[a, b]}, but it must be an "
            f"integer from 0 to {MAX_DISTANCE}. Shift, scale or round the distances."
        )
    return matrix.astype(np.int64, copy=False)


def _section(file: Keywords, section: str, needed: int, layout: str) -> NDArray[Any]:
    numbers = file.numbers(section)
    if len(numbers) != needed:
        raise DeadheatError(
            f"{section} has {len(numbers)} numbers, but DIMENSION {layout} need {needed}. "
            + way_out_of_count(len(numbers), needed)
        )
    return numbers


def _check_symmetry(matrix: Integers) -> None:
    if (differs := matrix != matrix.T).any():
        a, b = divmod(differs.argmax(), len(matrix))
        raise DeadheatError(
            f"TYPE is TSP, but city {a + 1} to {b + 1} is {matrix[a, b]} and the way back is "
            f"{matrix[b, a]}. Correct the distance, or make the TYPE ATSP."
        )
