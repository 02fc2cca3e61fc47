"""From an executed notebook to a page of the book."""

import base64
import copy
import json
import os
import re
import shlex
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markupsafe import escape
from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_markdown_cell

from analysis.exhibits.provenance import SIMULATED, brief, changed
from analysis.exhibits.text import inline
from analysis.publish import notebooks, reading_order

# What `Page` leaves in its output. Text from the data is escaped there, so it can never match.
_ATTACHMENT = re.compile(
    r'<(a|img) data-file="(tables|figures)/([\w-]+\.\w+)" (href|src)="data:[^,"]+,([^"]*)"([^>]*)>'
)
_TARGET = re.compile(r'(?<=<span class="pb-target">)[^<]*')
_SETTING = re.compile(r'<span data-setting="(\w+)">.*?</span>', re.DOTALL)
_MARK = "<!-- the mark of a page that is out of step -->"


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
    def pictures(self) -> list[str]:
        """Plots that were shown without `Page`. Sphinx makes a file of each."""
        bundles = (output.get("data", {}) for output in _outputs(self.notebook))
        return [content for bundle in bundles for kind, content in bundle.items() if kind.startswith("image/")]

    @property
    def warnings(self) -> str:
        return "".join(output.text for output in _outputs(self.notebook) if _is_stderr(output)).strip()

    def reads(self, setting: str) -> bool:
        """Whether the page's results can depend on a setting. A fork may use any as a plain variable."""
        read = self.notebook.metadata.get("phasebook_settings_read")
        return read is None or setting in read or (self.is_fork and setting in notebooks.parameters(self.notebook))

    @property
    def is_fork(self) -> bool:
        return self.target[0] != self.name

    def differences(self, latest: dict[str, Any] | None) -> list[str]:
        """How the page's run differs from the book's latest, in words, as far as its results depend on that."""
        own = self.record
        if own is None:
            return ["it has no banner to say which data and settings it used"]
        if latest is None:
            return []
        found = []
        if own["data_hash"] != latest["data_hash"]:
            found.append(_other(own["data"], latest["data"]))
        for name, now in latest["settings"].items():
            then = own["settings"].get(name, now)
            if name == "data" or not self.reads(name):
                continue
            files = [record.get("inputs", {}).get(name) for record in (own, latest)]
            if all(files) and files[0] != files[1]:
                found.append(_other(brief(then), brief(now)))
            elif then != now and not all(files):
                found.append(f"{name} was {brief(changed(then, now))}, not {brief(changed(now, then))}")
        if own["code_hash"] != latest["code_hash"]:
            found.append("it was computed by another version of Phasebook or its libraries")
        return found


def for_readers(page: Executed, options: list[str]) -> NotebookNode:
    """A copy with its answer first, `options` in its rerun command, and a place for `marked` to write in."""
    notebook = copy.deepcopy(page.notebook)
    notebook.metadata = from_dict(
        {"kernelspec": notebooks.KERNEL, "language_info": page.notebook.metadata.language_info}
    )
    command = str(escape(shlex.join(page.target + options)))
    for output in _html_outputs(notebook):
        html = _TARGET.sub(lambda _: command, output.data["text/html"])
        html = _SETTING.sub(lambda fact: fact[0] if page.reads(fact[1]) else "", html)
        output.data["text/html"] = _from_here(html, escape) if "pb-target" in html else html
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _is_stderr(output)]  # the console had these
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.source = _from_here(cell.source, lambda path: json.dumps(path)[1:-1])
    notebook.cells = reading_order.arranged(notebook.cells)
    if notebooks.title(notebook) is None:
        notebook.cells.insert(0, new_markdown_cell(f"# {page.name}", id="title"))
    cell = next(cell for cell in notebook.cells if cell.cell_type == "markdown" and notebooks.TITLE.search(cell.source))
    cell.source = _under_title(cell.source, _MARK)
    return notebook


def marked(html: bytes, differences: list[str]) -> bytes:
    """A compiled page, with a warning under its title if it is out of step. That needs no new compilation."""
    message = inline("**This page is not from the book's latest run:** {why}.", why="; ".join(differences))
    box = f'<div class="stale-page tex2jax_ignore mathjax_ignore" role="note">{message}</div>' if differences else ""
    return html.replace(_MARK.encode(), box.encode(), 1)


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


def labelled(prose: str, record: dict[str, Any] | None) -> str:
    """A page of prose with what the chapters' banners say of the data, for a reader who lands on it first."""
    if record is None:
        return prose
    caveat = escape(" ".join(record.get("caveat", "").split()))
    label = f"{SIMULATED} The chapters of this copy use it. {caveat}" if record["simulated"] else caveat
    return _under_title(prose, f'<p class="prose-banner">{label}</p>') if label else prose


def _other(then: str, now: str) -> str:
    return f"it used another version of {then}" if then == now else f"it used {then}, not {now}"


def _from_here(text: str, spelt: Callable[[str], str]) -> str:
    """Paths inside the working folder without that folder, whose name a forwarded book need not carry."""
    here = Path.cwd()
    return text.replace(str(spelt(f"{here}{os.sep}")), "") if here != here.parent else text


def _under_title(markdown: str, html: str) -> str:
    return notebooks.TITLE.sub(lambda title: f"{title[0]}\n\n{html}\n", markdown, count=1)


def _outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    return (output for cell in notebook.cells for output in cell.get("outputs", []))


def _html_outputs(notebook: NotebookNode) -> Iterator[NotebookNode]:
    return (output for output in _outputs(notebook) if "text/html" in output.get("data", {}))


def _is_stderr(output: NotebookNode) -> bool:
    return output.get("name") == "stderr"
