"""One row for each phase I to III trial that began: its dates, its design, and whether it develops a drug."""

import numpy as np
import pandas as pd

from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries import sponsor_key, sponsor_name

# The earliest and the latest phase that each of the registry's terms covers.
SPANS = {"PHASE1": (1, 1), "PHASE1_PHASE2": (1, 2), "PHASE2": (2, 2), "PHASE2_PHASE3": (2, 3), "PHASE3": (3, 3)}
OPEN = ("RECRUITING", "ENROLLING_BY_INVITATION", "ACTIVE_NOT_RECRUITING", "SUSPENDED")
CLOSED = ("COMPLETED", "TERMINATED")
SIGNIFICANT = 0.05

_NO_THERAPY = ("DIAGNOSTIC", "SCREENING", "HEALTH_SERVICES_RESEARCH", "DEVICE_FEASIBILITY", "ECT")
_IMAGING = r"technetium|\btc.?99|99m.?tc|(?:contrast|imaging) agent|intraoperative (?:imaging|detection)"
_TRACER = r"\b(?:18F|F-?18|68Ga|Ga-?68|11C|89Zr|64Cu)\b"
_AFTERCARE = (
    r"roll-?over|extension (?:study|trial|protocol)|label extension|(?:expanded|early|continued|extended) access"
    r"|continuation (?:study|protocol)|compassionate|long.term (?:safety )?follow"
    r"|post.?marketing|previously (?:enrolled|particip)|continued treatment|study extension"
)
_PHARMACOLOGY = (
    r"drug.drug|drug interaction|(?:hepatic|renal) (?:impair|function|insuff|dysf)|mass balance|\[?14c\b|\bqtc?\b"
    r"|relative bioavail|absolute bioavail|effects? of .{1,60} on the pharmacokinetics"
)
SIMILAR = r"bio-?similar|\bsimilarity|\b(?:eu|us)[- ](?:approved|licensed|sourced)"
# What a title says of the patients.
_TITLE_FLAGS = {
    "biomarker": r"muta(?:nt|ti|ted)|positive|express|amplif|fusion|rearrange|wild.?type|deficien|altera|\w\+ ",
    "first_line": r"(?:first|1st|front).line|untreated|naive|naïve|newly diagnosed",
    "pretreated": r"refractory|relapsed|resistant|previously treated|pre-?treated|(?:second|third|2nd|3rd).line|failed",
}
_SETBACK = (
    r"futil|efficacy|lack of (?:\w+ )?(?:activity|benefit|response|effect)|end ?point|interim|toxic|adverse|safety"
    r"|benefit|tolera|unlikely|ineffect"
)
_NO_SETBACK = r"\b(?:not?|nor|unrelated|without)\b[^.;]{0,60}\b(?:safety|efficacy)(?:[^.;]{0,20}(?:safety|efficacy))?"


def trial_facts(studies: Studies) -> pd.DataFrame:
    """By NCT number. A trial is `known` from the later of its start and its posting; `end` is blank while it runs."""
    trials = studies.studies.set_index("nct_id")
    trials = trials[trials["phase"].isin(SPANS) & trials["status"].isin([*OPEN, *CLOSED, "UNKNOWN"])]
    start = trials["start"].fillna(trials["first_posted"])
    known = pd.concat([start, trials["first_posted"]], axis="columns").max(axis="columns")
    # A month stands for its last day, so an open trial can seem to start after the day of the records.
    known = known.mask((known - studies.known_at).dt.days.between(1, 30), studies.known_at)
    titles = trials["title"].fillna("") + ". " + trials["official_title"].fillna("")
    end = _end(trials, studies.known_at).clip(lower=start)
    facts = trials[["title", "official_title", "status", "why_stopped", "results_posted"]].assign(
        registered_phase=trials["phase"],
        earliest=trials["phase"].map(lambda phase: SPANS[phase][0]).astype(int),
        latest=trials["phase"].map(lambda phase: SPANS[phase][1]).astype(int),
        start=start.clip(upper=known),
        known=known,
        end=end,
        primary_completion=trials["primary_completion"].fillna(trials["completion"]).fillna(end),
        enrolled=trials["enrollment"].where((trials["enrollment_type"] != "ESTIMATED") & end.notna()),
        planned=trials["enrollment"].where((trials["enrollment_type"] != "ACTUAL") & end.isna()),
        supportive=trials["purpose"] == "SUPPORTIVE_CARE",
        setback=_is_setback(trials),
        significant=_significant(studies.results),
        **_design(trials, studies.arms),
        **{name: titles.str.contains(pattern, case=False) for name, pattern in _TITLE_FLAGS.items()},
    )
    facts = facts.join(_sponsors(studies.sponsors))
    facts["industry"] = facts["industry"].eq(True)
    facts["left_out"] = _why_left_out(facts, trials["purpose"], titles)
    return facts[known <= studies.known_at].sort_values(["known", "start", "nct_id"])


