"""Read a user's own project table."""

from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.labels import phase_rows
from analysis.data.table import ProjectTable, Source
from analysis.settings import Settings


def read_table(source: Path | str | pd.DataFrame, settings: Settings) -> ProjectTable:
    """A clean table with one row a project."""
    frame = _clean(source)
    name = "DataFrame" if isinstance(source, pd.DataFrame) else Path(source).name
    latest = frame.filter([*schema.PHASE_STARTS.values(), "outcome_date"]).max().max()
    return ProjectTable(
        phase_rows(frame, settings.phase3_ends_at),
        Source(name, settings.phase3_ends_at),
        known_at=None if pd.isna(latest) else latest,
    )


def read_assets(source: Path | str | pd.DataFrame, settings: Settings, like: ProjectTable) -> pd.DataFrame:
    """A list of projects to score, as on-going rows shaped like `like.rows`."""
    frame = _clean(source).assign(status=schema.ONGOING)
    rows = ProjectTable(phase_rows(frame, like.source.phase3_ends_at), like.source).ongoing()
    return rows.reindex(columns=like.rows.columns).astype(like.rows.dtypes).reset_index(drop=True)


def _clean(source: Path | str | pd.DataFrame) -> pd.DataFrame:
    frame = source.copy() if isinstance(source, pd.DataFrame) else pd.read_csv(source)
    if "project_id" not in frame:
        frame["project_id"] = frame.index.astype("str")
    for name in frame:
        if name.endswith(("_date", "_start")):
            frame[name] = pd.to_datetime(frame[name]).astype("datetime64[us]")
        elif pd.api.types.infer_dtype(frame[name]) == "boolean":
            frame[name] = frame[name].astype("boolean")
        elif pd.api.types.is_numeric_dtype(frame[name]):
            frame[name] = frame[name].astype(float)
    return frame
