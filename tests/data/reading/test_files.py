"""The same table, saved in the ways that people save it."""

import io

import pandas as pd
import pytest

from analysis.data.export import write_table
from analysis.data.reading import grids, read_table
from analysis.data.simulator import simulate
from analysis.errors import InputError
from analysis.settings import Settings

CLEAN = """project_id,molecule,company,indication,phase,status,phase1_start,outcome_date,cost,share,orphan
007,A-1,Müller AG,Gout,I,failed,2015-03-25,2016-07-01,15,0.45,True
008,A-2,Société Générique,Crohn's disease,II,ongoing,2016-01-01,,1200.5,0.1,False
009,A-3,Müller AG,Gout,approved,succeeded,2010-11-02,2018-01-01,,0.075,
"""
VENDOR = """Pipeline export;;;;;;;;;;;
Generated for internal use

;Project Code; DRUG NAME ;Lead Company;Disease;Current Phase;Status;Phase I Start;Decision Date;Cost;Share;Orphan
;007;A-1;Müller AG; Gout ;Phase I Clinical Trial;Discontinued;25.03.2015;Q3 2016;$15M;45%;Yes
;;;;;;;;;;;
;008;A-2;Société Générique;Crohn's  disease;Ph2b;Active;2016;n/a;$1.200,5M;10 %;no
;009;A-3;MÜLLER AG;gout;Launched;Withdrawn;2 Nov 2010;43101;-;7,5%;N/A
"""


def read(path, **settings):
    return read_table(path, Settings(**settings))


def saved(folder, content, name="table.csv"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder / name


@pytest.fixture
def clean(tmp_path):
    return read(saved(tmp_path, CLEAN, "clean.csv")).rows


def assert_same(table, clean):
    pd.testing.assert_frame_equal(table.rows, clean, check_like=True)


def test_the_clean_file_reads_as_typed(clean):
    assert clean["project_id"].tolist() == ["007", "008", "008", "009", "009", "009"]
    assert clean["status"].tolist() == ["failed", "succeeded", "ongoing", "succeeded", "succeeded", "succeeded"]
    assert clean.loc[0, ["cost", "orphan", "outcome_date"]].tolist() == [15, True, pd.Timestamp("2016-07-01")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(("mark", "newline"), [(";", "\r\n"), ("\t", "\n"), ("|", "\r")])
def test_a_vendors_text_file(tmp_path, clean, encoding, mark, newline):
    assert_same(read(saved(tmp_path, VENDOR.replace(";", mark).replace("\n", newline).encode(encoding))), clean)


def test_a_workbook_parquet_and_a_dataframe(tmp_path, clean):
    frame = pd.read_csv(io.StringIO(CLEAN), dtype={"project_id": str}, parse_dates=["phase1_start", "outcome_date"])
    write_table({"Notes": pd.DataFrame({"Read me": ["Confidential"]}), "Pipeline": frame}, tmp_path / "table.xlsx")
    frame.to_parquet(tmp_path / "table.parquet")
    for source in (tmp_path / "table.xlsx", tmp_path / "table.parquet", frame, frame.set_index("project_id")):
        assert_same(read(source), clean)

    write_table({"Old": frame.head(2), "New": frame}, tmp_path / "two.xlsx")
    assert_same(read(tmp_path / "two.xlsx", sheet="new"), clean)
    with pytest.raises(InputError, match=r"-p sheet NAME`: 'Old', 'New'"):
        read(tmp_path / "two.xlsx")


def test_a_merged_cell_speaks_for_each_of_its_rows(tmp_path):
    with pd.ExcelWriter(tmp_path / "table.xlsx", engine="xlsxwriter") as writer:
        frame = pd.DataFrame(
            {"company": "Acme", "indication": ["Gout", "Acne"], "phase": 1, "status": ["failed", "passed"]}
        )
        frame.set_index(["company", "indication"]).to_excel(writer, merge_cells=True, startrow=2, startcol=1)
    assert read(tmp_path / "table.xlsx").rows["company"].tolist() == ["Acme", "Acme"]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_the_example_reads_back_as_the_simulated_table(tmp_path, suffix):
    simulation = simulate(n_projects=300)
    write_table(simulation.projects, tmp_path / f"example{suffix}")
    table = read(tmp_path / f"example{suffix}")
    assert_same(table, simulation.table.rows)
    assert table.source.simulated


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "", "t.csv: the file is empty"),
        ("t.csv", "\n \n", "the file is empty"),
        ("t.csv", CLEAN.splitlines()[0], "holds no project"),
        ("t.csv", bytes(range(256)), "not text"),
        ("t.pdf", CLEAN, "not a CSV, TSV, Excel or Parquet"),
        ("t.xlsx", b"PK\3\4" + bytes(40), "cannot be read as a .xlsx"),
        ("t.parquet", CLEAN, "cannot be read as a .parquet"),
        ("t.csv", CLEAN.replace("Crohn", '"Crohn'), 'a stray " in row 3'),
        ("t.csv", CLEAN.replace("1200.5", "1,200.5"), "row 3 has more cells than the header"),
        ("t.csv", CLEAN.replace("indication", "use"), "(?s)no column gives the indication.*'use'"),
        ("t.csv", CLEAN.replace("status", "mood"), "no column gives the status"),
        ("t.csv", CLEAN.replace("share", "Cost"), "same header: 'cost' and 'Cost'"),
        ("t.csv", CLEAN.replace("008", "007"), "duplicate identifiers: '007' is in rows 2, 3"),
        ("t.csv", CLEAN.replace("2016-07-01", "2014-07-01"), "outcome_date is before phase1_start in rows 2"),
        ("t.csv", CLEAN.replace("2016-07-01", "2090-07-01"), "outcome_date is after .* in rows 2"),
        ("t.csv", CLEAN.replace("failed", "ongoing"), "no failures"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=message):
        read(saved(tmp_path, content, name))


def test_a_file_past_the_limit_is_refused_before_it_is_parsed(tmp_path, monkeypatch):
    monkeypatch.delattr(grids.pd, "read_csv")
    with pytest.raises(InputError, match="more than 1,000,000 rows"):
        read(saved(tmp_path, "indication,phase,status\n" + "a,I,failed\n" * 1_000_200))


def test_every_row_is_used_or_listed_with_its_number(tmp_path):
    extra = "010,A-4,X,,I,failed\n011,A-5,X,Gout,,active\n\n012,A-6,X,Gout,II,\n"
    extra += "Source: a vendor\n013,A-7,X,Gout,,discontinued\n"
    table = read(saved(tmp_path, CLEAN + extra))
    reasons = {5: "no indication", 6: "no phase", 8: "no status", 9: "a note, with one cell filled"}
    assert table.left_out.set_index("row")["reason"].to_dict() == reasons
    assert table.rows.query("project_id == '013'")[["phase", "status"]].to_numpy().tolist() == [["unknown", "failed"]]
