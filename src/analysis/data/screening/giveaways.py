"""Columns whose value, or mere presence, gives the outcome away: a launch year, a reason for stopping."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.auc import auc
from analysis.data import schema
from analysis.data.columns import Column
from analysis.data.schema import FAILED, ONGOING, PHASES, SUCCEEDED

SEPARATING_AUC = 0.95  # no honest feature comes near this on its own
ONE_SIDED_RATIO = 25  # how many times commoner a value is under one outcome than under the other
UNVOUCHED_RATIO = 6  # the same, where no on-going project can vouch for the value,
UNVOUCHED_SHARE, CHANCE = 0.9, 1e-6  # if this share of its holders have that outcome, and chance cannot explain it
ABSENT_RATIO = 0.1  # a value is absent from on-going projects if it is this rare, relative to decided ones
MIN_ROWS = 10  # fewer rows than this are no evidence
MAX_LEVELS = 20
_BLANK, _OTHER = 0, 1


def find_giveaways(rows: pd.DataFrame, columns: Mapping[str, Column]) -> dict[str, str]:
    """Those of `columns` that give the outcome away, each with the evidence.

    A feature that says when it arose is expected to lag in on-going projects and is handled as a late feature, so it
    is suspect only if it restates the outcome.
    """
    status = rows["status"].to_numpy(dtype="U9")
    in_phase = {phase: (rows["phase"] == phase).to_numpy() for phase in PHASES}
    clinical = rows.reset_index(drop=True).loc[rows["phase"].isin(PHASES).to_numpy(), ["project_id", "phase"]]
    latest = schema.latest_rows(clinical).index
    found = {}
    for name, column in columns.items():
        timed, levels = bool(column.phase or column.dated_by), _levels(rows[name])
        reason = None if timed else _filled_at_the_end(levels[latest] != _BLANK, status[latest] == ONGOING)
        for phase, here in in_phase.items():
            reason = reason or _separates(rows[name][here], levels[here], status[here], phase)
            reason = reason or (None if timed else _one_sided(levels[here], status[here], phase))
        if reason:
            found[name] = reason
    return found


def _levels(column: pd.Series) -> NDArray:
    """A small code for each row: blank, one of the commonest values, or any other value."""
    codes = pd.factorize(column)[0] + 1
    counts = np.bincount(codes, minlength=1)
    counts[0] = 0
    common = np.argsort(-counts, kind="stable")[:MAX_LEVELS]
    common = common[counts[common] >= MIN_ROWS]
    recode = np.full(len(counts), _OTHER)
    recode[0], recode[common] = _BLANK, np.arange(len(common)) + _OTHER + 1
    return recode[codes]


def _filled_at_the_end(filled: NDArray, ongoing: NDArray) -> str | None:
    if ongoing.all() or not ongoing.any():
        return None
    finished, running = filled[~ongoing].mean(), filled[ongoing].mean()
    if finished * ongoing.sum() >= MIN_ROWS and filled.sum() >= MIN_ROWS and running <= ABSENT_RATIO * finished:
        return f"filled for {finished:.0%} of finished projects and {running:.0%} of on-going ones"
    return None


def _separates(column: pd.Series, levels: NDArray, status: NDArray, phase: str) -> str | None:
    decided = status != ONGOING
    passed, levels = status[decided] == SUCCEEDED, levels[decided]
    rates = np.bincount(levels, passed) / np.maximum(np.bincount(levels), 1)
    scores = [(passed, rates[levels])]
    if pd.api.types.is_float_dtype(column):
        filled = levels != _BLANK
        scores.append((passed[filled], column.to_numpy()[decided][filled]))
    areas = [auc(y, score) for y, score in scores if min(y.sum(), (~y).sum()) >= MIN_ROWS]
    best = max((max(area, 1 - area) for area in areas), default=0.0)
    return f"tells phase {phase} outcomes apart on its own (AUC {best:.2f})" if best >= SEPARATING_AUC else None


def _one_sided(levels: NDArray, status: NDArray, phase: str) -> str | None:
    """Look for a value that comes with one outcome only.

    An honest value can do that too (say, reformulations that always pass phase I), but then on-going projects hold it
    about as often as decided ones. Without on-going projects to compare, it has to be kept out.
    """
    size = MAX_LEVELS + 2
    having = np.array([np.bincount(levels[status == s], minlength=size) for s in (SUCCEEDED, FAILED, ONGOING)])
    totals = having.sum(axis=1, keepdims=True)
    counts = np.hstack([having, totals - having])  # each level, then its negation
    shares = counts / np.maximum(totals, 1)
    decided_share = counts[:2].sum(axis=0) / max(totals[:2].sum(), 1)
    unlike = (decided_share * totals[2] >= MIN_ROWS) & (shares[2] <= ABSENT_RATIO * decided_share)
    for this, other, verb in ((0, 1, "passed"), (1, 0, "failed")):
        ratio = shares[this] * (totals[other] + 1) / (counts[other] + 1)
        if totals[2] >= MIN_ROWS:
            telling = (ratio >= ONE_SIDED_RATIO) & (unlike | np.roll(unlike, size))
        else:
            holders = counts[:2].sum(axis=0)
            by_chance = special.bdtr(counts[other], holders, totals[other] / max(totals[:2].sum(), 1))
            telling = (ratio >= UNVOUCHED_RATIO) & (counts[this] >= UNVOUCHED_SHARE * holders) & (by_chance < CHANCE)
        for level in np.flatnonzero(telling & (counts[this] >= MIN_ROWS)):
            what = {_BLANK: "it is blank", size + _BLANK: "it is filled"}.get(int(level), "it has certain values")
            return f"where {what}, {counts[this, level]:,} of {counts[:2, level].sum():,} projects {verb} phase {phase}"
    return None
