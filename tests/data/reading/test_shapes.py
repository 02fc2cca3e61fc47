"""Trials, single phases and snapshots."""

import pandas as pd
import pytest

from analysis.data.history import as_of
from analysis.data.reading import read_table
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
