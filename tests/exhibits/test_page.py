"""A page in a running notebook: steps that a table cannot support, and cells that are copied or run again."""

import base64
import re
from dataclasses import replace
from types import SimpleNamespace

import pandas as pd
import pytest
from IPython.core.interactiveshell import InteractiveShell

from analysis.data.simulator import simulate
from analysis.errors import UnsupportedError
from analysis.exhibits import cells, charts, layouts, page, style
from analysis.settings import Settings

TABLE = "page.table('auc', pd.DataFrame({'auc': [0.5]}), caption='AUC.')"


def thin():
    raise UnsupportedError("Too few projects.")


@pytest.fixture(scope="module")
def study():
    return SimpleNamespace(table=simulate(n_projects=300).table, settings=Settings())


@pytest.fixture
def notebook(study, monkeypatch):
    """Runs a cell, and gives whether it succeeded and what it showed."""
    shown = []
    shell = InteractiveShell(user_ns={"pd": pd, "thin": thin})
    monkeypatch.setattr(cells, "running", lambda: cells.RunningCells(shell))
    monkeypatch.setattr(page, "display", lambda bundle, **_: shown.append(bundle["text/html"]))
    shell.user_ns["page"] = page.Page("test", study)

    def run(source, cell_id=None):
        shown.clear()
        return shell.run_cell(source, cell_id=cell_id).success, "".join(shown)

    return run


def test_an_unsupported_step_gives_its_reason_and_leaves_no_older_value_behind(notebook):
    notebook("scores = 'of the cell before'")
    succeeded, shown = notebook("kept = 1\nscores = thin()\npage.say('unreached')")
    assert succeeded
    assert "Too few projects." in shown
    assert "unreached" not in shown
    succeeded, shown = notebook("page.say('{scores}', scores=scores)")
    assert succeeded
    assert "for the same reason" in shown
    assert notebook("assert kept == 1") == (True, "")


@pytest.mark.parametrize("source", ["misspelt", "1 / 0"])
def test_other_errors_still_stop_the_notebook(notebook, source):
    notebook("scores = thin()")
    assert notebook(source) == (False, "")


@pytest.mark.parametrize(("first", "second", "name"), [("a", "a", "auc"), ("a", "b", "auc-2"), (None, None, "auc-2")])
def test_a_copied_cell_gets_its_own_file_and_a_cell_run_again_keeps_its_own(notebook, first, second, name):
    notebook(TABLE, first)
    _, shown = notebook(TABLE, second)
    assert re.findall(r'data-file="(.*?)"', shown) == [f"tables/{name}.csv"]
    assert f"Table {1 if name == 'auc' else 2}." in shown


def test_only_an_optional_column_may_be_absent():
    frame, headers = pd.DataFrame({"n": [1]}), {"n": "Projects", "company": "Company"}
    assert list(layouts.named(frame, headers, optional=["company"])) == ["Projects"]
    with pytest.raises(KeyError, match="company"):
        layouts.named(frame, headers)


def test_a_sources_caveats_are_in_the_banner_and_travel_with_a_forward_exhibit(study, monkeypatch):
    shown = []
    monkeypatch.setattr(cells, "running", lambda: None)
    monkeypatch.setattr(page, "display", lambda bundle, **_: shown.append(bundle["text/html"]))
    source = replace(study.table.source, caveat="Cancer <only>.", forward_caveat="Seen before.")
    settings = Settings(what_if={"route": ["Oral", "Topical"], "orphan": True})
    opened = page.Page("test", SimpleNamespace(table=replace(study.table, source=source), settings=settings))
    for forward in (True, False):
        opened.figure("f", style.canvas()[0], data=pd.DataFrame({"auc": [0.5]}), caption="A.", alt="A", forward=forward)
    banner, travelling, plain = shown
    assert "Cancer &lt;only&gt;." in banner
    assert "route: Oral, Topical; orphan: true" in banner
    for html, expected in ((travelling, True), (plain, False)):
        files = [base64.b64decode(content).decode() for content in re.findall(r'base64,([^"]+)', html)]
        assert ["Seen before." in text for text in (html, *files)] == [expected] * 4


def test_a_heatmap_writes_every_cell_and_keeps_long_names_apart():
    areas = [f"Diseases of the blood and of the blood-forming organs, group {n}" for n in range(20)]
    frame = pd.DataFrame({"phase": "I", "area": areas, "kind": "Drug", "rate": 0.25, "thin": [True] + [False] * 19})
    (ax,) = charts.heatmap(frame, "area", "kind", "rate", ".0%").axes
    assert [text.get_text() for text in ax.texts] == ["(25%)"] + ["25%"] * 19
    assert len({label.get_text() for label in ax.get_yticklabels()}) == 20
