"""A built-in cannot change what it does and keep the version that its cached runs have."""

import inspect
import json

import pytest

from deadheat.core.parameters import Choices
from deadheat.problems.catalog import PROBLEMS
from deadheat.resolving.built_in import VERSIONS_FILE
from deadheat.solvers.catalog import SOLVERS, built_in
from tests.built_in_outputs import SETTINGS, built_ins, configurations, output_of
from tests.pin_built_ins import pin

PINNED = json.loads(VERSIONS_FILE.read_bytes())
COMMAND = "python -m tests.pin_built_ins"


def case(name):
    kind, *pair = name.split()
    is_slow = kind == "solver" and pair != ["qap", "tabu"]
    return pytest.param(
        name, marks=[pytest.mark.slow] if is_slow else [], id="-".join(name.split())
    )


def test_the_file_lists_exactly_the_built_ins():
    assert sorted(PINNED) == sorted(built_ins()), f"Run `{COMMAND}`."


@pytest.mark.parametrize("name", [case(name) for name in built_ins()])
def test_the_seeded_output_is_that_of_its_version(name):
    assert output_of(name) == PINNED.get(name, {}).get("output"), (
        f"{name} behaves differently. If that is meant, run `{COMMAND} {name}`, "
        "which gives it a new version and so voids its cached runs."
    )


def test_the_configurations_reach_every_choice_and_parameter():
    for solver in SOLVERS.values():
        for problem in solver.problems:
            tried = configurations(problem, solver.name)
            for parameter in built_in(problem, solver.name).space.parameters:
                values = {each[parameter.name] for each in tried if parameter.name in each}
                assert values
                if isinstance(parameter.domain, Choices):
                    assert values == set(parameter.domain.values)


def test_every_setting_of_every_generator_is_tried():
    for name, problem in PROBLEMS.items():
        for generator, generate in problem.generators.items():
            _, _, *settings = inspect.signature(generate).parameters
            assert set().union(*SETTINGS[f"{name} {generator}"]) == set(settings)


def test_pinning_gives_a_new_version_to_the_changed_and_the_new_only(tmp_path):
    changed, added = "generator qap uniform", "generator qap planted"
    before = PINNED | {changed: PINNED[changed] | {"output": "other"}, "tuner gone": {}}
    del before[added]
    path = tmp_path / "versions.json"
    path.write_text(json.dumps(before))
    pin(path, ["generator", "qap"])
    after = json.loads(path.read_bytes())
    for name in changed, added:
        assert after[name]["output"] == PINNED[name]["output"]
        assert after[name]["version"] != PINNED[name]["version"]
    assert after | {name: PINNED[name] for name in (changed, added)} == PINNED
