"""The `check` command: how a table and a list are read, before anything is fitted."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from analysis.cli.report import Sections, print_sections
from analysis.data import schema
from analysis.data.assets import read_list
from analysis.data.columns import Column, Known, Role
from analysis.data.history import NEEDS_HISTORY, has_history
from analysis.data.holdings import Holdings
from analysis.data.reading import table_of
from analysis.data.reading.sheet import Sheet, read_sheet
from analysis.data.registry import Trials, is_registry
from analysis.data.screening import screened
from analysis.data.sources import load_table
from analysis.data.support import too_thin
from analysis.data.table import ProjectTable
from analysis.errors import InputError
from analysis.publish.sources import BUILT_IN_DATA, input_files
from analysis.settings import Settings

SHAPES = {"project": "Each row is a project, and implies its earlier phases.", "phase": "Each row is one phase alone."}
TEMPLATE_HINTS = """
# phase_values: {Pivotal: III}
# status_values: {Paused: ongoing}
# date_order: day-first
# money_unit: $M
# column_roles: {budget: decision input}
# column_known: {readout: phase II}
# keep_columns: []
# drop_columns: []
"""


def check(settings: Settings, write: Path | None) -> None:
    """Print the report, and with `write` save settings that read the files in the same way."""
    if write and write.exists():
        raise InputError(f"{write} exists already, and `check` never overwrites. Choose another name.")
    found: dict[str, Any] = {}
    if settings.data in BUILT_IN_DATA or is_registry(settings.data):
        table = load_table(settings)
        sections = {} if settings.assets else _source_sections(table) | _table_sections(table)
    else:
        sheet = read_sheet(Path(settings.data), settings)
        table, found = screened(table_of(sheet, settings), settings), _reading_settings(sheet, settings)
        sections = _file_sections(sheet, table) | _table_sections(table)
    if settings.assets:
        sections |= _list_sections(*read_list(settings.assets, settings, table), table)
    if write:  # first, as a pager that is closed early ends the printing
        write.write_text(_study_file(settings, found, write.absolute().parent), encoding="utf-8")
    print_sections(sections)
    if write:
        print(f"Wrote {write}. Edit it, then run `phasebook build -f {write}`.")


def _source_sections(table: ProjectTable) -> Sections:
    names = pd.DataFrame({"name": list(table.columns)})
    return {
        f"{table.source.name}: {table.n_projects:,} projects": table.source.caveat or table.source.credit,
        **({"Studies": table.events.funnel().reset_index()} if isinstance(table.events, Trials) else {}),
        "Columns": names.join(_declared(table), on="name"),
    }


def _file_sections(sheet: Sheet, table: ProjectTable) -> Sections:
    shape = SHAPES["phase" if sheet.events else "project"]
    return {
        _heading(sheet): "\n".join([shape, *sheet.remarks]),
        "Columns": _columns(sheet, _declared(table)),
        "Rows by the stage reached": _counts(sheet.listed).assign(all=lambda c: c.sum(axis=1, numeric_only=True)),
        "Rows left out": _left_out(sheet),
    }


def _table_sections(table: ProjectTable) -> Sections:
    suspects = pd.DataFrame(table.withheld.items(), columns=["column", "reason"])
    return {
        "Outcomes of each phase": _counts(table.rows.loc[lambda rows: rows["phase"].isin(schema.PHASES)]),
        "Suspect columns, kept out of every model unless named in keep_columns": suspects,
        "Chapters": _chapters(table),
    }


def _list_sections(sheet: Sheet, holdings: Holdings, table: ProjectTable) -> Sections:
    declared = _declared(table).reindex(sheet.columns["name"].unique())
    declared.loc[declared.index.isin(holdings.inputs.columns), ["role", "known"]] = "decision input", "today"
    declared.loc["trial_id"] = Role.IDENTITY, Known.START
    assets = holdings.described.filter(["project_id", "molecule", "indication", "phase"]).assign(
        forecast=["base rate, no rank" if unmatched else "its own" for unmatched in holdings.unmatched]
    )
    matches = holdings.matches.drop(columns="position").replace({"match": {"": "NO MATCH"}})
    return {
        _heading(sheet): f"Each row is an asset, and is matched to {table.source.name}.",
        "The list's columns": _columns(sheet, declared),
        "Assets": assets,
        "Matches": matches.assign(asset=matches["asset"].mask(matches["asset"].duplicated())),
        "To look at": "\n".join(holdings.remarks) or "Nothing.",
    }


def _heading(sheet: Sheet) -> str:
    used, left_out = len(sheet.listed), len(sheet.left_out)
    return f"{sheet.name}: {used + left_out:,} rows read, {used:,} used, {left_out:,} left out"


def _declared(table: ProjectTable) -> pd.DataFrame:
    columns = table.columns
    columns |= dict.fromkeys(schema.PHASE_STARTS.values(), Column(Role.IDENTITY, Known.OWN_DATE))
    described = {
        name: (f"{column.role}, decision input" if column.decides and column.is_modelled else column.role, column.when)
        for name, column in columns.items()
    }
    return pd.DataFrame.from_dict(described, orient="index", columns=["role", "known"])


def _columns(sheet: Sheet, declared: pd.DataFrame) -> pd.DataFrame:
    columns = sheet.columns.replace({"unit": {"": "unknown"}})
    used = columns["name"].mask(columns["kind"].str.startswith("not used"))
    columns = columns.assign(filled=columns["filled"].map("{:.0%}".format, "ignore")).dropna(axis="columns", how="all")
    return columns.join(declared.reindex(used).set_axis(columns.index))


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
        "pipeline, assets, portfolio, valuation": (running, history if running else ["No project is on-going."]),
    }
    return pd.DataFrame(
        {"chapter": name, "supported": ("in part" if lacks else "yes") if runs else "no", "limits": " ".join(lacks)}
        for name, (runs, lacks) in chapters.items()
    )


def _reading_settings(sheet: Sheet, settings: Settings) -> dict[str, Any]:
    used = sheet.columns[~sheet.columns["kind"].str.startswith("not used")]
    return {
        "phase3_ends_at": settings.phase3_ends_at,
        "columns": dict(zip(used["name"], used["header"], strict=True)),
        "one_row_per": "phase" if sheet.events else "project",
    }


def _study_file(settings: Settings, found: dict[str, Any], folder: Path) -> str:
    """Files are named from the settings' own folder, so that all can be moved together."""
    relative = {}
    for path in input_files(settings):
        with suppress(ValueError):  # on another drive
            relative[str(path)] = Path(os.path.relpath(path, folder)).as_posix()

    def moved(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: moved(item) for key, item in value.items()}
        return relative.get(value, value) if isinstance(value, str) else value

    values = moved(settings.model_dump(mode="json", include=settings.model_fields_set)) | found
    return yaml.safe_dump(values, sort_keys=False, allow_unicode=True) + TEMPLATE_HINTS
