"""The best of all swaps, from a table of their deltas.

A move changes the table by an outer product, which is added during the next scan, so that the table
passes through the processor once. Each panel is kept right only from the diagonal down.
"""

from typing import Any

import numpy as np

from deadheat.solvers import operations
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.run import SearchRun, charge
from deadheat.solvers.operations import NO_MOVE
from deadheat.solvers.qap.state import BY_ITEM, BY_LOCATION, BY_OCCUPANT, State
from deadheat.solvers.qap.swaps import (
    ENTRIES_PER_WORK,
    exchange,
    pack,
    swap_delta,
    unpack,
    update_shares,
)
from deadheat.solvers.vectors import LANES, load, minimum, ramp, smallest, store, where

_NEVER = 2**31 - 1


@implements(operations.start_ranking, State)
def start_ranking(state: State, run: SearchRun) -> None:
    for i in range(len(state.solution)):
        _rank_swaps(state, run, i, i + 1)
    _clear_steps(state)


@implements(operations.apply_ranked, State)
def apply_ranked(state: State, run: SearchRun, move: int) -> None:
    """The two items' deltas are taken from the old shares: the scan will add the change to all."""
    i, j = unpack(move)
    steps, size = state.steps, len(state.solution)
    exchange(state, i, j)
    _rank_swaps(state, run, i, size)
    _rank_swaps(state, run, j, size)
    for product in range(len(state.flows)):
        for k in range(size):
            steps[BY_OCCUPANT + product, k] = steps[BY_LOCATION + product, state.solution[k]]
    update_shares(state, run)


@implements(operations.best_improving_move, State)
def best_improving_move(state: State, run: SearchRun) -> int:
    return _scan(state, run, False, 0, 0)


@implements(operations.best_allowed_move, State)
def best_allowed_move(state: State, run: SearchRun, before: int, below: int) -> int:
    return _scan(state, run, True, before, max(below, -state.ceiling))


@implements(operations.clear_dates, State)
def clear_dates(state: State, run: SearchRun) -> None:
    """The dates differ, so that neglected moves do not all fall due in the same iteration."""
    size = len(state.solution)
    for item in range(size):
        charge(run, 1 + size // 2)
        for location in range(size):
            _set_date(state, item, location, -(item * size + location))
    for item in range(size):
        _date_swaps(state, run, item)


@implements(operations.earliest_date, State)
def earliest_date(state: State, run: SearchRun) -> int:
    size, lanes = len(state.solution), ramp(state.swap_dates)
    charge(run, 2 + size * size // (3 * ENTRIES_PER_WORK))
    earliest = lanes * 0 + _NEVER
    for panel in range(0, size, LANES):
        early = earliest
        for i in range(panel, size):
            early = minimum(early, load(state.swap_dates, (i, panel)))
        earliest = where(lanes + panel < size, early, earliest)
    return int(smallest(earliest))


@implements(operations.forbid_return, State)
def forbid_return(state: State, run: SearchRun, move: int, date: int, other_date: int) -> None:
    i, j = unpack(move)
    _set_date(state, i, state.solution[j], date)
    _set_date(state, j, state.solution[i], other_date)
    _date_swaps(state, run, i)
    _date_swaps(state, run, j)


@inlined
def _rank_swaps(state: State, run: SearchRun, i: int, partners: int) -> None:
    charge(run, 1 + partners // 3)
    here = state.solution[i]
    for k in range(partners):
        state.deltas[i, k] = swap_delta(state, i, k, here, state.solution[k])
    _mirror(state.deltas, i, partners)


@inlined
def _set_date(state: State, item: int, location: int, date: int) -> None:
    state.dates[item, location] = state.dates_transposed[location, item] = date


@inlined
def _date_swaps(state: State, run: SearchRun, i: int) -> None:
    """A swap is tabu only while both of its items are barred from where it would put them."""
    solution, size = state.solution, len(state.solution)
    charge(run, 1 + size // 4)
    leaving, arriving = state.dates[i], state.dates_transposed[solution[i]]
    for k in range(size):
        state.swap_dates[i, k] = min(leaving[solution[k]], arriving[k])
    state.swap_dates[i, i] = _NEVER
    _mirror(state.swap_dates, i, size)


@inlined
def _mirror(table: Array, i: int, end: int) -> None:
    """Copy row i to the part of column i that a scan reads."""
    for k in range(np.uint64(i // LANES * LANES), np.uint64(end)):
        table[k, i] = table[i, k]


@inlined
def _scan(state: State, run: SearchRun, dated: bool, before: int, below: int) -> int:
    """The least delta of each column is found without a branch, and its row only afterwards."""
    size, lanes = len(state.solution), ramp(state.deltas)
    charge(run, 10 + (1 + len(state.flows) + dated) * size * size // (3 * ENTRIES_PER_WORK))
    ceiling = state.ceiling if dated else 0
    least, least_columns = lanes * 0 + ceiling, lanes
    for panel in range(0, size, LANES):
        low = _scan_panel(state, panel, dated, before, below, ceiling)
        columns = lanes + panel
        low = where(columns < size, low, ceiling)
        least_columns = where(low < least, columns, least_columns)
        least = minimum(least, low)
    _clear_steps(state)

    change = smallest(least)
    if change < ceiling:
        j = smallest(where(least == change, least_columns, size))
        for i in range(j + 1, size):
            if state.deltas[i, j] == change and (change < below or state.swap_dates[i, j] < before):
                return pack(i, j)
    return NO_MOVE


@inlined
def _scan_panel(
    state: State, panel: int, dated: bool, before: int, below: int, ceiling: int
) -> Any:
    """Bring a panel up to date. Returns each column's least allowed delta."""
    deltas, steps = state.deltas, state.steps
    items, occupants = load(steps, (BY_ITEM, panel)), load(steps, (BY_OCCUPANT, panel))
    items_2, occupants_2 = load(steps, (BY_ITEM + 1, panel)), load(steps, (BY_OCCUPANT + 1, panel))
    low = low_untabu = items * 0 + ceiling
    for i in range(np.uint64(panel), np.uint64(len(state.solution))):
        row = load(deltas, (i, panel))
        row = row - (items - steps[BY_ITEM, i]) * (occupants - steps[BY_OCCUPANT, i])
        if len(state.flows) == 2:
            row = row - (items_2 - steps[BY_ITEM + 1, i]) * (
                occupants_2 - steps[BY_OCCUPANT + 1, i]
            )
        store(deltas, (i, panel), row)
        low = minimum(low, row)
        if dated:
            dates = load(state.swap_dates, (i, panel))
            low_untabu = minimum(low_untabu, where(dates < before, row, ceiling))
    return where(low < below, low, low_untabu)


@inlined
def _clear_steps(state: State) -> None:
    """Leave nothing for the next scan to add."""
    for k in range(0, len(state.solution), LANES):
        store(state.steps, (BY_ITEM, k), 0)
        store(state.steps, (BY_ITEM + 1, k), 0)
