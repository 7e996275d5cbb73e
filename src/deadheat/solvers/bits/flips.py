"""The operations on single flips. Every delta is kept, so only making a move takes work."""

from deadheat.solvers import operations
from deadheat.solvers.bits.history import note, replay
from deadheat.solvers.bits.objective import add_deltas, follow_flip
from deadheat.solvers.bits.state import State, remoteness, unsigned
from deadheat.solvers.engine.jit import Array, implements, inlined
from deadheat.solvers.engine.rng import below, draw
from deadheat.solvers.engine.run import SearchRun, charge

BITS_PER_WORK = 8


@inlined
def flip(state: State, run: SearchRun, move: int) -> int:
    """Returns how many bits are listed in `state.changed`."""
    bit = unsigned(move)
    change, value = state.deltas[bit], state.solution[bit] ^ 1
    state.solution[bit] = value
    state.cost[0] += change
    note(state.counters, state.history, bit)
    count = follow_flip(state.objective, run, bit, value, state.deltas, state.changed)
    state.deltas[bit] = -change
    charge(run, 2 * count * remoteness(state))
    return count


@implements(operations.set_up, State)
def set_up(state: State, run: SearchRun) -> None:
    charge(run, 1 + len(state.order) // BITS_PER_WORK)
    for bit in range(len(state.order)):
        state.order[bit] = bit


@implements(operations.count_moves, State)
def count_moves(state: State) -> int:
    return len(state.solution)


@implements(operations.start_moves, State)
def start_moves(state: State, run: SearchRun) -> None:
    state.counters.unscanned = True
    if state.counters.stale:
        state.counters.stale = False
        charge(run, 1 + len(state.deltas) // BITS_PER_WORK)
        for bit in range(len(state.deltas)):
            state.deltas[bit] = 0
        add_deltas(state.objective, run, state.solution, state.deltas)


@implements(operations.move_at, State)
def move_at(state: State, index: int) -> int:
    return int(state.order[index])


@implements(operations.draw_move, State)
def draw_move(state: State, run: SearchRun, drawn: int) -> int:
    return int(draw(run, state.order, drawn))


@implements(operations.delta, State)
def delta(state: State, run: SearchRun, move: int) -> int:
    charge(run, 1)
    return int(state.deltas[move])


@implements(operations.apply, State)
def apply(state: State, run: SearchRun, move: int) -> None:
    flip(state, run, move)


@implements(operations.improve, State)
def improve(state: State, run: SearchRun) -> bool:
    counters = state.counters
    if counters.unscanned:
        _scan(state, run)
    while counters.head < counters.tail:
        charge(run, 2)
        bit = state.queue[counters.head & len(state.queue) - 1]
        counters.head += 1
        state.queued[bit] = False
        if state.deltas[bit] < 0:
            _flip_and_queue(state, run, bit)
            return True
    return False


@implements(operations.kick, State)
def kick(state: State, run: SearchRun) -> None:
    _flip_and_queue(state, run, unsigned(below(run, len(state.solution))))


@inlined
def _flip_and_queue(state: State, run: SearchRun, bit: int) -> None:
    """The bit itself comes last, or a descent would begin by undoing a kick."""
    count = flip(state, run, bit)
    charge(run, 2 + count // 3)
    state.queued[bit], queued = True, state.queued[bit]
    tail = state.counters.tail
    for place in range(count):
        tail = _enqueue(state.queue, state.queued, state.deltas, tail, state.changed[place])
    state.queued[bit] = queued
    state.counters.tail = _enqueue(state.queue, state.queued, state.deltas, tail, bit)


@inlined
def _scan(state: State, run: SearchRun) -> None:
    """From a random bit on, so that none always has the first turn."""
    size, tail = len(state.solution), 0
    charge(run, 2 + size // 3)
    first = below(run, size)
    for step in range(first, first + size):
        bit = unsigned(step - size * (step >= size))
        state.queued[bit] = False
        tail = _enqueue(state.queue, state.queued, state.deltas, tail, bit)
    state.counters.unscanned, state.counters.head, state.counters.tail = False, 0, tail


@inlined
def _enqueue(queue: Array, queued: Array, deltas: Array, tail: int, bit: int) -> int:
    joins: int = (deltas[bit] < 0) & (queued[bit] == 0)
    queue[tail & len(queue) - 1] = bit
    queued[bit] |= joins
    return tail + joins


@implements(operations.checkpoint, State)
def checkpoint(state: State, run: SearchRun) -> None:
    counters = state.counters
    charge(run, 1 + min(counters.flips - counters.flips_at_checkpoint, len(state.history)) // 4)
    replay(counters, state.history, counters.flips_at_checkpoint, state.solution, state.saved)
    counters.flips_at_checkpoint = counters.flips


@implements(operations.roll_back, State)
def roll_back(state: State, run: SearchRun) -> None:
    """Its own flips enter the history too, but only over entries that it has read."""
    counters, history = state.counters, state.history
    since = counters.flips_at_checkpoint
    noted = counters.flips - since <= len(history)
    count = counters.flips - since if noted else len(state.solution)
    charge(run, 2 + count // 2)
    for step in range(count):
        bit = unsigned(history[since + step & len(history) - 1] if noted else step)
        if state.solution[bit] != state.saved[bit]:
            flip(state, run, bit)
    counters.flips_at_checkpoint = counters.flips
