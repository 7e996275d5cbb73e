import os

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.resolving.load import load_experiment
from tests.workflow.lab import Lab


@pytest.fixture
def lab(tmp_path, monkeypatch):
    """Twelve days, whose files' dates run backwards."""
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    (tmp_path / "data").mkdir()
    for day in range(1, 13):
        lab.write(f"data/day{day}.dat", f"2\n0 {day} 1 0\n0 2 3 0\n")
        os.utime(f"data/day{day}.dat", (10**9 - day, 10**9 - day))
    return lab


def days(lab, **entry):
    lab.set("classes.small", entry)
    (only,) = load_experiment(lab.file).classes
    sets = (part.members.read() for part in (only.train, only.test))
    return [{int(instance.name.removeprefix("day")) for instance in each} for each in sets]


def test_an_ordered_split_follows_the_natural_order_of_names(lab):
    assert days(lab, files="data", split="ordered", train=3, test=4) == [{1, 2, 3}, {9, 10, 11, 12}]


def test_an_ordered_split_follows_a_list(lab):
    listed = ["data/day7.dat", "data/day1*.dat", "data/day2.dat"]
    assert days(lab, files=listed, split="ordered", train=3, test=2) == [{7, 1, 10}, {12, 2}]
    lab.write("list.txt", "data/day9.dat\ndata/day3.dat\n")
    assert days(lab, files={"list": "list.txt"}, split="ordered", train=1, test=1) == [{9}, {3}]


def test_a_later_copy_of_an_early_file_is_not_tested_on(lab):
    lab.write("data/day13.dat", (lab.folder / "data" / "day1.dat").read_text())
    assert days(lab, files="data", split="ordered", train=1, test=1) == [{1}, {12}]


def test_each_draw_takes_files_that_no_other_took(lab):
    draws = []
    for draw in (1, 2, 3):
        lab.set("testing.draw", draw)
        draws.append(days(lab, files="data", train=3, test=3))
    assert draws[0][0] == draws[1][0] == draws[2][0]
    assert draws[0][0].union(*(test for _, test in draws)) == set(range(1, 13))


@pytest.mark.parametrize(
    ("draw", "entry", "message"),
    [
        (2, {"files": "data", "train": 3, "test": 5}, r"3 \+ 2 draws of 5 instances"),
        (2, {"files": "data", "split": "ordered", "train": 1, "test": 1}, "add later files"),
        (2, {"train": "data/day1.dat", "test": "data/day2.dat"}, "name other files"),
        (1, {"split": "ordered", "test": "data"}, "`split` divides `files`"),
        (1, {"generator": "uniform", "split": "ordered", "test": 1}, "`split` does not go with"),
    ],
)
def test_what_cannot_be_drawn_or_ordered_is_refused(lab, draw, entry, message):
    lab.set("testing.draw", draw)
    with pytest.raises(DeadheatError, match=message):
        days(lab, **entry)
