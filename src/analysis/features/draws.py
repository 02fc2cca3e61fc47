"""Random numbers that belong to a key."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def uniform(keys: pd.Series, seed: int) -> NDArray:
    """A number in [0, 1) for each key, which depends on that key (in any letter case) and `seed` alone.

    A project therefore keeps its fold, its side of a split and its imputed values whatever other rows are present.
    """
    hashed = pd.util.hash_array(keys.str.lower().to_numpy(dtype=object), categorize=False)
    return (pd.util.hash_array(hashed ^ np.uint64(seed)) >> np.uint64(11)) / 2.0**53


def group_keys(rows: pd.DataFrame, column: str) -> pd.Series:
    """Each row's group; a row without one is a group of its own."""
    return rows[column].fillna(rows["project_id"])
