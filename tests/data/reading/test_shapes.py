"""Trials, single phases and snapshots."""

import pandas as pd
import pytest

from analysis.data.columns import Column, Known, Role
from analysis.data.history import as_of
from analysis.data.reading import read_table
from analysis.data.sources import load_table
from analysis.errors import InputError
from analysis.settings import Settings


def frame(header, *rows):
    return pd.DataFrame([row.split(",") for row in rows], columns=header.split(","))


def states(table):
    return [" ".join(row) for row in table.rows[["project_id", "phase", "status"]].to_numpy()]


MAIN = frame(
    "drug,disease,area,company,phase,status,orphan", "A,Gout,Joints,Acme,I,failed,no", "B,Acne,Skin,Acme,II,active,yes"
)
TRIALS = frame("drug,disease,phase,status", "A,Gout,2,failed", "A,Gout,2,passed", "A,Gout,3,failed", "B,Gout,3,active")


def test_trials_imply_no_earlier_phase_and_are_never_taken_for_projects():
    table = read_table(TRIALS, Settings(one_row_per="phase"))
    assert states(table) == ["A / Gout II succeeded", "A / Gout III failed", "B / Gout III ongoing"]
    for trials in (TRIALS, TRIALS.assign(id=list("wxyz"))):
        with pytest.raises(InputError, match="-p one_row_per phase"):
            read_table(trials, Settings())


def test_trials_are_dated_events_so_the_past_shows_no_later_trial_and_keeps_its_failures():
    trials = frame(
        "nct number,drug,disease,phase,status,start date,end date,enrolment",
        "NCT00000001,A,Gout,2,failed,2012-03-01,2014-05-01,40",
        "NCT00000002,A,Gout,2,passed,2017-03-01,2019-05-01,900",
        "NCT00000003,B,Gout,2,failed,2010-03-01,2011-05-01,55",
    )
    table = read_table(trials, Settings(one_row_per="phase"))
    seen = {
        year: as_of(table, year).rows.iloc[0][["status", "enrolment"]].tolist() for year in ("2013", "2015", "2020")
    }
    assert seen == {"2013": ["ongoing", 40], "2015": ["failed", 40], "2020": ["succeeded", 900]}
    assert table.left_out.empty
    assert table.columns["trial_id"].role == Role.IDENTITY


def test_each_column_is_declared_and_the_settings_overrule_it():
    rows = MAIN.assign(**{"Cost (€k)": ["5", "7"], "Phase I result": ["Bad", "Good"], "sites": ["2", "9"]})
    declared = read_table(rows, Settings()).source.columns
    assert declared["cost"] == Column(Role.DECISION, Known.EXPORT, unit="€M")
    assert (declared["phase1_result"].when, declared["sites"].known) == ("at the end of phase I", Known.START)
    settings = Settings(column_known={"sites": "export"}, column_roles={"orphan": "decision input"})
    overruled = load_table(settings, rows).columns
    assert (overruled["sites"].known, overruled["orphan"].role) == (Known.EXPORT, Role.DECISION)


def test_a_table_of_one_phase_has_that_phase_alone():
    table = read_table(frame("indication,phase,status", "Gout,III,failed", "Gout,III,succeeded"), Settings())
    assert states(table) == ["no. 1 III failed", "no. 2 III succeeded"]


def test_a_snapshot_joins_the_main_table_whatever_its_spelling(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("Drug Name;Indication;Status\na;GOUT;Phase 1\nC;Acne;Phase 2\n", encoding="utf-8")
    table = read_table(MAIN, Settings(snapshots={"2018-06-30": path}, known_at="2022-01-01"))
    assert states(as_of(table, "2020")) == ["A / Gout I ongoing", "C / Acne I succeeded", "C / Acne II ongoing"]
    with pytest.raises(InputError, match="not older than"):
        read_table(MAIN, Settings(snapshots={"2023": path}, known_at="2022-01-01"))
    with pytest.raises(InputError, match="shares no project"):
        read_table(MAIN.drop(columns="drug"), Settings(snapshots={"2018": path}))
