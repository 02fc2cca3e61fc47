"""The releases of Open Targets and ChEMBL that the dictionaries are made from."""

from importlib.resources import files
from typing import NamedTuple

import pandas as pd

from analysis.data.downloads import Release, fetch

CREDIT = "Names from Open Targets 23.06 (CC0); approvals and mechanisms from ChEMBL (CC BY-SA 3.0)."
# The last year in which this release of Open Targets dates a first approval.
LAST_DATED_YEAR = 2022
# The newest drugs that ChEMBL's list has as approved are of December 2024.
APPROVALS_UNTIL = pd.Timestamp("2024-12-31")

_PARTS = files(__package__).joinpath("open_targets.sha256").read_text(encoding="utf-8")
RELEASES = (
    Release(
        "jackysiupuichung",
        "opentarget_het_graph",
        "b7afb86d8c84ef441cd3dd21ccfe54d59e525f26",
        {name: checksum for checksum, name in map(str.split, _PARTS.splitlines())},
    ),
    Release(
        "vi-c-ky",
        "Human-genetic-evidence-associated-with-drug-approval",
        "ca4eb6449133885c802398182e2ae9cc9a4d5ed0",
        {
            "chembl_indications.csv": "47a3cfa9c390f7652985e41f703d70169fd83955731676c440a37f418685170e",
            "chembl_mechanisms.csv": "c43fd02d9c1b2e13ac4261d90dcbcd1e49e9e05f3aa8684969fd19e0758c4202",
        },
    ),
)


class Published(NamedTuple):
    """The four tables as their authors laid them out, and ours of the approvals that they lack."""

    molecules: pd.DataFrame
    diseases: pd.DataFrame
    indications: pd.DataFrame
    mechanisms: pd.DataFrame
    approvals: pd.DataFrame


def read_published() -> Published:
    """Download what is not on this machine yet, and read it."""
    paths = fetch(RELEASES, "dictionaries")
    molecules, diseases = (
        pd.read_parquet([str(path) for path in paths.values() if path.parent.name == folder])
        for folder in ("molecule", "diseases")
    )
    indications, mechanisms = (pd.read_csv(paths[f"chembl_{name}.csv"]) for name in ("indications", "mechanisms"))
    with files(__package__).joinpath("approvals.csv").open("rb") as ours:
        return Published(molecules, diseases, indications, mechanisms, pd.read_csv(ours, comment="#"))
