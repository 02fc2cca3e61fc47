"""Who develops what: companies, mechanisms, molecules and their projects, before any trial is run."""

import numpy as np
import pandas as pd
from numpy.random import Generator

from analysis.data.simulator.diseases import AREA_SHARES, DISEASES

MOLECULE_PREFIX = "SIM-"  # by which a saved copy of the table is still known to be simulated
DECADE = 3652  # days
# Projects that enter phase I in each year, relative to each other.
INFLOW = np.array([5.5, 5.5, 6, 6.5, 8, 10, 11.5, 12, 12, 12])
MOLECULES_PER_PROJECT, COMPANIES_PER_PROJECT, MECHANISMS_PER_PROJECT = 0.53, 0.152, 0.04
MAX_INDICATIONS = int(DISEASES["therapeutic_area"].value_counts().min())
PRODUCT_TYPES = {
    "Small molecule": 0.52,
    "Antibody": 0.2,
    "Protein or peptide": 0.12,
    "Cell or gene therapy": 0.07,
    "Vaccine": 0.05,
    "Natural product": 0.04,
}


def draw_population(rng: Generator, n_projects: int) -> pd.DataFrame:
    """One row a project. Each `x_quality` is a hidden standard normal that all projects with the same `x` share."""
    molecules = _molecules(rng, round(n_projects * MOLECULES_PER_PROJECT), n_projects)
    projects = molecules.loc[molecules.index.repeat(_indication_counts(rng, len(molecules), n_projects))]
    # A molecule's further indications are the next ones in its area, so no pair of the two occurs twice.
    areas = DISEASES.reset_index().groupby("therapeutic_area")["index"].agg(["min", "size"]).loc[projects["area"]]
    position = (projects["first_indication"] * areas["size"].to_numpy()).astype(int)
    position += projects.groupby(level=0).cumcount()
    diseases = _diseases(rng).iloc[areas["min"].to_numpy() + position.to_numpy() % areas["size"].to_numpy()]
    projects = projects.reset_index(drop=True).join(diseases.reset_index(drop=True))

    projects["start"] = _start_days(rng, projects["vintage"].to_numpy())
    projects["patent_years"] = (projects["patent_years"] + rng.normal(0, 0.7, n_projects)).clip(1, 20).round(1)
    projects["biomarker"] = rng.random(n_projects) < np.where(projects["cancer"], 0.4, 0.12)
    projects["competitors"] = rng.poisson(projects["crowding"]).astype(float)
    projects["peak_sales"] = np.ceil(projects["market_size"] * rng.lognormal(-2.3, 0.7, n_projects))
    projects = projects.sort_values("start", kind="stable", ignore_index=True)
    return projects.assign(project_id=_numbered("P", n_projects))


def _molecules(rng: Generator, n: int, n_projects: int) -> pd.DataFrame:
    companies = _companies(rng, round(n_projects * COMPANIES_PER_PROJECT))
    owners = np.concatenate([companies.index, _skewed(rng, len(companies), n - len(companies), offset=3)])
    mechanisms = _mechanisms(rng, round(n_projects * MECHANISMS_PER_PROJECT))
    mechanisms = mechanisms.iloc[_skewed(rng, len(mechanisms), n, offset=15)].reset_index(drop=True)
    product = rng.choice(list(PRODUCT_TYPES), n, p=list(PRODUCT_TYPES.values()))
    oral = np.isin(product, ["Small molecule", "Natural product"]) & (rng.random(n) < 0.8)
    molecules = pd.DataFrame(
        {
            "molecule": _numbered(MOLECULE_PREFIX, n),
            "molecule_quality": rng.normal(size=n),
            "product_type": product,
            "route": np.where(oral, "Oral", rng.choice(["Infusion", "Injection", "Local"], n, p=[0.45, 0.4, 0.15])),
            "patent_years": rng.normal(13, 3.2, n),
            "in_licensed": rng.random(n) < 0.25,
            "area": rng.choice(AREA_SHARES.index, n, p=AREA_SHARES),
            "first_indication": rng.random(n) ** 1.5,
            "vintage": rng.random(n),
        }
    )
    return molecules.join(mechanisms).join(companies.iloc[rng.permutation(owners)].reset_index(drop=True))


def _companies(rng: Generator, n: int) -> pd.DataFrame:
    """Companies, the largest first."""
    rank = np.arange(n)
    trades = rng.choice([" Pharma", " Biotech", " Therapeutics", " Labs"], n)
    return pd.DataFrame(
        {
            "company": _numbered("Fictional ", n) + trades,
            "company_quality": rng.normal(size=n),
            "company_type": np.select([rank < 0.015 * n, rank < 0.12 * n], ["Large", "Mid-sized"], "Small"),
            "rd_spend": np.ceil(8 * n / (rank + 1.5) * rng.lognormal(0, 0.4, n)),
        }
    )


def _mechanisms(rng: Generator, n: int) -> pd.DataFrame:
    actions = rng.choice([" inhibitor", " antagonist", " agonist", " modulator"], n)
    return pd.DataFrame({"mechanism": _numbered("Target ", n) + actions, "mechanism_quality": rng.normal(size=n)})


def _diseases(rng: Generator) -> pd.DataFrame:
    n = len(DISEASES)
    size = rng.lognormal(np.where(DISEASES["rare"], 7.0, 8.4), 0.7)
    diseases = DISEASES.assign(market_size=size.round(-1), crowding=np.sqrt(size) / 8 * rng.lognormal(0, 0.4, n))
    for name, column in [("indication_quality", "indication"), ("market_quality", "market")]:
        diseases[name] = rng.normal(size=n)[pd.factorize(DISEASES[column])[0]]
    return diseases


def _indication_counts(rng: Generator, n_molecules: int, n_projects: int) -> np.ndarray:
    """How many projects each molecule has: one, and a share of the spare places that favours a few molecules."""
    appeal = 1.5 * rng.normal(size=(n_molecules, 1)) + rng.gumbel(size=(n_molecules, MAX_INDICATIONS - 1))
    taken = np.argsort(-appeal, axis=None)[: n_projects - n_molecules] // (MAX_INDICATIONS - 1)
    return 1 + np.bincount(taken, minlength=n_molecules)


def _start_days(rng: Generator, vintage: np.ndarray) -> np.ndarray:
    """Days on which phase I starts. They follow `INFLOW`, and the projects of one molecule start near each other."""
    order = (vintage + rng.normal(0, 0.12, len(vintage))).argsort().argsort()
    reached = np.concatenate([[0], INFLOW.cumsum()]) / INFLOW.sum()
    days = np.interp(np.sort(rng.random(len(vintage))), reached, np.linspace(0, DECADE - 1, len(reached)))
    return np.floor(days)[order]


def _skewed(rng: Generator, n_options: int, size: int, offset: float) -> np.ndarray:
    weights = 1 / (np.arange(n_options) + offset)
    return rng.choice(n_options, size, p=weights / weights.sum())


def _numbered(prefix: str, n: int) -> pd.Series:
    return prefix + pd.Series(np.arange(1, n + 1)).astype("str").str.zfill(len(str(n)))
