"""LibreOffice recalculates the workbook's formulas, and must agree with Python."""

import shutil
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pytest

from analysis.data.export import write_table
from analysis.decisions import worth
from analysis.decisions.terms import Terms
from analysis.decisions.workbook import money_sheets
from tests.decisions.cases import study

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.InputWarning")
LIST = """drug,indication,phase,peak_sales,ramp_years,sales_years,erosion,value,override_phase2
=1+1,Gout,I,900,,,,,
Lasting*,Gout,II,400,2.5,7.5,0,,0.5
Lasting?,Gout,III,250,0.5,3,1,,
Lump,Gout,filed,,,,,1000,
Unsold,Gout,II,,,,,,
"""
EDITS = {"p_phase2": 0.9, "phase3_years": 4.0, "review_cost": 77.0, "peak_sales": 333.0, "sales_years": 13.5}


@pytest.fixture(scope="module")
def sheets(tmp_path_factory):
    made = study(LIST, tmp_path_factory.mktemp("list"), tax_rate=0.21, budget=200, deal={"upfront": 5})
    return money_sheets(made.portfolio.path)


@pytest.fixture(scope="module")
def recalculated(sheets, require, tmp_path_factory):
    """The workbook as written and after some edits. Saving with openpyxl drops the results that we stored."""
    soffice, folder = require(shutil.which("soffice"), "LibreOffice is not installed"), tmp_path_factory.mktemp("books")
    write_table(sheets, folder / "written.xlsx")
    book = openpyxl.load_workbook(folder / "written.xlsx")
    book.save(folder / "same.xlsx")
    assert openpyxl.load_workbook(folder / "same.xlsx", data_only=True)["Valuation"]["I2"].value is None
    book["Assumptions"]["B2"], book["Assumptions"]["B3"] = 0.07, 0.3
    for name, value in EDITS.items():
        book["Inputs"].cell(2, 1 + sheets["Inputs"].columns.get_loc(name), value)
    book.save(folder / "edited.xlsx")
    book["Inputs"].cell(2, 1 + sheets["Inputs"].columns.get_loc("sales_years"), 40)
    book.save(folder / "outrun.xlsx")
    names = ["same.xlsx", "edited.xlsx", "outrun.xlsx"]
    command = [soffice, f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--convert-to", "xlsx", "--outdir"]
    subprocess.run([*command, "done", *names], cwd=folder, check=True, capture_output=True, timeout=300)
    return {
        name.removesuffix(".xlsx"): pd.read_excel(folder / "done" / name, None, engine="openpyxl") for name in names
    }


@pytest.mark.parametrize(
    ("sheet", "columns"),
    [
        ("Cash flows", ["time", "sales", "amount", "after_tax", "chance", "discount", "present_value"]),
        ("Valuation", ["p_approval", "years_to_launch", "profits", "costs", "rnpv"]),
    ],
)
def test_every_formula_gives_pythons_figure(sheets, recalculated, sheet, columns):
    expected = sheets[sheet][columns].astype(float)
    np.testing.assert_allclose(recalculated["same"][sheet][columns], expected, rtol=1e-10, atol=1e-10)


def test_the_values_follow_an_edit_of_the_inputs(sheets, recalculated):
    inputs = sheets["Inputs"].assign(discount_rate=0.07, tax_rate=0.3)
    inputs.loc[0, list(EDITS)] = list(EDITS.values())
    rnpv = worth.rnpv(Terms.of(inputs))
    np.testing.assert_allclose(recalculated["edited"]["Valuation"]["rnpv"], [*rnpv, np.nansum(rnpv)], rtol=1e-10)


def test_sales_that_outrun_the_written_years_give_an_error_and_no_wrong_value(recalculated):
    assert recalculated["outrun"]["Valuation"]["rnpv"].isna().tolist() == [True, False, False, False, True, True]


def test_names_stay_text_and_the_workbook_says_what_it_rests_on(sheets, recalculated):
    assert list(sheets) == ["Valuation", "Assumptions", "Inputs", "Cash flows", "Funding", "Deal"]
    for name in sheets.keys() - {"Assumptions"}:
        assert recalculated["same"][name].loc[0, ["asset", "unit"]].tolist() == ["=1+1", "$M"]
    assert "Simulated data" in sheets["Assumptions"].query("item == 'Warning'")["value"].iloc[0]
