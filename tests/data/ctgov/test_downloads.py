import csv
import io
import json
import zipfile
from datetime import date

import pandas as pd
import pytest

from analysis.data import ctgov
from analysis.data.ctgov import files
from analysis.errors import InputError
from analysis.settings import Settings
from tests.data.ctgov.invented import study

# `study(1)` by each of the other routes.
TODAY = {
    "NCT Number": "NCT00000001",
    "Study Title": "XY-1 in gout, “TNF-β”",
    "Study Status": "ACTIVE_NOT_RECRUITING",
    "Brief Summary": "Two lines,\nof text.",
    "Conditions": "Gout|Arthritis, Gouty",
    "Interventions": "DRUG: XY-1|OTHER: Placebo",
    "Sponsor": "Acme, Inc.",
    "Collaborators": "Borg University",
    "Phases": "PHASE1|PHASE2",
    "Enrollment": "120",
    "Funder Type": "INDUSTRY",
    "Study Type": "INTERVENTIONAL",
    "Study Design": "Allocation: RANDOMIZED | Intervention Model: PARALLEL | "
    "Masking: DOUBLE (PARTICIPANT, INVESTIGATOR) | Primary Purpose: TREATMENT",
    "Start Date": "2020-02",
    "Primary Completion Date": "2021-03-14",
    "Completion Date": "2030",
    "First Posted": "2020-01-15",
    "Last Update Posted": "2022-04-25",
}
FORMER = {
    "Rank": "1",
    "NCT Number": "NCT00000001",
    "Title": "XY-1 in gout, “TNF-β”",
    "Status": "Active, not recruiting",
    "Conditions": "Gout|Arthritis, Gouty",
    "Interventions": "Drug: XY-1|Other: Placebo",
    "Sponsor/Collaborators": "Acme, Inc.|Borg University",
    "Phases": "Phase 1|Phase 2",
    "Enrollment": "120",
    "Funded Bys": "Industry|Other",
    "Study Type": "Interventional",
    "Study Designs": "Allocation: Randomized|Intervention Model: Parallel Assignment|"
    "Masking: Double (Participant, Investigator)|Primary Purpose: Treatment",
    "Start Date": "February 2020",
    "Primary Completion Date": "March 14, 2021",
    "Completion Date": "December 2030",
    "First Posted": "January 15, 2020",
    "Last Update Posted": "April 25, 2022",
}
AACT = {
    "studies": """brief_title|official_title|acronym|overall_status|why_stopped|study_type|phase|has_dmc|enrollment|\
enrollment_type|study_first_posted_date|last_update_posted_date|verification_date|results_first_posted_date|start_date|\
start_date_type|primary_completion_date|primary_completion_date_type|completion_date|completion_date_type
XY-1 in gout, “TNF-β”|||Active, not recruiting||Interventional|Phase 1/Phase 2||120|Actual|2020-01-15|2022-04-25|||\
2020-02-29|Actual|2021-03-14|Actual|2030-12-31|Anticipated""",
    "designs": "allocation|intervention_model|masking|primary_purpose\nRandomized|Parallel Assignment|Double|Treatment",
    "interventions": "id|intervention_type|name|description\n72|Other|Placebo|\n71|Drug|XY-1|",
    "intervention_other_names": "intervention_id|name\n71|xymab",
    "design_groups": "id|group_type|title\n8|Experimental|A\n9|Placebo Comparator|B",
    "design_group_interventions": "design_group_id|intervention_id\n8|71\n9|72",
    "conditions": "name\nGout\nArthritis, Gouty",
    "browse_conditions": "mesh_term|mesh_type\nGout|mesh-list\nDisease|mesh-ancestor",
    "sponsors": "name|agency_class|lead_or_collaborator\nAcme, Inc.|INDUSTRY|lead\nBorg University|OTHER|collaborator",
    "outcomes": "id|outcome_type|title\n3|Primary|Primary\n4|Secondary|Secondary",
    "outcome_analyses": "outcome_id|non_inferiority_type|p_value_modifier|p_value\n3|Superiority|<|0.001\n4|||0.5",
}


def as_csv(*rows, **options):
    return pd.DataFrame(rows).to_csv(index=False, **options)


