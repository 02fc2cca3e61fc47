"""Categories as sparse matrices, since a project may belong to several values of one."""

import numpy as np
import pandas as pd
from scipy import sparse

from analysis.data import schema


def membership(category: pd.Series, values: pd.Index | None = None) -> tuple[sparse.csr_array, pd.Index]:
    """A 0/1 matrix (rows, values) and its values: those given, or else all that occur, sorted."""
    codes, cells = pd.factorize(category)
    members = schema.members(pd.Series(cells, dtype="str"))
    if values is None:
        values = pd.Index(members.unique()).sort_values()
    columns = values.get_indexer(members)
    known = columns >= 0
    # One more, empty row serves the code -1 that a missing cell gets.
    by_cell = sparse.csr_array(
        (np.ones(known.sum()), (members.index[known], columns[known])), shape=(len(cells) + 1, len(values))
    )
    return by_cell[codes], values
