import pytest

from deadheat.commands.check import check
from deadheat.core.errors import DeadheatError
from tests.workflow.lab import Lab

SOLVER = """
def solve(instance, params, rng, run):
    for step in range(30):
        run.charge()
        run.report({})
"""


@pytest.mark.parametrize(
    ("value", "maximize", "advice"),
    [
        ("step", False, "mostly rise, from 0 to 29"),
        ("-step", True, "mostly fall, from 0 to -29"),
        ("step", True, ""),
        ("-step", False, ""),
        ("7", False, ""),
        ("rng.random()", False, ""),
    ],
)
def test_check_states_the_direction_and_doubts_it(tmp_path, monkeypatch, value, maximize, advice):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    for name, text in {"a.txt": "a", "b.txt": "b", "own.py": SOLVER.format(value)}.items():
        lab.write(name, text)
    lab.set("problem", "opaque")
    lab.set("maximize", maximize)
    lab.set("classes.small", {"train": "a.txt", "test": "b.txt"})
    lab.set("algorithms", {"own": {"solver": "own.py:solve"}})
    printed = "\n".join(check(lab.file))
    assert f"{'Higher' if maximize else 'Lower'} values are better" in printed
    assert advice in printed and ("mostly" in printed) == bool(advice)


def test_with_no_training_instance_each_solver_is_tried_and_no_result_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.write("b.txt", "b")
    lab.write("own.py", SOLVER.format(4711))
    lab.write("broken", "#!/bin/sh\necho cost 4711 work 1; exit 1")
    lab.set("problem", "opaque")
    lab.set("classes.small", {"test": "b.txt"})
    lab.set(
        "algorithms",
        {"own": {"solver": "own.py:solve"}, "b": {"command": ["./broken", "{instance}"]}},
    )
    printed = []
    with pytest.raises(DeadheatError, match="Mend b "):
        printed.extend(check(lab.file))
    assert "own on b: ok" in printed and "cost ####" in printed[-3]
    assert "4711" not in "".join(printed).replace(str(tmp_path), "")
    assert not [*lab.results.glob("t*ed-on/*"), *lab.results.glob("cache/journals/*/*.jsonl")]


@pytest.mark.slow
def test_check_says_what_it_is_waiting_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PAUSE", "4.5")
    assert any(
        "guesser is still running after" in line for line in check(Lab(tmp_path).furnish().file)
    )


def test_a_cost_on_which_the_error_is_not_defined_is_found_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path).furnish()
    lab.write("own.py", SOLVER.format(-3))
    lab.set("algorithms", {"own": {"solver": "own.py:solve"}})
    lab.set("analysis.error", "relative")
    printed = []
    with pytest.raises(DeadheatError, match="Mend own "):
        printed.extend(check(lab.file))
    assert "the relative error needs a best value above 0, but it is -3" in printed[-1]
