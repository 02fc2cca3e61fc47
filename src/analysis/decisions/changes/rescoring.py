"""What today's model makes of the projects as they were, which parts a change of model from a change of features."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.history import as_of
from analysis.data.holdings import Holdings
from analysis.errors import UnsupportedError
from analysis.forecast.listing import hashes
from analysis.forecast.path import LaunchPath
from analysis.forecast.stages import STAGES


def rescored(then: pd.DataFrame, wanted: pd.Series, path: LaunchPath) -> NDArray:
    """Chances for the `wanted` rows of `then`, `[projects, stages]`, or NaN where their features are lost.

    A forecast holds only their hash. The table's history gives them back, and the hash says whether it is right.
    """
    chances, day = np.full((len(then), len(STAGES)), np.nan), then["as_of"].max()
    if path.is_list or pd.isna(day) or not wanted.any():
        return chances
    try:
        earlier = Holdings.of(as_of(path.scorer.table, day))
    except UnsupportedError:
        return chances
    keys = pd.MultiIndex.from_arrays([earlier.rows["project_id"], hashes(earlier.rows)])
    at = pd.MultiIndex.from_frame(then[["project_id", "inputs_id"]]).get_indexer(keys)
    if (found := (at >= 0) & wanted.to_numpy()[at]).any():
        earlier, like = earlier.take(found), path.holdings.rows
        earlier = replace(earlier, rows=earlier.rows.reindex(columns=like.columns).astype(like.dtypes))
        chances[at[found]] = LaunchPath(earlier, path.scorer, is_list=False).model_chance
    return chances