def aact_files():
    for name, text in AACT.items():
        header, *rows = text.splitlines()
        yield f"{name}.txt", "\n".join([f"nct_id|{header}", *(f"NCT00000001|{row}" for row in rows)])


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members:
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content, **settings):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        assert ctgov.recognises(path)
        return ctgov.read(path, Settings(**settings))

    return write_and_read


def assert_same(found, expected, names=None):
    for name in names or expected.tables():
        pd.testing.assert_frame_equal(found.tables()[name], expected.tables()[name], obj=name)


def test_json_gives_the_values_that_it_holds(read):
    found = read("one.json", json.dumps(study(1, statusModule={"whyStopped": r"p \> 0.5"})))
    row = found.studies.iloc[0]
    assert (row.phase, row.masking, row.enrollment, row.why_stopped) == ("PHASE1_PHASE2", "DOUBLE", 120, "p > 0.5")
    assert [f"{day:%F}" for day in (row.start, row.completion, found.known_at)] == [
        *("2020-02-29", "2030-12-31", "2022-04-25")
    ]
    assert found.assignments[["arm", "intervention"]].to_numpy().tolist() == [[0, 0], [1, 1]]
    assert found.results.iloc[:, 1:].to_numpy().tolist() == [["Primary", "SUPERIORITY", "<", 0.001]]
    assert found.mesh_terms["term"].tolist() == ["Gout"]
    assert found.filters == (files.SELECTION,)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("page.json", json.dumps({"studies": [study(1)], "nextPageToken": "x"})),
        ("list.JSON", json.dumps([study(1)], ensure_ascii=False).encode("utf-16")),
        ("each.zip", zipped([("all/NCT1.json", json.dumps(study(1))), ("__MACOSX/._NCT1.json", "\0")])),
        ("aact.zip", zipped([*aact_files(), ("facilities.txt", "not read")])),
    ],
    ids=lambda value: value if len(value) < 20 else "",
)
def test_every_whole_route_gives_the_same_records(read, name, content):
    assert_same(read(name, content), read("one.json", json.dumps(study(1))))


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(as_csv(TODAY), id="today"),
        pytest.param(as_csv(FORMER), id="former"),
        pytest.param(as_csv(TODAY, sep="\t").encode("utf-16"), id="unicode text"),
        pytest.param("My search\n\n" + as_csv({k.upper(): v for k, v in TODAY.items()}, {}, sep=";"), id="edited"),
        pytest.param(as_csv(FORMER | {"Start Date": "Feb-20", "First Posted": "1/15/2020"}), id="saved by Excel"),
        pytest.param(as_csv(TODAY, TODAY | {"Last Update Posted": "2021-01-01", "Conditions": "Old"}), id="twice"),
    ],
)
def test_the_sites_csv_gives_what_it_shares_with_json(read, content):
    found, expected = read("studies.csv", content), read("one.json", json.dumps(study(1)))
    assert_same(found, expected, ["interventions", "conditions"])
    shared = [column for column in found.studies if not column.endswith("_type") or column == "study_type"]
    pd.testing.assert_frame_equal(found.studies[shared], expected.studies[shared])
    sponsors = found.sponsors.fillna({"agency_class": ""}).iloc[:, 1:].to_numpy().tolist()
    assert sponsors == [["Acme, Inc.", "INDUSTRY", True], ["Borg University", "", False]]


def test_a_download_saved_as_a_workbook(read):
    content = io.BytesIO()
    pd.DataFrame([TODAY | {"First Posted": date(2020, 1, 15), "Enrollment": 120}]).to_excel(content, index=False)
    assert_same(read("studies.xlsx", content.getvalue()), read("studies.csv", as_csv(TODAY)))


@pytest.mark.parametrize(("written", "count"), [("1.156", 1156), ("1,156", 1156), ("1\xa0156", 1156), ("120.0", 120)])
def test_an_enrolment_is_a_whole_number(read, written, count):
    assert read("studies.csv", as_csv(TODAY | {"Enrollment": written})).studies["enrollment"].item() == count


