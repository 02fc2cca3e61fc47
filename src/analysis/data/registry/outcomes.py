"""The rules that decide each phase of each project."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd

from analysis.data.dictionaries.files import APPROVALS_UNTIL
from analysis.data.events import KEY
from analysis.data.schema import FAILED, ONGOING, PHASES, STATUSES, SUCCEEDED
from analysis.settings.registry import RegistrySettings

LATER_PHASE, APPROVED, QUIET = "a later phase began", "approved", "no trial for too long"
RUNNING, WAITING, SKIPPED, CORRECTED = "a trial is running", "between trials", "skipped", "corrected"
UNLISTED = "ended after the list of approvals was made"


def outcomes(
    attempts: pd.DataFrame, approved: pd.Series, verdicts: pd.DataFrame, day: pd.Timestamp, rules: RegistrySettings
) -> pd.DataFrame:
    """One row a project and phase, with its first trial, its `status`, and the `rule` and trial that decided it.

    `attempts`, with their trials' `start` and `end`, `approved` and `verdicts` hold only what was known on `day`.
    """
    rows = attempts[attempts["own"]].drop_duplicates(["project_id", "number"]).reset_index(drop=True)
    later = _per_phase(rows, attempts, lambda number: attempts["number"] > number, "first")
    approval = approved.reindex(rows["project_id"]).set_axis(rows.index)
    passed = later["known"].where(later["known"] <= approval.fillna(day), approval)

    # A return to an earlier phase keeps a project alive, except after phase III, where it is a retreat.
    by_end = attempts.sort_values("end", kind="stable", na_position="last")
    last = _per_phase(rows, by_end, lambda number: (by_end["number"] == 3) | (number < 3), "last")
    quiet = pd.to_timedelta(np.asarray(rules.quiet_days)[rows["number"] - 1], unit="D")
    said = _said(rows, attempts, verdicts)
    lapsed = (last["end"] + quiet).clip(lower=last["known"])
    lapsed = lapsed.mask(said[ONGOING] + quiet > lapsed, said[ONGOING] + quiet)
    # The rules yield to a correction, except that no phase has failed if the project went on to pass it.
    passed_by_rule, passed = passed, passed.where(passed <= said[SUCCEEDED].fillna(day), said[SUCCEEDED])
    stopped = said[FAILED].where(passed.isna())
    # Where the list of approvals ends, silence after phase III says nothing.
    unlisted = (rows["number"] == 3) & (lapsed > APPROVALS_UNTIL) & (last["status"] != "TERMINATED")
    cases = {
        CORRECTED: stopped.notna() | (passed.notna() & (passed != passed_by_rule)),
        LATER_PHASE: passed == later["known"],
        APPROVED: passed.notna(),
        UNLISTED: unlisted & (lapsed <= day),
        QUIET: lapsed <= day,
        WAITING: last["end"].notna(),
    }
    rule = pd.Series(np.select(list(cases.values()), list(cases), RUNNING), dtype="str")
    rows = rows[["project_id", "molecule", "indication", "broad", "number", "known", "nct_id"]].assign(
        phase_start=rows["start"],
        status=np.select([passed.notna(), stopped.notna() | (rule == QUIET)], [SUCCEEDED, FAILED], ONGOING),
        outcome_date=passed.fillna(stopped).fillna(lapsed.where(rule == QUIET)),
        rule=rule,
        decided_by=later["nct_id"].where(rule == LATER_PHASE, last["nct_id"].mask(rule.isin([APPROVED, CORRECTED]))),
        idle_since=last["end"],
    )
    # A trial that appears when its phase is over, such as one after approval, was never at risk of failing it.
    rows = rows[~(passed <= rows["known"])]
    if rules.skipped_phases == "passed":
        rows = _with_skipped(rows)
    rows = rows.assign(phase=pd.array(np.asarray(PHASES)[rows["number"] - 1], dtype="str"))
    return rows.astype({"status": "str"}).sort_values(KEY, ignore_index=True)


def _per_phase(
    rows: pd.DataFrame, attempts: pd.DataFrame, counts: Callable[[int], pd.Series], keep: Literal["first", "last"]
) -> pd.DataFrame:
    """For each row, the first or last of its project's attempts that `counts` for its phase."""
    chosen = [
        attempts[counts(number)].drop_duplicates("project_id", keep=keep).assign(number=number) for number in (1, 2, 3)
    ]
    return rows[["project_id", "number"]].merge(pd.concat(chosen), how="left")


def _said(rows: pd.DataFrame, attempts: pd.DataFrame, verdicts: pd.DataFrame) -> pd.DataFrame:
    """The latest day on which a correction gave each row each status. It speaks of the phase that was then reached."""
    entered = rows[["project_id", "number", "known"]].reset_index(names="row").merge(verdicts)
    entered = entered[entered["known"] <= entered["date"]].sort_values("number")
    said = entered.drop_duplicates(["project_id", "outcome", "date"], keep="last")
    days = said.groupby(["row", "outcome"])["date"].max().unstack()
    days = days.reindex(index=rows.index, columns=list(STATUSES)).astype("datetime64[us]")
    newest = attempts[attempts["own"]].groupby("project_id")["known"].max().reindex(rows["project_id"]).to_numpy()
    return days.assign(**{FAILED: days[FAILED].where(days[FAILED] >= newest)})  # a new trial revives it


def _with_skipped(rows: pd.DataFrame) -> pd.DataFrame:
    """Add each missing phase below one that a project entered, as passed on that day."""
    passed = rows.assign(status=SUCCEEDED, outcome_date=rows["known"], rule=SKIPPED, decided_by=rows["nct_id"])
    below = [passed[passed["number"] > number].assign(number=number) for number in (1, 2)]
    return pd.concat([rows, *below]).drop_duplicates(["project_id", "number"])
