"""The three exports, each read into one row a target and indication under the same names and labels."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.data import schema
from analysis.data.schema import APPROVED, FAILED, FILED, ONGOING, PRECLINICAL, SUCCEEDED, UNKNOWN

type Files = Mapping[str, Path]

# The 2013 export is dated by its year alone.
DATES = tuple(pd.to_datetime(["2013-12-31", "2018-01-25", "2022-12-31"]))

STAGES = {
    "Preclinical": PRECLINICAL,
    **{f"Phase {phase}{suffix}": phase for phase in schema.PHASES for suffix in ("", " Clinical Trial")},
    "Pre-registration": FILED,
    **dict.fromkeys(["Registered", "Approved", "Launched", "Withdrawn"], APPROVED),
    **dict.fromkeys(["Discontinued", "No Development Reported", "Suspended", "unknown"], UNKNOWN),
}


def read(files: Files, name: str) -> pd.DataFrame:
    """One of the tab-separated files."""
    return pd.read_csv(files[name], sep="\t", encoding="utf-8")


def read_exports(files: Files) -> list[pd.DataFrame]:
    """`mechanism`, `indication`, `phase` and `status` for every line of each export, oldest first.

    Targets and diseases that were renamed carry their newest name throughout, so that the exports join.
    """
    nelson, king, minikel = (read(files, n) for n in ("nelson_2015_supplementary_dataset_3", "target_indication", "pp"))
    # The status of one drug can lag behind another's approval for the same pair.
    latest = nelson["Phase.Latest"].mask(nelson["lApprovedUS.EU"], "Approved")
    exports = [
        _labelled(nelson["Gene"], nelson["MSH"], latest, stopped=latest.map(STAGES) == UNKNOWN),
        _labelled(king["symbol"], king["MSH"], king["Phase.Latest"], stopped=king["Inactive"]),
        _labelled(minikel["gene"], minikel["indication_mesh_term"], minikel["ccat"], stopped=minikel["acat"].isna()),
    ]
    exports[-1]["orphan"] = minikel["orphan"].astype("boolean")
    symbols = _newest_symbols([export["mechanism"] for export in exports], ensembl_ids(files))
    terms = newest_terms(files)
    return [
        export.assign(
            mechanism=export["mechanism"].map(symbols),
            indication=export["indication"].str.lower().map(terms).fillna(export["indication"]),
        )
        for export in exports
    ]


def distinct_projects(export: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One row for each target and indication, and the file's other lines with the reason for leaving each out."""
    projects = export.assign(project_id=export["mechanism"] + " / " + export["indication"])
    progress = schema.phase_number(projects["phase"]).fillna(-1) + (projects["status"] == ONGOING) / 2
    repeated = projects["project_id"].iloc[np.argsort(-progress, kind="stable")].duplicated().sort_index()
    reason = pd.Series(None, index=export.index, dtype="str").case_when(
        [
            (export["mechanism"].isna(), "no target"),
            (export["indication"].isna(), "no indication"),
            (repeated, "repeats a target and indication that another row takes as far or further"),
        ]
    )
    left_out = pd.DataFrame({"row": export.index + 2, "reason": reason}).dropna(ignore_index=True)
    return projects[reason.isna()], left_out


def ensembl_ids(files: Files) -> pd.Series:
    """Ensembl ids by gene symbol, old or new."""
    current = read(files, "target_indication")[["symbol", "ensembl_id"]]
    former = read(files, "Gene_standardization").rename(columns={"Gene": "symbol"})
    return pd.concat([current, former]).dropna().drop_duplicates("symbol").set_index("symbol")["ensembl_id"]


def mesh_ids(files: Files) -> pd.Series:
    """MeSH ids by term, with each id's newest term first."""
    current = read(files, "indic_topl_match").set_index("indication_mesh_term")["indication_mesh_id"]
    former = read(files, "MeSH_standardization").set_index("MSH")["UI"]
    ids = pd.concat([current, former]).dropna()
    return ids[ids.index.notna() & ~ids.index.duplicated()]


def newest_terms(files: Files) -> pd.Series:
    """The newest spelling of each disease, by any of its spellings in lower case."""
    ids = mesh_ids(files)
    newest = pd.Series(ids.index, index=ids.to_numpy()).groupby(level=0).first()
    renamed = read(files, "MeSH_standardization").set_index("Original")["UI"].map(newest)
    # Terms that no longer exist still need one spelling, since the 2013 export is in lower case.
    vanished = read(files, "target_indication").set_index("MSH", drop=False)["MSH"]
    terms = pd.concat([ids.map(newest), renamed, vanished]).dropna().rename(index=str.lower)
    return terms[~terms.index.duplicated()]


def _labelled(gene: pd.Series, disease: pd.Series, latest: pd.Series, stopped: pd.Series) -> pd.DataFrame:
    stage = latest.map(STAGES)
    status = np.select([stage == APPROVED, stopped], [SUCCEEDED, FAILED], ONGOING)
    return pd.DataFrame({"mechanism": gene, "indication": disease, "phase": stage, "status": status})


def _newest_symbols(exports: list[pd.Series], ids: pd.Series) -> pd.Series:
    """Each symbol's successor: the one with the same Ensembl id in the newest export that has that id."""
    symbols = pd.concat(exports[::-1]).dropna().drop_duplicates()
    symbols.index = symbols
    newest = symbols.groupby(symbols.map(ids)).transform("first")
    return newest.mask(newest.isna() | symbols.isin(exports[-1]), symbols)
