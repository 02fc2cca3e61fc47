"""Read studies in the JSON of the API, version 2, which the site also offers as a download."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import pandas as pd

from analysis.data.ctgov.records import Tables, tidy
from analysis.errors import InputError

type Record = dict[str, Any]

# Our columns, and where each stands in a study's `protocolSection`.
_STUDY = {
    "nct_id": "identificationModule.nctId",
    "title": "identificationModule.briefTitle",
    "official_title": "identificationModule.officialTitle",
    "acronym": "identificationModule.acronym",
    "status": "statusModule.overallStatus",
    "why_stopped": "statusModule.whyStopped",
    "first_posted": "statusModule.studyFirstPostDateStruct.date",
    "last_updated": "statusModule.lastUpdatePostDateStruct.date",
    "last_verified": "statusModule.statusVerifiedDate",
    "results_posted": "statusModule.resultsFirstPostDateStruct.date",
    "start": "statusModule.startDateStruct.date",
    "start_type": "statusModule.startDateStruct.type",
    "primary_completion": "statusModule.primaryCompletionDateStruct.date",
    "primary_completion_type": "statusModule.primaryCompletionDateStruct.type",
    "completion": "statusModule.completionDateStruct.date",
    "completion_type": "statusModule.completionDateStruct.type",
    "study_type": "designModule.studyType",
    "enrollment": "designModule.enrollmentInfo.count",
    "enrollment_type": "designModule.enrollmentInfo.type",
    "allocation": "designModule.designInfo.allocation",
    "model": "designModule.designInfo.interventionModel",
    "masking": "designModule.designInfo.maskingInfo.masking",
    "purpose": "designModule.designInfo.primaryPurpose",
    "healthy_volunteers": "eligibilityModule.healthyVolunteers",
    "has_dmc": "oversightModule.oversightHasDmc",
}
_PHASES = "protocolSection.designModule.phases"
_CONDITIONS = "protocolSection.conditionsModule.conditions"
_LEAD = "protocolSection.sponsorCollaboratorsModule.leadSponsor"
_COLLABORATORS = "protocolSection.sponsorCollaboratorsModule.collaborators"
_ARMS = "protocolSection.armsInterventionsModule.armGroups"
_INTERVENTIONS = "protocolSection.armsInterventionsModule.interventions"
_MESH = {kind: f"derivedSection.{kind}BrowseModule.meshes" for kind in ("condition", "intervention")}
_OUTCOMES = "resultsSection.outcomeMeasuresModule.outcomeMeasures"

# All that is read below. Asking for no more leaves out the bulk of a record, and every person's contact details.
FIELDS = (
    *(f"protocolSection.{path}" for path in _STUDY.values()),
    *(_PHASES, _CONDITIONS, _LEAD, _COLLABORATORS, f"{_ARMS}.label", f"{_ARMS}.type", _INTERVENTIONS, *_MESH.values()),
    *(f"{_OUTCOMES}.{path}" for path in ("type", "title", "analyses.pValue", "analyses.nonInferiorityType")),
)
_P_VALUE = re.compile(r"\s*([<>=≤≥]*)\s*(\d*\.?\d+(?:e-?\d+)?)\s*", re.IGNORECASE)
_MARKDOWN_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")


def studies_in(document: object) -> list[Record]:
    """The studies of a page of the API, of a downloaded list, or of a file that holds one."""
    studies = document.get("studies", [document]) if isinstance(document, dict) else document
    if not isinstance(studies, list) or not all(isinstance(s, dict) and "protocolSection" in s for s in studies):
        raise InputError("it does not hold studies as version 2 of the API writes them, each with a `protocolSection`")
    return studies


def read_studies(studies: Iterable[Record]) -> Tables:
    rows = defaultdict(list)
    for study in studies:
        nct_id = _value(study, f"protocolSection.{_STUDY['nct_id']}")
        try:
            for table, row in _rows(study):
                rows[table].append(row | {"nct_id": nct_id})
        except InputError as error:
            raise InputError(f"in {nct_id}, {error}") from None
    return tidy({table: pd.DataFrame(found, dtype=object) for table, found in rows.items()})


def _rows(study: Record) -> Iterator[tuple[str, Record]]:
    """Each row that the study adds, with the name of its table."""
    row = {column: _value(study["protocolSection"], path) for column, path in _STUDY.items()}
    phase = "|".join(sorted(_list(study, _PHASES, str)))
    yield "studies", row | {"phase": phase, "why_stopped": _plain(row["why_stopped"])}
    for name in _list(study, _CONDITIONS, str):
        yield "conditions", {"name": name}
    lead = _at(study, _LEAD, dict)
    for sponsor in filter(None, [lead, *_list(study, _COLLABORATORS)]):
        name, kind = _value(sponsor, "name"), _value(sponsor, "class")
        yield "sponsors", {"name": name, "agency_class": kind, "lead": sponsor is lead}
    for kind, path in _MESH.items():
        for mesh in _list(study, path):
            yield "mesh_terms", {"kind": kind, "term": _value(mesh, "term")}
    yield from _treatments(study)
    yield from _results(study)


def _treatments(study: Record) -> Iterator[tuple[str, Record]]:
    arms = defaultdict(list)  # old records give several arms one label
    for arm, group in enumerate(_list(study, _ARMS)):
        arms[label := _value(group, "label")].append(arm)
        yield "arms", {"arm": arm, "type": _value(group, "type"), "label": label}
    for position, given in enumerate(_list(study, _INTERVENTIONS)):
        key = {"intervention": position}
        named = {"type": _value(given, "type"), "name": _value(given, "name")}
        yield "interventions", key | named | {"description": _plain(_value(given, "description"))}
        for name in _list(given, "otherNames", str):
            yield "other_names", key | {"name": name}
        for label in _list(given, "armGroupLabels", str):
            yield from (("assignments", key | {"arm": arm}) for arm in arms[label])


def _results(study: Record) -> Iterator[tuple[str, Record]]:
    for outcome in _list(study, _OUTCOMES):
        for analysis in _list(outcome, "analyses") if outcome.get("type") == "PRIMARY" else ():
            row = {"outcome": _value(outcome, "title"), "hypothesis": _value(analysis, "nonInferiorityType")}
            # Sponsors type the p-value, and some type "NS".
            p = _P_VALUE.fullmatch(str(_value(analysis, "pValue")))
            yield "results", row | ({"p_modifier": p[1], "p_value": p[2]} if p else {})


def _plain(markdown: Any) -> Any:
    return _MARKDOWN_ESCAPE.sub(r"\1", markdown) if isinstance(markdown, str) else markdown


def _value(record: Record, path: str) -> Any:
    return _at(record, path, (str, int, float))


def _list(record: Record, path: str, kind: type = dict) -> list[Any]:
    items = _at(record, path, list) or []
    if not all(isinstance(item, kind) for item in items):
        raise _changed(path)
    return items


def _at(record: Any, path: str, kind: type | tuple[type, ...]) -> Any:
    """What stands at `path`, or None. Any field may be absent, but none may be of another kind than is specified."""
    for key in path.split("."):
        if not isinstance(record, dict):
            raise _changed(path)
        if (record := record.get(key)) is None:
            return None
    if not isinstance(record, kind):
        raise _changed(path)
    return record


def _changed(path: str) -> InputError:
    return InputError(f"`{path}` is not laid out as in version 2 of the API")
