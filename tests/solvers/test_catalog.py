"""The catalog, and the cache of compiled solvers."""

import json
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.resolving.built_in import find_built_in
from deadheat.solvers import compilation
from deadheat.solvers.catalog import SOLVERS, built_in, source_files
from deadheat.solvers.search import prepare
from tests.solvers import instances

PAIRS = [(problem, name) for name, solver in SOLVERS.items() for problem in solver.problems]


def printed_by(code):
    root = Path(__file__).parents[2]
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, cwd=root)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_planning_needs_no_numba():
    assert not printed_by(
        "import sys, json, deadheat.solvers.catalog, deadheat.problems.catalog\n"
        "print(json.dumps('numba' in sys.modules))"
    )


@pytest.mark.parametrize(("problem", "name"), PAIRS)
def test_the_space_the_defaults_and_the_code_agree(problem, name):
    entry, solver = SOLVERS[name], built_in(problem, name)
    settings = import_module(f"deadheat.solvers.{entry.modules[0]}").Settings
    given = set(solver.defaults) | set(entry.constants)
    assert set(solver.space.by_name) == set(solver.defaults)
    assert given | set(settings._field_defaults) == set(settings._fields)
    for parameter in solver.space.parameters:
        assert parameter.domain.contains(solver.defaults[parameter.name], {})


@pytest.mark.parametrize(
    ("problem", "name", "make"),
    [("qap", "mmas", "random_instance"), ("tsp", "ils", "cities"), ("maxsat", "umda", "clauses")],
)
@pytest.mark.slow
def test_a_second_process_compiles_nothing_and_loads_only_the_source_files(problem, name, make):
    prepare(problem, name, getattr(instances, make)(3))
    compiled, files = printed_by(
        "import json, sys, numba.core.event\n"
        "from deadheat.solvers.search import prepare\n"
        "from tests.solvers import instances\n"
        "with numba.core.event.install_recorder('numba:compile') as events:\n"
        f"    prepare('{problem}', '{name}', instances.{make}(3))\n"
        "files = [m.__file__ for n, m in sys.modules.items() if 'deadheat.solvers.' in n]\n"
        "print(json.dumps([len(events.buffer), files]))"
    )
    without_effect = {"__init__.py", "defaults.py", "compilation.py"}
    loaded = {Path(file) for file in files if "catalog" not in Path(file).parts}
    assert compiled == 0
    assert {f for f in loaded if f.name not in without_effect} == set(source_files(problem, name))


@pytest.mark.parametrize("name", SOLVERS)
def test_a_solver_lists_each_module_that_it_imports(name):
    problem = SOLVERS[name].problems[0]
    main = import_module(f"deadheat.solvers.{SOLVERS[name].modules[0]}")
    listed = source_files(problem, name)
    imports = re.findall(
        r"^from (deadheat\.solvers\.\S+) import", Path(main.__file__).read_text(), re.M
    )
    files = {Path(each.__file__) for each in (main, *map(import_module, imports))}
    assert {file for file in files if file.stem != "__init__"} <= set(listed)


@pytest.mark.parametrize(
    ("name", "parameter", "rows"), [("ea", "population", "members"), ("umda", "samples", "samples")]
)
def test_a_workspace_has_room_for_the_largest_value_in_the_space(name, parameter, rows):
    """Compiled code checks no index."""
    module = import_module(f"deadheat.solvers.{SOLVERS[name].modules[0]}")
    state = import_module("deadheat.solvers.landscape.tables").new_state(instances.landscape(3))
    largest = built_in("nk", name).space.by_name[parameter].domain.high
    assert len(getattr(module.workspace(state), rows)) >= largest


def test_editing_a_solver_renames_its_cache_and_no_other(monkeypatch):
    before = {pair: compilation.cache_folder(*pair) for pair in PAIRS}
    monkeypatch.setattr(
        compilation, "_source", lambda path: path.read_text("utf-8") + "#" * (path.stem == "tabu")
    )
    changed = {pair for pair in PAIRS if compilation.cache_folder(*pair) != before[pair]}
    assert changed == {(problem, "tabu") for problem in PROBLEMS}


def test_a_solver_that_does_not_fit_is_refused_with_those_that_do():
    with pytest.raises(DeadheatError, match=r"walksat solves maxsat only\. For tsp, .* ils, "):
        find_built_in("walksat", "tsp")


def test_a_cache_that_cannot_be_written_names_the_way_out(monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", os.devnull)
    with pytest.raises(DeadheatError, match="Set XDG_CACHE_HOME"):
        compilation.entry_point("qap", "tabu", ())
