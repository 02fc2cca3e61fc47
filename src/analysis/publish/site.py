"""Compile executed notebooks and prose into the files of a book."""

import json
import shutil
from importlib.metadata import version
from pathlib import Path
from typing import Any

import nbformat
import yaml

from analysis.publish import notebooks, pages, stage
from analysis.publish.compiler import Compiler
from analysis.publish.folder import KEPT, OutputFolder
from analysis.publish.pages import Executed
from analysis.publish.sources import Sources

_COMPILING_LIBRARIES = ("phasebook", "jupyter-book", "sphinx", "myst-nb", "sphinx-book-theme", "pydata-sphinx-theme")


def kept_pages(out: OutputFolder) -> dict[str, Executed]:
    """The pages of the book that is in `out` now."""
    saved = {
        path.stem: nbformat.v4.to_notebook(json.loads(path.read_bytes())) for path in out.intact(f"{KEPT}/*.ipynb")
    }
    return {name: Executed(name, notebook, notebook.metadata.phasebook_target) for name, notebook in saved.items()}


def write(
    sources: Sources,
    executed: dict[str, Executed],
    latest: dict[str, Any] | None,
    out: OutputFolder,
    options: list[str],
    compiler: Compiler,
) -> str:
    """Write the whole book to `out.draft`, and return Jupyter Book's warnings."""
    chapters = sources.chapters()
    forks = sorted(executed.keys() - set(chapters))
    exhibits: dict[str, bytes] = {}
    staged, summary = {}, {}
    for name in [*(chapter for chapter in chapters if chapter in executed), *forks]:
        page = executed[name]
        notebook = pages.for_readers(page, options)
        files = pages.unpack(notebook, name, taken=exhibits, apart=name in forks)
        exhibits |= files
        staged[f"{name}.ipynb"] = _serialised(notebook)
        _keep(page, out.draft)
        summary[name] = {"stale": page.differences(latest), "files": sorted(files), **(page.record or {})}

    titles = {name: notebooks.title_in(sources.find(name)) or name for name in chapters}
    absent = {
        f"{name}.md": pages.placeholder(name, titles[name], list(summary)) for name in chapters if name not in executed
    }
    frame = _frame(sources, forks)
    staged |= frame | {name: pages.labelled(text, latest).encode() for name, text in (_prose(sources) | absent).items()}
    # Sphinx's own files keep what a page held, which must not outlive a redrawn plot or `show_projects false`.
    outline = frame, titles, [(page.may_show_projects, page.pictures) for _, page in sorted(executed.items())]
    html, warnings = stage.compiled(out.stage, staged, (outline, list(map(version, _COMPILING_LIBRARIES))), compiler)

    shutil.copytree(html, out.draft / "html", copy_function=shutil.copyfile)
    for name, found in summary.items():
        path = out.draft / "html" / f"{name}.html"
        path.write_bytes(pages.marked(path.read_bytes(), found["stale"]))
    # The front page itself, not a redirect to it.
    shutil.copyfile(out.draft / "html" / f"{sources.pages()[0]}.html", out.draft / "html" / "index.html")
    for name, content in exhibits.items():
        for folder in (out.draft, out.draft / "html"):  # html/ has its own copy, so that it can be sent on alone
            _save(folder / name, content)
    _save(out.draft / KEPT / "latest.json", json.dumps(latest).encode())
    _save(out.draft / "run.json", json.dumps({**(latest or {}), "pages": summary}, indent=2).encode())
    return warnings


def _prose(sources: Sources) -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in (sources.root / "book").glob("*.md")}


def _frame(sources: Sources, forks: list[str]) -> dict[str, bytes]:
    """The files that shape every page: the contents, the configuration, and styles."""
    toc, book = sources.toc(), sources.root / "book"
    if forks:
        toc["parts"].append({"caption": "Your notebooks", "chapters": [{"file": n, "title": n} for n in forks]})
    static = (path for path in sorted(book.rglob("*")) if path.is_file() and path.suffix != ".md")
    return {path.relative_to(book).as_posix(): path.read_bytes() for path in static} | {
        "_toc.yml": yaml.safe_dump(toc).encode(),
        "_config.yml": (sources.root / "_config.yml").read_bytes(),
    }


def _keep(page: Executed, draft: Path) -> None:
    page.notebook.metadata.phasebook_target = page.target
    content = _serialised(page.notebook)
    for folder in (KEPT, "notebooks"):
        _save(draft / folder / f"{page.name}.ipynb", content)


def _serialised(notebook: nbformat.NotebookNode) -> bytes:
    return json.dumps(notebook, sort_keys=True).encode()  # `nbformat.writes` would validate each page again


def _save(path: Path, content: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
