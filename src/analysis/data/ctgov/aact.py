"""Read the tables of AACT, the relational copy of the registry: its flat files, or the same tables saved from R."""

import warnings
import zipfile
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from analysis.data.ctgov import values
from analysis.data.ctgov.records import Tables, tidy
from analysis.errors import InputError

SUFFIXES = (".txt", ".rda")
REQUIRED = ("studies", "interventions", "conditions", "sponsors")
# The columns that are read, after `nct_id`, with our names for them.
_TABLES: dict[str, dict[str, str]] = {
    "studies": {
        "brief_title": "title",
        "overall_status": "status",
        "study_first_posted_date": "first_posted",
        "last_update_posted_date": "last_updated",
        "verification_date": "last_verified",
        "results_first_posted_date": "results_posted",
    }
    | {
        f"{day}_date{kind}": day + kind
        for day in ("start", "primary_completion", "completion")
        for kind in ("", "_type")
    }
    | {name: name for name in ("official_title", "acronym", "study_type", "phase", "why_stopped", "has_dmc")}
    | {name: name for name in ("enrollment", "enrollment_type")},
    "designs": {"allocation": "allocation", "intervention_model": "model", "masking": "masking"}
    | {"primary_purpose": "purpose"},
    "eligibilities": {"healthy_volunteers": "healthy_volunteers"},
    "interventions": {"id": "intervention_id", "intervention_type": "type", "name": "name"}
    | {"description": "description"},
    "intervention_other_names": {"intervention_id": "intervention_id", "name": "name"},
    "design_groups": {"id": "arm_id", "group_type": "type", "title": "label"},
    "design_group_interventions": {"design_group_id": "arm_id", "intervention_id": "intervention_id"},
    "conditions": {"name": "name"},
    "browse_conditions": {"mesh_term": "term", "mesh_type": "mesh_type"},
    "browse_interventions": {"mesh_term": "term", "mesh_type": "mesh_type"},
    "sponsors": {"name": "name", "agency_class": "agency_class", "lead_or_collaborator": "role"},
    "outcomes": {"id": "outcome_id", "outcome_type": "type", "title": "outcome"},
    "outcome_analyses": {"outcome_id": "outcome_id", "non_inferiority_type": "hypothesis"}
    | {"p_value_modifier": "p_modifier", "p_value": "p_value"},
}
_ADDED_LATER = {"mesh_type"}

type File = Path | zipfile.Path


def is_table(file: File) -> bool:
    """Whether the file is named like one of the tables that are read."""
    return file.stem in _TABLES and file.suffix in SUFFIXES


def read_aact(files: list[File]) -> Tables:
    """The records in these files, of which each is one table."""
    found = {file.stem: file for file in files}
    if missing := [name for name in REQUIRED if name not in found]:
        raise InputError(f"AACT's tables are read together, and these are missing: {', '.join(missing)}")
    return from_tables({name: read_one(file) for name, file in found.items()})


def from_tables(tables: Mapping[str, pd.DataFrame]) -> Tables:
    """As `read_aact`, from DataFrames under AACT's names."""
    aact = {name: _renamed(name, tables.get(name)) for name in _TABLES}
    interventions, arms = _numbered(aact["interventions"], "intervention"), _numbered(aact["design_groups"], "arm")
    drug_numbers, arm_numbers = interventions[["intervention_id", "intervention"]], arms[["arm_id", "arm"]]
    mesh = pd.concat([aact[f"browse_{kind}s"].assign(kind=kind) for kind in ("condition", "intervention")])
    primary = aact["outcomes"][values.word(aact["outcomes"]["type"]) == "PRIMARY"]
    raw = {
        "studies": aact["studies"].merge(aact["designs"], how="left").merge(aact["eligibilities"], how="left"),
        "interventions": interventions,
        "other_names": aact["intervention_other_names"].merge(drug_numbers),
        "arms": arms,
        "assignments": aact["design_group_interventions"].merge(drug_numbers).merge(arm_numbers),
        "conditions": aact["conditions"],
        "mesh_terms": mesh[values.word(mesh.mesh_type) != "MESH_ANCESTOR"],
        "sponsors": aact["sponsors"].assign(lead=values.word(aact["sponsors"].role) == "LEAD"),
        "results": aact["outcome_analyses"].merge(primary),
    }
    return tidy(raw)


def read_one(file: File) -> pd.DataFrame:
    """One table, for `from_tables`."""
    wanted = {"nct_id", *_TABLES[file.stem]}
    with file.open("rb") as stream:
        if file.suffix == ".txt":
            return pd.read_csv(stream, sep="|", usecols=wanted.__contains__, dtype="str", na_filter=False)
        import rdata  # it is slow to import

        with warnings.catch_warnings(action="ignore"):  # it warns of every R class that it reads as a plainer one
            (table,) = rdata.read_rda(stream).values()
    return from_r(table.filter(wanted))


def from_r(table: pd.DataFrame) -> pd.DataFrame:
    """R counts a date in days since 1970."""
    days = table.filter(regex="_date$").astype(float)
    return table.assign(**{name: pd.to_datetime(days[name], unit="D") for name in days})


def _renamed(name: str, table: pd.DataFrame | None) -> pd.DataFrame:
    names = {"nct_id": "nct_id"} | _TABLES[name]
    if table is not None and (missing := sorted(names.keys() - _ADDED_LATER - set(table))):
        raise InputError(f"AACT's table `{name}` has no column {', '.join(missing)}")
    table = (pd.DataFrame() if table is None else table).reindex(columns=list(names)).rename(columns=names)
    ids = {column: values.number(table[column]) for column in table if column.endswith("_id") and column != "nct_id"}
    return table.assign(nct_id=values.text(table.nct_id), **ids)


def _numbered(table: pd.DataFrame, what: str) -> pd.DataFrame:
    """AACT's ids change with every copy. Their order within a study is the registry's."""
    table = table.sort_values(f"{what}_id")
    return table.assign(**{what: table.groupby("nct_id").cumcount()})
