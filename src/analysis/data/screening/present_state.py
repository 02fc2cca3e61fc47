"""Undated columns that hold a project's present state: its sites, its trials so far, the money spent on it.

Such a column rises when a phase is passed, so a model reads the outcome from it. A real early feature also differs
between successes and failures, and so that is no test. The on-going projects tell the two apart. They are future
successes and failures, so an early feature's mean among them is the mix of the two. A present state is not there yet:
they look like the failures. And it differs between the on-going projects of one phase and the next.

Where there are dates, each comparison is between projects that began the phase at the same time and take as long over
it. A feature that drifts with time, or goes with quick trials, is then left in.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.data import cohorts, schema
from analysis.data.history import is_dated
from analysis.data.table import ProjectTable

CLEAR, SUPPORTING = 3.3, 2.0  # standard errors, for the main test and for the two that must agree with it
RATE_DOUBT = 0.1  # the share of on-going projects that will pass is known to about this much
MIN_ROWS = 15  # of each status in a phase
MAX_ROWS = 20_000  # in a phase; more add time and no certainty
MAX_LEVELS = 8


class Gaps(NamedTuple):
    """In standard errors, for each reading of a column."""

    passed: NDArray  # successes above failures
    lag: NDArray  # on-going projects short of the mix of the two, in the direction of `passed`


def find_present_state(table: ProjectTable, names: list[str]) -> dict[str, str]:
    """Those of `names` that hold a present state, each with the evidence."""
    rows = table.rows
    designs = [_design(table, phase) for phase in schema.PHASES]
    phase = schema.phase_number(rows["phase"])[schema.is_ongoing(rows)]
    found = {}
    for name in names:
        readings = _readings(rows[name])
        gaps = _gaps(readings, designs)
        rise = _rise(readings, phase) * np.sign(gaps.passed)
        telling = (gaps.lag >= CLEAR) & (np.abs(gaps.passed) >= SUPPORTING) & (rise >= SUPPORTING)
        if telling.any():
            found[name] = (
                "seems to hold a project's present state: it moves once a phase is passed, and on-going projects "
                f"lag by {gaps.lag[telling].max():.0f} standard errors"
            )
    return found


def _readings(column: pd.Series) -> pd.DataFrame:
    """The filled rows as numbers, in several ways. If the column was known from the start, each passes the test."""
    filled = column.dropna()
    if not pd.api.types.is_float_dtype(filled):
        common = filled.value_counts().index[:MAX_LEVELS]
        return pd.DataFrame({level: filled == level for level in common}, index=filled.index, dtype=float)
    place = (filled.rank() - 0.5) / len(filled)
    return pd.DataFrame({"rank": special.ndtri(place), "low": place < 1 / 3, "high": place > 2 / 3}, dtype=float)


def _design(table: ProjectTable, phase: str) -> pd.DataFrame:
    """For the phase's rows: `running`, `passed` (for the running, as expected), and what to hold fixed."""
    rows = table.rows.query("phase == @phase")
    if not is_dated(table) or rows["phase_start"].isna().all():
        passed = cohorts.passed(rows["status"], "excluded")
        design = pd.DataFrame({"running": passed.isna(), "passed": passed.fillna(passed.mean())})
    else:
        spells = cohorts.spells(table, phase)
        start = rows.loc[spells.index, "phase_start"].rank(pct=True)
        trend = {f"after {knot}": (start - knot).clip(lower=0) for knot in (0, 0.25, 0.5, 0.75)}
        design = pd.DataFrame({"running": spells["passed"].isna(), **_expected(spells), **trend})
    return design.iloc[:: 1 + len(design) // MAX_ROWS].assign(level=1).dropna().astype(float)


def _expected(spells: pd.DataFrame) -> dict[str, pd.Series]:
    """Each spell's outcome and length. One that still runs takes the mean of those that ended at a greater age.

    Long spells are the likelier to be cut off by the table's last day, so Kaplan and Meier's weights make up for them.
    """
    spells = spells.sort_values("years", kind="stable")
    ended = spells["passed"].notna()
    hazard = ended / np.arange(len(spells), 0, -1)
    weight = hazard * (1 - hazard).cumprod().shift(fill_value=1)
    values = pd.DataFrame({"passed": spells["passed"], "length": np.log1p(spells["years"])}).where(ended)
    later = values.fillna(0).mul(weight, axis="index")[::-1].cumsum().div(weight[::-1].cumsum(), axis="index")
    return dict(values.fillna(later[::-1].ffill()).items())


def _gaps(readings: pd.DataFrame, designs: list[pd.DataFrame]) -> Gaps:
    """Regress each reading on each phase's design, and pool the phases by their precision."""
    fits = []
    for design in designs:
        design = design[design.index.isin(readings.index)]
        states = design["passed"].mask(design["running"] == 1, -1).value_counts()
        if len(states) == 3 and states.min() >= MIN_ROWS:
            fits.append(_regress(readings.loc[design.index].to_numpy(), design.to_numpy()))
    if not fits:
        return Gaps(*np.zeros((2, readings.shape[1])))
    effects, variances = np.array(fits).swapaxes(0, 1)  # each [n_phases, (running, passed), n_readings]
    variances[:, 0] += (RATE_DOUBT * effects[:, 1]) ** 2
    running, passed = (effects / variances).sum(axis=0) / np.sqrt((1 / variances).sum(axis=0))
    return Gaps(passed, -running * np.sign(passed))


def _regress(readings: NDArray, design: NDArray) -> tuple[NDArray, NDArray]:
    """The first two coefficients and their variances: the usual ones, or White's where those are larger."""
    solve = np.linalg.pinv(design)
    effects = solve @ readings
    errors, weights = (readings - design @ effects) ** 2, solve[:2] ** 2
    usual = np.outer(weights.sum(axis=1), errors.mean(axis=0))
    return effects[:2], np.maximum(weights @ errors, usual) + 1e-12


def _rise(readings: pd.DataFrame, phase: pd.Series) -> NDArray:
    """By how many standard errors each reading goes up with the phase of the on-going projects."""
    phase = phase[phase.index.isin(readings.index)]
    if phase.nunique() < 2:
        return np.zeros(readings.shape[1])
    values = readings.loc[phase.index].to_numpy()
    centred = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-9)
    return ((phase - phase.mean()) / phase.std()).to_numpy() @ centred / np.sqrt(len(phase))
