import itertools
import math
from fractions import Fraction

import numpy as np
import pytest

from deadheat.core.errors import DeadheatError
from deadheat.problems.catalog import PROBLEMS
from deadheat.problems.tsp import instance as tsp_instance
from deadheat.problems.tsp.instance import TspInstance
from deadheat.problems.tsp.metrics import METRICS

TSP = PROBLEMS["tsp"]


def scattered(metric, size):
    rng = np.random.default_rng(size)
    if metric == "EXPLICIT":
        return TspInstance(metric, matrix=rng.integers(99, size=(size, size)) * (1 - np.eye(size)))
    return TspInstance(metric, rng.uniform(-80, 80, (size, METRICS[metric].axes)).round(2))


@pytest.mark.parametrize(
    ("metric", "a", "b", "expected"),
    [
        ("EUC_2D", (0, 0), (1.5, 2), 3),  # 2.5 goes up, not to the even number
        ("EUC_2D", (7, 7), (7, 7), 0),
        ("EUC_3D", (0, 0, 0), (2, 3, 6), 7),
        ("CEIL_2D", (0, 0), (1, 1), 2),
        ("CEIL_2D", (0, 0), (3, 4), 5),
        ("ATT", (0, 0), (10, 30), 10),
        ("ATT", (0, 0), (10, 31), 11),
        ("MAN_2D", (0, 0), (1.3, -1.3), 3),
        ("MAN_3D", (0, 0, 0), (1, -2, 3), 6),
        ("MAX_2D", (0, 0), (1.3, -2.5), 3),
        ("MAX_3D", (0, 0, 0), (1, -2, 9), 9),
        ("GEO", (0, 0), (0, 1), 112),  # a degree is 111.3 km
        ("GEO", (0, -0.50), (0, 0.50), 186),  # 100 minutes: neither degree is rounded away from 0
        ("GEO", (5, 5), (5, 5), 1),
        ("XRAY1", (350, 0, 0), (10, 3, 4), 2000),
        ("XRAY2", (350, 0, 0), (10, 30, 4), 2000),
    ],
)
def test_a_metric_gives_tsplibs_distance(metric, a, b, expected):
    instance = TspInstance(metric, [a, b])
    assert instance.distances(0, 1) == instance.distances(1, 0) == expected
    assert instance.distance.tolist() == [[0, expected], [expected, 0]]


@pytest.mark.parametrize("metric", ["EXPLICIT", *METRICS])
def test_the_random_cost_is_the_mean_over_all_tours(metric):
    instance = scattered(metric, 5)
    costs = [int(TSP.evaluate(instance, tour)) for tour in itertools.permutations(range(5))]
    assert TSP.random_cost(instance) == float(Fraction(sum(costs), len(costs)))


@pytest.mark.parametrize("size", [3, 8, 9, 31])
def test_blocks_cover_each_pair_once(monkeypatch, size):
    monkeypatch.setattr(tsp_instance, "_BLOCK_COLUMNS", 8)
    instance = scattered("EUC_2D", size)
    points = instance.coordinates
    expected = [[int(math.dist(a, b) + 0.5) for b in points] for a in points]
    assert instance.distance.tolist() == expected
    assert instance.distances(*np.ogrid[:size, :size]).tolist() == expected
    assert instance.total_distance() == np.sum(expected)


def test_an_asymmetric_tour_has_a_direction():
    instance = TspInstance("EXPLICIT", matrix=[[0, 1, 20], [30, 0, 2], [4, 50, 0]])
    assert not instance.symmetric
    assert TSP.evaluate(instance, np.array([0, 1, 2], dtype=np.uint64)) == 7
    assert TSP.evaluate(instance, [2, 1, 0]) == 100


@pytest.mark.parametrize("tour", [[0, 1], [0, 1, 1], [1, 2, 3], [0, 1, 2, 0], [0, 1, -1]])
def test_what_is_no_tour_has_no_cost(tour):
    with pytest.raises(ValueError, match="the solution"):
        TSP.evaluate(scattered("EUC_2D", 3), tour)


def test_a_huge_instance_has_tours_but_no_matrix():
    size = 86_000
    instance = TspInstance("CEIL_2D", np.c_[np.arange(size), np.zeros(size)])
    assert TSP.evaluate(instance, np.arange(size)) == 2 * (size - 1)
    with pytest.raises(DeadheatError, match=r"86000 cities.* at most 10000"):
        _ = instance.distance


def test_no_solver_can_change_an_instance():
    instance = scattered("EUC_2D", 4)
    assert not instance.coordinates.flags.writeable
    assert not instance.distance.flags.writeable


def test_the_metric_is_part_of_the_fingerprint():
    points = [[0, 0], [1, 1], [2, 5]]
    assert len({TSP.fingerprint(TspInstance(m, points)) for m in ("ATT", "GEO", "EUC_2D")}) == 3


def test_clustered_cities_have_nearer_neighbours_than_uniform_ones(tmp_path):
    def mean_nearest(generator, **settings):
        TSP.generators[generator](tmp_path / "a", np.random.default_rng(1), size=400, **settings)
        return np.sort(TSP.read(tmp_path / "a").distance)[:, 1].mean()

    expected = 10**6 / (2 * math.sqrt(400))
    assert mean_nearest("uniform") == pytest.approx(expected, rel=0.1)
    assert mean_nearest("clustered", clusters=1) < mean_nearest("clustered") < 0.6 * expected
