"""The best of all swaps, from a table of their deltas.

A move changes the table by an outer product, which is added during the next scan, so that the table
passes through the processor once. Of each panel only the rows down to the diagonal are kept right.
"""

from typing import Any

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import implements, inlined
from deadheat.solvers.engine.run import Run, charge
from deadheat.solvers.engine.vectors import LANES, load, minimum, ramp, smallest, store, where
from deadheat.solvers.operations import NO_MOVE
from deadheat.solvers.qap.state import BY_ITEM, BY_LOCATION, BY_OCCUPANT, State
from deadheat.solvers.qap.swaps import (
    ENTRIES_PER_WORK,
    cell,
    exchange,
    pack,
    swap_delta,
    unpack,
    update_shares,
)

_NEVER = 2**31 - 1


@implements(operations.start_ranking, State)
def start_ranking(state: State, run: Run) -> None:
    for i in range(len(state.solution)):
        charge(run, 1 + i // 2)
        for j in range(i + 1):
            state.deltas[cell(i, j)] = state.deltas[cell(j, i)] = swap_delta(state, i, j)
    _clear_steps(state)


@implements(operations.apply_ranked, State)
def apply_ranked(state: State, run: Run, move: int) -> None:
    """The two items' deltas are taken from the old shares: the scan will add the change to all."""
    i, j = unpack(move)
    deltas, steps, size = state.deltas, state.steps, len(state.solution)
    charge(run, size)
    exchange(state, i, j)
    for k in range(size):
        with_i, with_j = swap_delta(state, i, k), swap_delta(state, j, k)
        deltas[cell(i, k)] = deltas[cell(k, i)] = with_i
        deltas[cell(j, k)] = deltas[cell(k, j)] = with_j
    for product in range(len(state.flows)):
        for k in range(size):
            steps[BY_OCCUPANT + product, k] = steps[BY_LOCATION + product, state.solution[k]]
    update_shares(state, run)


@implements(operations.best_improving_move, State)
def best_improving_move(state: State, run: Run) -> int:
    return _scan(state, run, False, 0, 0)[0]


@implements(operations.best_allowed_move, State)
def best_allowed_move(state: State, run: Run, before: int, below: int) -> tuple[int, int]:
    return _scan(state, run, True, before, max(below, np.iinfo(state.deltas.dtype).min))


@implements(operations.clear_dates, State)
def clear_dates(state: State, run: Run) -> None:
    """The dates differ, so that neglected moves do not all fall due in the same iteration."""
    size = len(state.solution)
    for item in range(size):
        charge(run, 1 + size // 8)
        for location in range(size):
            state.dates[item, location] = -(item * size + location)
    for item in range(size):
        _date_swaps(state, run, item)


@implements(operations.forbid_return, State)
def forbid_return(state: State, run: Run, move: int, date: int, other_date: int) -> None:
    i, j = unpack(move)
    state.dates[i, state.solution[j]] = date
    state.dates[j, state.solution[i]] = other_date
    _date_swaps(state, run, i)
    _date_swaps(state, run, j)


@inlined
def _date_swaps(state: State, run: Run, i: int) -> None:
    """A swap is tabu only while both of its items are barred from where it would put them."""
    solution, dates, swap_dates = state.solution, state.dates, state.swap_dates
    charge(run, 1 + len(solution) // 4)
    here = solution[i]
    for k in range(len(solution)):
        swap_dates[cell(i, k)] = swap_dates[cell(k, i)] = min(dates[i, solution[k]], dates[k, here])
    swap_dates[cell(i, i)] = _NEVER


@inlined
def _scan(state: State, run: Run, dated: bool, before: int, below: int) -> tuple[int, int]:
    """The least delta of each column is found without a branch, and its row only afterwards."""
    size, lanes = len(state.solution), ramp(state.deltas)
    charge(run, 10 + (1 + len(state.flows) + dated) * size * size // (3 * ENTRIES_PER_WORK))
    ceiling = np.iinfo(state.deltas.dtype).max if dated else 0
    least, least_columns, earliest = lanes * 0 + ceiling, lanes, lanes * 0 + _NEVER
    for panel in range(len(state.deltas)):
        low, early = _scan_panel(state, panel, dated, before, below, ceiling)
        columns = lanes + panel * LANES
        low = where(columns < size, low, ceiling)
        least_columns = where(low < least, columns, least_columns)
        least = minimum(least, low)
        earliest = minimum(earliest, where(columns < size, early, _NEVER))
    _clear_steps(state)

    change = smallest(least)
    if change < ceiling:
        j = smallest(where(least == change, least_columns, size))
        for i in range(size):
            if state.deltas[cell(i, j)] == change and (
                change < below or state.swap_dates[cell(i, j)] < before
            ):
                return pack(i, j), smallest(earliest)
    return NO_MOVE, smallest(earliest)


@inlined
def _scan_panel(
    state: State, panel: int, dated: bool, before: int, below: int, ceiling: int
) -> tuple[Any, Any]:
    """Bring a panel up to date. Returns each column's least allowed delta and earliest date."""
    deltas, steps, start = state.deltas, state.steps, panel * LANES
    items, occupants = load(steps, (BY_ITEM, start)), load(steps, (BY_OCCUPANT, start))
    items_2, occupants_2 = load(steps, (BY_ITEM + 1, start)), load(steps, (BY_OCCUPANT + 1, start))
    low, early = items * 0 + ceiling, items * 0 + _NEVER
    for i in range(min(start + LANES, len(state.solution))):
        row = load(deltas, (panel, i, 0))
        row = row - (items - steps[BY_ITEM, i]) * (occupants - steps[BY_OCCUPANT, i])
        if len(state.flows) == 2:
            row = row - (items_2 - steps[BY_ITEM + 1, i]) * (
                occupants_2 - steps[BY_OCCUPANT + 1, i]
            )
        store(deltas, (panel, i, 0), row)
        if dated:
            dates = load(state.swap_dates, (panel, i, 0))
            early = minimum(early, dates)
            row = where((dates < before) | (row < below), row, ceiling)
        low = minimum(low, row)
    return low, early


@inlined
def _clear_steps(state: State) -> None:
    """Leave nothing for the next scan to add."""
    for k in range(0, state.steps.shape[1], LANES):
        store(state.steps, (BY_ITEM, k), 0)
        store(state.steps, (BY_ITEM + 1, k), 0)
