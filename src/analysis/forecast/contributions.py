"""What moves each project's forecast away from that of a typical one: Shapley values, for many projects at once."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.features.design import source_column

_MIXED_ROWS = 20_000  # scored at a time, which bounds the memory


def contributions(predict: Callable[[pd.DataFrame], NDArray], inputs: pd.DataFrame, typical: pd.Series) -> pd.DataFrame:
    """What each table column adds to each row's chance. A row's add up to its chance less that of `typical`.

    The typical project is turned into each row one column at a time, forwards and then backwards, and each step's
    change is credited to its column (Štrumbelj and Kononenko, 2014). The mean of the two orders is the Shapley value
    wherever columns interact in pairs at most, and near it otherwise. Inputs that come from one column move together.
    """
    codes, columns = pd.factorize(inputs.columns.map(source_column))
    values, start = inputs.to_numpy(dtype=float), typical[inputs.columns].to_numpy(dtype=float)
    differs = ((values != start) & ~(np.isnan(values) & np.isnan(start))) @ np.eye(len(columns), dtype=bool)[codes]
    first = predict(pd.DataFrame([start], columns=inputs.columns))[0]
    credit = np.zeros(differs.shape)
    for part in np.array_split(np.arange(len(inputs)), 1 + differs.sum() // _MIXED_ROWS):
        for order in (np.arange(len(columns)), np.arange(len(columns))[::-1]):
            row, step = np.nonzero(differs[part][:, order])  # a column that is as in `typical` needs no step
            if len(row):
                mixed = np.where(order[codes] <= step[:, None], values[part[row]], start)
                after = predict(pd.DataFrame(mixed, columns=inputs.columns))
                before = np.where(np.diff(row, prepend=-1) > 0, first, np.roll(after, 1))
                credit[part[row], order[step]] += (after - before) / 2
    return pd.DataFrame(credit, inputs.index, columns)
