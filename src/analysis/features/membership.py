"""Categories as sparse matrices, since a project may belong to several values of one."""

from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from analysis.data import schema

_JOIN = " × "


def membership(category: pd.Series, values: pd.Index | None = None) -> tuple[sparse.csr_array, pd.Index]:
    """A 0/1 matrix (rows, values) and its values: those given, or else all that occur, sorted."""
    codes, cells = pd.factorize(category)
    held = pc.split_pattern(_texts(cells), schema.SEPARATOR)
    members = pc.list_flatten(held)
    if values is None:
        names = pc.unique(members)
        order = pc.sort_indices(pa.table([pc.utf8_lower(names), names], "ab"), [("a", "ascending"), ("b", "ascending")])
        values = pd.Index(names.take(order), dtype="str")
    rows = pc.list_parent_indices(held).to_numpy()
    columns = pc.index_in(members, _texts(values)).fill_null(-1).to_numpy()
    known = columns >= 0
    # One more, empty row serves the code -1 that a missing cell gets.
    by_cell = sparse.csr_array((np.ones(known.sum()), (rows[known], columns[known])), (len(cells) + 1, len(values)))
    return by_cell[codes], values


def crossed(first: pd.Series, second: pd.Series) -> pd.Series:
    """A category whose values are the pairs of the values of two others. It is blank where either is.

    >>> crossed(pd.Series(["EGFR; MET"]), pd.Series(["Oncology"])).item()
    'EGFR × Oncology; MET × Oncology'
    """
    pairs = (first + _JOIN + second).astype("str")
    several = pairs.str.contains(schema.SEPARATOR, regex=False).to_numpy()
    pairs[several] = [
        schema.SEPARATOR.join(map(_JOIN.join, product(one.split(schema.SEPARATOR), other.split(schema.SEPARATOR))))
        for one, other in zip(first[several].tolist(), second[several].tolist(), strict=True)
    ]
    return pairs


def _texts(names: pd.Index) -> pa.Array:
    return pa.array(names.astype("str"), pa.large_string())
