"""Building a long table from arrays."""

from typing import Any

import numpy as np
import pandas as pd


def table(**columns: Any) -> pd.DataFrame:
    """One row for each element of the columns, broadcast against each other."""
    arrays = np.broadcast_arrays(*columns.values())
    return pd.DataFrame({name: array.ravel() for name, array in zip(columns, arrays, strict=True)})
