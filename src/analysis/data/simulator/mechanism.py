"""What makes a simulated project pass a phase. Every effect is in log-odds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from analysis.data.simulator.population import DECADE


@dataclass(frozen=True)
class Switches:
    """What makes real data hard. A switch changes no random draw, only what is done with it."""

    nonlinear: bool = True  # thresholds and interactions
    company_effects: bool = True
    mechanism_effects: bool = True
    molecule_effects: bool = True  # one molecule's indications fare alike
    drift: bool = True
    late_features: bool = True  # designations follow success, and a phase's cost and result tell its outcome
    informative_missingness: bool = True  # the earlier a project failed, the more of its record is lost
    giveaways: bool = False  # launch year, reason for stopping and brand name


INTERCEPTS = {"I": 0.7, "II": -1.4, "III": -0.85}
# How strongly a project's attributes bear on each phase. Phase I tests safety, on which they say less.
WEIGHTS = {"I": 0.7, "II": 1.0, "III": 0.85}
AREAS = {
    "Solid tumours": -0.45,
    "Blood cancers": 0.1,
    "Neurology": -0.4,
    "Psychiatry": -0.35,
    "Infection": 0.35,
    "Immunology": 0.1,
    "Metabolism": 0.25,
    "Cardiovascular": -0.3,
    "Respiratory": -0.1,
    "Gastroenterology": 0.05,
    "Haematology": 0.6,
    "Ophthalmology": 0.2,
}
PRODUCT_TYPES = {"Antibody": 0.25, "Protein or peptide": 0.15, "Vaccine": 0.1, "Natural product": -0.15}
EARLIER_RESULTS = {"Positive": 0.3, "Negative": -0.5}


def pass_probability(projects: pd.DataFrame, phase: str, on: Switches) -> pd.Series:
    """The probability of passing `phase`, for projects described as they are when it starts."""
    effects = (
        _linear(projects)
        + on.nonlinear * _nonlinear(projects)
        + on.company_effects * 0.5 * projects["company_quality"]
        + on.mechanism_effects * 0.65 * projects["mechanism_quality"]
        + on.molecule_effects * 0.8 * projects["molecule_quality"]
        + on.drift * _drift(projects)
    )
    return 1 / (1 + np.exp(-INTERCEPTS[phase] - WEIGHTS[phase] * effects))


def _linear(projects: pd.DataFrame) -> pd.Series:
    return (
        projects["therapeutic_area"].map(AREAS)
        + projects["product_type"].map(PRODUCT_TYPES).fillna(0)
        + projects["earlier_result"].map(EARLIER_RESULTS).fillna(0)
        + 0.35 * projects["indication_quality"]
        + 0.25 * projects["market_quality"]
        + 0.6 * (projects["orphan_day"] <= projects["start"])
        + 0.5 * (projects["expedited_day"] <= projects["start"])
        + 0.4 * projects["biomarker"]
        + 0.25 * projects["in_licensed"]
        + 0.07 * (projects["patent_years"] - 13)
        + 0.3 * (projects["company_type"] == "Large")
        - 0.02 * (projects["competitors"] - 8)
    )


def _nonlinear(projects: pd.DataFrame) -> pd.Series:
    small_molecule = projects["product_type"] == "Small molecule"
    cell_or_gene = projects["product_type"] == "Cell or gene therapy"
    return (
        -1.0 * (projects["patent_years"] < 9)
        + 0.8 * (projects["biomarker"] & projects["cancer"])
        + 0.6 * (small_molecule & (projects["therapeutic_area"] == "Infection"))
        - 0.7 * (~small_molecule & projects["therapeutic_area"].isin(["Neurology", "Psychiatry"]))
        + cell_or_gene * np.where(projects["rare"], 0.9, -0.6)
        - 0.8 * ((projects["company_type"] == "Small") & (projects["competitors"] > 10))
        + 0.5 * (np.abs(projects["competitors"] - 6) <= 2)
    )


def _drift(projects: pd.DataFrame) -> pd.Series:
    years = (projects["start"].clip(upper=DECADE) - DECADE / 2) / 365.25
    return years * (0.02 + 0.08 * projects["biomarker"] - 0.06 * (projects["therapeutic_area"] == "Cardiovascular"))
