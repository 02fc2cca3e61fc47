"""Undated columns that hold a project's present state: its sites, its trials so far, the money spent on it.

Such a column rises when a phase is passed, so a model reads the outcome from it. A real early feature also differs
between successes and failures, and so that is no test. The on-going projects tell the two apart. An early feature
goes with how far a project *will* get, and among them it is the mix of future successes and failures. A present
state goes with how far it *has* got, and they look like the failures.

So each column is regressed on both accounts, and the one that fits better by BIC wins. Where there are dates, either
may add a drift with time, and the pace of the project's phases.
"""

from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.data import cohorts, schema
from analysis.data.history import is_dated
from analysis.data.table import ProjectTable

MARGIN = 10.0  # of BIC over every honest account: very strong evidence, on Kass and Raftery's scale
MIN_ROWS = 30  # of on-going projects, and of finished ones
MAX_PROJECTS = 20_000  # more add time and no certainty
MAX_LEVELS = 8
REASON = "seems to hold a project's present state: it follows the phase reached so far, not the project's prospects"

type Account = list[str]  # names of groups of regressors


def find_present_state(table: ProjectTable, names: list[str]) -> dict[str, str]:
    """Those of `names` that hold a present state, each with the reason."""
    rows = table.rows[table.rows["phase"].isin(schema.PHASES)]
    if not names or schema.is_ongoing(rows).sum() < MIN_ROWS:
        return {}
    terms = _terms(table)
    terms = terms.iloc[:: 1 + len(terms) // MAX_PROJECTS]
    # A value on a later row may rightly describe that later phase, so each project is judged by its first row.
    first = rows.drop_duplicates("project_id").set_index("project_id").loc[terms.index]
    return {name: REASON for name in names if _lead(first[name].dropna(), terms) > MARGIN}


def _lead(column: pd.Series, terms: pd.DataFrame) -> float:
    """By how much the present state fits a column better than any honest account does."""
    terms = terms.loc[column.index]
    running = int(terms["running"].to_numpy().sum())
    if min(running, len(terms) - running) < MIN_ROWS or column.nunique() < 2:
        return 0.0
    if "drift" in terms:
        present = _with_any(["reached"], "drift", "elapsed")
        honest = _with_any([], "prospects", "drift", "pace")
    else:  # on-going projects are the newer ones, which is all that can be said of time
        present, honest = [["reached"]], [[], ["prospects"], ["running"]]
    fits = _bic(_readings(column), terms, present + honest)
    return float((fits[len(present) :].min(axis=0) - fits[: len(present)].min(axis=0)).max())


def _with_any(account: Account, *extras: str) -> list[Account]:
    return [[*account, *chosen] for size in range(len(extras) + 1) for chosen in combinations(extras, size)]


def _readings(column: pd.Series) -> NDArray:
    """A column as numbers, `[n_rows, n_readings]`: its normal scores, or an indicator of each common value."""
    if pd.api.types.is_float_dtype(column):
        return special.ndtri((column.rank().to_numpy()[:, None] - 0.5) / len(column))
    counts = column.value_counts().iloc[:MAX_LEVELS]
    return np.column_stack([column == level for level in counts.index[counts >= min(MIN_ROWS, counts.iloc[0])]]) * 1.0


def _bic(readings: NDArray, terms: pd.DataFrame, accounts: list[Account]) -> NDArray:
    """Each account's BIC for each reading, `[n_accounts, n_readings]`."""
    design, groups = terms.to_numpy(), terms.columns.get_level_values(0)
    gram, moments, total = design.T @ design, design.T @ readings, (readings**2).sum(axis=0)
    fits = []
    for account in accounts:
        used = groups.isin(["entered", *account])
        effects, _, rank, _ = np.linalg.lstsq(gram[np.ix_(used, used)], moments[used], rcond=1e-10)
        residual = np.maximum(total - (effects * moments[used]).sum(axis=0), 1e-9 * total)
        fits.append(len(design) * np.log(residual) + rank * np.log(len(design)))
    return np.array(fits)


def _terms(table: ProjectTable) -> pd.DataFrame:
    """The regressors, one row a project, under the names of their groups."""
    rows = table.rows[table.rows["phase"].isin(schema.PHASES)]
    status = rows.pivot_table("status", "project_id", "phase", aggfunc="first")
    passed = status.apply(cohorts.passed, unphased_stops="excluded")
    entered = status.notna() & (status.notna().cumsum(axis="columns") == 1)
    groups = {"entered": entered, "running": status == schema.ONGOING, "reached": passed == 1}
    if is_dated(table):
        timed = {phase: _spells(table, phase) for phase in status}
        expected = pd.concat({phase: _expected(spells) for phase, spells in timed.items()}, axis="columns")
        years = pd.DataFrame({phase: spells["years"] for phase, spells in timed.items()}, index=status.index)
        passed = passed.fillna(expected.xs("passed", axis="columns", level=1))
        length = expected.xs("length", axis="columns", level=1)
        start = rows.groupby("project_id")["phase_start"].min().rank(pct=True)
        groups |= {
            "drift": pd.DataFrame({knot: (start - knot).clip(lower=0) for knot in (0, 1 / 3, 2 / 3)}).fillna(0),
            "pace": length - length.mean(),
            "elapsed": np.log1p(years.ffill(axis="columns").iloc[:, -1:]),
        }
    begun = entered.cumsum(axis="columns") > 0
    groups["prospects"] = passed.fillna(passed.mean()).where(begun, 1).cumprod(axis="columns").where(begun)
    return pd.concat(groups, axis="columns").astype(float).fillna(0)


def _spells(table: ProjectTable, phase: str) -> pd.DataFrame:
    spells = cohorts.spells(table, phase)
    return spells.set_axis(table.rows.loc[spells.index, "project_id"].to_numpy())


def _expected(spells: pd.DataFrame) -> pd.DataFrame:
    """Each spell's outcome and length. One that still runs takes the mean of those that ended at a greater age.

    Long spells are the likelier to be cut off by the table's last day, so Kaplan and Meier's weights make up for them.
    """
    spells = spells.sort_values("years", kind="stable")
    ended = spells["passed"].notna()
    hazard = ended / np.arange(len(spells), 0, -1)
    weight = hazard * (1 - hazard).cumprod().shift(fill_value=1)
    values = pd.DataFrame({"passed": spells["passed"], "length": np.log1p(spells["years"])}).where(ended)
    later = values.fillna(0).mul(weight, axis="index")[::-1].cumsum().div(weight[::-1].cumsum(), axis="index")
    return values.fillna(later[::-1].ffill())
