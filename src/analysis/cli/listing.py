"""The `chapters` command."""

from rich.console import Console
from rich.table import Column, Table

from analysis.exhibits.provenance import as_typed
from analysis.publish import notebooks
from analysis.publish.sources import Sources
from analysis.settings import Settings


def show() -> None:
    """Print each chapter with its parameters, then every setting with its default."""
    sources = Sources.installed()
    files = sources.notebooks()
    chapters = _table("Chapter", "Title", "Parameters")
    for name in dict.fromkeys([*(page for page in sources.pages() if page in files), *files]):
        notebook = notebooks.read(files[name])
        chapters.add_row(name, notebooks.title(notebook), ", ".join(notebooks.parameters(notebook)))

    settings = _table("Setting", "Default", "Meaning")
    for name, default in reversed(Settings().model_dump(mode="json").items()):
        settings.add_row(name, as_typed(default), " ".join((Settings.model_fields[name].description or "").split()))

    console = Console(markup=False, emoji=False, highlight=False)
    console.print(chapters, "", "Every chapter takes every setting, as -p NAME VALUE or in -f study.yml.", "", settings)


def _table(name: str, *others: str) -> Table:
    return Table(Column(name, no_wrap=True), *(Column(h, overflow="fold") for h in others), box=None, pad_edge=False)
