"""Whole solutions: random, recombined, or built by an ant from trails on (item, location)."""

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, compiled, implements, inlined
from deadheat.solvers.engine.rng import below, draw, uniform
from deadheat.solvers.engine.run import SearchRun, charge, copy, copy_best, equal
from deadheat.solvers.qap.state import State


@implements(operations.randomize, State)
def randomize(state: State, run: SearchRun) -> None:
    _count_up(state.solution)
    for item in range(len(state.solution)):
        draw(run, state.solution, item)
    state.cost[0] = _evaluate(run, state.flow, state.distance, state.solution)


@implements(operations.head_start, State)
def head_start(state: State, run: SearchRun) -> None:
    pass


@implements(copy_best, State)
def keep(state: State, run: SearchRun) -> None:
    copy(state.solution, run.best)


@implements(operations.recombine, State)
def recombine(state: State, run: SearchRun, mother: Array, father: Array) -> None:
    """In random order, each item takes a parent's location if one is free. The rest go anywhere."""
    size = len(state.solution)
    charge(run, 4 + 2 * size)
    items, taken = state.unplaced[0], state.unplaced[1]
    _count_up(items)
    for location in range(size):
        taken[location] = False
    homeless = 0
    for placed in range(size):
        item = draw(run, items, placed)
        first, second = mother[item], father[item]
        if below(run, 2):
            first, second = second, first
        location = second if taken[first] else first
        if taken[location]:
            items[homeless] = item
            homeless += 1
        else:
            state.solution[item], taken[location] = location, True
    for location in range(size):
        if not taken[location]:
            homeless -= 1
            state.solution[items[homeless]] = location
    state.cost[0] = _evaluate(run, state.flow, state.distance, state.solution)


@implements(operations.construct, State)
def construct(state: State, run: SearchRun, trails: Array, greed: float) -> None:
    size = len(state.solution)
    items, locations = state.unplaced[0], state.unplaced[1]
    _count_up(items)
    _count_up(locations)
    for placed in range(size):
        free = size - placed
        charge(run, 3 + free // 3)
        item = draw(run, items, placed)
        chosen = _roulette(run, trails[item], locations, free)
        state.solution[item] = locations[chosen]
        locations[chosen] = locations[free - 1]
    state.cost[0] = _evaluate(run, state.flow, state.distance, state.solution)


@implements(operations.same, State)
def same(state: State, run: SearchRun, other: Array) -> bool:
    return equal(state.solution, other)


@implements(operations.deposit, State)
def deposit(state: State, run: SearchRun, trails: Array, solution: Array, amount: float) -> None:
    charge(run, 1 + len(solution) // 4)
    for item in range(len(solution)):
        trails[item, solution[item]] += amount


@inlined
def _roulette(run: SearchRun, weights: Array, candidates: Array, count: int) -> int:
    total = 0.0
    for index in range(count):
        total += weights[candidates[index]]
    left = uniform(run) * total
    for index in range(count - 1):
        left -= weights[candidates[index]]
        if left < 0:
            return index
    return count - 1


@inlined
def _count_up(values: Array) -> None:
    for index in range(len(values)):
        values[index] = index


@compiled
def _evaluate(run: SearchRun, flow: Array, distance: Array, solution: Array) -> int:
    size, cost = len(solution), 0
    for i in range(size):
        charge(run, 1 + size // 8)
        for j in range(size):
            cost += flow[i, j] * distance[solution[i], solution[j]]
    return cost
