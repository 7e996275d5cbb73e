import math

import pytest

from deadheat.core.plugins import Plugin
from deadheat.resolving.built_in import Preparation
from deadheat.running.kinds.built_in import BuiltInSolver
from tests.running.bench import seconds, work

COUNTING_PROBLEM = """
class Problem:
    def read(self, path):
        with open(path.parent / "reads", "a") as log:
            log.write(".")
        return [3, 1, 2]

    def evaluate(self, items, solution):
        return items[solution[0]] + 0.123456789
"""


@pytest.fixture
def own_problem(bench):
    (bench.folder / "problem.py").write_text(COUNTING_PROBLEM)
    return Plugin(bench.folder / "problem.py", "Problem", bench.folder)


def test_a_solution_is_taken_as_it_was_when_reported(bench):
    body = "solution = [2, 1, 0]; run.report(76, solution); solution.reverse()"
    result = bench.run(bench.function(body))
    assert (result.status, result.checked, result.solution) == ("ok", True, "3 2 1")
    assert math.isnan(result.work) and math.isnan(result.trace.work[0])


def test_restarts_draw_fresh_numbers_and_repeat_exactly_under_a_work_budget(bench):
    solver = bench.function("run.charge(10); run.report(rng.random())", restart=True)
    one, other = bench.runs(solver, work(1000), [{}, {}], problem="opaque", workers=2)
    assert (one.restarts, one.work) == (95, 960)
    assert len(one.trace.cost) > 1
    assert (one.trace.cost, one.trace.work) == (other.trace.cost, other.trace.work)


def test_an_opaque_instance_is_a_path(bench):
    result = bench.run(bench.function("run.report(len(instance.read_text()))"), problem="opaque")
    assert result.cost == len(bench.instance.read_text())


def test_an_instance_is_read_once_and_no_run_can_spoil_it_for_the_next(bench, own_problem):
    body = "run.report(instance[1] + 0.123456789, [1]); instance.clear()"
    results = bench.runs(bench.function(body), seconds(1), [{}] * 20, problem=own_problem)
    assert {(result.status, result.checked) for result in results} == {("ok", True)}
    assert (bench.folder / "reads").read_text() == "."


def test_a_rounded_cost_is_replaced_by_the_true_one(bench, own_problem):
    result = bench.run(bench.shell("echo cost 1.12345; echo solution 1"), problem=own_problem)
    assert (result.status, result.cost) == ("ok", 1.123456789)


def test_what_a_bad_solution_provokes_in_evaluate_makes_the_run_invalid(bench, own_problem):
    result = bench.run(bench.function("run.report(1, [17])"), problem=own_problem)
    assert (result.status, result.reason) == (
        "invalid",
        "its solution is not valid: list index out of range",
    )


def test_a_built_in_solvers_solution_is_checked_too(bench):
    result = bench.run(
        BuiltInSolver("qap", "tabu", Preparation("qap", "tabu")), work(10_000, memory_mb=20)
    )
    assert (result.status, result.cost, result.checked, result.work) == ("ok", 76, True, 10_000)
