"""The whole book, on a table with awkward names, read in a browser."""

import base64
import io
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import urldefrag, urlparse
from urllib.request import url2pathname
from zipfile import ZipFile

import nbformat
import pandas as pd
import pytest
from playwright.sync_api import expect

from analysis.data.export import write_table
from analysis.data.simulator import simulate
from analysis.publish.sources import Sources
from tests.commands import phasebook

AWKWARD = "=1+1 <script>alert(1)</script> $a^$ {ref}`x` **b**"
OPTIONS = ["--data", "export.xlsx", "-p", "repeats", "2", "-p", "phases", "I,II"]
PAGES = Sources.installed().pages()
CLIPPED = (
    "[...document.querySelectorAll('.pb-scroll')].filter(e => e.scrollWidth > e.clientWidth).map(e => e.parentNode.id)"
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole book")
    projects = simulate(n_projects=1200, giveaways=True).projects
    projects = projects.replace({projects["company"].mode()[0]: AWKWARD, "Solid tumours": f"{AWKWARD} tumours"})
    write_table(
        projects.rename(columns={"patent_years": "Patent <b>$left$</b> of a rather long-winded kind"}),
        folder / "export.xlsx",
    )
    done = phasebook("build", *OPTIONS, cwd=folder)
    assert "warned" not in done.stderr, done.stderr
    return folder


@pytest.fixture
def visit(offline_page, folder):
    def open_page(name, query=""):
        offline_page.goto((folder / "_build" / "html" / f"{name}.html").as_uri() + query)
        return offline_page

    return open_page


def test_the_promised_tables_are_written(folder):
    promised = {
        "baselines": "phase model metric mean",
        "performance": "phase model metric mean",
        "leakage": "phase step model auc",
        "forward": "phase method n auc brier mean_forecast realised",
        "forecast": "project_id phase p_success p_low p_high p_approval p_benchmark",
    }
    for name, columns in promised.items():
        assert pd.read_csv(folder / "_build" / "tables" / f"{name}.csv")[columns.split()].notna().all(axis=None), name
    assert f"'{AWKWARD}" in set(pd.read_csv(folder / "_build" / "tables" / "forecast.csv")["company"])


@pytest.mark.parametrize("name", ["index", *PAGES])
def test_a_page_is_whole_and_clean(visit, name):
    page = visit(name)
    text = page.locator("article").inner_text()
    assert "Simulated data" in text
    shown = " ".join(page.locator("article .cell_output").all_inner_texts())
    assert not re.findall(r"\bnan\b|\bNone\b|np\.\w+\(|Warning|Traceback|:rate|p_success|[{}]\w+[{}](?!`)", shown)
    assert ("Not available" in shown) == (name in ("registry", "changes"))  # these need other input
    assert page.evaluate(CLIPPED) == []
    assert page.evaluate(
        "[...document.querySelectorAll('article img')].every(image => image.naturalWidth && image.alt)"
    )
    for link in set(page.locator("a[href]:visible").evaluate_all("links => links.map(link => link.href)")):
        address, anchor = urldefrag(link)
        assert address.startswith("file:")
        anchor = "" if anchor.startswith("asset=") else anchor  # a card, which the script opens
        target = Path(url2pathname(urlparse(address).path)).read_text(encoding="utf-8", errors="replace")
        assert not anchor or f'id="{anchor}"' in target, link
    page.set_viewport_size({"width": 375, "height": 700})
    page.wait_for_function("document.documentElement.scrollWidth <= 375", timeout=5000)
    assert all(width > 600 for width in page.locator(".pb img").evaluate_all("all => all.map(i => i.clientWidth)"))


@pytest.mark.parametrize("word", ["BACC", "PPV", "sensitivity", "calibration"])
def test_the_search_finds_words_in_tables_and_their_long_forms(visit, word):
    page = visit("search", f"?q={word}")
    expect(page.locator("#search-results a[href^='models.html']").first).to_be_visible()


def test_every_figure_on_the_front_page_is_in_one_of_its_csvs(visit, folder):
    exported = pd.concat(
        pd.read_csv(path).select_dtypes("number").stack() for path in (folder / "_build" / "tables").glob("summary_*")
    ).dropna()
    text = " ".join(visit("index").locator(".pb-answer, td").all_inner_texts()).replace("95% interval", "")
    figures = re.findall(r"-?\d[\d,]*\.?\d*%?", text)
    assert len(figures) > 30
    for figure in figures:
        digits = figure.rstrip("%.,").replace(",", "")
        values = exported * (100 if figure.endswith("%") else 1)
        assert ((values - float(digits)).abs() <= 0.501 * 10 ** -len(digits.partition(".")[2])).any(), figure


def test_maths_renders(visit):
    expect(visit("primer").locator("div.math mjx-container svg").first).to_be_visible()


def test_the_asset_table_searches_and_sorts_and_names_stay_text(visit, folder):
    page = visit("portfolio")
    assert f"For {AWKWARD}," in page.locator(".pb-answer").first.inner_text()
    table = visit("assets").locator("#exhibit-forecast")
    forecasts = pd.read_csv(folder / "_build" / "tables" / "forecast.csv")
    first_row = table.locator("tbody tr").first
    table.get_by_role("button", name="Passes").click()
    expect(first_row).to_contain_text(forecasts.loc[forecasts["p_success"].idxmax(), "molecule"])
    table.get_by_role("searchbox").fill("alert(1)")
    at_company, in_area = (
        forecasts[name].str.contains(AWKWARD, regex=False) for name in ("company", "therapeutic_area")
    )
    expect(table).to_contain_text(f"of {(at_company | in_area).sum()}")
    table.get_by_role("searchbox").fill(forecasts.loc[at_company, "project_id"].max())
    expect(first_row).to_contain_text(AWKWARD)
    first_row.click()
    page.reload()
    expect(table.locator(".cards-facts")).to_contain_text(AWKWARD)
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf())) == 1
    page.go_back()
    expect(table.get_by_role("searchbox")).to_be_visible()
    assert AWKWARD[:30] in unescape((folder / "_build" / "figures" / "segments.svg").read_text(encoding="utf-8"))


