"""Columns whose value, or mere presence, gives the outcome away: a launch year, a reason for stopping."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.auc import auc
from analysis.data import schema
from analysis.data.schema import FAILED, ONGOING, PHASES, SUCCEEDED

SEPARATING_AUC = 0.95  # no honest feature comes near this on its own
ONE_SIDED_RATIO = 25  # how many times commoner a value is under one outcome than under the other
ABSENT_RATIO = 0.1  # a value is absent from on-going projects if it is this rare, relative to decided ones
MIN_ROWS = 10  # fewer rows than this are no evidence
MAX_LEVELS = 20
_BLANK, _OTHER = 0, 1


def find_giveaways(rows: pd.DataFrame) -> pd.DataFrame:
    """The suspect features, as `column` and `reason`.

    A feature that says when it arose (`phase2_x`, or `x` with `x_date`) is expected to lag in on-going projects and is
    handled as a late feature, so it is suspect only if it restates the outcome.
    """
    status = rows["status"].to_numpy(dtype="U9")
    in_phase = {phase: (rows["phase"] == phase).to_numpy() for phase in PHASES}
    clinical = rows.reset_index(drop=True).loc[rows["phase"].isin(PHASES).to_numpy(), ["project_id", "phase"]]
    latest = schema.latest_rows(clinical).index
    found = []
    for name in schema.feature_columns(rows):
        timed = bool(schema.phase_of(name)) or name + schema.DATE_SUFFIX in rows
        levels = _levels(rows[name])
        reason = None if timed else _filled_at_the_end(levels[latest] != _BLANK, status[latest] == ONGOING)
        for phase, here in in_phase.items():
            reason = reason or _separates(rows[name][here], levels[here], status[here], phase)
            reason = reason or (None if timed else _one_sided(levels[here], status[here], phase))
        if reason:
            found.append((name, reason))
    return pd.DataFrame(found, columns=["column", "reason"])


def excluded_columns(rows: pd.DataFrame, keep: Collection[str], drop: Collection[str]) -> pd.DataFrame:
    """The columns that no model may see, with the reason: the give-aways, as the user has overruled them."""
    suspects = find_giveaways(rows)
    dropped = pd.DataFrame({"column": [name for name in drop if name in rows], "reason": "named in drop_columns"})
    return pd.concat([dropped, suspects[~suspects["column"].isin([*keep, *drop])]], ignore_index=True)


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
    about as often as decided ones. Without on-going projects to compare, the value must mark most of its outcome.
    """
    size = MAX_LEVELS + 2
    having = np.array([np.bincount(levels[status == s], minlength=size) for s in (SUCCEEDED, FAILED, ONGOING)])
    totals = having.sum(axis=1, keepdims=True)
    counts = np.hstack([having, totals - having])  # each level, then its negation
    shares = counts / np.maximum(totals, 1)
    decided_share = counts[:2].sum(axis=0) / max(totals[:2].sum(), 1)
    unlike = (decided_share * totals[2] >= MIN_ROWS) & (shares[2] <= ABSENT_RATIO * decided_share)
    for this, other, verb in ((0, 1, "passed"), (1, 0, "failed")):
        lopsided = shares[this] >= ONE_SIDED_RATIO * (counts[other] + 1) / (totals[other] + 1)
        telling = unlike | np.roll(unlike, size) if totals[2] >= MIN_ROWS else shares[this] >= 0.5
        for level in np.flatnonzero(lopsided & telling & (counts[this] >= MIN_ROWS)):
            what = {_BLANK: "it is blank", size + _BLANK: "it is filled"}.get(int(level), "it has certain values")
            return f"where {what}, {counts[this, level]:,} of {counts[:2, level].sum():,} projects {verb} phase {phase}"
    return None