def test_a_bar_inside_a_name_is_not_another_intervention(read):
    found = read("studies.csv", as_csv(TODAY | {"Interventions": "DRUG: A|B: 5 mg|COMBINATION_PRODUCT: C"}))
    assert found.interventions[["type", "name"]].to_numpy().tolist() == [
        *(["DRUG", "A|B: 5 mg"], ["COMBINATION_PRODUCT", "C"])
    ]


def test_a_former_lead_keeps_the_class_that_it_has_alone(read):
    alone = {"NCT Number": "NCT00000002", "Sponsor/Collaborators": "Acme, Inc.", "Funded Bys": "Industry"}
    found = read("studies.csv", as_csv(FORMER | {"Funded Bys": "Other|Industry"}, FORMER | alone))
    assert found.sponsors.query("lead")["agency_class"].tolist() == ["INDUSTRY", "INDUSTRY"]


def test_of_two_files_the_later_update_is_kept(tmp_path):
    later = {"lastUpdatePostDateStruct": {"date": "2023-01-01"}}
    (tmp_path / "a.json").write_text(json.dumps(study(1, statusModule=later, conditionsModule={"conditions": ["New"]})))
    (tmp_path / "b.csv").write_text(as_csv(TODAY, TODAY | {"NCT Number": "NCT00000002"}), encoding="utf-8")
    assert ctgov.read(tmp_path).conditions["name"].tolist() == ["New", "Gout", "Arthritis, Gouty"]


def test_a_download_can_be_given_its_date_but_not_an_earlier_one(read):
    assert f"{read('studies.csv', as_csv(TODAY), known_at='2023-02-03').known_at:%F}" == "2023-02-03"
    with pytest.raises(InputError, match="one was posted on 2022-04-25"):
        read("studies.csv", as_csv(TODAY), known_at="2021-02-03")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("few.csv", "NCT Number,Conditions,Phases,Study Status\nNCT00000001,Gout,PHASE4,RECRUITING", "Interventions"),
        ("id.csv", as_csv(TODAY, TODAY | {"NCT Number": ""}), "row 3 has no NCT number"),
        ("date.csv", as_csv(TODAY | {"First Posted": "01/02/2020"}), "date_order"),
        ("inf.csv", as_csv(TODAY | {"Enrollment": "inf"}), "is not a number"),
        ("empty.csv", as_csv(TODAY).partition("\n")[0], "there are no studies"),
        ("cut.json", json.dumps(study(1))[:99], "cut.json"),
        ("other.json", '{"FullStudiesResponse": {}}', "version 2 of the API"),
        ("cut.zip", zipped(aact_files())[:99], "not a zip file"),
        ("xml.zip", zipped([("NCT1.xml", "<a/>")]), "no studies in JSON"),
        ("part.zip", zipped(list(aact_files())[:3]), "missing: conditions, sponsors"),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_a_fault_is_named_with_its_file(read, name, content, message):
    with pytest.raises(InputError, match=message) as error:
        read(name, content)
    assert name in str(error.value)


def test_json_past_the_limit_is_refused_unread(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_JSON_BYTES", 10)
    with pytest.raises(InputError, match="Download a ZIP"):
        read("each.zip", zipped([("NCT1.json", "no JSON, and too long")]))


def test_a_table_of_projects_that_cites_trials_is_no_download(tmp_path):
    (tmp_path / "own.csv").write_text("Drug,Indication,Phase,Status,NCT Number\nXY-1,Gout,II,Failed,NCT00000001")
    (tmp_path / "damaged.xlsx").write_bytes(b"PK")
    assert not any(ctgov.recognises(tmp_path / name) for name in ("own.csv", "damaged.xlsx", "absent.csv"))


def test_a_real_download_loses_nothing(registry_samples):
    path = registry_samples / "ctg-studies.csv"
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    found = ctgov.read(path)
    assert found.studies["status"].set_axis(found.studies["nct_id"]).to_dict() == {
        row["NCT Number"]: row["Study Status"] for row in rows
    }
    assert (found.interventions["type"] == "DRUG").sum() == sum(row["Interventions"].count("DRUG: ") for row in rows)
    assert len(found.conditions) == sum(len(set(row["Conditions"].split("|"))) for row in rows)
