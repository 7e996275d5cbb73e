import pytest

from deadheat.commands.check import check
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
