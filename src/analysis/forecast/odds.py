"""Each remaining stage's chance: the model's and the team's. Draws are `[draws, projects, stages]`."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.schema import PHASES
from analysis.forecast import stages
from analysis.forecast.scorer import N_DRAWS, Rate, Scorer


def base_rates(scorer: Scorer, phase: str) -> tuple[Rate, Rate]:
    """The chance of a project of which nothing is known: while it runs in `phase`, and before it enters."""
    running = scorer.base_rate(phase)
    return running, scorer.entering_rate(phase) or running


def model_draws(scorer: Scorer, rows: pd.DataFrame, unmatched: NDArray, reviewed: NDArray, review: float) -> NDArray:
    """The model's chances. A stage that lies behind a project has 1.

    Args:
        unmatched: A mask of the projects that get the base rates.
        reviewed: A mask of those whose review has a chance of its own.
        review: The share of filings that are approved.
    """
    draws, now = np.ones((N_DRAWS, len(rows), len(stages.STAGES)), dtype=np.float32), stages.current(rows)
    for number, phase in enumerate(PHASES):
        if (scored := (now <= number) & ~unmatched).any():
            draws[:, scored, number] = scorer.chances(rows[scored], phase)
        if unmatched.any():
            for rate, at in zip(base_rates(scorer, phase), (now == number, now < number), strict=True):
                draws[:, at & unmatched, number] = rate.draws[:, None]
    draws[:, reviewed, -1] = review
    if scorer.table.source.phase3_ends_at == "approval":  # the model's phase III holds the review already
        draws[:, reviewed, -2] = np.minimum(draws[:, reviewed, -2] / review, 1)
    return draws


def if_reached(draws: NDArray) -> NDArray:
    """The chance of passing each stage once it is reached, `[projects, stages]`. Their product is that of approval.

    Plain means would not multiply out, as a project that passes one phase is likelier to be one that passes the next.
    """
    passed = draws.cumprod(axis=-1).mean(axis=0, dtype=float)
    reached = np.column_stack([np.ones(len(passed)), passed[:, :-1]])
    return np.divide(passed, reached, out=draws.mean(axis=0, dtype=float), where=reached > 0)


def overridden(draws: NDArray, overrides: NDArray) -> NDArray:
    """`draws` with the team's figures, where `overrides` has them. Every other stage keeps its `if_reached`."""
    given = ~np.isnan(overrides)
    if not (some := given.any(axis=1)).any():
        return draws
    wanted = np.where(given[some], overrides[some], if_reached(draws[:, some]))
    mixed = np.where(given[some], overrides[some].astype(draws.dtype), draws[:, some])
    for number in range(1, draws.shape[-1]):
        found = if_reached(mixed)[:, number]
        scale = np.divide(wanted[:, number], found, out=np.ones(len(found)), where=found > 0)
        mixed[..., number] = np.minimum(mixed[..., number] * scale, 1)
    draws = draws.copy()
    draws[:, some] = mixed
    return draws
