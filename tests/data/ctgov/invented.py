"""Invented studies, written as the API writes them."""


def study(number, **changes):
    """A randomised trial of `XY-number` against placebo. `changes` are merged into the modules that they name."""
    modules = {
        "identificationModule": {"nctId": f"NCT{number:08}", "briefTitle": f"XY-{number} in gout, “TNF-β”"},
        "statusModule": {
            "overallStatus": "ACTIVE_NOT_RECRUITING",
            "startDateStruct": {"date": "2020-02", "type": "ACTUAL"},
            "primaryCompletionDateStruct": {"date": "2021-03-14", "type": "ACTUAL"},
            "completionDateStruct": {"date": "2030", "type": "ESTIMATED"},
            "studyFirstPostDateStruct": {"date": "2020-01-15"},
            "lastUpdatePostDateStruct": {"date": "2022-04-25"},
        },
        "sponsorCollaboratorsModule": {
            "leadSponsor": {"name": "Acme, Inc.", "class": "INDUSTRY"},
            "collaborators": [{"name": "Borg University", "class": "OTHER"}],
        },
        "conditionsModule": {"conditions": ["Gout", "Arthritis, Gouty"]},
        "designModule": {
            "studyType": "INTERVENTIONAL",
            "phases": ["PHASE1", "PHASE2"],
            "designInfo": {
                "allocation": "RANDOMIZED",
                "interventionModel": "PARALLEL",
                "primaryPurpose": "TREATMENT",
                "maskingInfo": {"masking": "DOUBLE"},
            },
            "enrollmentInfo": {"count": 120, "type": "ACTUAL"},
        },
        "armsInterventionsModule": {
            "armGroups": [{"label": "A", "type": "EXPERIMENTAL"}, {"label": "B", "type": "PLACEBO_COMPARATOR"}],
            "interventions": [
                {"type": "DRUG", "name": f"XY-{number}", "otherNames": ["xymab"], "armGroupLabels": ["A"]},
                {"type": "OTHER", "name": "Placebo", "armGroupLabels": ["B"]},
            ],
        },
        "contactsLocationsModule": {"centralContacts": [{"email": "desk@example.org"}]},
    }
    protocol = {name: modules.get(name, {}) | changes.get(name, {}) for name in modules | changes}
    analyses = [{"pValue": "<0.001", "nonInferiorityType": "SUPERIORITY"}]
    outcomes = [{"type": kind, "title": kind.title(), "analyses": analyses} for kind in ("PRIMARY", "SECONDARY")]
    return {
        "protocolSection": protocol,
        "derivedSection": {"conditionBrowseModule": {"meshes": [{"term": "Gout"}], "ancestors": [{"term": "Disease"}]}},
        "resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": outcomes}},
    }
