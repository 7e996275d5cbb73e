"""The TSP's operations, one call at a time, against slow and obvious versions."""

import itertools
from functools import cache

import numba
import numpy as np
import pytest

from deadheat.problems.tsp.instance import TspInstance
from deadheat.solvers import operations
from deadheat.solvers.engine.run import METER, UNLIMITED, SearchRun, copy_best
from deadheat.solvers.tsp.neighbourhood import new_state
from deadheat.solvers.tsp.state import CANDIDATES, MOVES_PER_CITY
from tests.solvers.instances import cities, one_way_roads

pytestmark = pytest.mark.slow  # each operation is compiled by itself

INSTANCES = {
    "plane": cities(150),
    "duplicates": cities(150, side=9, metric="CEIL_2D"),
    "line": TspInstance("ATT", coordinates=[[7 * city**2, 5] for city in range(70)]),
    "matrix": cities(40, metric="MAN_2D"),
    "asymmetric": one_way_roads(70, low=-99),
    "few": cities(6),
}


@cache
def callable_from_python(operation):
    @numba.njit
    def call(state, meter, best, arguments):
        return operation(state, SearchRun(meter, best, [0.0]), *arguments)

    return call


class Search:
    """A state with an endless budget, whose methods are the operations."""

    def __init__(self, instance):
        self.instance, self.state = instance, new_state(instance)
        self.meter, self.best = np.zeros(1, METER)[0], self.state.solution.copy()
        self.meter["next_check"] = UNLIMITED
        self.randomize()
        self.set_up()
        self.start_moves()

    def __getattr__(self, name):
        call = callable_from_python(copy_best if name == "copy_best" else getattr(operations, name))
        return lambda *arguments: call(self.state, self.meter, self.best, arguments)

    @property
    def tour(self):
        return self.state.solution.copy()

    def length(self):
        tour = self.tour
        assert sorted(tour) == list(range(self.instance.size))
        assert self.state.cost[0] == self.instance.distances(tour, np.roll(tour, -1)).sum()
        return self.state.cost[0]

    def edges(self, tour=None):
        tour = list(map(int, self.tour if tour is None else tour))
        edge = frozenset if self.instance.symmetric else tuple
        return set(map(edge, zip(tour, tour[1:] + tour[:1], strict=True)))

    def deltas(self):
        return [self.delta(move) for move in range(self.instance.size * MOVES_PER_CITY)]


@pytest.fixture(params=INSTANCES)
def search(request):
    return Search(INSTANCES[request.param])


def test_candidates_are_the_nearest_in_each_quadrant_and_then_the_nearest(search):
    instance, layout = search.instance, search.state.map
    count = min(CANDIDATES, instance.size - 1)
    for city, near in enumerate(layout.near[:, :count].tolist()):
        others = [other for other in range(instance.size) if other != city]
        lengths = instance.distance[city]
        assert len(set(near) - {city}) == count
        assert layout.lengths[city, :count].tolist() == sorted(lengths[near])
        nearest = CANDIDATES // 2 if instance.symmetric else CANDIDATES
        assert lengths[near][:nearest].tolist() == sorted(lengths[others])[:nearest]
        if len(layout.points):
            x, y = (instance.coordinates - instance.coordinates[city]).T
            for across, up in (x, y), (y, -x), (-x, -y), (-y, x):
                inside = (across > 0) & (up >= 0)
                if inside.any():
                    assert min(lengths[near][inside[near]]) == min(lengths[inside])


