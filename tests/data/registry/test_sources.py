"""The registry as `--data`, and corrections to it."""

import pandas as pd
import pytest

from analysis import Study
from analysis.data import registry
from analysis.data.ctgov import folder
from analysis.errors import InputError, InputWarning
from tests.data.registry.invented import dictionaries, fates, records, trial

TRIALS = [
    trial("XY-101", "Gout", 1, "2010", "2011"),
    trial("Gouturex", "Podagra", 2, "2012", "2014"),
    trial("betanib", "Asthma", 3, "2012", "2014"),
    trial("gammastat", "Gout", 3, "2012"),
]
DERIVED = {
    "XY-101 | gout": "I failed",
    "Gouturex | podagra": "II failed",
    "betanib | asthma": "III failed",
    "gammastat | gout": "III succeeded",
}


@pytest.fixture
def imported(tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "load_dictionaries", dictionaries)
    folder.add(records(TRIALS, filters=["trials of Acme"]), tmp_path)
    return tmp_path


def corrected(imported, *lines, header="drug,indication,same_as,outcome,date"):
    (imported / "corrections.csv").write_text("\n".join([header, *lines]), encoding="utf-8")
    return Study(imported).table


def test_a_folder_gives_its_newest_snapshot_with_the_earlier_ones_as_history(imported):
    assert fates(Study(imported).table) == DERIVED
    for day in ("2023-07-01", "2023-08-01"):
        folder.add(records([*TRIALS, trial("XY-101", "Gout", 2, "2023-01")], day, ["trials of Acme"]), imported)
    table = Study(imported).table
    assert fates(table)["XY-101 | gout"] == "I succeeded, II ongoing"
    assert [fates(snapshot) for snapshot in table.snapshots] == [DERIVED]
    assert "not the industry's" in table.source.caveat


@pytest.mark.parametrize(
    "only",
    [
        trial("XY-101", "Gout", 4, "2020"),
        trial("XY-101", "Gout", 2, "2020", agency_class="OTHER"),
        trial("Placebo", "Gout", 2, "2020"),
        trial("oldplatin", "Gout", 2, "2020"),
        trial("gammastat", "Gout", 3, "2020"),
    ],
)
def test_records_without_a_project_are_refused(imported, only):
    folder.add(records([only], "2024-01-01"), imported)
    with pytest.raises(InputError, match="it has no project"):
        Study(imported)


def test_corrected_names_join_projects_and_survive_a_new_import(imported):
    table = corrected(imported, "gouturex,,XY-101", ",Podagra,gouty arthritis")
    assert fates(table)["XY-101 | gout"] == "I succeeded, II failed"
    folder.add(records([*TRIALS, trial("Gouturex", "Podagra", 3, "2022")], "2024-01-01"), imported)
    assert fates(Study(imported).table)["XY-101 | gout"] == "I succeeded, II succeeded, III ongoing"


@pytest.mark.parametrize(
    ("line", "project", "expected"),
    [
        ("BT-555,Asthma,,approved,2016-03", "betanib | asthma", "III succeeded"),
        ("gammastat,gout,,Not approved", "gammastat | gout", "III ongoing"),
        ("XY 101,gout,,succeeded,2012", "XY-101 | gout", "I succeeded"),
        ("XY-101,gout,,on-going,2022-01", "XY-101 | gout", "I ongoing"),
        ("XY-101,gout,,left out", "XY-101 | gout", None),
    ],
)
def test_a_corrected_outcome_changes_that_project_alone(imported, line, project, expected):
    found = fates(corrected(imported, line))
    assert {name: found.get(name) for name in DERIVED} == DERIVED | {project: expected}


def test_a_correction_is_not_known_before_its_date(imported):
    events = corrected(imported, "betanib;asthma;failed;1 March 2013", header="Drug;Indication;Outcome;Date").events
    before, after = (events.until(pd.Timestamp(day)).outcomes() for day in ("2013-02-28", "2013-03-01"))
    rules = [
        rows.set_index("project_id").loc["betanib | asthma", ["status", "rule"]].tolist() for rows in (before, after)
    ]
    assert rules == [["ongoing", "a trial is running"], ["failed", "corrected"]]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("betanib,asthma,,aproved,2016", "row 2, 'aproved' is none of .* Did you mean 'approved'"),
        ("betanib,asthma,,approved", "row 2 needs the date"),
        ("betanib,,,failed,2016", "row 2 has an outcome, so it must name a drug and an indication"),
        ("betanib,asthma,XY-101", "row 2 has same_as"),
        ("betanib,asthma,,failed,soon", "not dates"),
    ],
)
def test_a_faulty_correction_is_named(imported, line, message):
    with pytest.raises(InputError, match=message):
        corrected(imported, line)


@pytest.mark.parametrize(
    ("line", "message"),
    [("betanib,gout,,failed,2016", "no project 'betanib . gout'"), ("ZZ-9,,betanib", "no trial gives")],
)
def test_a_correction_that_matches_nothing_is_reported_every_time(imported, line, message):
    for _ in range(2):  # the second comes from the cache
        with pytest.warns(InputWarning, match=message):
            assert fates(corrected(imported, line)) == DERIVED


def test_a_code_can_be_parted_from_the_drug_that_it_was_taken_for(imported):
    folder.add(records([*TRIALS, trial("BT-555", "Gout", 1, "2023")], "2024-01-01"), imported)
    assert fates(corrected(imported, "BT-555,,BT-555")) == DERIVED | {"BT-555 | gout": "I ongoing"}
