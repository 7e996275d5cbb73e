"""The model's parts against slow versions, and the traps that ranks and smooth models fall into."""

import math

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from deadheat.core.expressions import Expression
from deadheat.core.measures import Statistic
from deadheat.core.parameters import Choices, Range
from deadheat.tuning.model.costs import CostBelief
from deadheat.tuning.model.cube import Cube
from deadheat.tuning.model.process import Kernel, Rows
from deadheat.tuning.model.scores import Gaps, expected_scores, normal_scores, scores_of
from deadheat.tuning.model.tails import Tails
from deadheat.tuning.model.wildcards import NEARBY, wildcards
from deadheat.tuning.model_race import ModelRace
from tests.tuning.toys import MEAN, PLANE, THREE_POINTS, bowl, luck, space_of, task_of, tuned

MIXED = space_of(
    "n > 6 and mode == 'a'",
    x=Range(0, 1),
    n=Range(1, 9, integer=True, log=True),
    mode=Choices(("a", "b", "c")),
    y=Range(0, 1),
    when={"y": "mode == 'b'"},
)
SWITCH = space_of(x=Range(0, 1), mode=Choices(("steady", "erratic")))
SIDES = np.array([[-0.5], [0.5]])


def choices(space, allowance, cost, statistic=MEAN):
    """Each trap is set with four seeds, and must catch none of them."""
    tasks = (task_of(space, allowance, seed=seed, statistic=statistic) for seed in range(1, 5))
    return [tuned("model-race", task, cost).configuration for task in tasks]


def test_many_points_at_once_agree_with_decoding_each():
    cube, points = Cube(MIXED), np.random.default_rng(1).random((200, 4))
    points[:, 1] = np.resize(cube.grids[1], 200)
    decoded = [each for point in points if (each := MIXED.decode(point))]
    assert len(decoded) < 200
    np.testing.assert_allclose(cube.allowed(points), cube.points_of(decoded), atol=1e-4)


def test_conditions_on_conditions_and_dependent_bounds_agree_with_decoding_each():
    space = space_of(
        "c > 2 and b == 1",
        a=Choices((0, 1)),
        b=Choices((0, 1)),
        c=Choices((1, 2, 3)),
        d=Range(2, Expression("c")),
        when={"b": "a == 1", "c": "b == 1 or a == 0"},
    )
    cube, points = Cube(space), np.random.default_rng(1).random((200, 4))
    decoded = {repr(each) for point in points if (each := space.decode(point))}
    assert {repr(cube.configuration_at(point)) for point in cube.allowed(points)} == decoded


def test_each_parameters_best_value_is_found_among_many():
    space = space_of(**{f"p{i}": Range(0, 1) for i in range(20)}, mode=Choices(("a", "b", "c")))
    rng, cube = np.random.default_rng(1), Cube(space)
    belief = CostBelief(task_of(space, 400), cube, rng)
    for _ in range(8):
        points = cube.allowed(rng.random((40, 21)))
        costs = ((points[:, :20] - 0.3) ** 2).sum(axis=1) + abs(points[:, 20] - 0.5)
        belief.add(points, [0], costs[None, :], True)
    *numbers, mode = cube.configuration_at(belief.posterior.best_on_each_axis()).values()
    assert (numbers, mode) == (pytest.approx([0.3] * 20, abs=0.15), "b")


