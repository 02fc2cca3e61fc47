"""The `check` command: how a file is read, before anything is fitted."""

from pathlib import Path

import pandas as pd
import yaml
from rich.console import Console
from rich.table import Column, Table

from analysis.data import schema
from analysis.data.history import NEEDS_HISTORY, has_history
from analysis.data.reading import table_of
from analysis.data.reading.sheet import Sheet, read_sheet
from analysis.data.screening import screened
from analysis.data.support import too_thin
from analysis.data.table import ProjectTable
from analysis.errors import InputError
from analysis.settings import Settings

SHAPES = {"project": "Each row is a project, and implies its earlier phases.", "phase": "Each row is one phase alone."}
TEMPLATE_HINTS = """
# phase_values: {Pivotal: III}
# status_values: {Paused: ongoing}
# date_order: day-first
# keep_columns: []
# drop_columns: []
"""


def check(settings: Settings, write: Path | None) -> None:
    """Print the report, and with `write` save settings that read the file in the same way."""
    if write and write.exists():
        raise InputError(f"{write} exists already, and `check` never overwrites. Choose another name.")
    path = Path(settings.data)
    sheet = read_sheet(path, settings)
    table = screened(table_of(sheet, settings), settings)
    used, left_out = len(sheet.listed), len(sheet.left_out)
    suspects = pd.DataFrame(table.withheld.items(), columns=["column", "reason"])
    sections = {
        f"{path.name}: {used + left_out:,} rows read, {used:,} used, {left_out:,} left out": SHAPES[_shape(sheet)],
        "Columns": _table(sheet.columns.assign(filled=sheet.columns["filled"].map("{:.0%}".format, "ignore"))),
        "Rows by the stage reached": _table(
            _counts(sheet.listed).assign(all=lambda c: c.sum(axis=1, numeric_only=True))
        ),
        "Outcomes of each phase": _table(_counts(table.rows[table.rows["phase"].isin(schema.PHASES)])),
        "Rows left out": _left_out(sheet),
        "Suspect columns, kept out of every model unless named in keep_columns": _table(suspects),
        "Chapters": _table(_chapters(table)),
    }
    if write:  # first, as a pager that is closed early ends the printing
        write.write_text(_study_file(settings, sheet), encoding="utf-8")
    console = Console(markup=False, emoji=False, highlight=False, width=None if Console().is_terminal else 160)
    for title, content in sections.items():
        console.print(title, style="bold")
        console.print(content, "")
    if write:
        print(f"Wrote {write}. Edit it, then run `phasebook build -f {write}`.")


def _shape(sheet: Sheet) -> str:
    return "phase" if sheet.events else "project"


def _counts(rows: pd.DataFrame) -> pd.DataFrame:
    counts = pd.crosstab(rows["phase"], rows["status"]).reindex(columns=schema.STATUSES, fill_value=0)
    return counts.loc[[stage for stage in (*schema.STAGES, schema.UNKNOWN) if stage in counts.index]].reset_index()


def _left_out(sheet: Sheet) -> str:
    lines = [
        f"{reason} ({len(rows):,}): rows {_runs(rows)}" for reason, rows in sheet.left_out.groupby("reason")["row"]
    ]
    return "\n".join(lines) or "None."


def _runs(numbers: pd.Series) -> str:
    runs = numbers.groupby((numbers.diff() != 1).cumsum()).agg(["first", "last"])
    return ", ".join(str(first) if first == last else f"{first}-{last}" for first, last in runs.to_numpy())


def _chapters(table: ProjectTable) -> pd.DataFrame:
    """What each chapter can do with the table, and what it lacks."""
    thin = [reason for phase in schema.PHASES if (reason := too_thin(table, phase))]
    history = [] if has_history(table) else [f"No test over time. {NEEDS_HISTORY}"]
    areas = [] if "therapeutic_area" in table.rows else ["No result by area, which needs `therapeutic_area`."]
    groups = [] if table.grouping else ["No grouped validation, which needs `molecule` or `mechanism`."]
    modelled, running = len(thin) < len(schema.PHASES), not table.ongoing().empty
    chapters = {
        "summary, data": (True, []),
        "preprocessing, models, baselines, drivers": (modelled, thin),
        "robustness": (modelled, history + areas),
        "leakage": (modelled, history + groups),
        "pipeline, portfolio": (running, history if running else ["No project is on-going."]),
    }
    return pd.DataFrame(
        {"chapter": name, "supported": ("in part" if lacks else "yes") if runs else "no", "limits": " ".join(lacks)}
        for name, (runs, lacks) in chapters.items()
    )


def _study_file(settings: Settings, sheet: Sheet) -> str:
    used = sheet.columns[~sheet.columns["kind"].str.startswith("not used")]
    found = {"columns": dict(zip(used["name"], used["header"], strict=True)), "one_row_per": _shape(sheet)}
    values = settings.model_dump(mode="json", include={*settings.model_fields_set, "phase3_ends_at"}) | found
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True) + TEMPLATE_HINTS


def _table(frame: pd.DataFrame) -> Table | str:
    if frame.empty:
        return "None."
    sides = ["right" if dtype.kind == "i" else "left" for dtype in frame.dtypes]
    columns = (Column(name, justify=side, overflow="fold") for name, side in zip(frame, sides, strict=True))  # type: ignore[arg-type]
    table = Table(*columns, box=None, pad_edge=False, header_style="dim")
    for row in frame.itertuples(index=False):
        table.add_row(*("" if pd.isna(cell) else f"{cell:,}" if isinstance(cell, int) else cell for cell in row))
    return table
