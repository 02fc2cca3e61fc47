"""Building, rerunning and failing, on a book of three tiny chapters."""

import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import time
from contextlib import nullcontext
from html import unescape
from pathlib import Path

import nbformat
import pandas as pd
import psutil
import pytest

from analysis.cache import digest
from analysis.data.simulator import simulate
from analysis.publish import BuildError
from analysis.publish.build import Book
from analysis.publish.sources import Sources
from analysis.settings import Settings

CHAPTER = """
# %% [markdown]
# # The {name} chapter

# %% tags=["parameters"]
repeats = None

# %%
import gc, os, time
from pathlib import Path
from types import SimpleNamespace

import pandas as pd

from analysis.data.sources import load_table
from analysis.exhibits.page import Page
from analysis.settings import Settings
from analysis.workers import run_all

assert "page" not in globals(), "a variable of the chapter before is still here"
assert not any(type(kept) is Page for kept in gc.get_objects()), "the page before still holds its study"
settings = Settings(**{{k: v for k, v in globals().items() if k in Settings.model_fields and v is not None}})
page = Page("{name}", SimpleNamespace(table=load_table(settings), settings=settings))
with Path(os.environ["RUNS"]).open("a", encoding="utf-8") as log:
    print("{name}", file=log)

# %%
if settings.seed == 13:
    time.sleep(600 * ("{name}" == "one"))
    1 / 0
if "{name}" == "two" and settings.assets:
    print(settings.assets.read_text())
list(run_all([int, int], title="Counting", workers=1, scheduler=None))
page.table("{name}", pd.DataFrame({{"repeats": [settings.repeats], "of": ["rows of {name}"]}}), caption="Repeats.")
page.close()
"""
TOC = """
format: jb-book
root: front
parts: [{caption: First, chapters: [{file: one}]}, {caption: Second, chapters: [{file: two}]}]
"""
PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


class Log:
    def __init__(self):
        self.messages, self.progress = [], []
        self.tell = self.messages.append

    def step(self, label):
        return nullcontext()

    def advance(self, *report):
        self.progress.append(report)


def contents(out):
    return {path: digest(path) for path in out.rglob("*") if path.is_file() and ".phasebook" not in path.parts}


def html(book, name):
    return (book.out / "html" / f"{name}.html").read_text(encoding="utf-8")


def runs():
    return Path(os.environ["RUNS"]).read_text(encoding="utf-8").split()


@pytest.fixture(scope="module")
def table():
    return simulate(n_projects=300).table


@pytest.fixture(scope="module")
def built(tmp_path_factory, table):
    root = tmp_path_factory.mktemp("tiny book")
    shutil.copytree(Sources.installed().root / "book" / "_static", root / "book" / "_static")
    shutil.copy(Sources.installed().root / "_config.yml", root)
    (root / "_toc.yml").write_text(TOC, encoding="utf-8")
    (root / "notebooks").mkdir()
    for name in ("front", "one", "two"):
        (root / "notebooks" / f"{name}.py").write_text(CHAPTER.format(name=name), encoding="utf-8")
    book = Book(root / "out", Log(), Sources(root))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUNS", str(root / "runs.txt"))
        book.run_chapters(book.sources.chapters(), table, Settings(jobs=2))
        assert runs() in (["one", "two", "front"], ["two", "one", "front"])
    return book


@pytest.fixture
def book(built, tmp_path, monkeypatch):
    """A copy of the built book, to change."""
    monkeypatch.setenv("RUNS", str(tmp_path / "runs.txt"))
    (tmp_path / "runs.txt").touch()
    return Book(shutil.copytree(built.out, tmp_path / "my book"), Log(), built.sources)


def test_a_build_writes_pages_tables_notebooks_and_its_record(built, table):
    assert "The front chapter" in html(built, "index")
    assert 'href="tables/one.csv"' in html(built, "one")
    for folder in (built.out, built.out / "html"):
        assert pd.read_csv(folder / "tables" / "one.csv")["repeats"].tolist() == [10]
    nbformat.validate(nbformat.read(built.out / "notebooks" / "one.ipynb", as_version=4))
    record = json.loads((built.out / "run.json").read_text(encoding="utf-8"))
    assert (record["data_hash"], record["settings"]["repeats"]) == (table.fingerprint, 10)
    assert "300 projects" in html(built, "two"), "the chapter read the table for itself"
    assert [message[:5] for message in built.reporter.messages] == ["[1/3]", "[2/3]", "[3/3]"]


def test_progress_reaches_the_reporter_and_stays_off_the_page(built):
    assert built.reporter.progress[-3:] == [("front: Counting", done, 2) for done in range(3)]
    assert "Counting: " not in (built.out / "notebooks" / "one.ipynb").read_text(encoding="utf-8")


def test_a_rerun_marks_the_other_pages_until_they_agree_again(book, table):
    book.run_chapters(["one"], table, Settings(repeats=25))
    assert "stale-page" not in html(book, "one")
    assert "repeats was 10, not 25" in html(book, "two")
    assert "repeats was 10, not 25" in html(book, "index")
    assert f"one --out {shlex.quote(str(book.out))}</span> --data simulated -p repeats 25" in unescape(
        html(book, "one")
    )

    book.run_chapters(book.sources.chapters(), table, Settings(jobs=1))
    assert runs() == ["one"], "a chapter ran again although nothing that matters to it had changed"
    assert not any("stale-page" in html(book, name) for name in ("front", "one", "two"))
    assert pd.read_csv(book.out / "tables" / "one.csv")["repeats"].tolist() == [10]


