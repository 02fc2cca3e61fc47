"""Compile executed notebooks and prose into the files of a book."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Any

import nbformat
import yaml

from analysis.publish import BuildError, notebooks, pages
from analysis.publish.folder import STATE, OutputFolder
from analysis.publish.pages import Executed
from analysis.publish.sources import Sources

# Executed notebooks as the next run reads them. Those in notebooks/ are the reader's to open and change.
_KEPT = f"{STATE}/pages"


def kept_pages(out: OutputFolder) -> dict[str, Executed]:
    """The pages of the book that is in `out` now."""
    saved = {path.stem: nbformat.read(path, as_version=4) for path in out.intact(f"{_KEPT}/*.ipynb")}
    return {name: Executed(name, notebook, notebook.metadata.phasebook_target) for name, notebook in saved.items()}


def latest_run(out: OutputFolder) -> dict[str, Any] | None:
    """The record that the book in `out` holds its pages against."""
    return next((json.loads(path.read_bytes()) for path in out.intact(f"{_KEPT}/latest.json")), None)


def write(
    sources: Sources,
    executed: dict[str, Executed],
    latest: dict[str, Any] | None,
    out: OutputFolder,
    options: list[str],
) -> str:
    """Write the whole book to `out.draft`, and return Jupyter Book's warnings."""
    stage, chapters = out.scratch / "stage", sources.chapters()
    shutil.copytree(sources.root / "book", stage, copy_function=shutil.copyfile)  # an install may be read-only
    forks = sorted(executed.keys() - set(chapters))
    exhibits: dict[str, bytes] = {}
    summary = {}
    for name in [*(chapter for chapter in chapters if chapter in executed), *forks]:
        page = executed[name]
        differences = page.differences(latest)
        notebook = pages.for_readers(page, differences, options)
        files = pages.unpack(notebook, name, taken=exhibits, apart=name in forks)
        exhibits |= files
        nbformat.write(notebook, stage / f"{name}.ipynb")
        _keep(page, out.draft)
        summary[name] = {"stale": differences, "files": sorted(files), **(page.record or {})}
    for name in sources.pages():
        if not any(stage.glob(f"{name}.*")):
            title = notebooks.title(notebooks.read(sources.find(name))) if name in chapters else None
            _save(stage / f"{name}.md", pages.placeholder(name, title or name, list(summary)).encode())
    if latest:
        for path in stage.glob("*.md"):
            _save(path, pages.labelled(path.read_text(encoding="utf-8"), latest).encode())

    warnings = _compile(sources, forks, stage, out.draft / "html")
    for name, content in exhibits.items():
        for folder in (out.draft, out.draft / "html"):  # html/ has its own copy, so that it can be sent on alone
            _save(folder / name, content)
    _save(out.draft / _KEPT / "latest.json", json.dumps(latest).encode())
    _save(out.draft / "run.json", json.dumps({**(latest or {}), "pages": summary}, indent=2).encode())
    return warnings


def _keep(page: Executed, draft: Path) -> None:
    page.notebook.metadata.phasebook_target = page.target
    content = nbformat.writes(page.notebook).encode()
    for folder in (_KEPT, "notebooks"):
        _save(draft / folder / f"{page.name}.ipynb", content)


def _compile(sources: Sources, forks: list[str], stage: Path, html: Path) -> str:
    toc = sources.toc()
    if forks:
        toc["parts"].append({"caption": "Your notebooks", "chapters": [{"file": n, "title": n} for n in forks]})
    (stage / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    shutil.copyfile(sources.root / "_config.yml", stage / "_config.yml")

    # In a process of its own, because Sphinx takes over logging and docutils for good.
    command = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()", "build", "-q", str(stage)]
    plain = os.environ | {"NO_COLOR": "1", "PYTHONUTF8": "1"}
    done = subprocess.run(command, env=plain, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        raise BuildError(f"Jupyter Book failed:\n{done.stderr.split('Traceback')[0].strip() or done.stderr.strip()}")
    (stage / "_build" / "html").rename(html)
    shutil.copy(html / f"{toc['root']}.html", html / "index.html")  # the page itself, not a redirect to it
    return done.stderr.strip()


def _save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
