"""What was known about each project: when its phase began, on the day in question, and only with hindsight."""

from typing import NamedTuple

import pandas as pd

from analysis.data.registry.approvals import year_end
from analysis.data.registry.tallies import Tally

YEAR = pd.Timedelta(days=365.25)
RECENT_DAYS = 730
DESIGN = ("randomised", "blinded", "active_control", "monitored", "partnered", "biomarker", "first_line", "pretreated")
NOW = "_now"

type Features = dict[str, pd.Series]


class Past(NamedTuple):
    """Frames of events, each with its trial's facts."""

    attempts: pd.DataFrame
    uses: pd.DataFrame
    trials: pd.DataFrame
    rows: pd.DataFrame
    molecules: pd.DataFrame


def features(past: Past, day: pd.Timestamp) -> pd.DataFrame:
    """The columns that `columns.py` describes, for `past.rows`."""
    rows = past.rows
    first = rows[["nct_id", "molecule"]].merge(past.uses, how="left")
    design = {name: first[name].astype("boolean") for name in (*DESIGN, "biological", "combination")}
    rows = rows.assign(company=first["company"])
    at_start, now = (_standing(past, rows, days) for days in (rows["known"], pd.Series(day, index=rows.index)))
    phase = _own_phase(past, day)
    return pd.DataFrame(
        {"company": rows["company"], "all_comers": rows["broad"].astype("boolean"), **design, **at_start}
        | {name + NOW: values for name, values in now.items()}
        | phase
        | _momentum(at_start, now, phase)
        | _from_dictionaries(past)
    )


def _standing(past: Past, rows: pd.DataFrame, days: pd.Series) -> Features:
    """The project's, the molecule's, the company's and the disease's record up to each row's day."""
    own = past.attempts[past.attempts["own"]]
    uses, led = past.uses[past.uses["tested"]], past.trials[past.trials["industry"]]
    academic = past.uses[~past.uses["industry"]]
    projects = own.drop_duplicates("project_id")
    entered = past.rows.assign(company=rows["company"])
    passed = entered["outcome_date"].where(entered["status"] == "succeeded")

    def tally(events: pd.DataFrame, key: str) -> Tally:
        return Tally(rows[key], days, events[key])

    project, molecule, company = tally(own, "project_id"), tally(uses, "molecule"), tally(led, "company")
    indication, by_academics = tally(own, "indication"), tally(academic, "molecule")
    marketed = year_end(rows.join(past.molecules, on="molecule")["first_approved"]) <= days
    first_seen = past.uses.groupby("molecule")["known"].min().reindex(rows["molecule"]).to_numpy()
    return {
        **_record("project", project, own),
        **_record("molecule", molecule, uses),
        "molecule_phase2_trials": molecule.count(uses["known"], uses["latest"] == 2),
        "molecule_phase3_trials": molecule.count(uses["known"], uses["latest"] == 3),
        "molecule_new_trials": _recent(molecule, uses["known"]),
        "molecule_running": _running(molecule, uses),
        "molecule_academic_trials": by_academics.count(academic["known"]),
        "molecule_new_academic_trials": _recent(by_academics, academic["known"]),
        "molecule_indications": tally(projects, "molecule").count(projects["known"], ~projects["broad"]),
        "molecule_passes": tally(entered, "molecule").count(passed),
        "molecule_years": (days - first_seen) / YEAR,
        "molecule_marketed": marketed.astype("boolean"),
        "company_trials": company.count(led["known"]),
        "company_running": _running(company, led),
        "company_phase3_trials": company.count(led["known"], led["latest"] == 3),
        "company_approvals": tally(entered, "company").count(
            passed, (entered["rule"] == "approved") & ~entered["broad"]
        ),
        "indication_rival_trials": _running(indication, own) - _running(project, own),
        "indication_approvals": tally(entered, "indication").count(passed, entered["rule"] == "approved"),
    }