def test_a_fork_joins_the_book_without_touching_its_chapter(book, tmp_path):
    source = tmp_path / "one.py"
    source.write_text(CHAPTER.format(name="one") + "print(open('beside.txt').read(), extra)", encoding="utf-8")
    (tmp_path / "beside.txt").write_text("read beside the fork", encoding="utf-8")

    assert book.run_fork(source, Settings(repeats=3), {"extra": "007"}) == "one-2"
    assert "read beside the fork 007" in html(book, "one-2")
    assert "repeats was 3, not 10" in html(book, "one-2")
    assert 'href="one-2.html"' in html(book, "index")
    assert "stale-page" not in html(book, "one")
    assert pd.read_csv(book.out / "tables" / "one.csv")["repeats"].tolist() == [10]
    assert pd.read_csv(book.out / "tables" / "one-2" / "one.csv")["repeats"].tolist() == [3]


def test_a_failed_notebook_names_its_cell_and_leaves_the_book_whole(book, tmp_path):
    before = contents(book.out)
    (tmp_path / "bad.py").write_text("# %%\nx = 0\n# %%\n1 / x\n", encoding="utf-8")
    with pytest.raises(BuildError) as failure:
        book.run_fork(tmp_path / "bad.py", Settings(), {})
    assert str(failure.value) == "bad.py failed in cell 2:\n    1 / x\nZeroDivisionError: division by zero"
    assert contents(book.out) == before


def test_only_pages_that_read_a_setting_are_marked_and_only_changed_ones_compiled(book, table, tmp_path):
    (assets := tmp_path / "list.csv").write_text("first list", encoding="utf-8")
    book.run_chapters(["two"], table, Settings(assets=assets, budget=900))
    assert not any("stale-page" in html(book, name) for name in ("front", "one", "two"))
    assert "assets <code>list.csv</code>" in html(book, "two")
    assert "budget <code>" not in html(book, "two")

    untouched = book.out / ".phasebook" / "stage" / "_build" / "html" / "two.html"
    compiled_at = untouched.stat().st_mtime_ns
    assets.write_text("second list", encoding="utf-8")
    book.run_chapters(["one"], table, Settings(assets=assets))
    assert "it used another version of list.csv" in html(book, "two")
    assert "stale-page" not in html(book, "front")
    assert untouched.stat().st_mtime_ns == compiled_at

    book.run_chapters(["two"], table, Settings(assets=assets))
    assert "second list" in html(book, "two")
    assert "second" in (book.out / "html" / "searchindex.js").read_text(encoding="utf-8")


def test_a_fork_keeps_its_pictures_and_dollars_needs_no_network_and_goes_when_deleted(book, table, tmp_path):
    (tmp_path / "my plot.png").write_bytes(base64.b64decode(PIXEL))
    prose = "From $5M to $150M. ![a](my%20plot.png) ![b](attachment:b.png) <img src='my plot.png'> $x^2$"
    cells = [
        nbformat.v4.new_markdown_cell(prose, attachments={"b.png": {"image/png": PIXEL}}),
        nbformat.v4.new_code_cell("from tqdm.auto import tqdm\nsum(tqdm(range(101)))"),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), source := tmp_path / "mine.ipynb")
    book.run_fork(source, Settings(), {})
    page = html(book, "mine")
    assert "From $5M to $150M." in page
    assert r"\(x^2\)" in page
    assert page.count(f'src="data:image/png;base64,{PIXEL}"') == 3
    assert "5050" in page
    assert not re.findall(r'<script[^>]* src="http', page)

    source.unlink()
    book.run_chapters(["one"], table, Settings())
    assert not list(book.out.rglob("mine.*"))
    assert "mine.html" not in html(book, "one")


def test_a_failure_in_one_part_stops_the_other(book, table):
    before = contents(book.out)
    with pytest.raises(BuildError, match="two failed"):
        book.run_chapters(["one", "two"], table, Settings(seed=13, jobs=2))  # `one` would sleep for ten minutes
    assert contents(book.out) == before


def test_a_killed_build_leaves_the_book_whole_and_the_next_one_right(book, table):
    before = contents(book.out)
    script = f"""
from pathlib import Path
from analysis.cli.progress import Terminal
from analysis.data.simulator import simulate
from analysis.publish.build import Book, Settings, Sources
book = Book(Path({str(book.out)!r}), Terminal(), Sources(Path({str(book.sources.root)!r})))
book.run_chapters(["one"], simulate(n_projects=300).table, Settings(seed=13))
"""
    with subprocess.Popen([sys.executable, "-c", script]) as process:
        while not runs() and process.poll() is None:
            time.sleep(0.2)
        kernels = psutil.Process(process.pid).children()
        process.kill()
    _, alive = psutil.wait_procs(kernels, timeout=30)
    orphans = [kernel for kernel in alive if kernel.status() != psutil.STATUS_ZOMBIE]
    for kernel in orphans:
        kernel.kill()
    assert kernels
    assert not orphans
    assert contents(book.out) == before

    book.run_chapters(["one"], table, Settings())
    assert "stale-page" not in html(book, "two")


def test_plain_jupyter_book_says_which_command_to_use(tmp_path):
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build", "."]
    done = subprocess.run(
        [*command, "--path-output", tmp_path], cwd=Sources.installed().root, capture_output=True, text=True
    )
    assert done.returncode
    assert "Use `phasebook build`" in done.stderr
    assert "Traceback" not in done.stderr


def test_the_parts_of_a_large_tables_book_run_one_at_a_time(book, table, monkeypatch):
    monkeypatch.setattr("analysis.publish.chapters._MOST_SIDE_BY_SIDE", table.n_projects - 1)
    book.run_chapters(book.sources.chapters(), table, Settings(jobs=2, repeats=7))
    assert runs() == ["two", "one", "front"]
    assert pd.read_csv(book.out / "tables" / "front.csv")["repeats"].tolist() == [7]
