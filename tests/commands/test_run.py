"""`deadheat.run`, and the objects that it is given."""

import importlib
import subprocess
import sys

import pytest

import deadheat
from deadheat.core.plugins import Plugin
from deadheat.resolving.load import load_mapping
from deadheat.store.objects import keep_object
from tests.test_manual import blocks
from tests.workflow.lab import Lab

SCRIPT = """
import dataclasses, functools, sys
import numpy as np
import deadheat
from deadheat.store.objects import keep_object
from pathlib import Path

SCALE, TAGS, TABLE = 2, {"a", "b", "c"}, np.arange(3)

@dataclasses.dataclass
class Box:
    size: int

@functools.cache
def helper(size):
    return SCALE * size + len(TAGS) + int(TABLE.sum())

class Problem:
    def read(self, path):
        return Box(int(path.read_text()))
    def evaluate(self, box, solution):
        return helper(box.size) + solution.size

def generate(path, rng):
    path.write_text(str(rng.integers(10**6)))

def solve(box, params, rng, run):
    print("solve", file=open("calls", "a"))
    run.charge(1)
    run.report(helper(box.size) + params["extra"], Box(params["extra"]))
"""
RUN = """
results = deadheat.run({
    "name": "trial", "seed": 1, "problem": Problem, "budget": {"work": 1}, "testing": {"runs": 1},
    "classes": {"boxes": {"generator": generate, "test": 6}},
    "algorithms": {name: {"solver": solve, "fixed": {"extra": n}} for n, name in enumerate("ab")},
})
assert results.runs.checked.all() and list(results.pairwise.winner) == ["a"]
"""


def python(folder, source):
    (folder / "script.py").write_text(source)
    done = subprocess.run([sys.executable, "script.py"], cwd=folder, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout + done.stderr


def test_an_objects_name_follows_what_it_means_and_not_where_it_was_typed(tmp_path):
    def name(source):
        return python(tmp_path, source + "print(keep_object(solve, Path('kept')))")

    first = name(SCRIPT)
    assert name("# moved down\nUNUSED = 5\n" + SCRIPT) == first
    edits = [
        ("2, {", "3, {"),
        ("arange(3)", "arange(4)"),
        ("SCALE * size", "SCALE + size"),
        ("size: int", "size: int = 1"),
    ]
    assert len({first, *(name(SCRIPT.replace(*edit)) for edit in edits)}) == 5


@pytest.mark.slow
def test_a_script_runs_its_own_objects_once_and_again_after_an_edit(tmp_path):
    lab = Lab(tmp_path)
    printed = python(tmp_path, SCRIPT + RUN)
    assert "12 test runs" in printed and "Job stats" not in printed
    assert lab.calls() == {"solve": 12}
    python(tmp_path, "# a remark\n" + SCRIPT + RUN)
    assert lab.calls() == {}
    python(tmp_path, SCRIPT.replace("2, {", "3, {") + RUN)
    assert lab.calls() == {"solve": 12}
    assert ".pickle" not in (lab.results / "report.html").read_text()
    run_id = lab.table("runs").run_id[0]
    assert "Now: ok" in lab.deadheat("replay", "results/trial/given/experiment.yaml", run_id)


@pytest.mark.slow
def test_the_manuals_example(tmp_path):
    assert "beats" in python(tmp_path, blocks("docs/workflows.md", "python")[0])


@pytest.mark.slow
def test_a_file_shares_its_cache_with_the_command_and_a_failure_is_raised(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.set("algorithms.guesser", None)
    lab.run_here("report")
    assert list(deadheat.run("experiment.yaml").tuning.algorithm) == ["sayer"]
    assert lab.calls() == {}
    lab.write("sayer", "#!/bin/sh\nexit 1")
    with pytest.raises(deadheat.DeadheatError, match="failed in each of its first 8 runs"):
        deadheat.run(lab.file, cores=1)
    assert "12 test runs" in capsys.readouterr().err


def test_a_dicts_values_reach_the_solver_as_they_are(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "i.txt").write_text("1")
    fixed = {
        "a": None,
        "b": False,
        "c": "no",
        "d": "1e-3",
        "e": 1e-7,
        "f": float("inf"),
        "g": "x: {y}",
    }
    given = {"name": "n", "seed": 1, "problem": "opaque", "budget": {"work": 1}}
    given |= {"classes": {"c": {"test": tmp_path / "i.txt", "references": None}}}
    (algorithm,) = load_mapping(
        given | {"algorithms": {"a": {"solver": lambda *_: 7, "fixed": fixed}}}
    ).algorithms
    assert algorithm.solver.given(algorithm.start[0]) == fixed
    assert algorithm.solver.function.load()() == 7
    with pytest.raises(deadheat.DeadheatError, match=r"algorithms\.a\.fixed\.f: it is a type"):
        load_mapping(given | {"algorithms": {"a": {"solver": "a.py:f", "fixed": {"f": int}}}})


def test_what_cannot_be_sent_is_named(tmp_path):
    with (
        (tmp_path / "log").open("w") as log,
        pytest.raises(deadheat.DeadheatError, match="another process"),
    ):
        keep_object(lambda: log.write("."), tmp_path)
    path, _, name = keep_object(max, tmp_path).rpartition(":")
    assert Plugin(tmp_path / path, name, tmp_path).load() is max


def test_the_public_names_can_be_found():
    assert dir(deadheat) == ["DeadheatError", "Results", "SNAKEFILE", "compare", "load", "run"]
    assert all(hasattr(deadheat, name) for name in dir(deadheat))


def test_the_state_of_a_generator_that_each_run_seeds_is_no_part_of_it(tmp_path):
    source = "from random import randint\nfrom numpy.random import default_rng, rand\n"
    source += "from pathlib import Path\nfrom deadheat.store.objects import keep_object\n"
    source += "own = default_rng()\nprint(keep_object(lambda: (randint, rand, own), Path('kept')))"
    assert python(tmp_path, source) == python(tmp_path, source)


def test_a_constant_that_a_script_has_set_in_a_module_is_refused(tmp_path, monkeypatch):
    (tmp_path / "tenures.py").write_text("K = 1\nCOUNT = 0\nCOUNT += 1\nSEEN = {}")
    (tmp_path / "stepping.py").write_text("import tenures\ndef step(): return tenures.K")
    monkeypatch.syspath_prepend(tmp_path)
    stepping = importlib.import_module("stepping")
    stepping.tenures.SEEN[1] = 2
    keep_object(lambda: stepping.step(), tmp_path)
    stepping.tenures.K = 100
    with pytest.raises(deadheat.DeadheatError, match=r"tenures\.K is 100 here, but .* find 1,"):
        keep_object(lambda: stepping.step(), tmp_path)
