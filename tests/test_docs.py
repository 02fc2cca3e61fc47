"""The manual names what exists."""

import re
from pathlib import Path

import pytest

from analysis.settings import Settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_table_of_parameters_lists_every_setting_and_no_other():
    table = (ROOT / "docs/parameters.md").read_text(encoding="utf-8").split("| To change")[1].split("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", table)) == set(Settings.model_fields)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_and_benchmarks_exist(page):
    text = page.read_text(encoding="utf-8")
    links = [page.parent / link for link in re.findall(r"\]\((?!http)([^)#]+)", text)]
    benchmarks = [
        ROOT / "benchmarks" / f"{name}.py" for name in re.findall(r"python (?:-m )?benchmarks[./](\w+)", text)
    ]
    assert [path for path in links + benchmarks if not path.exists()] == []
