"""From an executed notebook to a page of the book."""

import base64
import copy
import re
import shlex
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from analysis.exhibits.provenance import SIMULATED, brief, changed
from analysis.exhibits.text import inline
from analysis.publish import notebooks, reading_order

# What `Page` leaves in its output. Text from the data is escaped there, so it can never match.
_ATTACHMENT = re.compile(
    r'<(a|img) data-file="(tables|figures)/([\w-]+\.\w+)" (href|src)="data:[^,"]+,([^"]*)"([^>]*)>'
)
_TARGET = re.compile(r'(?<=<span class="pb-target">)[^<]*')


@dataclass(frozen=True)
class Executed:
    """A notebook that has run."""

    name: str
    notebook: NotebookNode
    target: list[str]  # the words after `phasebook run` that name it

    @property
    def record(self) -> dict[str, Any] | None:
        """The data and settings behind the page, as its banner recorded them."""
        records = (output.get("metadata", {}).get("phasebook") for output in _outputs(self.notebook))
        return next(filter(None, records), None)

    @property
    def may_show_projects(self) -> bool:
        return self.record is None or self.record["settings"]["show_projects"]

    @property
    def warnings(self) -> str:
        return "".join(output.text for output in _outputs(self.notebook) if _is_stderr(output)).strip()

    def differences(self, latest: dict[str, Any] | None) -> list[str]:
        """How the page's run differs from the book's latest, in words."""
        own = self.record
        if own is None:
            return ["it has no banner to say which data and settings it used"]
        if latest is None:
            return []
        found = []
        if own["data_hash"] != latest["data_hash"]:
            then, now = own["data"], latest["data"]
            found.append(f"it used another version of {then}" if then == now else f"it used {then}, not {now}")
        for name, now in latest["settings"].items():
            then = own["settings"].get(name, now)
            if name != "data" and then != now:
                found.append(f"{name} was {brief(changed(then, now))}, not {brief(changed(now, then))}")
        if own["code_hash"] != latest["code_hash"]:
            found.append("it was computed by another version of Phasebook or its libraries")
        return found


def for_readers(page: Executed, differences: list[str], options: list[str]) -> NotebookNode:
    """A copy with its answer first, a mark if it is out of step, and `options` in its rerun command."""
    notebook = copy.deepcopy(page.notebook)
    command = str(escape(shlex.join(page.target + options)))
    for output in _html_outputs(notebook):
        output.data["text/html"] = _TARGET.sub(lambda _: command, output.data["text/html"])
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_stderr(output)]  # the console had these
    notebook.cells = reading_order.arranged(notebook.cells)
    if notebooks.title(notebook) is None:
        notebook.cells.insert(0, new_markdown_cell(f"# {page.name}"))
    if differences:
        _mark(notebook, inline("**This page is not from the book's latest run:** {why}.", why="; ".join(differences)))
    return notebook


def unpack(notebook: NotebookNode, name: str, *, taken: Container[str], apart: bool) -> dict[str, bytes]:
    """Take the figures and tables out of a notebook, link to them as files, and return their content by path.

    They go into a subfolder with the page's name if it is to be kept `apart`, or if another page has their path.
    """
    files = {}

    def detach(found: re.Match[str]) -> str:
        tag, kind, file, attribute, encoded, rest = found.groups()
        path = f"{kind}/{name}/{file}" if apart or f"{kind}/{file}" in taken else f"{kind}/{file}"
        files[path] = base64.b64decode(encoded)
        return f'<{tag} {attribute}="{path}"{rest}>'

    for output in _html_outputs(notebook):
        output.data["text/html"] = _ATTACHMENT.sub(detach, output.data["text/html"])
    return files


def placeholder(chapter: str, title: str, built: list[str]) -> str:
    """What stands in for a chapter that has not run, so that links to it hold."""
    links = ", ".join(f"[{name}]({name}.html)" for name in built)
    return (
        f"# {title}\n\nThis chapter is not in this copy of the book yet. `phasebook run {chapter}` adds it, and "
        f"`phasebook build` makes every chapter.\n\nReady to read: {links}."
    )


def labelled(prose: str, record: dict[str, Any]) -> str:
    """A page of prose with what the chapters' banners say of the data, for a reader who lands on it first."""
    caveat = escape(" ".join(record.get("caveat", "").split()))
    label = f"{SIMULATED} The chapters of this copy use it. {caveat}" if record["simulated"] else caveat
    return _under_title(prose, f'<p class="prose-banner">{label}</p>') if label else prose


def _mark(notebook: NotebookNode, message: Markup) -> None:
    """Put a warning right under the title."""
    box = f'<div class="stale-page tex2jax_ignore mathjax_ignore" role="note">{" ".join(message.split())}</div>'
    cell = next(cell for cell in notebook.cells if cell.cell_type == "markdown" and notebooks.TITLE.search(cell.source))
    cell.source = _under_title(cell.source, box)


def _under_title(markdown: str, html: str) -> str:
    return notebooks.TITLE.sub(lambda title: f"{title[0]}\n\n{html}\n", markdown, count=1)


def _outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    return (output for cell in notebook.cells for output in cell.get("outputs", []))


def _html_outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    return (output for output in _outputs(notebook) if "text/html" in output.get("data", {}))


def _is_stderr(output: NotebookNode) -> bool:
    return output.get("name") == "stderr"