def test_a_variant_for_licensed_data_shares_the_cache_and_holds_no_byte_of_a_project(folder):
    hidden = [*OPTIONS, "-p", "show_projects", "false", "--out", "licensed"]
    for setting in ("portfolio", "project"):
        project = pd.read_csv(folder / "_build" / "tables" / "forecast.csv")["project_id"][0]
        assert "show_projects" in phasebook("build", *hidden, "-p", setting, project, cwd=folder, check=False).stderr
    assert not (folder / "licensed").exists()
    assert "to do" not in phasebook("build", *hidden, cwd=folder).stderr
    for path in filter(Path.is_file, (folder / "licensed").rglob("*")):
        for content in unpacked(path.read_bytes()):
            assert not re.search(rb"\bP\d{4}\b|SIM-\d|Fictional \d", content), path
    assert (folder / "_build" / "tables" / "forecast.csv").exists()


def unpacked(content):
    """A file's text, and that of each workbook and download inside it."""
    if content.startswith(b"PK"):
        with ZipFile(io.BytesIO(content)) as archive:
            return [archive.read(name) for name in archive.namelist()]
    packed = re.compile(rb";base64,([\w+/=]+)")
    inner = [text for found in packed.findall(content) for text in unpacked(base64.b64decode(found))]
    return [packed.sub(b"", content), *inner]


def test_a_fork_of_explore_runs_under_plain_papermill_from_anywhere(folder, tmp_path):
    phasebook("fork", "explore", tmp_path / "mine.ipynb", *OPTIONS, cwd=folder)
    assert "never overwrites" in phasebook("fork", "data", "mine.ipynb", cwd=tmp_path, check=False).stderr
    subprocess.run(
        [sys.executable, "-m", "papermill", "mine.ipynb", "done.ipynb", "-p", "phases", "I"], cwd=tmp_path, check=True
    )
    outputs = [output for cell in nbformat.read(tmp_path / "done.ipynb", 4).cells for output in cell.get("outputs", [])]
    shown = "".join(output.get("data", {}).get("text/html", "") for output in outputs)
    assert all(f'id="exhibit-{name}"' in shown for name in ("oncology", "new_feature", "own_learner"))
    assert "Boosting" in shown
    assert "Phase II<" not in shown
