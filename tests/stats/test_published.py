"""Figures that others have published, from their data."""

import pandas as pd
import pytest

from deadheat.core.measures import Analysis
from deadheat.stats.analyse import analyse


@pytest.fixture
def compare_columns(evidence_of):
    def compare(scores):
        results = {name: -scores[[name]].to_numpy() for name in scores}
        return analyse(evidence_of(results, maximize=True), Analysis())

    return compare


def test_garcia_and_herrera(public_data, compare_columns):
    comparison = compare_columns(pd.read_csv(public_data / "logs/data_gh_2008.csv", index_col=0))
    assert comparison.classes.friedman_statistic[0] == pytest.approx(39.913, abs=5e-4)
    uncorrected = 12 * 30 / (5 * 6) * ((comparison.summary.mean_rank - 3) ** 2).sum()
    assert uncorrected == pytest.approx(39.647, abs=5e-4)


def test_conover(public_data, compare_columns):
    grass = pd.read_csv(public_data / "logs/grass.csv")
    # Conover gives rank 1 to the lowest evaluation.
    comparison = compare_columns(-grass.pivot(index="judge", columns="trt", values="evaluation"))
    assert comparison.classes.friedman_statistic[0] == pytest.approx(8.097, abs=5e-4)
    assert (12 * comparison.summary.mean_rank).tolist() == pytest.approx([38, 23.5, 24.5, 34])
    assert 12 * comparison.classes.critical_difference[0] == pytest.approx(11.48, abs=5e-3)


def test_weise(public_data, evidence_of):
    log = pd.read_csv(public_data / "logs/weise_maxsat.csv")
    results = {}
    for (algorithm, instance, _), trace in log.groupby(["algorithm", "instance", "run"]):
        best = dict(zip(trace.work, trace.cost.cummin(), strict=True))
        results.setdefault(algorithm, {}).setdefault(instance, []).append(best)
    results = {algorithm: runs.values() for algorithm, runs in results.items()}
    comparison = analyse(evidence_of(results, budget=2e7), Analysis())
    assert comparison.summary.mean_cost.tolist() == pytest.approx(
        [1.135, 0.065, 1.11, 0.02, 0.94, 0.02]
    )
    assert comparison.summary.wins.tolist() == [0, 3, 0, 3, 0, 3]