def test_the_gradient_matches_finite_differences_of_the_likelihood():
    rng, cube = np.random.default_rng(1), Cube(MIXED)
    points = cube.allowed(rng.random((40, 4)))[:24]
    seen = Rows(points, rng.normal(size=24), rng.integers(1, 4, 24), np.arange(24) // 8)
    kernel = Kernel(cube)
    embedded, logs = kernel.embed(points), kernel.logs.copy()

    def likelihood(shift):
        kernel.logs = logs + shift
        covariance = kernel.of_observed(kernel.between(embedded, embedded), seen.runs, seen.rounds)
        return multivariate_normal.logpdf(seen.scores, cov=covariance)

    gradient = kernel.gradient(embedded, seen)
    slopes = [(likelihood(step) - likelihood(-step)) / 2e-5 for step in 1e-5 * np.eye(len(logs))]
    np.testing.assert_allclose(gradient, slopes, atol=1e-4)


def test_scores_follow_ranks_and_share_ties():
    costs = np.array([[5, math.inf, 1, 5]])
    assert scores_of(costs, np.array([-3, -1, 2, 4])).tolist() == [[0.5, 4, -3, 0.5]]


def test_a_round_of_equals_gets_the_normal_scores_of_its_noise():
    found = expected_scores(np.zeros(10), 0.25 * np.eye(10), np.random.default_rng(1))
    np.testing.assert_allclose(found, 0.5 * normal_scores(10), atol=0.06)


@pytest.mark.parametrize(("left", "right"), [(0, 0.1), (0.05, 0.05)])
def test_the_penalty_is_the_expected_loss_from_disasters(left, right):
    rng = np.random.default_rng(1)
    places = rng.uniform(-0.5, 0.5, (4000, 2))
    is_disaster = rng.random(4000) < np.where(places[:, 0] < 0, left, right)
    tails = Tails(places, np.arange(4000), rng.normal(size=4000) + 40 * is_disaster, None)
    found = tails.penalty(np.array([[-0.4, 0], [0.4, 0]]))
    np.testing.assert_allclose(found, [40 * left, 40 * right], atol=0.6)


def tails_of(runs, disasters, quantile):
    """Two configurations, at `SIDES`, with these numbers of runs and of disasters among them."""
    residuals = [
        np.append(normal_scores(count - bad), np.full(bad, 50.0))
        for count, bad in zip(runs, disasters, strict=True)
    ]
    return Tails(SIDES, np.repeat([0, 1], runs), np.concatenate(residuals), quantile)


def test_disasters_that_may_well_reach_the_quantile_are_priced():
    safe, risky = tails_of((220, 180), (0, 6), 0.97).penalty(SIDES)
    assert risky - safe > np.ptp(normal_scores(8))  # more than winning a round could make up for


def test_doubt_sends_runs_to_the_side_whose_rate_is_unsure():
    tails = tails_of((300, 100), (0, 2), None)
    assert tails.doubt(SIDES, best=0)[1] > 10 * tails.doubt(SIDES, best=1)[0] > 0


def test_a_proven_risk_leaves_little_doubt():
    tails = tails_of((500, 500), (0, 50), None)
    assert tails.doubt(SIDES, best=0)[1] ** 0.5 < np.ptp(tails.penalty(SIDES)) / 4


def test_an_upset_of_an_early_round_is_followed_up_nearby():
    rng, cube = np.random.default_rng(1), Cube(PLANE)
    belief, upset = CostBelief(task_of(PLANE, 400), cube, rng), np.array([0.85, 0.8])
    for number in range(5):
        points = cube.spread_out(16, rng)
        costs = 1 + points.sum(axis=1)
        if number == 0:
            points[0], costs[0] = upset, 0
        belief.add(points, [0], costs[None, :], True)
    assert 0 < np.linalg.norm(wildcards(belief, 16, [], rng)[0] - upset) < 3 * NEARBY


def test_a_small_loss_among_ties_is_no_disaster():
    gaps, by_rank = Gaps(), normal_scores(8)
    gaps.of(by_rank[None, :], by_rank)
    assert gaps.of(np.array([[0] * 7 + [1.5]]), by_rank).max() == pytest.approx(1.5)


def test_a_narrow_lead_on_one_run_does_not_beat_a_proven_configuration():
    belief = CostBelief(task_of(PLANE, 100), Cube(PLANE), np.random.default_rng(1))
    proven, poor, lonely = [0.5, 0.5], [0.5, 0.9], [0, 0]
    belief.add(np.array([proven, poor]), [0] * 20, np.tile([1.0, 2.0], (20, 1)), True)
    belief.add(np.array([proven, lonely]), [0], np.array([[1.0, 0.9]]), True)
    belief.losses[-1] = belief.losses[0] - 0.01
    assert belief.seen.points[belief.safest()].tolist() == proven


def steady_or_erratic(trial):
    """Erratic is better by a little in most runs, and ten times worse in 8%."""
    chance = luck(trial)
    usual = bowl(trial) + chance.gauss(0, 0.05)
    if trial.configuration["mode"] == "steady":
        return usual + 0.1
    return usual * (10 if chance.random() < 0.08 else 1)


@pytest.mark.parametrize(
    ("statistic", "mode"),
    [
        (Statistic(), "steady"),
        (Statistic("quantile", 0.5), "erratic"),
        (Statistic("quantile", 0.97), "steady"),
        (Statistic("below", 1.05), "erratic"),
    ],
)
@pytest.mark.slow
def test_rare_disasters_count_as_the_statistic_says(statistic, mode):
    chosen = choices(SWITCH, 400, steady_or_erratic, statistic)
    assert all(each["mode"] == mode for each in chosen)


@pytest.mark.parametrize(("statistic", "best"), [(Statistic(), 0.3), (Statistic("below", 3), 0.6)])
def test_a_tiny_space_is_judged_by_the_statistic_itself(statistic, best):
    def cost(trial):
        return {0.3: 3, 0.6: 50 if trial.instance == 0 else 2, 0.9: 9}[trial.configuration["x"]]

    tuning = tuned("model-race", task_of(THREE_POINTS, 120, statistic=statistic), cost)
    assert tuning.configuration == {"x": best}


def test_a_cliff_is_not_taken_for_a_risk_of_disaster():
    def cost(trial):
        x = trial.configuration["x"]
        return (50 * x if x > 0.7 else 2 - x) + luck(trial).gauss(0, 0.02)

    assert all(0.65 < each["x"] <= 0.7 for each in choices(PLANE, 300, cost))


def test_a_narrow_basin_is_found_beside_a_wide_one():
    def cost(trial):
        x, y = trial.configuration["x"], trial.configuration["y"]
        wide, narrow = math.hypot(x - 0.3, y - 0.3), math.hypot(x - 0.85, y - 0.8)
        return 1 + min(0.3 + wide**2, 40 * narrow**2) + luck(trial).gauss(0, 0.05)

    assert all(each["x"] > 0.75 for each in choices(PLANE, 400, cost))


def test_a_start_that_chance_would_never_find_is_not_lost():
    space = space_of(**{f"p{i}": Range(0, 1) for i in range(12)})
    start = dict.fromkeys(space.by_name, 0.8)

    def cost(trial):
        values = np.array(list(trial.configuration.values()))
        return 1 + min(10 * np.ptp([*values, 0.8]), 1 + values.mean()) + luck(trial).gauss(0, 0.1)

    chosen = tuned("model-race", task_of(space, 300, start=(start,)), cost).configuration
    assert chosen == pytest.approx(start, abs=0.1)


def test_a_large_allowance_deepens_rounds_rather_than_growing_the_model():
    race = ModelRace(task_of(PLANE, 50_000))
    trials = race.ask(50_000)
    assert len(trials) == pytest.approx(50_000 / 25, rel=0.02)
    assert len({repr(trial.configuration) for trial in trials}) < 100


def test_deep_rounds_spend_the_allowance_exactly():
    tuning = tuned("model-race", task_of(PLANE, 1101, instances=2))
    assert len(tuning.trials) == 1101
    assert tuning.configuration["x"] == pytest.approx(0.3, abs=0.03)
