"""One reader for a user's project table, its earlier exports, and lists of assets. docs/own-data.md has the rules."""

import warnings
from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.reading.cells import Cells, some
from analysis.data.reading.dates import read_dates
from analysis.data.reading.shapes import PROJECT
from analysis.data.reading.sheet import NUMBERED, Sheet, name_of, read_sheet
from analysis.data.simulator.population import MOLECULE_PREFIX
from analysis.data.table import ProjectTable, Source
from analysis.errors import InputError, InputWarning
from analysis.settings import Settings


def read_table(source: Path | pd.DataFrame, settings: Settings) -> ProjectTable:
    """A user's table, with the snapshots that the settings name."""
    return table_of(read_sheet(source, settings), name_of(source), settings)


def table_of(sheet: Sheet, name: str, settings: Settings) -> ProjectTable:
    """The table that a sheet holds, if a model could learn from it."""
    decided = sheet.rows.loc[schema.is_decided(sheet.rows), "status"]
    for status, lacking in ((schema.FAILED, "failures"), (schema.SUCCEEDED, "successes")):
        if not (decided == status).any():
            raise InputError(
                f"{name}: it has no {lacking} in phase I, II or III, and a model needs both outcomes to learn from. "
                "Export stopped and approved projects too. To score a list of running ones, pass it as --assets."
            )
    source = Source(
        name,
        settings.phase3_ends_at,
        simulated=_is_simulated(sheet.rows),
        labels={c.name: c.header for c in sheet.columns.itertuples() if not (c.header.islower() or c.header.isupper())},
    )
    known_at = pd.Timestamp(settings.known_at) if settings.known_at else _last_event(sheet.rows)
    snapshots = []
    for day, path in sorted((_last_day_of(text, settings), path) for text, path in settings.snapshots.items()):
        known_at = known_at or pd.Timestamp.today().normalize()
        if day >= known_at:
            raise InputError(f"The snapshot {path.name} is not older than {name}, which ends on {known_at:%Y-%m-%d}.")
        snapshots.append(_snapshot(day, path, sheet.rows, source, settings))
    return ProjectTable(sheet.rows, source, known_at, tuple(snapshots), sheet.left_out)


def read_assets(source: Path | pd.DataFrame, settings: Settings, like: ProjectTable) -> pd.DataFrame:
    """A list of projects to score, in its own order, as on-going rows shaped like `like.rows`."""
    changes = {"one_row_per": PROJECT, "sheet": None, "known_at": None, "phase3_ends_at": like.source.phase3_ends_at}
    sheet = read_sheet(source, settings.model_copy(update=changes), like.rows, blank_status=schema.ONGOING)
    rows = ProjectTable(sheet.rows, like.source).ongoing().set_index("project_id", drop=False)
    running = sheet.listed["project_id"].isin(rows.index)
    if not running.any():
        raise InputError(f"{name_of(source)}: none of its projects is on-going in phase I, II or III.")
    unscored = {reason: group["row"].tolist() for reason, group in sheet.left_out.groupby("reason")}
    unscored["not on-going in phase I, II or III"] = running.index[~running].tolist()
    notes = [f"rows {some(numbers)} are not scored: {reason}" for reason, numbers in unscored.items() if numbers]
    notes += [f"{c.header!r} is {c.kind}" for c in sheet.columns.itertuples() if c.kind.endswith("lacks it")]
    for note in notes:
        warnings.warn(f"{name_of(source)}: {note}.", InputWarning, stacklevel=2)
    rows = rows.loc[sheet.listed.loc[running, "project_id"]].reset_index(drop=True)
    return _with_parents(rows.reindex(columns=like.rows.columns).astype(like.rows.dtypes), like.rows)


def _is_simulated(rows: pd.DataFrame) -> bool:
    return "molecule" in rows and bool(rows["molecule"].dropna().str.startswith(MOLECULE_PREFIX).all())


def _last_event(rows: pd.DataFrame) -> pd.Timestamp | None:
    dates = rows.reindex(columns=["phase_start", "outcome_date"]).astype("datetime64[us]").stack()
    past = dates[dates <= pd.Timestamp.today()]
    return past.max() if len(past) else None


def _last_day_of(text: str, settings: Settings) -> pd.Timestamp:
    """A snapshot that is dated by its year or month may hold anything up to that period's end."""
    return read_dates(Cells.of("snapshots", pd.Series([text], [1])), settings.date_order)[1].item()


def _snapshot(
    known_at: pd.Timestamp, path: Path, like: pd.DataFrame, source: Source, settings: Settings
) -> ProjectTable:
    sheet = read_sheet(path, settings.model_copy(update={"known_at": None}), like)
    ids = sheet.rows["project_id"]
    if not (ids.isin(like["project_id"]) & ~ids.str.startswith(NUMBERED)).any():
        raise InputError(
            f"{path.name} shares no project with the main table. Both need a `project_id` or a `molecule`."
        )
    return ProjectTable(sheet.rows, source, known_at, left_out=sheet.left_out)


def _with_parents(rows: pd.DataFrame, known: pd.DataFrame) -> pd.DataFrame:
    """Give a known indication its market and area, where a list leaves them out."""
    for parent in known.columns.intersection(["market", "therapeutic_area"]):
        rows[parent] = rows[parent].fillna(rows["indication"].map(known.groupby("indication")[parent].first()))
    return rows
