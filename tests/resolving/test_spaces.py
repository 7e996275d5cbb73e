"""Spaces from other tools' files, and ranges with steps."""

import json

import pytest

from deadheat.core.errors import DeadheatError
from deadheat.resolving.load import load_experiment
from tests.workflow.lab import Lab

# Parameters, conditional ones, forbidden clauses, and those active by default, by ConfigSpace.
PUBLIC = {
    "probSAT": (9, 4, 0, 6),
    "spear-params-mixed": (26, 9, 0, 25),
    "lpg": (67, 22, 12, 54),
    "cplex12.6": (74, 4, 0, 70),
    "lingeling-params": (323, 0, 0, 323),
}
RECORDER = """
import json

def solve(instance, params, rng, run):
    with open("given", "a") as given:
        print(json.dumps(params), file=given)
    run.charge(run.budget)
    run.report(10**7 + len(str(params)))
"""


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.write("recorder.py", RECORDER)
    return lab


def load(lab, **entry):
    lab.set("algorithms", {"own": {"solver": "recorder.py:solve"} | entry})
    return load_experiment(lab.file).algorithms[0]


def given_in(lab, stage):
    lab.run_here(stage)
    return [json.loads(line) for line in (lab.folder / "given").read_text().splitlines()]


def test_a_files_defaults_are_a_start_and_fill_gaps(lab):
    lab.write("x.pcs", "a-b [0, 1] [0.5]\nmode {u, v} [u]\nn [1, 9] [2]i\nn | mode in {v}")
    own = load(lab, space="x.pcs", start=[{"mode": "v"}], forbidden=["`a-b` > 0.9"])
    assert own.start == ({"a-b": 0.5, "mode": "v", "n": 2}, {"a-b": 0.5, "mode": "u"})
    assert own.space.decode([0.95, 0, 0]) is None
    own = load(lab, space="x.pcs", fixed={"mode": "v"}, tuner="none")
    assert own.start == ({"a-b": 0.5, "mode": "v", "n": 2},)


def test_a_python_solver_gets_none_for_null_only(lab):
    items = [{"type": "constant", "name": n, "value": v} for n, v in (("a", None), ("b", "None"))]
    lab.write("x.json", json.dumps({"hyperparameters": items}))
    load(lab, space="x.json")
    assert given_in(lab, "test")[0] == {"a": None, "b": "None"}


@pytest.mark.parametrize(
    ("entry", "values"),
    [
        ({"range": [0.1, 0.4], "step": 0.1}, (0.1, 0.2, 0.3, 0.4)),
        ({"range": [-3, 8], "step": 5, "integer": True}, (-3, 2, 7)),
    ],
)
def test_a_step_leaves_evenly_spaced_values(lab, entry, values):
    space = load(lab, space={"x": entry}).space
    drawn = sorted({space.decode([place / 50])["x"] for place in range(51)})
    assert repr(tuple(drawn)) == repr(values)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"range": [0, 1], "step": 0}, "the step is 0"),
        ({"range": [0, 1], "step": 2}, "up to 1"),
        ({"range": [0, 9], "step": 1.5, "integer": True}, "a whole number"),
        ({"range": [0, 1], "step": 1e-9}, "10,000 is the most"),
        ({"range": [1, 9], "step": 1, "log": True}, "List `levels`"),
        ({"range": [1, "y"], "step": 1}, "both ends are numbers"),
        ({"levels": [1, 2], "step": 1}, "with a range only"),
    ],
)
def test_a_step_that_cannot_work_is_refused(lab, entry, message):
    with pytest.raises(DeadheatError, match=f"own.space.x: .*{message}"):
        load(lab, space={"x": entry})


@pytest.mark.slow
@pytest.mark.parametrize("name", PUBLIC)
def test_public_spaces_read_as_in_configspace_and_tune(lab, public_data, name):
    lab.set("tuning", {"runs": 60})
    own = load(lab, space=str(public_data / "pcs" / f"{name}.pcs"))
    space, (defaults,) = own.space, own.start
    conditional = [each for each in space.parameters if each.when]
    assert (
        tuple(map(len, (space.parameters, conditional, space.forbidden, defaults))) == PUBLIC[name]
    )
    tried = given_in(lab, "tune")
    assert defaults in tried and len(set(map(str, tried))) > 5
    assert all(space.complete(each) == each for each in tried)


def test_a_start_in_a_range_may_be_a_number_in_quotes(lab):
    space = {"a": {"range": [0, 1]}, "mode": {"choices": ["1", "x"]}}
    assert load(lab, space=space, start=[{"a": "0.5", "mode": "1"}]).start == (
        {"a": 0.5, "mode": "1"},
    )
