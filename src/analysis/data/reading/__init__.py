"""One reader for a user's project table and its earlier exports. docs/own-data.md has the rules."""

from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.reading.cells import Cells
from analysis.data.reading.dates import read_dates
from analysis.data.reading.sheet import NUMBERED, Sheet, read_sheet
from analysis.data.simulator.population import MOLECULE_PREFIX
from analysis.data.table import ProjectTable, Source
from analysis.errors import InputError
from analysis.settings import Settings


def read_table(source: Path | pd.DataFrame, settings: Settings) -> ProjectTable:
    """A user's table, with the snapshots that the settings name."""
    return table_of(read_sheet(source, settings), settings)


def table_of(sheet: Sheet, settings: Settings) -> ProjectTable:
    """The table that a sheet holds, if a model could learn from it."""
    name, decided = sheet.name, sheet.rows.loc[schema.is_decided(sheet.rows), "status"]
    for status, lacking in ((schema.FAILED, "failures"), (schema.SUCCEEDED, "successes")):
        if not (decided == status).any():
            raise InputError(
                f"{name}: it has no {lacking} in phase I, II or III, and a model needs both outcomes to learn from. "
                "Export stopped and approved projects too. To score a list of running ones, pass it as --assets."
            )
    labels = {c.name: c.header for c in sheet.columns.itertuples() if not (c.header.islower() or c.header.isupper())}
    remarks = tuple(sheet.remarks)
    simulated = "molecule" in sheet.rows and all(sheet.rows["molecule"].dropna().str.startswith(MOLECULE_PREFIX))
    source = Source(name, settings.phase3_ends_at, simulated, remarks=remarks, columns=sheet.declared, labels=labels)
    known_at = pd.Timestamp(settings.known_at) if settings.known_at else _last_event(sheet.rows)
    snapshots = []
    for day, path in sorted((_last_day_of(text, settings), path) for text, path in settings.snapshots.items()):
        known_at = known_at or pd.Timestamp.today().normalize()
        if day >= known_at:
            raise InputError(f"The snapshot {path.name} is not older than {name}, which ends on {known_at:%Y-%m-%d}.")
        snapshots.append(_snapshot(day, path, sheet.rows, source, settings))
    return ProjectTable(sheet.rows, source, known_at, tuple(snapshots), sheet.left_out, sheet.events)


def _last_event(rows: pd.DataFrame) -> pd.Timestamp | None:
    dates = rows.reindex(columns=["phase_start", "outcome_date"]).astype("datetime64[us]").stack()
    past = dates[dates <= pd.Timestamp.today()]
    return past.max() if len(past) else None


def _last_day_of(text: str, settings: Settings) -> pd.Timestamp:
    """A snapshot that is dated by its year or month may hold anything up to that period's end."""
    return read_dates(Cells.of("snapshots", pd.Series([text], [1])), settings.date_order)[1].item()


def _snapshot(day: pd.Timestamp, path: Path, like: pd.DataFrame, source: Source, settings: Settings) -> ProjectTable:
    sheet = read_sheet(path, settings.model_copy(update={"known_at": None}), like)
    ids = sheet.rows["project_id"]
    if not (ids.isin(like["project_id"]) & ~ids.str.startswith(NUMBERED)).any():
        raise InputError(f"{path.name} shares no project with the table. Both need a `project_id` or a `molecule`.")
    return ProjectTable(sheet.rows, source, day, (), sheet.left_out, sheet.events)
