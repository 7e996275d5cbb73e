"""Random numbers: SplitMix64 (Steele, Lea and Flood 2014), whose state is one word of the meter."""

import numpy as np

from deadheat.solvers.engine.jit import Array, inlined
from deadheat.solvers.engine.run import SearchRun

_STEP = np.uint64(0x9E3779B97F4A7C15)
_FIRST_MIX = np.uint64(0xBF58476D1CE4E5B9)
_SECOND_MIX = np.uint64(0x94D049BB133111EB)


@inlined
def _random_bits(run: SearchRun) -> int:
    """The upper 32 bits of the next output."""
    run.meter.random += _STEP
    word = run.meter.random
    word = (word ^ (word >> np.uint64(30))) * _FIRST_MIX
    word = (word ^ (word >> np.uint64(27))) * _SECOND_MIX
    return np.int64((word ^ (word >> np.uint64(31))) >> np.uint64(32))  # type: ignore[return-value]


@inlined
def uniform(run: SearchRun) -> float:
    """At least 0, and less than 1."""
    return _random_bits(run) / 2.0**32


@inlined
def below(run: SearchRun, count: int) -> int:
    """From 0 to `count` − 1."""
    return _random_bits(run) * count >> 32


@inlined
def draw(run: SearchRun, values: Array, drawn: int) -> int:
    """One step of a shuffle: a random one of `values[drawn:]`, which moves to `values[drawn]`."""
    place = np.uint32(drawn + below(run, len(values) - drawn))
    value: int = values[place]
    values[place] = values[drawn]
    values[drawn] = value
    return value
