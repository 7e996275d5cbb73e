"""Mid-ranks along the last axis, with numpy alone."""

import numpy as np

from deadheat.stats.errors import Floats


def mid_ranks(values: Floats) -> Floats:
    """Ranks from 1, where equal values share the mean of their ranks. Infinities are equal."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    opens_tie = np.ones(values.shape, dtype=bool)
    opens_tie[..., 1:] = ordered[..., 1:] != ordered[..., :-1]
    starts = np.flatnonzero(opens_tie)
    sizes = np.diff(starts, append=values.size)
    shared = np.repeat(starts % values.shape[-1] + (sizes + 1) / 2, sizes)
    ranks = np.empty(values.shape)
    np.put_along_axis(ranks, order, shared.reshape(values.shape), axis=-1)
    return ranks
