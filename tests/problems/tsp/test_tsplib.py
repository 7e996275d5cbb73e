import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.tsp import tsplib
from deadheat.problems.tsp.instance import MAX_DISTANCE, TspInstance
from deadheat.problems.tsp.metrics import METRICS

TSP = PROBLEMS["tsp"]
POINTS = """NAME: three
TYPE: TSP
DIMENSION: 3
EDGE_WEIGHT_TYPE: EUC_2D
NODE_COORD_SECTION
1 0 0
2 30 0
3 0 40
EOF
"""
MATRIX = """TYPE: TSP
DIMENSION: 4
EDGE_WEIGHT_TYPE: EXPLICIT
EDGE_WEIGHT_FORMAT: {}
EDGE_WEIGHT_SECTION
{}
EOF
"""
UPPER = MATRIX.format("UPPER_ROW", "1 2 3\n4 5\n6")
FULL = "9 1 2 3\n1 -1 4 5\n2 4 99999999999 6\n3 5 6 0"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tsplib") / "mine.tsp"


def read(path, text):
    path.write_bytes(text.encode("latin-1"))
    return TSP.read(path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (": ", " : "),
        (": ", ":"),
        ("\n", " \r\n\r\n  "),
        (" ", "\t"),
        ("\nEOF\n", ""),
        ("EOF\n", "EOF\nEOF\nanything"),
        ("TYPE: TSP", "TYPE: TSP (A. Name)"),
        ("TYPE: TSP", "COMMENT: Grötschel\nCOMMENT: TYPE: CVRP"),
        ("SECTION", "SECTION :"),
        ("DIMENSION", "Dimension"),
        ("30 0\n3 0 40", "3.0e+01 -0.0\n3 .0 4.000E+001"),
        ("1 0 0\n2 30 0", "002 30 0\n001 0 0"),
        ("NODE_", "EDGE_WEIGHT_FORMAT: FUNCTION\nDISPLAY_DATA_TYPE: COORD_DISPLAY\nNODE_"),
    ],
)
def test_the_layout_does_not_change_the_instance(path, old, new):
    instance = read(path, POINTS.replace(old, new))
    assert instance.coordinates.tolist() == [[0, 0], [30, 0], [0, 40]]
    assert TSP.fingerprint(instance) == TSP.fingerprint(read(path, POINTS))


