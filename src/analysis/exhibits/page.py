"""A notebook's voice: its banner, sentences, exhibits and footer.

A page writes no file. Each figure and CSV travels inside the notebook as a data URI, so the notebook is whole in
JupyterLab or under plain papermill; `analysis.publish` unpacks them when it compiles the book.
"""

import base64
import inspect
import re
import shlex
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any, Protocol

import pandas as pd
from IPython.display import display
from markupsafe import Markup
from matplotlib.figure import Figure

from analysis.data.export import write_table
from analysis.data.table import ProjectTable
from analysis.errors import InputError, UnsupportedError
from analysis.exhibits import provenance, style, tables
from analysis.exhibits.text import block, inline, message
from analysis.settings import Settings

_PIXELS_PER_INCH = 96


class Subject(Protocol):
    """What a page needs of a `Study`."""

    @property
    def table(self) -> ProjectTable: ...
    @property
    def settings(self) -> Settings: ...


class Page:
    """Opens a chapter with a banner that names its data and parameters, then numbers its exhibits.

    Sentences, captions and alt texts are Markdown templates: `{name}` and `{auc:.2f}` are filled from the keywords.
    A value always shows as typed, so pass anything from the data as a keyword, never through an f-string. A missing
    value shows as a dash, and a list as "a, b and c". Link to another page as `[the ladder](leakage.html)`.
    """

    def __init__(self, name: str, study: Subject) -> None:
        self.name = name
        self.study = study
        self._labels: dict[str, str] = {}
        self._first_searchable: str | None = None
        css = Markup(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))
        html = Markup("<style>{}</style><p>{}</p>").format(css, provenance.banner(study.table, study.settings))
        _show("banner", html, phasebook=provenance.record(study.table, study.settings))

    def say(self, template: str, /, **values: Any) -> None:
        """Show prose that holds this run's numbers."""
        _show("prose", block(inspect.cleandoc(template), **values))

    def answer(self, template: str, /, **values: Any) -> None:
        """Show this run's answer to the chapter's question, set off from the prose."""
        _show("answer", block(inspect.cleandoc(template), **values))

    def note(self, template: str, /, **values: Any) -> None:
        """Show a caveat."""
        _show("note", block(inspect.cleandoc(template), **values))

    def notes(self, sentences: Iterable[str]) -> None:
        """Show each of these sentences, as it is, as a caveat."""
        for sentence in sentences:
            self.note("{sentence}", sentence=message(sentence))

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Where the table cannot support the analysis inside, say why in its place and go on."""
        try:
            yield
        except UnsupportedError as error:
            self.note("**Not available for this table.** {reason}", reason=message(str(error)))

    def figure(
        self, name: str, figure: Figure, /, *, data: pd.DataFrame, caption: str, alt: str, **values: Any
    ) -> None:
        """Show a figure. The book keeps it as `figures/<name>.svg`, and `data` as `tables/<name>.csv`."""
        legend = self._caption("Figure", name, inline(caption, **values), data)
        if self.study.table.source.simulated:  # in the file itself, which may end up on a slide
            figure.text(1, 1, "Simulated data", ha="right", va="bottom", size=7, color=style.MUTED)
        image = Markup('<img {} alt="{}" style="width:{:.0f}px">').format(
            _attach("src", f"figures/{name}.svg", "image/svg+xml", style.to_svg(figure)),
            inline(alt, **values).striptags(),
            figure.get_figwidth() * _PIXELS_PER_INCH,
        )
        if pyplot := sys.modules.get("matplotlib.pyplot"):
            pyplot.close(figure)  # or the notebook would show it a second time
        _show("exhibit", _framed(name, image + legend))

    def table(
        self,
        name: str,
        frame: pd.DataFrame,
        /,
        *,
        caption: str,
        data: pd.DataFrame | None = None,
        formats: tables.Formats = None,
        searchable: bool = False,
        **values: Any,
    ) -> None:
        """Show a table. The book keeps `data`, or else `frame`, as `tables/<name>.csv`.

        Args:
            frame: What the reader sees, under its own headers. An index is shown unless it only counts rows.
            formats: `".1%"`, `"{:.0f} days"` or a function: one for all floats, or a mapping from column to format.
            searchable: Add search, sorting and paging, for a long table.
        """
        legend = self._caption("Table", name, inline(caption, **values), frame if data is None else data)
        # The table library is large, so a page carries it once. Running that cell again must bring it back.
        if searchable and self._first_searchable in (None, name):
            import itables  # slow to import, and few pages need it

            self._first_searchable = name
            itables.init_notebook_mode(all_interactive=False, connected=False)
        html = (tables.searchable_table if searchable else tables.plain_table)(frame, formats)
        _show("exhibit", _framed(name, legend + _scrolling(html)))

    def close(self) -> None:
        """End the page with the command that reruns it, the data's credit and the versions behind it."""
        html = Markup(
            '<p><strong>Rerun this page</strong></p><pre>phasebook run <span class="pb-target">{}</span> {}</pre>'
            "<p>{}</p><p>{}</p>"
        ).format(
            shlex.quote(self.name),
            provenance.options(self.study.settings),
            self.study.table.source.credit,
            " · ".join(f"{library} {number}" for library, number in provenance.versions().items()),
        )
        _show("footer", html)

    def _caption(self, kind: str, name: str, caption: Markup, data: pd.DataFrame) -> Markup:
        if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            raise InputError(f"An exhibit's name is also its file's, so {name!r} needs plain letters, digits, _ or -.")
        # Remembered by name, so that running a cell again keeps its number.
        number = 1 + sum(label.startswith(kind) for label in self._labels.values())
        label = self._labels.setdefault(name, f"{kind} {number}")
        if not label.startswith(kind):
            raise InputError(f"{label} is already called {name!r}, and each exhibit needs its own tables/{name}.csv.")
        link = _attach("href", f"tables/{name}.csv", "text/csv", _csv(data))
        return Markup('<figcaption><strong>{}.</strong> {} <a {} download="{}.csv">CSV</a></figcaption>').format(
            label, caption, link, name
        )


def _show(kind: str, html: Markup, **metadata: Any) -> None:
    # The two `ignore` classes keep MathJax from reading "$5 to $9" as a formula.
    wrapped = f'<div class="pb pb-{kind} tex2jax_ignore mathjax_ignore">{html}</div>'
    display({"text/html": wrapped}, raw=True, metadata=metadata)


def _framed(name: str, html: Markup) -> Markup:
    return Markup('<figure id="exhibit-{}">{}</figure>').format(name, html)


def _scrolling(html: Markup) -> Markup:
    return Markup('<div class="pb-scroll" tabindex="0">{}</div>').format(html)


def _attach(attribute: str, path: str, media_type: str, content: bytes) -> Markup:
    encoded = base64.b64encode(content).decode()
    return Markup(f'data-file="{path}" {attribute}="data:{media_type};base64,{encoded}"')


def _csv(data: pd.DataFrame) -> bytes:
    flat = tables.flatten(data)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        write_table(flat.set_axis([tables.joined(name) for name in flat.columns], axis="columns"), path)
        return path.read_bytes()
