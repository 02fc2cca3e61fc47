"""Categories as sparse matrices, since a project may belong to several values of one."""

from itertools import chain, product

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.data import schema

_JOIN = " × "


def membership(category: pd.Series, values: pd.Index | None = None) -> tuple[sparse.csr_array, pd.Index]:
    """A 0/1 matrix (rows, values) and its values: those given, or else all that occur, sorted."""
    codes, cells = pd.factorize(category)
    held = [cell.split(schema.SEPARATOR) for cell in cells.tolist()]
    members = list(chain.from_iterable(held))
    if values is None:
        values = pd.Index(sorted(set(members), key=lambda name: (name.casefold(), name)), dtype=object)
    rows, columns = (
        np.arange(len(held)).repeat([len(cell) for cell in held]),
        values.get_indexer(np.array(members, object)),
    )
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
