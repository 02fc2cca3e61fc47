"""The `import` command: the registry's trials, from its API or from downloads, as a dated snapshot in a folder."""

import shutil
from pathlib import Path

import stamina

from analysis.cli.progress import Terminal
from analysis.data.ctgov import Studies, folder
from analysis.data.ctgov.client import ADDRESS, Client, describe
from analysis.data.ctgov.files import read_downloads
from analysis.data.ctgov.paging import Query, fetch
from analysis.errors import InputError
from analysis.settings import Settings


def from_api(query: Query, out: Path, address: str | None, pause: float) -> None:
    terminal, pages = Terminal(), out / folder.UNFINISHED
    stamina.instrumentation.set_on_retry_hooks(
        [lambda retry: terminal.tell(f"  Asking again in {retry.wait_for:.0f} s: {describe(retry.caused_by)}.")]
    )
    with folder.adding_to(out, query.filters), Client(address or ADDRESS, pause) as client:
        try:
            with terminal.step("Import"):
                studies = fetch(client, query, pages, terminal.advance)
        except InputError, KeyboardInterrupt:
            if (pages / "0").exists():
                terminal.tell("No snapshot was added. The same command goes on from the last whole page.")
            raise
        _add(studies, out)
        shutil.rmtree(pages)


def from_files(files: list[Path], out: Path, settings: Settings, unfiltered: bool) -> None:
    with Terminal().step("Import"):
        studies = read_downloads(files, settings, unfiltered)
    with folder.adding_to(out, studies.filters):
        _add(studies, out)


def _add(studies: Studies, out: Path) -> None:
    before = folder.snapshots(out)
    snapshot = folder.add(studies, out)
    what = f"{len(studies):,} studies as of {studies.known_at:%Y-%m-%d}"
    print(f"{snapshot} has these {what} already." if snapshot in before else f"Wrote {what} to {snapshot}.")
    if studies.filters:
        print(f"They are {'; '.join(studies.filters)}. Every page will say that their rates are not the industry's.")
    print(f"Next: phasebook build --data {out if snapshot == folder.snapshots(out)[-1] else snapshot}")