def test_a_matrix_has_candidates_from_one_cluster_to_another():
    points = cities(40, side=50).coordinates + 9000 * (np.arange(40) // 20)[:, None]
    near = Search(TspInstance("MAN_2D", coordinates=points)).state.map.near
    assert (near[:20] >= 20).any()
    assert (near[20:] < 20).any()


@pytest.mark.parametrize("step", [(0, 0), (1, 0), (0, 1), (1, 1)])
def test_starting_is_not_quadratic_on_one_point_or_one_line(step):
    search = Search(TspInstance("EUC_2D", coordinates=np.outer(np.arange(50_000), step)))
    search.head_start()
    assert search.meter["work"] < 1000 * search.instance.size


def test_each_move_is_the_2_opt_or_or_opt_that_its_number_says(search):
    symmetric = search.instance.symmetric
    for move in np.random.default_rng(1).integers(search.instance.size * MOVES_PER_CITY, size=600):
        city, slot, kind = np.unravel_index(move, (search.instance.size, CANDIDATES, 8))
        path = search.tour.tolist()[:: 1 if symmetric and kind % 2 else -1]
        path = path[path.index(city) :] + path[: path.index(city)]
        rank = path.index(search.state.map.near[city, slot])
        segment = kind // 2 if symmetric else kind + 1
        if segment == 0:
            path = path[:rank][::-1] + path[rank:]
        elif rank >= segment and rank < len(path) - 1:
            path = path[segment : rank + 1] + path[:segment] + path[rank + 1 :]
        expected = search.length() + search.delta(move)
        search.apply(move)
        assert search.edges() == search.edges(path[::-1])
        assert search.length() == expected


def test_draws_reach_every_move_once(search):
    count = search.instance.size * MOVES_PER_CITY
    assert sorted(search.draw_move(drawn) for drawn in range(count)) == list(range(count))


def test_each_chain_shortens_the_tour(search):
    lengths = [search.length()]
    while search.improve():
        lengths.append(search.length())
    assert len(lengths) > 1
    assert np.all(np.diff(lengths) < 0)
    assert search.length() == lengths[-1]


@pytest.mark.parametrize("make", [cities, one_way_roads])
def test_chains_leave_no_improving_3_opt_move_where_every_edge_is_a_candidate(make):
    search = Search(make(CANDIDATES + 1))
    for _ in range(30):
        search.randomize()
        search.start_moves()
        while search.improve():
            search.start_moves()
        tour, turns = search.tour.tolist(), (1, -1) if search.instance.symmetric else (1,)
        for i, j, k in itertools.combinations(range(len(tour)), 3):
            spans = itertools.permutations([tour[i:j], tour[j:k]])
            for (a, b), turn, other_turn in itertools.product(spans, turns, turns):
                other = tour[:i] + a[::turn] + b[::other_turn] + tour[k:]
                assert search.instance.distances(other, np.roll(other, -1)).sum() >= search.length()


def test_a_kick_changes_at_most_four_edges(search):
    changed = set()
    for _ in range(200):
        before = search.edges()
        search.kick()
        search.length()
        changed.add(len(search.edges() - before))
    assert max(changed) == 4


def test_copies_of_the_tour_miss_no_change(search):
    rng = np.random.default_rng(1)
    search.checkpoint()
    kept = search.tour
    for step in rng.choice(["kick", "improve", "checkpoint", "roll_back", "copy_best"], 1000):
        getattr(search, step)()
        search.length()
        kept = search.tour if step == "checkpoint" else kept
        assert step != "roll_back" or np.array_equal(search.tour, kept)
        assert step != "copy_best" or np.array_equal(search.tour, search.best)


def test_a_ranked_descent_starts_with_the_best_move_and_ends_at_a_local_optimum(search):
    search.start_ranking()
    move = search.best_improving_move()
    assert search.delta(move) == min(search.deltas())
    while move != operations.NO_MOVE:
        before = search.length()
        search.apply_ranked(move)
        assert search.length() < before
        move = search.best_improving_move()
    assert min(search.deltas()) >= 0


def test_a_move_is_not_undone_while_it_is_tabu(search):
    search.start_ranking()
    search.clear_dates()
    history = [search.edges()]
    for now in range(1, 400):
        move = search.best_allowed_move(now, -UNLIMITED)
        if move != operations.NO_MOVE:
            search.apply_ranked(move)
            search.forbid_return(move, now + 1, now + 1)
        history.append(search.edges())
        assert now < 2 or history[-1] != history[-3] or history[-1] == history[-2]
    assert len(set(map(frozenset, history))) > 3


def test_a_child_has_every_edge_that_its_parents_share(search):
    for kicks in (0, 1, 2, 5, 30) * 4:
        mother = search.tour
        for _ in range(kicks):
            search.kick()
        father = np.roll(search.tour, 3)
        search.recombine(mother, father)
        search.length()
        assert search.edges() >= search.edges(mother) & search.edges(father)


def test_the_head_start_goes_to_the_nearest_free_city_but_for_a_few_detours(search):
    detours = []
    for _ in range(20):
        search.head_start()
        search.length()
        tour, matrix = search.tour, search.instance.distance
        onward = (matrix[tour[place - 1], tour[place:]] for place in range(1, len(tour)))
        detours.append(sum(lengths[0] > lengths.min() for lengths in onward))
    assert 0 < np.mean(detours) < 2


def test_an_ant_chooses_by_trail_over_length_to_the_power_of_greed():
    search = Search(cities(5))
    trails = np.random.default_rng(1).random(search.state.trail_shape)
    near, counts = search.state.map.near[:, :4], np.zeros((5, 5))
    for _ in range(20_000):
        search.construct(trails, 1.5)
        counts[tuple(search.tour[:2])] += 1
    weights = trails[:, :4] / np.take_along_axis(search.instance.distance, near, 1) ** 1.5
    shares = np.take_along_axis(counts, near, 1) / counts.sum(1, keepdims=True)
    assert shares == pytest.approx(weights / weights.sum(1, keepdims=True), abs=0.03)


def test_a_deposit_falls_on_the_candidate_edges_of_the_tour(search):
    search.head_start()
    trails, edges = np.zeros(search.state.trail_shape), search.edges()
    search.deposit(trails, search.tour, 0.5)
    edge = frozenset if search.instance.symmetric else tuple
    for (city, slot), other in np.ndenumerate(search.state.map.near):
        assert trails[city, slot] == 0.5 * (edge((city, other)) in edges)


def test_a_tour_is_the_same_from_any_city(search):
    tour = search.tour
    assert search.same(np.roll(tour, 2))
    assert search.same(tour[::-1].copy()) == search.instance.symmetric
    assert not search.same(tour[[1, 0, *range(2, len(tour))]])
