"""A notebook's voice: its banner, sentences, exhibits and footer.

A page writes no file. Each figure and CSV travels inside the notebook as a data URI, so the notebook is whole in
JupyterLab or under plain papermill; `analysis.publish` unpacks them when it compiles the book.
"""

import inspect
import re
import shlex
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from importlib.resources import files
from itertools import count
from typing import Any, Protocol

import pandas as pd
from IPython.display import display
from markupsafe import Markup
from matplotlib.figure import Figure

from analysis.data.export import encoded
from analysis.data.table import ProjectTable
from analysis.errors import InputError, UnsupportedError
from analysis.exhibits import attachments, cells, layouts, provenance, style, tables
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

    Once a page is open, a cell that the table cannot support shows the reason, and the notebook goes on.
    """

    def __init__(self, name: str, study: Subject) -> None:
        self.name = name
        self.study = study
        self._numbers: dict[str, dict[str, int]] = {"Figure": {}, "Table": {}}
        self._holders: dict[str, str | None] = {}  # an exhibit's name -> the cell that shows it
        self._first_searchable: str | None = None
        self._last_reason = ""
        self._cells = cells.running()
        if self._cells:
            self._cells.report_to(self._not_available, self._release_names)
        css = Markup(files(__package__).joinpath("page.css").read_text(encoding="utf-8"))
        html = Markup("<style>{}</style>{}").format(css, provenance.banner(study.table, study.settings))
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
        for sentence in filter(None, sentences):
            self.note("{sentence}", sentence=message(sentence))

    def name_learners(self, names: Iterable[str]) -> None:
        """Spell out the abbreviations that this page uses."""
        _show("key", Markup("<p>{}</p>").format(layouts.spelled_out(names)))

    @contextmanager
    def optional(self) -> Iterator[None]:
        """Where the table cannot support the analysis inside, say why and go on with the same cell."""
        try:
            yield
        except UnsupportedError as error:
            self._not_available(str(error))

    def figure(
        self,
        name: str,
        figure: Figure,
        /,
        *,
        data: pd.DataFrame,
        caption: str,
        alt: str,
        forward: bool = False,
        **values: Any,
    ) -> None:
        """Show a figure. The book keeps it as `figures/<name>.svg`, and `data` as `tables/<name>.csv`.

        With `forward`, it shows a forward test, and the source's caveat on those goes into the caption and both files.
        """
        name, caveat = self._claim(name), self.study.table.source.forward_caveat * forward
        # In the file itself, which may end up on a slide. Below the figure, it would run into the legend.
        if label := ". ".join(filter(None, ["Simulated data" * self.study.table.source.simulated, caveat])):
            figure.text(1, 1, style.wrap(label, 130, lines=9), ha="right", va="bottom", size=7, color=style.MUTED)
        path, svg = f"figures/{name}.svg", style.to_svg(figure)
        download = attachments.link(path, svg, "SVG")
        legend = self._caption("Figure", name, inline(caption, **values), data, download, caveat=caveat)
        width = figure.get_figwidth() * _PIXELS_PER_INCH
        image = _scrolling(attachments.image(path, svg, inline(alt, **values).striptags(), width))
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
        forward: bool = False,
        **values: Any,
    ) -> None:
        """Show a table. The book keeps `data`, or else `frame`, as `tables/<name>.csv`.

        Args:
            frame: What the reader sees, under its own headers. An index is shown unless it only counts rows.
            formats: `".1%"`, `"{:.0f} days"` or a function: one for all floats, or a mapping from column to format.
            searchable: Add search, sorting and paging, for a long table.
            forward: It shows a forward test, so the source's caveat on those goes into the caption and the CSV.
        """
        name, caveat = self._claim(name), self.study.table.source.forward_caveat * forward
        legend = self._caption("Table", name, inline(caption, **values), frame if data is None else data, caveat=caveat)
        # The table library is large, so a page carries it once. Running that cell again must bring it back.
        if searchable and self._first_searchable in (None, name):
            import itables  # slow to import, and few pages need it

            self._first_searchable = name
            itables.init_notebook_mode(all_interactive=False, connected=False)
        html = (tables.searchable_table if searchable else tables.plain_table)(frame, formats)
        _show("exhibit", _framed(name, legend + _scrolling(html)))

    def embed(self, name: str, html: Markup, /, *, data: pd.DataFrame, caption: str, **values: Any) -> None:
        """Show HTML of your own in a table's place, with any style and script. The book keeps `data` as for a table.

        Build it with `Markup.format`, which escapes text from the data. A plain string shows as text.
        """
        name = self._claim(name)
        _show("exhibit", _framed(name, self._caption("Table", name, inline(caption, **values), data) + html))

    def workbook(self, name: str, sheets: Mapping[str, pd.DataFrame], /, *, caption: str, **values: Any) -> None:
        """Offer a workbook for download. The book keeps it as `tables/<name>.xlsx`."""
        link = attachments.link(f"tables/{self._claim(name)}.xlsx", encoded(sheets, ".xlsx"), "Excel workbook")
        _show("prose", Markup("<p>{} {}</p>").format(inline(caption, **values), link))

    def csv(self, name: str, data: pd.DataFrame) -> Markup:
        """A link to put in a sentence. The book keeps `data` as `tables/<name>.csv`."""
        return attachments.link(f"tables/{self._claim(name)}.csv", attachments.csv(data), "CSV")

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

    def _not_available(self, reason: str) -> None:
        note = block("**Not available for this table.** {reason}", reason=message(reason))
        if reason == self._last_reason:  # the style shows it in full only where the cell has moved to the top
            _show(
                "again", Markup('<p>Not available, for the same reason.</p><div class="pb-note">{}</div>').format(note)
            )
        else:
            _show("note", note)
        self._last_reason = reason

    def _claim(self, name: str) -> str:
        """The name itself, or `name-2` and so on where another exhibit has it, as after copying a cell."""
        if not re.fullmatch(r"\w[\w-]*", name, re.ASCII):
            raise InputError(f"An exhibit's name is also its file's, so {name!r} needs plain letters, digits, _ or -.")
        taken = {held.lower() for held in self._holders}  # some file systems ignore case
        names = (f"{name}-{number}" if number > 1 else name for number in count(1))
        free = next(candidate for candidate in names if candidate.lower() not in taken)
        self._holders[free] = self._cells.current if self._cells else None
        return free

    def _release_names(self) -> None:
        """A cell that runs again replaces its own exhibits."""
        if self._cells and (cell := self._cells.current):
            self._holders = {name: holder for name, holder in self._holders.items() if holder != cell}

    def _caption(
        self, kind: str, name: str, caption: Markup, data: pd.DataFrame, *more: Markup, caveat: str = ""
    ) -> Markup:
        if caveat:
            caption, data = caption + Markup(" <em>{}</em>").format(caveat), data.assign(caveat=caveat)
        # Remembered by name, so that running a cell again keeps its number.
        numbers = self._numbers[kind]
        label = f"{kind} {numbers.setdefault(name, len(numbers) + 1)}"
        links = [attachments.link(f"tables/{name}.csv", attachments.csv(data), "CSV"), *more]
        return Markup("<figcaption><strong>{}.</strong> {} {}</figcaption>").format(
            label, caption, Markup(" · ").join(links)
        )


def _show(kind: str, html: Markup, **metadata: Any) -> None:
    # The two `ignore` classes keep MathJax from reading "$5 to $9" as a formula.
    wrapped = f'<div class="pb pb-{kind} tex2jax_ignore mathjax_ignore">{html}</div>'
    display({"text/html": wrapped}, raw=True, metadata=metadata)


def _framed(name: str, html: Markup) -> Markup:
    return Markup('<figure id="exhibit-{}">{}</figure>').format(name, html)


def _scrolling(html: Markup) -> Markup:
    return Markup('<div class="pb-scroll" tabindex="0">{}</div>').format(html)
