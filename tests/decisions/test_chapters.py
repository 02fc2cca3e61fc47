"""The two chapters on money, run cell by cell."""

import base64
import io
import re
from html import unescape
from pathlib import Path

import jupytext
import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from analysis import Study
from analysis.exhibits import cells, page
from tests.decisions.cases import study

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.InputWarning")
NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
HEADER = "drug,indication,phase,peak_sales,cost,phase3_cost,review_cost,must_fund\n"
TWELVE = HEADER + "".join(
    f"<b>Secret{n},Gout,{'II' if n else 'I'},{2000 + 100 * n},0.05,0.1,0.01,{'yes' if n == 3 else ''}\n"
    for n in range(12)
)


@pytest.fixture
def run(monkeypatch, tmp_path):
    """Runs a chapter on a list, and gives its text and its CSV files."""

    def chapter(name, assets, **settings):
        shown, shell, made = [], InteractiveShell(), study(assets, tmp_path, **settings)
        monkeypatch.setattr(cells, "running", lambda: cells.RunningCells(shell))
        monkeypatch.setattr(page, "display", lambda bundle, **_: shown.append(bundle["text/html"]))
        monkeypatch.setattr(Study, "from_parameters", lambda _: made)
        for cell in jupytext.read(NOTEBOOKS / f"{name}.py").cells:
            if cell.cell_type == "code":
                shell.run_cell(cell.source).raise_error()
        html = "".join(shown)
        assert "<b>Secret" not in html
        files = re.findall(r'data-file="tables/([\w-]+)\.csv" href="data:text/csv;base64,([^"]+)"', html)
        tables = {name: pd.read_csv(io.BytesIO(base64.b64decode(content))) for name, content in files}
        return unescape(re.sub(r"<[^>]+>", "", html)), tables

    return chapter


def test_the_funding_headline_can_be_rebuilt_from_its_tables(run):
    text, tables = run("portfolio", TWELVE, budget=0.4)
    plan, launches = tables["funding_plan"].query("funded"), tables["launches_before_and_after"]
    assert f"Within a budget of $0.4M, the best plan funds {len(plan)} of 12" in text
    assert f"keeps an rNPV of ${plan['gain'].sum():,.0f}M" in text
    assert f"with a mean of {launches['total_mean'].iloc[-1]:.1f})" in text
    assert len(tables["cut_list"]) == 12 - len(plan) > 0
    assert tables["must_fund"]["asset"].tolist() == ["<b>Secret3"]
    assert "A list of assets has no past to test on" in text


def test_the_valuation_names_its_unit_and_its_defaults(run):
    euros = TWELVE.replace(",cost,", ",cost (€M),")
    text, tables = run("valuation", euros, stage_cost={"II": 1}, deal={"upfront": "€5M"}, project="<b>Secret2")
    assert f"(rNPV) is €{tables['valuation']['rnpv'].sum():,.0f}M" in text
    assert "Whole cost of phase II, €M" in text
    assert "The cash flows of <b>Secret2" in text
    assert "$" not in text
    assert all("unit" in table for name, table in tables.items() if name != "valuation_defaults")


@pytest.mark.parametrize("name", ["valuation", "portfolio"])
def test_with_projects_hidden_no_group_of_under_five_is_described(run, name):
    text, tables = run(name, TWELVE, budget=0.45, deal={"upfront": 5}, show_projects=False)
    assert "Secret" not in text + "".join(table.to_csv() for table in tables.values())
    assert "Excel" not in text
    if name == "portfolio":
        assert tables["funding"]["phase"].tolist() == ["All"]  # one project is in phase I
        assert tables.keys() == {"approvals_by_year", "funding", "spending_by_year", "launches_before_and_after"}
        assert run(name, TWELVE, budget=0.2, show_projects=False)[1].keys() == {"approvals_by_year"}
    else:
        assert tables.keys() == {"valuation_defaults", "npv_futures", "tornado"}
        assert not tables["tornado"]["input"].str.contains("phase").any()
        assert tables["valuation_defaults"]["assets"].min() >= 5
