"""Invented trials, and dictionaries small enough to read."""

from functools import cache

import pandas as pd

from analysis.data.ctgov.records import Studies, tidy
from analysis.data.dictionaries import Dictionaries
from analysis.data.dictionaries.files import Published
from analysis.data.registry import project_table
from analysis.settings.registry import RegistrySettings

TODAY = "2022-06-30"
# Each with its parent and its exact synonyms. A term without a parent is a therapeutic area.
DISEASES = {
    "cancer or benign tumor": (None, []),
    "nutritional or metabolic disease": (None, []),
    "respiratory or thoracic disease": (None, []),
    "hematologic disease": (None, []),
    "lung carcinoma": ("cancer or benign tumor", []),
    "non-small cell lung carcinoma": ("lung carcinoma", ["NSCLC"]),
    "breast carcinoma": ("cancer or benign tumor", []),
    "melanoma": ("cancer or benign tumor", []),
    "gout": ("nutritional or metabolic disease", ["gouty arthritis"]),
    "asthma": ("respiratory or thoracic disease", []),
    "anemia": ("hematologic disease", []),
}
# Each with its other names, its first approval and the indications that it is approved in.
DRUGS = {
    "alphamab": (["AB-1234", "Alfara"], 2016, ["melanoma", "breast carcinoma"]),
    "betanib": (["BT-555"], None, []),
    "gammastat": (["GM-900"], 2015, ["gout"]),
    "oldplatin": ([], 1980, ["breast carcinoma"]),
    "venerumab": ([], 2004, ["breast carcinoma"]),
}


@cache
def dictionaries():
    def above(name):
        return [parent, *above(parent)] if (parent := DISEASES[name][0]) else []

    diseases = [
        {"id": name, "name": name, "ancestors": above(name), "therapeuticAreas": [name, *above(name)][-1:]}
        | {"descendants": [], "dbXRefs": [], "synonyms": {"hasExactSynonym": others + ["cancer"] * ("benign" in name)}}
        for name, (_, others) in DISEASES.items()
    ]
    molecules = [
        {"id": f"ID{name}", "name": name.upper(), "parentId": None, "synonyms": others, "tradeNames": []}
        | {"yearOfFirstApproval": year, "isApproved": bool(year), "linkedTargets": None}
        | {"drugType": "Antibody" if name.endswith("mab") else "Small molecule"}
        for name, (others, year, _) in DRUGS.items()
    ]
    indications = [("IDbetanib", name, name, 2) for name in DISEASES]
    indications += [(f"ID{drug}", name, name, 4) for drug, (*_, approved) in DRUGS.items() for name in approved]
    mechanisms = [(f"ID{drug}", "Kinase X inhibitor", "INHIBITOR", "X") for drug in ("betanib", "gammastat")]
    published = Published(
        pd.DataFrame(molecules),
        pd.DataFrame(diseases),
        pd.DataFrame(indications, columns=["molecule_chembl_id", "efo_id", "efo_term", "max_phase_for_ind"]),
        pd.DataFrame(
            mechanisms, columns=["molecule_chembl_id", "mechanism_of_action", "action_type", "target_chembl_id"]
        ),
        pd.DataFrame(columns=["drug", "indication", "month"]),
    )
    return Dictionaries.of(published)


def trial(drugs, conditions, phase, start, end=None, control="", **fields):
    """`drugs`, `control` and `conditions` are separated by bars. A year alone stands for its last day."""
    return {
        "drugs": drugs,
        "control": control,
        "conditions": conditions,
        "title": f"A study of {drugs}",
        "sponsor": "Acme, Inc.",
        "agency_class": "INDUSTRY",
        "phase": "_".join(f"PHASE{number}" for number in str(phase).split("/")),
        "status": "COMPLETED" if end else "RECRUITING",
        "start": start,
        "first_posted": start,
        "completion": end,
        "last_updated": end or start,
    } | fields


def records(trials, today=TODAY, filters=()):
    studies = pd.DataFrame(trials).assign(nct_id=[f"NCT{number:08}" for number in range(1, len(trials) + 1)])

    def listed(column):
        rows = studies[["nct_id"]].assign(name=studies[column].str.split("|")).explode("name")
        return rows[rows["name"] != ""]

    given = pd.concat([listed("drugs").assign(arm=0), listed("control").assign(arm=1)], ignore_index=True)
    given = given.assign(intervention=given.groupby("nct_id")["name"].transform(lambda names: pd.factorize(names)[0]))
    raw = {
        "studies": studies.replace({"nan": None}),
        "interventions": given.assign(type="DRUG"),
        "arms": given.assign(type=given["arm"].map({0: "EXPERIMENTAL", 1: "ACTIVE_COMPARATOR"})),
        "assignments": given,
        "conditions": listed("conditions"),
        "sponsors": studies.assign(name=studies["sponsor"], lead=True),
        "results": studies.dropna(subset="p_value") if "p_value" in studies else pd.DataFrame(),
    }
    return Studies.of([tidy(raw)], pd.Timestamp(today), filters)


def derived(*trials, corrections=None, today=TODAY, **rules):
    return project_table(records(trials, today), RegistrySettings(**rules), corrections, dictionaries())


def fates(table):
    """Such as `{"betanib | gout": "I succeeded, II failed"}`."""
    rows = table.rows
    return (rows["phase"] + " " + rows["status"]).groupby(rows["project_id"]).agg(", ".join).to_dict()
