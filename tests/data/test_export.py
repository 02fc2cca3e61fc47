import csv
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from analysis.data.export import unescape, write_table
from analysis.errors import InputError

TEXTS = ["=1+1", "+SUM(A1)", "@x", "-2+3", "{=A1}", "<r>x</r>", "http://example.org"]


def cells_of(path):
    return CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()


@given(st.text("=+-@' \t\r\n,\"a1é", min_size=1))
def test_no_csv_cell_can_run_and_each_can_be_restored(tmp_path, text):
    write_table(pd.DataFrame({"name": [text], "n": [-1]}), tmp_path / "t.csv")
    with (tmp_path / "t.csv").open(encoding="utf-8-sig", newline="") as file:
        _, (cell, number) = csv.reader(file)
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) or cell[1:].isdecimal()
    assert (unescape(cell), number) == (text, "-1")


def test_a_workbook_holds_text_as_typed_and_no_formula(tmp_path):
    write_table(pd.DataFrame({"=name": TEXTS}), tmp_path / "t.xlsx")
    assert [cell for (cell,) in cells_of(tmp_path / "t.xlsx")] == ["=name", *TEXTS]
    with zipfile.ZipFile(tmp_path / "t.xlsx") as book:
        assert b"<f" not in book.read("xl/worksheets/sheet1.xml")


def test_a_workbook_holds_each_kind_of_value_as_pandas_writes_it(tmp_path):
    frame = pd.DataFrame(
        {
            "float": [0.25, np.nan, -np.inf],
            "count": pd.array([1, None, 3], "Int64"),
            "flag": pd.array([True, False, None], "boolean"),
            "day": pd.to_datetime(["2020-02-29", None, "1999-12-31"]),
            "text": ["007", "", None],
            "kind": pd.Categorical(["a", None, "b"]),
            7: [np.float32(0.5), np.True_, ("I", "II")],
        },
        index=[5, 5, 2],
    )
    write_table(frame, tmp_path / "ours.xlsx")
    frame.to_excel(tmp_path / "theirs.xlsx", index=False, engine="xlsxwriter")
    assert repr(cells_of(tmp_path / "ours.xlsx")) == repr(cells_of(tmp_path / "theirs.xlsx"))


def test_more_rows_than_a_sheet_holds_are_refused(tmp_path):
    with pytest.raises(InputError, match="1,048,576 rows of 1 columns do not fit"):
        write_table(pd.DataFrame({"n": np.zeros(2**20)}), tmp_path / "t.xlsx")


def test_another_kind_of_file_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"must end in \.csv or \.xlsx"):
        write_table(pd.DataFrame(), tmp_path / "t.json")


@pytest.mark.parametrize("name", ["t.csv", "t.xlsx"])
def test_a_full_disk_is_a_message_and_leaves_the_earlier_file(tmp_path, name):
    resource = pytest.importorskip("resource")
    (tmp_path / name).write_text("earlier")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(InputError, match=f"Cannot write .*{name}"):
            write_table(pd.DataFrame({"n": range(1000)}), tmp_path / name)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {name: "earlier"}


def test_an_output_has_the_rights_of_any_file_made_in_its_folder(tmp_path):
    write_table(pd.DataFrame({"n": [1]}), tmp_path / "t.xlsx")
    (tmp_path / "plain").touch()
    assert (tmp_path / "t.xlsx").stat().st_mode == (tmp_path / "plain").stat().st_mode
