"""A workbook that LibreOffice saves as .ods reads as its .xlsx does."""

import datetime as dt
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

from analysis.data.reading.sheet import read_sheet
from analysis.errors import InputError
from analysis.settings import Settings


def awkward_workbook():
    book = openpyxl.Workbook()
    old, sheet = book.active, book.create_sheet("Now")
    for row in (["Drug", "Company", "Disease", "Phase", "Status"], ["A", "B", "Acne", "I", "Failed"]):
        old.append(row)
    old.sheet_state, book.active = "hidden", sheet
    sheet.append([None, None, None, "Phase II", None])
    sheet.append(["Disease", "Phase", "Status", "Cost", "Start", "Response", "Sales", "Orphan", "Class", "Dose"])
    for disease, dose in (("Gout", 2), (None, 2), (None, 3), ("Dry  eye", "=NA()")):
        sheet.append([disease, "II", "Failed", 1234.5678, dt.date(2020, 2, 1), 0.456, 12e6, True, "a\nb", dose])
        for column, shown in {"D": '"€"#,##0', "F": "0%", "G": '"€"0,,"M"'}.items():
            sheet[f"{column}{sheet.max_row}"].number_format = shown
    sheet.merge_cells("D1:E1")
    sheet.merge_cells("A3:A5")
    sheet.cell(1_000_000, 1_000, "x")
    return book


@pytest.fixture(scope="module")
def folder(require, tmp_path_factory):
    soffice, folder = require(shutil.which("soffice"), "LibreOffice is not installed"), tmp_path_factory.mktemp("ods")
    awkward_workbook().save(folder / "table.xlsx")
    command = [soffice, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--convert-to", "ods", "table.xlsx"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return folder


def test_formats_merges_hidden_sheets_and_a_far_cell_read_alike(folder):
    ods, xlsx = (read_sheet(folder / f"table.{kind}", Settings(money_unit="€M")) for kind in ("ods", "xlsx"))
    pd.testing.assert_frame_equal(ods.listed, xlsx.listed)
    assert ods.listed["indication"].tolist() == ["Gout"] * 3 + ["Dry eye"]
    assert ods.listed.loc[3, ["phase2_cost", "response", "sales"]].tolist() == [1234.5678, 0.456, 12]
    assert ods.listed["dose"].isna().tolist() == [False, False, False, True]
    assert (ods.left_out["row"].tolist(), ods.remarks) == ([1_000_000], xlsx.remarks)


def test_an_archive_that_is_no_spreadsheet_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "table.ods", "w") as archive:
        archive.writestr("notes.txt", "nothing")
    with pytest.raises(InputError, match=r"cannot be read as a \.ods file"):
        read_sheet(tmp_path / "table.ods", Settings())
