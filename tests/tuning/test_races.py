"""The rules of the classical tuners."""

import math
from collections import Counter, defaultdict

import numpy as np
import pytest

from deadheat.core.measures import Statistic
from deadheat.tuning.f_race import friedman_verdict
from deadheat.tuning.hoeffding_race import HoeffdingRace
from deadheat.tuning.iterated_race import IteratedRace
from deadheat.tuning.screen_and_select import screen
from tests.tuning.toys import PLANE, THREE_POINTS, configurations, luck, task_of, tuned


def test_friedman_and_conover_leave_only_the_first_of_the_check_case():
    costs = [(1, 2, 3, 4), (1, 3, 2, 4), (2, 1, 3, 4), (1, 2, 4, 3), (1, 2, 3, 3), (1, 3, 2, 4)]
    rank_sums, passed = friedman_verdict(np.array(costs))
    assert rank_sums.tolist() == [7, 13, 17.5, 22.5]
    assert passed.tolist() == [True, False, False, False]


def test_nobody_is_dropped_unless_friedman_finds_a_difference():
    assert friedman_verdict(np.array([(1, 2, 3), (1, 3, 2), (1, 2, 3)]))[1].all()


@pytest.mark.parametrize(("blocks", "passed"), [(7, [1, 1, 1]), (8, [1, 1, 0]), (30, [1, 0, 0])])
def test_hoeffding_drops_a_candidate_once_the_bounds_part(blocks, passed):
    # The bounds part at a gap of 2 √(ln(40) / 2n): 1 at n = 7.4, and 0.5 at n = 29.5.
    race = HoeffdingRace(task_of(THREE_POINTS, 100))
    assert race.judge([0] * blocks, np.tile([0, 0.5, 1], (blocks, 1)))[1].tolist() == passed


def test_screening_pairs_runs_by_block():
    hardness = np.array([[0], [100], [200], [300]])
    errors = hardness + np.array([(1, 3, 5.0), (2, 0, 6.1), (1, 3, 4.9), (2, 1, 6.0)])
    assert screen(errors).tolist() == [True, True, False]


def test_the_second_stage_goes_to_the_noisier_survivor():
    def cost(trial):
        mean, sd = {0.3: (10, 0.3), 0.6: (10, 0.9), 0.9: (20, 0.1)}[trial.configuration["x"]]
        return luck(trial).gauss(mean, sd)

    trials = tuned("screen-and-select", task_of(THREE_POINTS, 600), cost).trials
    second = Counter(trial.configuration["x"] for number, trial, _ in trials if number)
    assert second[0.9] == 0
    assert second[0.6] > 4 * second[0.3] > 0


@pytest.mark.parametrize(
    ("statistic", "best"),
    [(Statistic(), 0.3), (Statistic("quantile", 0.5), 0.6), (Statistic("below", 1), 0.9)],
)
def test_brute_force_takes_the_best_statistic(statistic, best):
    def cost(trial):
        steady, erratic, lucky = 3, 50 if trial.instance < 2 else 2, 0 if trial.instance < 3 else 9
        return {0.3: steady, 0.6: erratic, 0.9: lucky}[trial.configuration["x"]]

    tuning = tuned("brute-force", task_of(THREE_POINTS, 30, statistic=statistic), cost)
    assert tuning.configuration == {"x": best}


@pytest.mark.parametrize("tuner", ["brute-force", "model-race"])
@pytest.mark.parametrize("statistic", [Statistic(), Statistic("below", 0.5)])
def test_a_tie_in_the_statistic_goes_to_the_lower_errors(tuner, statistic):
    def cost(trial):
        return math.inf if trial.instance == 0 else 1 + trial.configuration["x"]

    start = {"x": 0.9}, {"x": 0.6}
    task = task_of(THREE_POINTS, 60, start=start, statistic=statistic)
    assert tuned(tuner, task, cost).configuration == {"x": 0.3}


def test_a_race_first_tests_after_five_blocks_and_then_drops_the_poor():
    tuning = tuned("f-race", task_of(PLANE, 400))
    counts = Counter(each["x"] for each in configurations(tuning))
    assert 5 <= counts[max(counts)] <= 6
    assert counts[tuning.configuration["x"]] > 10


def test_a_newcomer_takes_over_only_after_seeing_every_block_of_the_incumbent():
    blocks_of, takeovers = defaultdict(set), []

    class Watched(IteratedRace):
        def tell(self, results):
            was_sheltered, before = self.race.shelters_elites, self.best()
            super().tell(results)
            for trial, _ in results:
                blocks_of[repr(trial.configuration)].add(trial[1:])
            if was_sheltered and self.best() != before:
                takeovers.append(blocks_of[repr(self.best())] >= blocks_of[repr(before)])

    tuned(Watched, task_of(PLANE, 1500))
    assert takeovers
    assert all(takeovers)


def test_the_iterated_race_narrows_its_sampling():
    xs = np.array(
        [each["x"] for each in configurations(tuned("iterated-race", task_of(PLANE, 900)))]
    )
    assert np.abs(xs[-200:] - 0.3).mean() < np.abs(xs[:200] - 0.3).mean() / 3
