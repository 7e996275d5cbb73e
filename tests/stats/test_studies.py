from dataclasses import replace

import numpy as np
import pytest

from deadheat.core.measures import Analysis, Statistic
from deadheat.stats import studies
from deadheat.stats.analyse import analyse
from tests.report import synthetic


@pytest.mark.parametrize("statistic", [Statistic(), Statistic("quantile", 0.5)])
def test_a_settings_level_is_what_a_comparison_would_give(statistic):
    found, analysis = (
        synthetic.evidence({"a": (50, 1), "b": (200, 9)}),
        Analysis(statistic=statistic),
    )
    levels, runs = studies.levels(found, analysis)
    whole = analyse(found, analysis)
    for column in ("value", "low", "high", "runs"):
        assert list(levels[column]) == pytest.approx(list(whole.summary[column]))
    assert list(runs["error"]) == pytest.approx(list(whole.runs["error"]))


@pytest.mark.parametrize("maximize", [False, True])
def test_runs_are_measured_against_the_extremes_of_a_wider_set(maximize):
    found = synthetic.evidence({"rival": (50, 1), "own": (200, 9)}, crashes=["own"])
    unknown = found.instances.assign(reference=np.nan, proven=False, random_cost=1005.0)
    found = replace(found, instances=unknown, maximize=maximize)
    whole = analyse(found, Analysis())
    costs = found.runs[found.runs["cost"] < np.inf].groupby("instance")["cost"]
    wider = unknown.assign(lowest_found=list(costs.min()), highest_found=list(costs.max()))
    for place, name in enumerate(("rival", "own")):
        alone = found.of_runs((found.runs["algorithm"] == name).to_numpy())
        levels, _ = studies.levels(replace(alone, instances=wider), Analysis())
        assert levels["value"][0] == pytest.approx(whole.summary["value"][place])


def test_of_many_values_some_are_tested_from_end_to_end():
    names = [str(number) for number in range(23)]
    found = synthetic.evidence(dict.fromkeys(names, (50, 1)), instances=2, runs=1, steps=2)
    assert (
        list(studies.compare_settings(found, names, Analysis(), 0).summary["algorithm"])
        == names[::2]
    )


@pytest.mark.parametrize(("statistic", "better"), [(Statistic(), 1), (Statistic("below", 0.1), 3)])
def test_better_follows_the_statistic_and_leaves_out_ties(statistic, better):
    row = studies.spread(np.array([0.2, 0.1, 0.2, 0.3, 0.4, 0.5]), statistic).iloc[0]
    assert (row.configurations, row.better) == (5, better)
    assert (row.lowest, row["median"], row.highest) == pytest.approx((0.1, 0.3, 0.5))