def _end(trials: pd.DataFrame, today: pd.Timestamp) -> pd.Series:
    """A record that was left to go stale ends when it was due to, or when it was last confirmed."""
    due, confirmed = trials["completion"].fillna(trials["primary_completion"]), trials["last_verified"]
    written = trials["last_updated"].fillna(today)
    closed = due.fillna(confirmed).fillna(written).clip(upper=written)
    stale = pd.concat([due, confirmed], axis="columns").max(axis="columns").fillna(written).clip(upper=today)
    return closed.where(trials["status"].isin(CLOSED), stale).mask(trials["status"].isin(OPEN))


def _design(trials: pd.DataFrame, arms: pd.DataFrame) -> dict[str, pd.Series]:
    controls = arms.loc[arms["type"] == "ACTIVE_COMPARATOR", "nct_id"]
    return {
        "randomised": trials["allocation"] == "RANDOMIZED",
        "blinded": trials["masking"].fillna("NONE") != "NONE",
        "active_control": trials.index.to_series().isin(controls),
        "monitored": trials["has_dmc"].fillna(False).astype(bool),
    }


def _is_setback(trials: pd.DataFrame) -> pd.Series:
    """Stopped for want of efficacy or safety, by the sponsor's own account."""
    reason = trials["why_stopped"].fillna("").str.lower().str.replace(_NO_SETBACK, "", regex=True)
    return (trials["status"] == "TERMINATED") & reason.str.contains(_SETBACK)


def _significant(results: pd.DataFrame) -> pd.Series:
    """1 if a posted test of superiority on a primary outcome was significant, 0 if none was."""
    tests = results[results["p_value"].notna() & ~results["hypothesis"].fillna("").str.contains("INFERIOR|EQUIV")]
    below = tests["p_modifier"].fillna("").str.startswith("<") & (tests["p_value"] <= SIGNIFICANT)
    met = below | ((tests["p_value"] < SIGNIFICANT) & (tests["p_modifier"] != ">"))
    return met.groupby(tests["nct_id"]).max().astype(float)


def _sponsors(sponsors: pd.DataFrame) -> pd.DataFrame:
    """Each lead sponsor under the shortest of its spellings, and the companies that take part."""
    industry = sponsors["agency_class"] == "INDUSTRY"
    sponsors = sponsors.assign(industry=industry)[industry | sponsors["lead"].fillna(False)].dropna(subset="name")
    spellings = sponsors["name"].drop_duplicates()
    spellings = spellings.sort_values(key=lambda names: names.map(sponsor_name).str.len(), kind="stable")
    shown = spellings.map(sponsor_name).groupby(spellings.map(sponsor_key)).transform("first")
    sponsors = sponsors.assign(company=sponsors["name"].map(shown.set_axis(spellings)))
    leads = sponsors[sponsors["lead"].fillna(False)].drop_duplicates("nct_id").set_index("nct_id")
    companies = sponsors[sponsors["industry"]].groupby("nct_id").size()
    return leads[["company", "industry"]].assign(partnered=companies.reindex(leads.index) > 1)


def _why_left_out(facts: pd.DataFrame, purpose: pd.Series, titles: pd.Series) -> np.ndarray:
    reasons = {
        "not led by a company": ~facts["industry"],
        "not a therapy": purpose.isin(_NO_THERAPY)
        | titles.str.contains(_IMAGING, case=False)
        | facts["title"].str.contains(_TRACER),
        "an extension or an access programme": facts["title"].fillna("").str.contains(_AFTERCARE, case=False),
        "a generic or a biosimilar": titles.str.contains(f"{SIMILAR}|equivalen", case=False),
        "a side study of pharmacology": (facts["latest"] == 1) & titles.str.contains(_PHARMACOLOGY, case=False),
    }
    return np.select(list(reasons.values()), list(reasons), "")
