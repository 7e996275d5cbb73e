"""The catalog, and the cache of compiled solvers."""

import json
import os
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.solvers import compilation
from deadheat.solvers.catalog import SOLVERS, source_files
from deadheat.solvers.search import prepare
from tests.solvers.instances import random_instance

DOCS = Path(__file__).parents[2] / "docs" / "solvers.md"


def printed_by(code):
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_planning_needs_no_numba():
    assert not printed_by(
        "import sys, json, deadheat.solvers.catalog, deadheat.problems.catalog\n"
        "print(json.dumps('numba' in sys.modules))"
    )


@pytest.mark.parametrize("name", SOLVERS)
def test_the_space_the_defaults_and_the_code_agree(name):
    solver, settings = SOLVERS[name], import_module(f"deadheat.solvers.{name}").Settings
    assert set(solver.space.by_name) == set(solver.defaults) == set(settings._fields)
    for parameter in solver.space.parameters:
        assert parameter.domain.contains(solver.defaults[parameter.name], {})


@pytest.mark.parametrize("name", SOLVERS)
def test_the_manual_lists_each_parameter(name):
    solver, manual = SOLVERS[name], DOCS.read_text(encoding="utf-8")
    for parameter in solver.space.parameters:
        default = solver.defaults[parameter.name]
        assert f"| `{parameter.name}` | {parameter.domain} | {default}" in manual


@pytest.mark.parametrize("name", SOLVERS)
def test_a_second_process_compiles_nothing_and_loads_only_the_source_files(name):
    prepare("qap", name, random_instance(3))
    compiled, files = printed_by(
        "import json, sys, numba.core.event\n"
        "from deadheat.problems.qap.instance import QapInstance\n"
        "from deadheat.solvers.search import prepare\n"
        "with numba.core.event.install_recorder('numba:compile') as events:\n"
        f"    prepare('qap', '{name}', QapInstance([[1]], [[1]]))\n"
        "files = [m.__file__ for n, m in sys.modules.items() if 'deadheat.solvers.' in n]\n"
        "print(json.dumps([len(events.buffer), files]))"
    )
    without_effect = {"__init__.py", "catalog.py", "compilation.py"}
    assert compiled == 0
    assert {Path(file) for file in files if Path(file).name not in without_effect} == set(
        source_files("qap", name)
    )


def test_editing_a_solver_renames_its_cache_and_no_other(monkeypatch):
    before = {name: compilation.cache_folder("qap", name) for name in SOLVERS}
    monkeypatch.setattr(
        compilation, "_source", lambda path: path.read_text("utf-8") + "#" * (path.stem == "tabu")
    )
    changed = [name for name in SOLVERS if compilation.cache_folder("qap", name) != before[name]]
    assert changed == ["tabu"]


def test_a_cache_that_cannot_be_written_names_the_way_out(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    with pytest.raises(DeadheatError, match="Set XDG_CACHE_HOME"):
        compilation.entry_point("qap", "tabu", ())