def _record(prefix: str, tally: Tally, trials: pd.DataFrame) -> Features:
    """A trial's size and fate count from its end, and its results from their posting."""
    ended, posted = (trials[name].clip(lower=trials["known"]) for name in ("end", "results_posted"))
    return {
        f"{prefix}_trials": tally.count(trials["known"]),
        f"{prefix}_patients": tally.count(ended, trials["enrolled"]),
        f"{prefix}_stops": tally.count(ended, trials["status"] == "TERMINATED"),
        f"{prefix}_setbacks": tally.count(ended, trials["setback"]),
        f"{prefix}_positive": tally.count(posted, trials["significant"] == 1),
        f"{prefix}_negative": tally.count(posted, trials["significant"] == 0),
    }


def _recent(tally: Tally, dates: pd.Series) -> pd.Series:
    return tally.count(dates) - tally.count(dates, days_back=RECENT_DAYS)


def _running(tally: Tally, trials: pd.DataFrame) -> pd.Series:
    return tally.count(trials["known"]) - tally.count(trials["end"].clip(lower=trials["known"]))


def _own_phase(past: Past, day: pd.Timestamp) -> Features:
    """The project's trials in the row's own phase."""
    trials = past.attempts[past.attempts["own"]]
    trials = trials.assign(
        running=trials["end"].isna(),
        stopped=trials["status"] == "TERMINATED",
        years=(trials["end"] - trials["start"]) / YEAR,
    )
    groups = trials.groupby(["project_id", "number"])
    summary = (
        groups[["running", "stopped", "randomised"]].sum().assign(trials=groups.size(), latest=groups["start"].max())
    )
    summary = summary.assign(**groups[["planned", "enrolled", "years"]].max())
    phase = past.rows[["project_id", "number"]].merge(summary.reset_index(), how="left")
    idle = (day - past.rows["idle_since"]) / YEAR
    return {
        "trial_running": idle.isna().astype("boolean"),
        "years_idle": idle.fillna(0),
        "years_since_new_trial": (day - phase["latest"]) / YEAR,
        **{f"phase_{name}": phase[name].astype(float) for name in ("trials", "running", "stopped", "randomised")},
        "planned_size": phase["planned"],
        "final_size": phase["enrolled"],
        "final_years": phase["years"],
        "final_stopped": (phase["stopped"] / phase["trials"]).where(phase["years"].notna()),
    }


def _momentum(start: Features, now: Features, phase: Features) -> Features:
    """Shares and changes, which a tree would need many splits to find. The constants keep small counts near 0."""
    trials, marketed = now["molecule_trials"] + 1, now["molecule_marketed"].astype(float)
    return {
        "molecule_new_share_now": now["molecule_new_trials"] / trials,
        "molecule_running_share_now": now["molecule_running"] / trials,
        "molecule_stop_share_now": now["molecule_stops"] / trials,
        "molecule_pass_share_now": now["molecule_passes"] / (now["molecule_indications"] + 1),
        "molecule_new_unmarketed_now": now["molecule_new_trials"] * (1 - marketed),
        "company_approval_share_now": now["company_approvals"] / (now["company_phase3_trials"] + 3),
        "company_phase3_share_now": now["company_phase3_trials"] / (now["company_trials"] + 3),
        "phase_trials_added": now["molecule_trials"] - start["molecule_trials"],
        "phase_academic_change": now["molecule_new_academic_trials"] - start["molecule_new_academic_trials"],
        "phase_share_of_drug": phase["phase_running"] / (now["molecule_running"] + 1),
    }


def _from_dictionaries(past: Past) -> Features:
    listed = past.molecules.reindex(past.rows["molecule"]).set_axis(past.rows.index)
    validated = year_end(listed["target_approved"]) <= past.rows["known"]
    return {
        "mechanism": listed["mechanism"],
        "product_type": listed["product_type"],
        "mechanism_validated": validated.astype("boolean").where(listed["mechanism"].notna()),
        "in_dictionary": listed["listed"].astype("boolean"),
    }
