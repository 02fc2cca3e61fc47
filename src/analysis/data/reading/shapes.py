"""From a file's rows to one row a project and phase, whether it lists projects or attempts at a phase."""

import datetime as dt
from collections.abc import Mapping
from itertools import combinations

import pandas as pd

from analysis.data import schema
from analysis.data.schema import ONGOING, PHASE_STARTS, PHASES
from analysis.errors import InputError, some

PROJECT, PHASE = "project", "phase"
# With more rows than this repeating a molecule and indication in another phase, the rows are probably trials.
REPEATING_SHARE = 0.1
SHAPE_HINT = (
    "If each row is a trial or an attempt at one phase, pass `-p one_row_per phase`. "
    "If each is a project of its own, pass `-p one_row_per project`."
)


def identify(rows: pd.DataFrame, shape: str | None, prefix: str) -> pd.Series:
    """Each row's project: its `project_id`, else its molecule and indication, else `prefix` and its place."""
    places = prefix + pd.Series(range(1, len(rows) + 1), rows.index).astype("str")
    pairs = rows["molecule"] + " / " + rows["indication"] if "molecule" in rows else places
    if "project_id" not in rows:
        return places if shape == PROJECT and pairs.dropna().duplicated().any() else pairs.fillna(places)
    if (blank := rows["project_id"].isna()).any():
        raise InputError(f"the project's identifier is blank in rows {some(rows.index[blank])}.")
    return rows["project_id"]


def find_shape(rows: pd.DataFrame, given: str | None, lists_trials: bool) -> str:
    """Whether a row is a `project`, which has passed all earlier phases, or one `phase` and no more."""
    repeated = rows.loc[rows["project_id"].duplicated(keep=False), "project_id"]
    if given != PHASE and len(repeated):
        first = repeated.iloc[0]
        raise InputError(
            f"duplicate identifiers: {first!r} is in rows {some(repeated.index[repeated == first])}, and "
            f"{repeated.nunique():,} in all are repeated. Each project needs one row. {SHAPE_HINT}"
        )
    if given:
        return given
    if rows.loc[rows["phase"].isin(schema.STAGES), "phase"].nunique() == 1:
        return PHASE
    names = ["molecule", "indication", "company"]
    pairs = rows.reindex(columns=[*names, "phase"]).dropna(subset="molecule").drop_duplicates()
    if lists_trials or pairs.duplicated(names).sum() > REPEATING_SHARE * len(rows):
        raise InputError(f"its rows look like trials, and then none may imply an earlier phase. {SHAPE_HINT}")
    return PROJECT


def in_order(rows: pd.DataFrame, latest: Mapping[str, pd.Series], today: dt.date) -> pd.DataFrame:
    """The rows, if their dates run forwards. A year or quarter moves up to an exact date inside it that precedes it."""
    reached = schema.phase_number(rows["phase"]).fillna(len(PHASES))
    # The start of a phase that is not reached, or the end of one that is running, is a plan and no event.
    happened = {name: reached > number for number, name in enumerate(PHASE_STARTS.values())}
    happened |= {"phase_start": reached >= 0, "outcome_date": (rows["status"] != ONGOING) | (reached > len(PHASES))}
    dates = {name: rows[name].where(real) for name, real in happened.items() if name in rows}
    for earlier, later in combinations(dates, 2):
        if (wrong := latest[later].where(dates[later].notna()) < dates[earlier]).any():
            raise InputError(f"dates are out of order: {later} is before {earlier} in rows {some(rows.index[wrong])}.")
        dates[later] = dates[later].mask(dates[later] < dates[earlier], dates[earlier])
    if "outcome_date" in dates and (early := dates["outcome_date"] > pd.Timestamp(today)).any():
        raise InputError(f"outcome_date is after {today}, the table's last day, in rows {some(rows.index[early])}.")
    return rows.assign(**dates)
