"""Under the time objective, a run is solved only on evidence."""

import math
import re
from dataclasses import replace

import pytest

from deadheat.resolving.built_in import Preparation
from deadheat.running.kinds.built_in import BuiltInSolver
from deadheat.running.kinds.target_runner import TargetRunner
from tests.running.bench import seconds, work


def timed(bench, solver, budget=None, problem="opaque"):
    return bench.run(solver, budget, problem=problem, objective="time")


@pytest.mark.parametrize(
    ("script", "options", "answer"),
    [
        ("echo solved; sleep 100", {}, ""),
        ("printf 'solved sat'", {}, "sat"),
        ("exit 20", {"exit_codes": {10: "sat", 20: "unsat"}}, "unsat"),
        ("echo s OPTIMUM", {"pattern": re.compile(r"^s (?P<solved>OPTIMUM)")}, "OPTIMUM"),
    ],
)
def test_a_command_says_so_or_its_exit_code_does(bench, script, options, answer):
    result = timed(bench, bench.shell(script, **options))
    assert (result.status, result.answer) == ("ok", answer) and result.solved_at < 0.1


@pytest.mark.parametrize(
    ("script", "options", "status"),
    [
        ("true", {}, "ok"),
        ("echo solved 0 of 10", {}, "ok"),
        ("exit 10", {"exit_codes": {10: None}}, "ok"),
        ("exit 10", {}, "crashed"),
        (
            "trap 'echo solved; exit 10' TERM; while :; do :; done",
            {"exit_codes": {10: "sat"}},
            "ok",
        ),
    ],
)
def test_giving_up_and_running_out_of_time_are_no_success(bench, script, options, status):
    result = timed(bench, bench.shell(script, **options), seconds(0.1))
    assert (result.status, result.solved_at) == (status, math.inf)


@pytest.mark.parametrize(("charged", "solved_at"), [(40, 40), (101, math.inf)])
def test_a_python_solver_ends_when_it_has_solved(bench, charged, solved_at):
    result = timed(bench, bench.function(f"run.charge({charged}); run.solved(7); 1 / 0"), work(100))
    assert (result.status, result.solved_at) == ("ok", solved_at)
    assert result.answer == ("7" if charged == 40 else "")


def test_every_kind_of_solver_stops_at_its_target(bench):
    budget = replace(work(10**7), target=80)
    command = bench.shell(
        "echo cost 92 work 3; echo cost 76 work 9; echo solution 3 2 1; sleep 100"
    )
    function = bench.function("for cost in (92, 76, 0): run.charge(4.5); run.report(cost)")
    for solver in (command, function):
        result = timed(bench, solver, budget, "qap")
        assert (result.cost, result.solved_at, result.work) == (76, 9, 9)
    result = timed(bench, BuiltInSolver("qap", "tabu", Preparation("qap", "tabu")), budget, "qap")
    assert result.cost <= 80 and result.solved_at == result.work < 1000


def test_a_target_reached_by_a_false_solution_is_not_reached(bench):
    solver = bench.function("run.report(76, [0, 1, 2])")
    result = timed(bench, solver, replace(seconds(1), target=80), "qap")
    assert (result.status, result.solved_at) == ("invalid", math.inf)


@pytest.mark.parametrize(("printed", "solved_at"), [("3.5 3.6", 3.5), ("$1 $1", math.inf)])
def test_a_target_runners_cost_is_its_time_and_its_bound_a_timeout(bench, printed, solved_at):
    words = ("sh", "-c", f"echo {printed}", "sh", "{bound}", "{targetRunnerArgs}")
    result = timed(bench, TargetRunner(words, bench.folder), seconds(10))
    assert (result.status, result.solved_at) == ("ok", solved_at)
    assert result.spent(seconds(10)) == min(solved_at + 0.1, 10)


def test_solved_means_nothing_under_the_cost_objective(bench):
    result = bench.run(bench.shell("echo solved; echo cost 92"))
    assert (result.cost, result.solved_at) == (92, math.inf)
