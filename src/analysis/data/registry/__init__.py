"""Projects derived from the trials in ClinicalTrials.gov: one for each drug and indication."""

import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from analysis.cache import Cache, digest
from analysis.data import ctgov
from analysis.data.ctgov import folder, store
from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries import Dictionaries, load_dictionaries
from analysis.data.dictionaries.files import CREDIT
from analysis.data.registry import slice as cancer
from analysis.data.registry.columns import COLUMNS, DESCRIBED
from analysis.data.registry.corrections import FILE_NAME, Corrections, read_corrections
from analysis.data.registry.resolved import Resolved
from analysis.data.registry.trials import Trials
from analysis.data.table import ProjectTable, Source
from analysis.errors import InputError, InputWarning
from analysis.settings import Settings
from analysis.settings.reading import ReadingSettings
from analysis.settings.registry import RegistrySettings

__all__ = ["Trials", "is_registry", "load_registry", "project_table"]

NAME = "ClinicalTrials.gov"
SNAPSHOT_GAP = pd.Timedelta(days=330)
HINDSIGHT = (
    "Earlier dates are rebuilt from today's records. Sponsors may since have edited a trial's title, design, "
    "conditions and their own name, ends count from the day they happened, and approval dates are estimates. "
    "The forecaster was developed on the cancer slice as known in 2016, so only later cut-offs test it afresh."
)


def is_registry(data: str) -> bool:
    """Whether the `data` setting names the slice, an import's folder or a download."""
    return data == cancer.NAME or ctgov.recognises(Path(data))


def load_registry(settings: Settings) -> ProjectTable:
    """The table for `settings.data`. An import's earlier snapshots become the table's."""
    rules = RegistrySettings(**{name: getattr(settings, name) for name in RegistrySettings.model_fields})
    path = Path(settings.data)
    file = settings.corrections or next(path.glob(FILE_NAME, case_sensitive=False), None)
    corrections = read_corrections(file, settings) if file else Corrections()

    def table(contents: object, read: Callable[[], Studies], name: str = NAME) -> ProjectTable:
        key = "registry", contents, rules, corrections.rows.to_csv()
        return Cache().fetch(key, lambda: project_table(read(), rules, corrections, name=name))

    if settings.data == cancer.NAME:
        newest = table(cancer.RELEASE, partial(cancer.load_slice, settings.jobs), cancer.NAME)
    elif saved := _spaced(folder.snapshots(path)):
        *earlier, newest = (table(_hashes(snapshot), partial(store.load, snapshot)) for snapshot in saved)
        newest = replace(newest, snapshots=tuple(old for old in earlier if old.n_projects))
    else:
        reading = [getattr(settings, name) for name in ReadingSettings.model_fields]
        newest = table((_hashes(path), reading), partial(ctgov.read, path, settings))
    if not newest.n_projects:
        raise InputError(f"No study in {path} is a company's phase I to III trial of a new drug, so it has no project.")
    for remark in newest.source.remarks:
        warnings.warn(remark, InputWarning, stacklevel=1)
    return newest


def _spaced(snapshots: list[Path]) -> list[Path]:
    """The newest, and earlier ones that lie far enough apart to hold different cohorts."""
    kept = snapshots[-1:]
    for snapshot in reversed(snapshots):
        if pd.Timestamp(kept[0].stem) - pd.Timestamp(snapshot.stem) >= SNAPSHOT_GAP:
            kept.insert(0, snapshot)
    return kept


def _hashes(path: Path) -> list[tuple[str, str]]:
    if not path.exists():
        raise InputError(f"Cannot read {path}: there is no such file or folder.")
    files = sorted(path.iterdir()) if path.is_dir() else [path]
    return [(file.name, digest(file)) for file in files if file.is_file()]


def project_table(
    studies: Studies,
    rules: RegistrySettings | None = None,
    corrections: Corrections | None = None,
    dictionaries: Dictionaries | None = None,
    name: str = NAME,
) -> ProjectTable:
    """The projects in these records."""
    resolved = Resolved.of(studies, dictionaries or load_dictionaries(), corrections or Corrections())
    trials = Trials.of(resolved, rules or RegistrySettings())
    unused = [*corrections.unknown_drugs(resolved.names), *trials.unused_corrections()] if corrections else []
    source = replace(_source(studies, name), remarks=tuple(f"A correction is not used, in {why}" for why in unused))
    return ProjectTable(trials.rows(), source, studies.known_at, events=trials)


def _source(studies: Studies, name: str) -> Source:
    caveat = (
        f"Outcomes are derived from ClinicalTrials.gov as of {studies.known_at:%Y-%m-%d}, not reported by sponsors."
    )
    if studies.filters:
        caveat += (
            f" The trials are a selection ({'; '.join(studies.filters)}), so a later phase can be missing, and these "
            "rates are not the industry's."
        )
    return Source(
        name=name,
        phase3_ends_at="approval",
        credit=f"ClinicalTrials.gov, U.S. National Library of Medicine. {CREDIT} Projects derived by Phasebook.",
        caveat=caveat,
        forward_caveat=HINDSIGHT,
        columns=COLUMNS,
        dates_its_columns=True,
        labels={column: label for column, (label, _) in DESCRIBED.items()},
        notes={column: note for column, (_, note) in DESCRIBED.items()},
    )
