"""What holds for the files of every built-in problem."""

import bz2
import gzip
import itertools
import lzma
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.files import read_file

MODULES = {".gz": gzip, ".xz": lzma, ".bz2": bz2}
GENERATORS = [(name, each) for name, problem in PROBLEMS.items() for each in problem.generators]
JUNK = [
    "",
    " ",
    "\n",
    "0",
    "-",
    "+",
    ".",
    "e",
    "h",
    "c",
    "p",
    "%",
    ":",
    "\0",
    "\xa0",
    "٣",
    "9" * 25,
]


def generate(path, name, generator=None, seed=1):
    generators = PROBLEMS[name].generators
    settings = {"variables": 10, "largest_weight": seed} if name == "maxsat" else {"size": 10}
    generators[generator or min(generators)](path, np.random.default_rng(seed), **settings)
    return path


def content(name, path):
    return PROBLEMS[name].fingerprint(PROBLEMS[name].read(path))


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "mine"


@pytest.mark.parametrize(("name", "generator"), GENERATORS)
def test_the_seed_decides_the_instance(path, name, generator):
    first, again, other = (content(name, generate(path, name, generator, s)) for s in (1, 1, 2))
    assert first == again != other


@pytest.mark.parametrize("name", PROBLEMS)
@pytest.mark.parametrize("suffix", MODULES)
def test_a_compressed_file_holds_the_same_instance(path, name, suffix):
    packed = generate(path.with_suffix(PROBLEMS[name].suffix + suffix), name)
    assert packed.name.endswith(PROBLEMS[name].suffixes)
    assert MODULES[suffix].decompress(packed.read_bytes()) == generate(path, name).read_bytes()
    assert content(name, packed) == content(name, path)


@pytest.mark.parametrize("suffix", MODULES)
def test_damaged_compression_is_refused(path, suffix):
    packed = generate(path.with_suffix(suffix), "qap")
    whole = packed.read_bytes()
    for damaged in (whole[:-5], whole[:40] + bytes(9) + whole[49:], b"1\n1\n1\n" * 9):
        packed.write_bytes(damaged)
        with pytest.raises(DeadheatError, match=f"mine{suffix}: cannot be unpacked as {suffix}"):
            content("qap", packed)
    path.write_bytes(whole)
    with pytest.raises(DeadheatError, match=r"mine: it is not UTF-8 text.* compressed"):
        content("qap", path)


def test_the_limit_is_on_the_unpacked_text(path):
    packed = path.with_suffix(".gz")
    packed.write_bytes(gzip.compress(b"1" * 2**20))
    assert read_file(packed, "qap", 1, len) == 2**20
    packed.write_bytes(gzip.compress(b"1" * (2**20 + 1)))
    with pytest.raises(DeadheatError, match=r"mine\.gz: its text is over 1 MB"):
        read_file(packed, "qap", 1, len)


def test_a_missing_file_is_named(path):
    with pytest.raises(DeadheatError, match=r"mine\.none\.xz: cannot be read"):
        content("tsp", path.with_suffix(".none.xz"))


@pytest.mark.parametrize(("written", "asked"), list(itertools.permutations(PROBLEMS, 2)))
def test_a_file_of_another_problem_is_named_as_such(path, written, asked):
    cause = f"mine: this looks like a file for {written}, but the problem is {asked}"
    with pytest.raises(DeadheatError, match=cause):
        content(asked, generate(path, written))


def test_a_formula_is_recognised_without_a_header(path):
    path.write_text("c of 2022\nh 1 -2 0\n3 2 0\n")
    with pytest.raises(DeadheatError, match="a file for maxsat"):
        content("tsp", path)


@given(st.sampled_from(list(PROBLEMS)), st.integers(1, 2), st.data())
def test_a_file_that_lost_numbers_is_refused(path, name, seed, data):
    text = generate(path, name, seed=seed).read_text().removesuffix("EOF\n")
    cut = data.draw(st.sampled_from([found.start() for found in re.finditer(r"\S+", text)]))
    path.write_text(text[:cut])
    with pytest.raises(DeadheatError, match="mine: "):
        content(name, path)


@pytest.mark.parametrize("name", PROBLEMS)
@given(st.integers(1, 2), st.integers(0, 200), st.integers(0, 3), st.sampled_from(JUNK))
def test_a_damaged_file_gives_an_instance_or_a_message(path, name, seed, start, length, junk):
    problem, text = PROBLEMS[name], generate(path, name, seed=seed).read_text()
    path.write_text(text[:start] + junk + text[start + length :], encoding="utf-8")
    try:
        outcome = problem.random_cost(problem.read(path))
    except DeadheatError as error:
        outcome = str(error)
    assert outcome.startswith(f"{path}: ") if isinstance(outcome, str) else np.isfinite(outcome)
