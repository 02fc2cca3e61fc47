"""The four stages between a first clinical trial and a launch. Arrays have them along their last axis."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.schema import FILED, PHASES

REVIEW = "review"
STAGES = (*PHASES, REVIEW)
KEYS = ("phase1", "phase2", "phase3", "review")  # as in `p_phase2`, `override_phase2` and `phase2_cost`
NAMES = ("phase I", "phase II", "phase III", "review")


def current(rows: pd.DataFrame) -> NDArray:
    """The position in `STAGES` of the stage that each project is in."""
    return pd.Index([*PHASES, FILED]).get_indexer(rows["phase"])


def is_current(rows: pd.DataFrame) -> NDArray:
    """A mask of that stage, `[n_projects, n_stages]`."""
    return np.arange(len(STAGES)) == current(rows)[:, None]


def is_ahead(rows: pd.DataFrame) -> NDArray:
    """A mask of that stage and of all that follow it."""
    return np.arange(len(STAGES)) >= current(rows)[:, None]


def columns(pattern: str) -> list[str]:
    """A column's name for each stage.

    >>> columns("{}_cost")
    ['phase1_cost', 'phase2_cost', 'phase3_cost', 'review_cost']
    """
    return [pattern.format(key) for key in KEYS]


def numbers(frame: pd.DataFrame, pattern: str) -> NDArray:
    """Those columns of `frame` as `[n_projects, n_stages]`, with NaN where there is no such column of numbers."""
    return frame.select_dtypes("number").reindex(columns=columns(pattern)).to_numpy(dtype=float, copy=True)
