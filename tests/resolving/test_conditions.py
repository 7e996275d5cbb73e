import pytest

from deadheat.core.errors import DeadheatError
from deadheat.resolving.load import load_experiment
from tests.workflow.lab import Lab

SPACE = {
    "accept": {"choices": ["better", "anneal"]},
    "pop.size": {"choices": [10, 20]},
    "lambda": {"choices": [True, False]},
    "x": {"range": [0, 1]},
}
IRACE = 'accept "--a " c (better, anneal)\ntemp "--t " r (1, 9) | accept == "anneal"\n'


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.write("parameters.txt", IRACE)

    def load(**entry):
        lab.set("algorithms", {"own": {"solver": "guesser.py:solve"} | entry})
        return load_experiment(lab.file).algorithms[0].space

    return load


@pytest.mark.parametrize(
    ("condition", "message"),
    [
        ("accept == 'aneal'", "accept with 'aneal', which it never is. Did you mean 'anneal'?"),
        ("x > 0.5 and not 'aneal' != accept", "Did you mean 'anneal'?"),
        ("accept in ['better', 'Anneal']", "Did you mean 'anneal'?"),
        ("accept not in ('aneal')", "Did you mean 'anneal'?"),
        ("pop.size == 5", "pop.size with 5, which it never is. Use one of: 10, 20."),
        ("lambda == 'yes'", "lambda with 'yes'"),
    ],
)
def test_a_constant_that_is_no_choice_is_refused(load, condition, message):
    entries = {
        "own.space.temp.when: ": {"space": SPACE | {"temp": {"range": [1, 9], "when": condition}}},
        "own.forbidden: ": {"space": SPACE, "forbidden": [condition]},
    }
    for place, entry in entries.items():
        with pytest.raises(DeadheatError) as raised:
            load(**entry)
        assert place in str(raised.value) and message in str(raised.value)


@pytest.mark.parametrize(
    "condition",
    ["pop.size == '10'", "pop.size in [10.0, 2 * 10]", "pop.size < 15", "lambda == true", "x != 7"],
)
def test_other_spellings_and_other_comparisons_pass(load, condition):
    space = load(space=SPACE | {"temp": {"range": [1, 9], "when": condition}})
    assert space.by_name["temp"].when.text == condition


def test_narrowing_leaves_an_irace_files_conditions_valid(load):
    narrowed = {"space": "parameters.txt", "fixed": {"accept": "better"}}
    assert load(**narrowed, forbidden=["accept == 'anneal'"]).complete({}) == {"accept": "better"}
    with pytest.raises(DeadheatError, match="Did you mean 'anneal'"):
        load(**narrowed, forbidden=["accept == 'aneal'"])


def test_an_irace_file_may_mention_a_choice_that_was_taken_out(load, tmp_path):
    (tmp_path / "parameters.txt").write_text(IRACE.replace("better, anneal", "better, any"))
    assert load(space="parameters.txt").complete({"accept": "any"}) == {"accept": "any"}


def test_narrowing_leaves_a_built_ins_conditions_valid(load):
    usual = load(solver="ils")
    parent = next(usual.by_name[each.when.names[0]] for each in usual.parameters if each.when)
    for value in parent.domain.values:
        assert load(solver="ils", fixed={parent.name: value}).by_name[parent.name].fixed


def test_public_irace_files_load(load, public_data):
    for path in (public_data / "irace").glob("*/parameters.txt"):
        assert load(space=str(path)).parameters
