"""walksat keeps its rule, and the solvers cope with hard clauses and reach known optima."""

import csv
from collections import Counter

import numba
import numpy as np
import pytest

from deadheat.core.runs import Budget
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.maxsat.instance import MaxSatInstance
from deadheat.solvers.engine.rng import below
from deadheat.solvers.engine.run import METER, UNLIMITED, SearchRun
from deadheat.solvers.search import prepare
from deadheat.solvers.walksat_look_ahead import AHEAD, follow_plan
from tests.solvers.instances import clauses

MAXSAT = PROBLEMS["maxsat"]
HARD = None


def formula(size, *weighted):
    rows, weights = [row for _, row in weighted], [weight for weight, _ in weighted]
    starts = np.cumsum([0, *map(len, rows)])
    literals, hard = [literal for row in rows for literal in row], [w is HARD for w in weights]
    return MaxSatInstance(size, literals, starts, [weight or 0 for weight in weights], hard)


def first_flips(instance, noise):
    """How often each bit is walksat's first flip from all zeros, where every flip improves."""
    search, counts = prepare("maxsat", "walksat", instance), Counter()
    for seed in range(8000):
        works = search({"noise": noise}, seed, Budget("work", 1000)).trace.work
        first = search({}, seed, Budget("work", works[0])).solution
        if not first.any():
            counts[search({"noise": noise}, seed, Budget("work", works[1])).solution.argmax()] += 1
    return [counts[bit] / counts.total() for bit in range(instance.size)]


@pytest.mark.parametrize(
    ("breaks", "noise", "shares"),
    [
        ((1, 0, 0), 1.0, (0, 1 / 2, 1 / 2)),
        ((2, 5, 2), 0.0, (1 / 2, 0, 1 / 2)),
        ((4, 3, 9), 0.6, (0.2, 0.6, 0.2)),
    ],
)
def test_walksat_flips_a_free_bit_or_by_noise_or_the_least_break(breaks, noise, shares):
    units = [(weight, [-bit]) for bit, weight in enumerate(breaks, 1)]
    instance = formula(3, (100, [1, 2, 3]), *units)
    assert first_flips(instance, noise) == pytest.approx(shares, abs=0.05)


def test_walksat_mends_a_hard_clause_first():
    instance = formula(40, (HARD, [1]), *[(1, [bit]) for bit in range(2, 41)])
    search = prepare("maxsat", "walksat", instance)
    for seed in range(20):
        first = search({}, seed, Budget("work", 1e4)).trace.work[0]
        search({}, seed, Budget("work", first))
        assert search.iterations <= 1


@numba.njit
def planned_places(meter, plans, counts):
    run = SearchRun(meter, plans[0], [0.0])
    return [follow_plan(run, plans, turn, below(run, n), n) for turn, n in enumerate(counts)]


def test_a_clause_drawn_ahead_is_uniform_however_the_list_changed():
    meter, counts = np.zeros(1, METER)[0], np.random.default_rng(1).integers(1, 6, 100_000)
    meter["next_check"] = UNLIMITED
    places = np.array(planned_places(meter, np.zeros((AHEAD, 2), np.uint32), counts))
    for count in range(1, 6):
        shares = np.bincount(places[counts == count]) / np.sum(counts == count)
        assert shares == pytest.approx([1 / count] * count, abs=0.015)


def with_a_long_clause(size):
    rows = np.random.default_rng(1).integers(1, size, (5 * size, 3)) * [1, -1, 1]
    return formula(size, *[(2, row * (-1) ** row[0]) for row in rows], (9, range(1, size)))


@pytest.mark.parametrize(
    "make",
    [
        lambda size: clauses(size, heaviest=9, hard_share=0.05),
        pytest.param(with_a_long_clause, marks=pytest.mark.slow),
    ],
)
def test_on_a_large_instance_walksat_keeps_costs_right_and_runs_repeatable(make):
    instance = make(4000)
    search, budget = prepare("maxsat", "walksat", instance), Budget("work", 1e6)
    first = search({}, 1, budget)
    assert MAXSAT.evaluate(instance, first.solution) == first.trace.cost[-1]
    assert search({}, 1, budget).trace[::2] == first.trace[::2]


@pytest.mark.parametrize("budget", [Budget("work", 1e15), Budget("cpu_seconds", 1e6)])
def test_a_run_ends_when_only_empty_clauses_are_false(budget):
    outcome = prepare("maxsat", "walksat", formula(2, (7, []), (1, [1]), (1, [-2])))({}, 1, budget)
    assert (outcome.trace.cost[-1], list(outcome.solution)) == (7, [1, 0])


@pytest.mark.parametrize("hard", [[[]], [[1], [-1]]])
def test_hard_clauses_that_cannot_hold_give_no_solution(hard):
    instance = formula(2, (3, [2]), *[(HARD, row) for row in hard])
    outcome = prepare("maxsat", "walksat", instance)({}, 1, Budget("work", 1e5))
    assert (outcome.solution, outcome.trace.cost) == (None, [])


@pytest.mark.slow
def test_annealing_cools_to_the_scale_of_the_soft_weights():
    """The best of 500 free pairs is beyond chance, and a penalty is 1000 times a weight."""
    pairs = range(1, 1000, 2)
    hard = [(HARD, [-bit, -bit - 1]) for bit in pairs]
    instance = formula(1000, *hard, *[(1, [bit]) for bit in range(1, 1001)])
    assert (
        prepare("maxsat", "annealing", instance)({}, 1, Budget("work", 1e7)).trace.cost[-1] == 500
    )


@pytest.mark.slow
@pytest.mark.parametrize("name", ["walksat", "tabu", "annealing", "ils"])
def test_it_reaches_the_optima_of_small_public_instances(name, public_data):
    with (public_data / "maxsat" / "best_known.csv").open() as table:
        optima = {row["file"]: float(row["best_known"]) for row in csv.DictReader(table)}
    small = ("uf/uf0", "uuf/", "jnh/jnh1", "wcnf/8.", "wcnf/MANN", "wcnf/ram")
    files = [file for file in optima if file.startswith(small)]
    assert len(files) > 50
    for file in files:
        search = prepare("maxsat", name, MAXSAT.read(public_data / "maxsat" / file))
        assert search({}, 1, Budget("work", 1e7)).trace.cost[-1] == optima[file], file


@pytest.mark.slow
def test_every_sound_public_file_has_its_known_optimum(public_data):
    """A misread file would have another. Solvers take turns until one gets that far."""
    with (public_data / "maxsat" / "best_known.csv").open() as table:
        optima = {row["file"]: float(row["best_known"]) for row in csv.DictReader(table)}
    del optima["dimacs/dubois100.cnf"], optima["wcnf/frb10-6-1.wcnf"]
    for file, optimum in optima.items():
        instance = MAXSAT.read(public_data / "maxsat" / file)
        searches = [prepare("maxsat", name, instance) for name in ("walksat", "tabu", "ea")]
        runs = (each({}, seed, Budget("work", 3e7)) for seed in range(20) for each in searches)
        costs = (MAXSAT.evaluate(instance, run.solution) for run in runs if run.trace.cost)
        assert next((cost for cost in costs if cost <= optimum), None) == optimum, file


def test_walksat_satisfies_a_public_instance_with_decimal_weights(public_data):
    instance = MAXSAT.read(public_data / "maxsat" / "wcnf" / "ubcsat_sample.wcnf")
    costs = prepare("maxsat", "walksat", instance)({}, 1, Budget("work", 1e7)).trace.cost
    assert costs[-1] == 0
    assert any(cost % 1 for cost in costs)
