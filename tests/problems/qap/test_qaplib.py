"""Reading QAPLIB's format."""

import csv
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.qap import qaplib
from deadheat.problems.qap.instance import QapInstance

QAP = PROBLEMS["qap"]


def read(folder, text):
    path = folder / "mine.dat"
    path.write_bytes(text.encode())
    return QAP.read(path)


@pytest.mark.parametrize(
    "text",
    [
        "2\n\n1 2\n3 4\n\n5 6\n7 -8\n",
        "2\n1 2 3\n4 5 6 7\n-8",
        "2 1 2 3 4 5 6 7 -8",
        "\n 2 0\n1 2\n3 4\n5 6\n7 -8\n",
        "2 -17 20\n1 2\n3 4\n5 6\n7 -8\n",
        "\ufeff2\r\n+1\t02\r\n3\t4\r\n5\t6\r\n7\t-8\r\n\r\n",
    ],
)
def test_layout_and_header_do_not_change_an_instance(tmp_path, text):
    instance, expected = read(tmp_path, text), QapInstance([[1, 2], [3, 4]], [[5, 6], [7, -8]])
    assert np.array_equal([instance.flow, instance.distance], [expected.flow, expected.distance])
    assert QAP.fingerprint(instance) == QAP.fingerprint(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (" \n", "empty"),
        ("2\n1 2\n3 4\n5 6\n7\n", "needs 8 numbers .* there are 7"),
        ("2\n1 2\n3 4\n5 6\n7 8\n9\n", "needs 8 numbers .* there are 9"),
        ("2 70\n1 2\n3 4\n5 6\n7\n", "needs 8 numbers .* there are 7"),
        ("2 70 68 1\n1 2\n3 4\n5\n", "first line has 4 numbers"),
        ("1000000000\n1 2\n", "size as 1000000000, but it must be from 1 to 1024"),
        ("0\n", "size as 0"),
        ("2\n1 2\n3 4.5\n5 6\n7 8\n", "line 3: '4.5' is not an integer"),
        ("2\n1,2\n3,4\n5,6\n7,8\n", "line 2: '1,2'"),
        ("2\n1 2\n3 4\n5 6\n7 1_0\n", "line 5: '1_0'"),
        ("2\n1 2\n3 4\n5 6\n7 - 8\n", "line 5: '-'"),
        ("1\n1\n99999999999999999999\n", "line 3: .* up to 16 digits"),
        ("NAME: eil51\n", "looks like a file for tsp"),
        ("1\n100000000\n100000000\n", "a cost could reach 1e\\+16"),
    ],
)
def test_a_bad_file_is_refused_by_name(tmp_path, text, cause):
    with pytest.raises(DeadheatError, match=f"mine.dat: .*{cause}"):
        read(tmp_path, text)


def test_a_huge_file_is_refused_without_reading_it_all(tmp_path):
    with (tmp_path / "huge.dat").open("wb") as file:
        file.truncate(2**30)
    with pytest.raises(DeadheatError, match=r"huge\.dat: its text is over 64 MB"):
        QAP.read(tmp_path / "huge.dat")


@given(st.integers(1, 6), st.data())
def test_a_file_reads_back_whole_and_is_refused_without_its_last_numbers(tmp_path_factory, n, data):
    folder = tmp_path_factory.mktemp("qap")
    entries = data.draw(st.lists(st.integers(-999, 999), min_size=2 * n * n, max_size=2 * n * n))
    instance = QapInstance(*np.reshape(entries, (2, n, n)))
    qaplib.write(folder / "whole.dat", instance)
    assert QAP.fingerprint(QAP.read(folder / "whole.dat")) == QAP.fingerprint(instance)

    text = (folder / "whole.dat").read_text()
    ends = [number.start() for number in re.finditer(r"\S+", text)]
    with pytest.raises(DeadheatError):
        read(folder, text[: data.draw(st.sampled_from(ends))])


def published_costs(instance, solution_file):
    """The cost of a .sln file's permutation and of its inverse, since files give either."""
    numbers = [int(word) for word in re.findall(r"\d+", solution_file.read_text())]
    inverse = np.argsort(numbers[-instance.size :])
    return {QAP.evaluate(instance, inverse), QAP.evaluate(instance, np.argsort(inverse))}


def test_every_qaplib_file_gives_its_published_cost(public_data):
    folder = public_data / "qaplib"
    with (folder / "best_known.csv").open() as file:
        best = {row["instance"]: int(row["best_known"]) for row in csv.DictReader(file)}
    best["tai100a"] = 21052466  # its solution file is older than the best-known cost
    checked = 0
    for path in folder.rglob("*.dat"):
        instance = QAP.read(path)
        if (solution_file := folder / f"{path.stem}.sln").exists():
            assert best[path.stem] in published_costs(instance, solution_file), path
            checked += 1
    assert checked >= 80
