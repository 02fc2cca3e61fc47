"""Find each project of an earlier forecast among today's, and say what has become of it."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from analysis.data import schema
from analysis.data.labels import Phase3End, label
from analysis.data.reading.sheet import NUMBERED
from analysis.data.registry import Trials
from analysis.data.schema import APPROVED, FAILED, FILED, ONGOING, PHASES, SUCCEEDED
from analysis.data.table import ProjectTable

NEW, ADVANCED, MOVED_BACK, SAME_PHASE = "new", "advanced", "moved back", "same phase"
STOPPED, MISSING, UNMATCHED = "stopped", "missing", "cannot be matched"
PASSED = "passed and left"
EVENTS = (NEW, ADVANCED, PASSED, APPROVED, STOPPED, MOVED_BACK, MISSING, UNMATCHED)
NAMES = ["molecule", "indication"]
_POSITION = rf"(?:{NUMBERED.replace('.', '[.]')}|asset )\d+"  # release 0.1.1 numbered a list's rows as assets


def partners(then: pd.DataFrame, now: pd.DataFrame, by_id: bool = True) -> pd.Series:
    """For each row of `then`, the label of its row in `now`, or NaN: by ID, and else by drug and indication.

    An ID that is only a row's position never matches. Nor does one that now stands for another indication, unless the
    drug is the same.
    """
    found = _by_key(_ids(then), _ids(now)) if by_id else pd.Series(np.nan, then.index)
    ours, theirs = _names(then), _names(now).reindex(found).set_axis(then.index)
    both = ours.notna() & theirs.notna()
    found = found.mask(both["indication"] & ~(both & (ours == theirs)).any(axis="columns"))
    return found.fillna(_by_key(_pairs(then), _pairs(now).drop(found.dropna())))


def is_anonymous(rows: pd.DataFrame) -> pd.Series:
    """Which rows nothing tells from another but their position."""
    return _ids(rows).isna() & _pairs(rows).isna()


def under_todays_names(rows: pd.DataFrame, table: ProjectTable) -> pd.DataFrame:
    """A drug that does well trades its code for a name. To lose track of it would leave the failures to be scored."""
    if not isinstance(table.events, Trials):
        return rows
    names = {name: table.events.molecule_of(name) or name for name in rows["molecule"].dropna().unique()}
    return rows.assign(molecule=rows["molecule"].map(names))


def standing(table: ProjectTable) -> pd.DataFrame:
    """Each project of the table, with its `status` in the last `phase` that it has reached, and the `day` since."""
    columns = ["project_id", *NAMES, "phase", "status", "phase_start", "outcome_date", schema.REVIEW]
    rows = schema.latest_rows(table.rows.reindex(columns=columns)).reset_index(drop=True)
    review, through = rows.pop(schema.REVIEW), (rows["phase"] == PHASES[-1]) & (rows["status"] == SUCCEEDED)
    approved = (review == SUCCEEDED) | (through & (table.source.phase3_ends_at == "approval"))
    phase = rows["phase"].mask(review.notna(), FILED).mask(approved, APPROVED)
    day = rows["outcome_date"].fillna(rows["phase_start"])
    return rows.assign(phase=phase, status=rows["status"].mask(review.notna(), review), day=day)


def follow(
    then: pd.DataFrame, now: pd.DataFrame, elsewhere: Sequence[tuple[pd.DataFrame, bool]], ends_at: Phase3End
) -> pd.DataFrame:
    """For each row of `then`: its row `at` in `now`, its `phase` today, the `change`, and whether it `passed`.

    Args:
        elsewhere: Where else to look, in turn, for a project's `phase` and `status`, and whether IDs mean the same.
    """
    at = partners(then, now)
    state = now[["phase"]].assign(status=ONGOING).reindex(at).set_axis(then.index)
    for rows, by_id in elsewhere:
        found = rows[["phase", "status"]].reindex(partners(then, rows, by_id)).set_axis(then.index)
        state = state.mask(state["status"].isna(), found.fillna({"phase": then["phase"]}), axis="index")
    phase, status = state["phase"].where(state["status"].notna()), state["status"]
    steps = schema.phase_number(phase) - schema.phase_number(then["phase"])
    rules = {
        ADVANCED: at.notna() & (steps > 0),
        MOVED_BACK: at.notna() & (steps < 0),
        SAME_PHASE: at.notna(),
        APPROVED: (phase == APPROVED) | ((phase == FILED) & (status == SUCCEEDED)),
        STOPPED: status == FAILED,
        PASSED: (status == SUCCEEDED) & (steps >= 0),
        UNMATCHED: is_anonymous(then),
    }
    outcomes = [
        label(stage, ending, earlier, ends_at) if earlier in PHASES and stage in schema.STAGES else None
        for stage, ending, earlier in zip(phase, status, then["phase"], strict=True)
    ]
    passed = pd.Series(outcomes, then.index, object).map({SUCCEEDED: 1.0, FAILED: 0.0})
    change = np.select(list(rules.values()), list(rules), MISSING)
    return pd.DataFrame({"at": at, "phase": phase, "change": change, "passed": passed})


def _ids(rows: pd.DataFrame) -> pd.Series:
    ids = rows["project_id"].astype("str")
    # A spreadsheet that saves a forecast again drops the zeros in front of a number.
    return _unique(ids.mask(ids.str.fullmatch(_POSITION)).str.replace(r"^0+(\d+)$", r"\1", regex=True))


def _names(rows: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame({name: rows[name].astype("str").str.casefold() for name in NAMES})


def _pairs(rows: pd.DataFrame) -> pd.Series:
    names = _names(rows)
    return _unique(names["molecule"] + "\n" + names["indication"])


def _unique(keys: pd.Series) -> pd.Series:
    return keys.mask(keys.duplicated(keep=False))


def _by_key(ours: pd.Series, theirs: pd.Series) -> pd.Series:
    theirs = theirs.dropna()
    return ours.map(pd.Series(theirs.index, theirs.array)).astype(float)
