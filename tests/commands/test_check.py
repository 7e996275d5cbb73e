import re
import sys

import pytest
import yaml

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


ORDERS = """
class Orders:
    first_label = {}
    def read(self, path):
        return [1, 10, 100]
    def evaluate(self, weights, order):
        if {} and sorted(order) != [0, 1, 2]:
            raise ValueError("not a permutation")
        return sum(place * weights[job] for place, job in enumerate(order))
"""


def own_lab(folder, script, algorithms="a"):
    lab = Lab(folder).furnish()
    for name, text in {"a.txt": "a", "b.txt": "b", "own": f"#!/bin/sh\n{script}"}.items():
        lab.write(name, text)
    lab.set("problem", "opaque")
    lab.set("classes.small", {"train": "a.txt", "test": "b.txt"})
    commands = {name: {"command": ["./own", "{instance}", name]} for name in algorithms}
    lab.set("algorithms", {name: each | {"restart": False} for name, each in commands.items()})
    return lab


def failure_of(lab):
    printed = []
    with pytest.raises(DeadheatError, match="Mend a"):
        printed.extend(check(lab.file))
    return "\n".join(printed)


@pytest.mark.parametrize(
    ("first", "is_strict", "solution", "advice"),
    [
        (0, True, "1 2 3", 1),
        (1, True, "0 1 2", 0),
        (1, False, "0 1 2", 0),
        (0, True, "1 1 3", None),
    ],
)
def test_labels_that_are_off_by_one_are_named_once(
    tmp_path, monkeypatch, first, is_strict, solution, advice
):
    monkeypatch.chdir(tmp_path)
    lab = own_lab(tmp_path, f"seq 50; echo cost 210 work 1; echo solution {solution}", "abc")
    lab.write("orders.py", ORDERS.format(first, is_strict))
    lab.set("problem", "orders.py:Orders")
    said = failure_of(lab)
    assert re.findall(r"Set `first_label = (\d)`", said) == [str(advice)] * (advice is not None)
    assert "c failed in the same way as a." in said and len(said.splitlines()) < 16


def test_crashes_with_other_last_lines_are_each_shown(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    said = failure_of(own_lab(tmp_path, "echo no option $2; exit 1", "ab"))
    assert "no option a" in said and "no option b" in said


@pytest.mark.parametrize(("code", "mapping"), [(20, "{10: sat, 20: unsat}"), (7, "{7: solved}")])
def test_the_exit_codes_that_are_advised_under_time_solve(tmp_path, monkeypatch, code, mapping):
    monkeypatch.chdir(tmp_path)
    lab = own_lab(tmp_path, f"exit {code}")
    lab.set("objective", "time")
    lab.set("budget", {"cpu_seconds": 5})
    assert f"`exit_codes: {mapping}`" in failure_of(lab)
    lab.set("algorithms.a.exit_codes", yaml.safe_load(mapping))
    assert "a on a: ok, solved" in "\n".join(check(lab.file))


@pytest.mark.parametrize("seconds", [0.17, 9])
def test_costs_that_wait_in_a_buffer_are_blamed_on_it(tmp_path, monkeypatch, seconds):
    """The buffer is emptied just in time, or when the program is stopped."""
    monkeypatch.chdir(tmp_path)
    lab = own_lab(tmp_path, f"exec {sys.executable} -IS held.py")
    lab.write(
        "held.py",
        f"""import os, signal, time
def end(*_):
    os.write(1, "".join(f"cost {{n}}\\n" for n in (9, 8, 7)).encode())
    os._exit(0)
signal.signal(signal.SIGTERM, end)
while time.process_time() < {seconds}: pass
end()""",
    )
    lab.set("budget", {"cpu_seconds": 0.3})
    said = failure_of(lab) if seconds > 0.3 else "\n".join(check(lab.file))
    assert (
        "buffer of its own, as after C++'s sync_with_stdio(false)" in said and "std::endl" in said
    )
