"""What a database would hold about the simulated projects on its last day."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator

from analysis.data.schema import APPROVED, CATEGORIES, FAILED, FILED, IDENTITY, ONGOING, PHASE_STARTS, SUCCEEDED
from analysis.data.simulator.mechanism import Switches
from analysis.data.simulator.trials import TODAY
from analysis.data.table import Source

REVIEW_DAYS, REVIEW_SUCCESS = 365, 0.91
# The share of blanks in a patchy column: at random, or by the phase in which the project failed.
BLANK_AT_RANDOM, BLANK_UNLESS_FAILED = 0.12, 0.06
BLANK_IF_FAILED = {"I": 0.3, "II": 0.22, "III": 0.16}
PATCHY = ("patent_years", "route", "biomarker", "rd_spend", "peak_sales")

# Column: (its label, what it means).
_ATTRIBUTES = {
    "route": ("Route", "How the product is given."),
    "patent_years": ("Patent duration", "Years of patent protection left when phase I began."),
    "biomarker": ("Biomarker selection", "Patients are chosen by a biomarker."),
    "in_licensed": ("In-licensed", "The molecule came from another company."),
    "company_type": ("Company size", "Large, mid-sized or small."),
    "rd_spend": ("Company R&D spending", "The company's yearly R&D budget, in $M."),
    "market_size": ("Market size", "Yearly sales of all drugs for the indication, in $M."),
    "competitors": ("Competitors", "Rival products for the indication."),
    "peak_sales": ("Expected peak sales", "Yearly sales expected at their peak if approved, in $M."),
}
_COLUMNS = (
    _ATTRIBUTES
    | {
        "company": ("Company", "The fictional developer."),
        "indication": ("Indication", "The disease to be treated."),
        "market": ("Market", "A group of related indications."),
        "therapeutic_area": ("Therapeutic area", "A group of related markets."),
        "mechanism": ("Mechanism", "The fictional target, and the molecule's action on it."),
        "product_type": ("Product type", "The kind of molecule."),
        "orphan": ("Orphan designation", "Designated a drug for a rare disease."),
        "expedited": ("Expedited review", "Given fast track, breakthrough, accelerated or priority status."),
        "launch_year": ("Launch year", "The year of approval."),
        "reason_for_stopping": ("Reason for stopping", "Why the project was abandoned."),
        "brand_name": ("Brand name", "The name chosen at filing."),
    }
    | {
        f"phase{number}_{name}": (f"Phase {phase} {name}", note.format(phase))
        for number, phase in enumerate(PHASE_STARTS, 1)
        for name, note in [
            ("cost", "What phase {} cost, or its budget while it runs, in $M."),
            ("result", "The reported result of phase {}: positive, mixed or negative."),
        ]
    }
)
SOURCE = Source(
    name="simulated",
    simulated=True,
    credit="Simulated by Phasebook. The diseases are real; companies, molecules and outcomes are not.",
    labels={column: label for column, (label, _) in _COLUMNS.items()},
    notes={column: note for column, (_, note) in _COLUMNS.items()},
)


def date_of(day: Any) -> Any:
    """The date of a day of the simulation, or of a Series of them."""
    return pd.Timestamp("2010-01-01") + pd.to_timedelta(day, unit="D")


def write_records(
    rng: Generator, population: pd.DataFrame, history: pd.DataFrame, designations: pd.DataFrame, on: Switches
) -> pd.DataFrame:
    """One row a project, without anything that happens after `TODAY`."""
    history = history[history["start"] <= TODAY]
    columns = dict(population[[*IDENTITY, *CATEGORIES]].items()) | _state(rng, history)
    trials = {}
    for number, (phase, start) in enumerate(PHASE_STARTS.items(), 1):
        entered = history[history["phase"] == phase]
        columns[start] = date_of(entered["start"])
        trials[f"phase{number}_cost"] = entered["cost"]
        trials[f"phase{number}_result"] = entered["result"].where(entered["reported"])
    columns |= {"outcome_date": columns.pop("outcome_date")} | dict(population[list(_ATTRIBUTES)].items())
    for name in ("orphan", "expedited"):
        day = designations[f"{name}_day"]
        columns |= {name: day <= TODAY, f"{name}_date": date_of(day[day <= TODAY])}
    projects = pd.DataFrame(columns | trials)
    projects = projects.astype(
        dict.fromkeys(projects.select_dtypes(bool), "boolean")
        | dict.fromkeys(projects.select_dtypes("datetime"), "datetime64[us]")
    )
    projects = _lose_records(rng, projects, [*PATCHY, *trials], on)
    return projects.assign(**_giveaways(rng, projects)) if on.giveaways else projects


def _state(rng: Generator, history: pd.DataFrame) -> dict[str, pd.Series]:
    """Each project's most advanced stage, its status there, and the day on which its last phase was decided."""
    last = history[~history.index.duplicated(keep="last")].sort_index()
    decided = last["end"] <= TODAY
    filed = decided & last["passed"]
    reviewed = filed & (last["end"] + REVIEW_DAYS <= TODAY)
    approved = reviewed & (rng.random(len(last)) < REVIEW_SUCCESS)
    status = np.select([approved, reviewed | (decided & ~filed)], [SUCCEEDED, FAILED], ONGOING)
    return {
        "phase": last["phase"].mask(filed, FILED).mask(approved, APPROVED),
        "status": pd.Series(status),
        "outcome_date": date_of(last["end"][decided]),
    }


def _lose_records(rng: Generator, projects: pd.DataFrame, patchy: list[str], on: Switches) -> pd.DataFrame:
    by_outcome = projects["phase"].where(projects["status"] == FAILED).map(BLANK_IF_FAILED).fillna(BLANK_UNLESS_FAILED)
    share = by_outcome if on.informative_missingness else BLANK_AT_RANDOM
    return projects.assign(**{name: projects[name].mask(rng.random(len(projects)) < share) for name in patchy})


def _giveaways(rng: Generator, projects: pd.DataFrame) -> dict[str, pd.Series]:
    reasons = pd.Series(rng.choice(["Efficacy", "Safety", "Strategy"], len(projects), p=[0.5, 0.2, 0.3]))
    approval = projects["outcome_date"] + pd.Timedelta(days=REVIEW_DAYS)
    return {
        "launch_year": approval.dt.year.astype(float).where(projects["phase"] == APPROVED),
        "reason_for_stopping": reasons.where(projects["status"] == FAILED),
        "brand_name": projects["molecule"].str.replace("SIM", "Brand").where(projects["phase"].isin([FILED, APPROVED])),
    }
