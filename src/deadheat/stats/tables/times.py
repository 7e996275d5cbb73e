"""The columns that the tables of a class gain under the time objective."""

from typing import Any

import numpy as np

from deadheat.stats.times import TimeFindings


def time_columns(found: TimeFindings) -> dict[str, dict[str, Any]]:
    """The further columns, by the name of their table."""
    speedup, low, high = found.speedups()
    solved = found.counts_by_instance(found.solved)
    is_fastest = found.fastest[:, None] == np.arange(found.index.algorithms)
    return {
        "summary": {"solved": solved.sum(axis=0)},
        "pairwise": {"speedup": speedup, "speedup_low": low, "speedup_high": high},
        "by_instance": {"solved": solved.ravel(), "fastest": is_fastest.ravel()},
        "classes": {
            "virtual_best": found.instance_means[is_fastest].mean(),
            "ever_solved": found.is_ever_solved.any(axis=1).sum(),
        },
    }