@pytest.mark.parametrize(
    ("form", "numbers"),
    [
        ("FULL_MATRIX", FULL),
        ("UPPER_ROW", "1 2 3 4 5 6"),
        ("UPPER_ROW", "1.0 2e0 3 4 5 6\nDISPLAY_DATA_SECTION\n1 0 0\n2 1 1\n3 2 2\n4 3 3"),
        ("UPPER_ROW", "1 2 3 4 5 6\nNODE_COORD_SECTION\n1 0 0\n2 1 1\n3 2 2\n4 3 3"),
        ("LOWER_COL", "1 2 3 4 5 6"),
        ("LOWER_ROW", "1 2 4 3 5 6"),
        ("UPPER_COL", "1 2 4 3 5 6"),
        ("UPPER_DIAG_ROW", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_COL", "0 1 2 3 0 4 5 0 6 0"),
        ("LOWER_DIAG_ROW", "0 1 0 2 4 0 3 5 6 0"),
        ("UPPER_DIAG_COL", "0 1 0 2 4 0 3 5 6 0"),
    ],
)
def test_every_form_of_a_matrix_is_read(path, form, numbers):
    instance = read(path, MATRIX.format(form, numbers))
    assert instance.matrix.tolist() == [[0, 1, 2, 3], [1, 0, 4, 5], [2, 4, 0, 6], [3, 5, 6, 0]]
    assert instance.coordinates is None


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("NAME: three", "there is no EDGE_WEIGHT_TYPE"),
        ("0.5 1.5\n2.5 3.5", "line 1: '0.5' is outside any section"),
        *[(POINTS.replace("TSP", k), f"TYPE is '{k}'") for k in ("CVRP", "HCP", "SOP", "TOUR")],
        (POINTS.replace("EUC_2D", "SPECIAL"), "EDGE_WEIGHT_TYPE is 'SPECIAL'"),
        (POINTS.replace("EOF", "FIXED_EDGES_SECTION\n1 2\n-1"), "fixed edges"),
        (POINTS.replace("EOF", "EDGE_DATA_SECTION\n1 2\n-1"), "missing edges"),
        (POINTS.replace("NAME", "SCALE"), "line 1: 'SCALE' is not a keyword"),
        (POINTS.replace("EOF", "DIMENSION: 4"), "line 9: DIMENSION comes a second time"),
        (POINTS.replace("NODE_COORD_SECTION\n", ""), "line 5: '1' is outside any section"),
        (POINTS.replace("N: 3", "N: 4"), "has 9 numbers.* need 12.* cut short"),
        (POINTS.replace("EOF", "4 1 1"), "has 12 numbers.* need 9"),
        (POINTS.replace("2D", "3D"), "has 9 numbers.* 3 coordinates"),
        (POINTS.replace("N: 3", "N: 9999999999"), "'9999999999'.* from 3 to 120000"),
        (POINTS.replace("2 30", "1 30"), "no city 2"),
        (POINTS.replace("30", "3,5"), "line 7: '3,5' is not a number"),
        (POINTS.replace("30", "nan"), "line 7: 'nan'"),
        (POINTS.replace("30", "1e999"), "line 7: '1e999'"),
        (POINTS.replace("30", "3e9"), "3000000000 across.* at most 2147483647"),
        (UPPER.replace("EXPLICIT", "GEO"), "has an EDGE_WEIGHT_SECTION"),
        (UPPER.replace("UPPER_ROW", "FUNCTION"), "EDGE_WEIGHT_FORMAT is 'FUNCTION'"),
        (UPPER.replace("UPPER_ROW", "UPPER_DIAG_ROW"), "has 6 numbers.* need 10"),
        (UPPER.replace("N: 4", "N: 10001"), "from 3 to 10000"),
        (UPPER.replace("5", "5.5"), "from city 2 to 4 is 5.5"),
        (UPPER.replace("5", "-5"), "from city 2 to 4 is -5"),
        (UPPER.replace("5", "2147483648"), "from city 2 to 4 is 2147483648"),
        (MATRIX.format("FULL_MATRIX", FULL.replace("3 5", "7 5")), "1 to 4 is 3 .* back is 7"),
    ],
)
def test_a_bad_file_is_refused_by_name(path, text, cause):
    with pytest.raises(DeadheatError, match=f"mine.tsp: .*{cause}"):
        read(path, text)


@st.composite
def instances(draw):
    size, metric = draw(st.integers(3, 6)), draw(st.sampled_from([*METRICS, *["EXPLICIT"] * 4]))
    if metric == "EXPLICIT":
        matrix = draw(arrays(np.int64, (size, size), elements=st.integers(0, MAX_DISTANCE)))
        return TspInstance(metric, matrix=matrix * (1 - np.eye(size, dtype=int)))
    values = st.floats(-1e6, 1e6, width=32)
    return TspInstance(metric, draw(arrays(float, (size, METRICS[metric].axes), elements=values)))


@given(instances())
def test_what_is_written_is_read_back(path, instance):
    tsplib.write(path, instance)
    found = TSP.read(path)
    assert TSP.fingerprint(found) == TSP.fingerprint(instance)
    assert found.distance.tolist() == instance.distance.tolist()


def test_every_public_file_has_its_known_tour_lengths(public_data):
    folder = public_data / "tsplib"
    with (folder / "best_known.csv").open() as file:
        known = {row["instance"]: row for row in csv.DictReader(file)}
    paths = {path.stem: path for path in folder.glob("*.*tsp")}
    assert paths.keys() == known.keys()
    with pytest.raises(DeadheatError, match=r"linhp318\.tsp: it has fixed edges"):
        TSP.read(paths.pop("linhp318"))
    instances = {name: TSP.read(path) for name, path in paths.items()}

    for name, instance in instances.items():
        length = TSP.evaluate(instance, np.arange(instance.size))
        assert length == int(known[name]["identity_tour_length"]), name
        assert instance.symmetric == (paths[name].suffix == ".tsp")
    tours = list(folder.glob("*.opt.tour"))
    assert tours
    for path in tours:
        name, words = path.name.split(".")[0], path.read_text().split("TOUR_SECTION")[1].split()
        tour = [int(word) - 1 for word in words[: instances[name].size]]
        assert TSP.evaluate(instances[name], tour) == int(known[name]["best_known"]), name
