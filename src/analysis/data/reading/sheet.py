"""One file, understood: its rows, and an account of every column and of every row that is left out."""

import datetime as dt
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pandas as pd

from analysis.data.labels import phase_rows
from analysis.data.reading import headers, shapes
from analysis.data.reading.cells import Cells
from analysis.data.reading.columns import type_columns
from analysis.data.reading.grids import Grid, read_grid
from analysis.data.reading.outcomes import SKIP, read_outcomes
from analysis.data.reading.vocabulary import WORDS, stage_and_status
from analysis.data.schema import PHASES
from analysis.errors import InputError
from analysis.settings import Settings

NUMBERED = "no. "  # opens the identifier of a project that has no other


@dataclass(frozen=True, eq=False)
class Sheet:
    """What a file holds.

    Attributes:
        listed: The rows that are used, as the file has them, under their row numbers.
        rows: The same, as one row a project and phase.
        columns: For each column: its `header`, Phasebook's `name` for it, its `kind`, and the share `filled`.
        left_out: The `row` number and `reason` of each other row that is not empty.
        shape: `project` or `phase`: what a row of the file is.
    """

    listed: pd.DataFrame
    rows: pd.DataFrame
    columns: pd.DataFrame
    left_out: pd.DataFrame
    shape: str


def name_of(source: Path | pd.DataFrame) -> str:
    return "DataFrame" if isinstance(source, pd.DataFrame) else source.name


def read_sheet(
    source: Path | pd.DataFrame, settings: Settings, like: pd.DataFrame | None = None, blank_status: str | None = None
) -> Sheet:
    """Read a file. With `like`, it goes with those rows of a main table, and takes their types and spellings."""
    try:
        grid = read_grid(source, settings, partial(headers.count_known, mapped=settings.columns))
        return _understand(grid, settings, like, blank_status)
    except InputError as error:
        raise InputError(f"{name_of(source)}: {error}") from None


def _understand(grid: Grid, settings: Settings, like: pd.DataFrame | None, blank_status: str | None) -> Sheet:
    columns = [Cells.of(grid.header[position], grid.body[position]) for position in grid.body]
    named = headers.name_columns(columns, settings.columns, strict=like is None)
    _require_columns(named, columns, needs_status=blank_status is None)
    reason = _asides(columns, named["indication"])
    blanks, candidates = {*WORDS["blanks"], *map(str.casefold, settings.missing_values)}, reason.index[reason.isna()]
    named = {
        name: cells.without(() if name == "project_id" else blanks).at(candidates) for name, cells in named.items()
    }

    outcomes = read_outcomes(named, settings, blank_status)
    reason = reason.fillna(_faults(outcomes, named["indication"]))
    if (used := reason.index[reason.isna()]).empty:
        raise InputError(
            "it holds no project" + "".join(f"; {n} rows: {why}" for why, n in reason.value_counts().items()) + "."
        )
    described = {name: cells.at(used) for name, cells in named.items() if name not in ("phase", "status")}
    typed = type_columns(described, settings, like, grid.decimal)

    listed = pd.DataFrame(typed.columns).join(outcomes[["phase", "status"]])
    listed["project_id"] = shapes.identify(listed, settings.one_row_per, "asset " if blank_status else NUMBERED)
    shape = shapes.find_shape(listed, settings.one_row_per, headers.lists_trials(columns))
    listed = shapes.in_order(listed, typed.latest, settings.known_at or dt.date.today())
    if shape == shapes.PHASE:
        rows = shapes.attempts(listed, settings.phase3_ends_at)
        reason[used.difference(rows.index)] = "another row gives the outcome of this project's phase"
        listed = listed.loc[rows.index]
    else:
        rows = phase_rows(listed.drop(columns="phase_start", errors="ignore"), settings.phase3_ends_at)
        typed.kinds["phase_start"] = "not used: each phase needs a start of its own"
    left_out = reason.dropna().rename_axis("row").rename("reason").reset_index()
    return Sheet(listed, rows, _account(columns, named, typed.kinds), left_out, shape)


def _asides(columns: list[Cells], indication: Cells) -> pd.Series:
    """For each row that is not empty, the reason if it is no project at all."""
    filled = sum((cells.codes >= 0 for cells in columns), pd.Series(0, indication.codes.index))
    repeats = indication.spread([value == indication.header for value in indication.values], "boolean").fillna(False)
    asides = [(filled == 1, "a note, with one cell filled"), (repeats, "repeats the header")]
    return pd.Series(None, filled.index, "str").case_when(asides)[filled > 0]


def _require_columns(named: dict[str, Cells], columns: list[Cells], needs_status: bool) -> None:
    """One of the phase and status columns may stand for both, if its cells name both."""
    if "indication" not in named:
        raise headers.missing_column("indication", columns)
    states = [stage_and_status(value) for name in ("phase", "status") if name in named for value in named[name].values]
    if "phase" not in named and not any(state and state[0] in PHASES for state in states):
        raise headers.missing_column("phase", columns)
    if needs_status and "status" not in named and not any(state and state[1] for state in states):
        raise headers.missing_column("status", columns)


def _faults(outcomes: pd.DataFrame, indication: Cells) -> pd.Series:
    faults = [
        (outcomes[SKIP], "mapped to skip"),
        (indication.codes < 0, "no indication"),
        (outcomes["phase"].isna(), "no phase"),
        (outcomes["status"].isna(), "no status"),
    ]
    return pd.Series(None, outcomes.index, "str").case_when(faults)


def _account(columns: list[Cells], named: dict[str, Cells], kinds: dict[str, str]) -> pd.DataFrame:
    kinds = kinds | {"phase": "phase", "status": "status"}
    names = {cells.header: name for name, cells in named.items()}
    return pd.DataFrame(
        [
            (cells.header, name, kinds[name], (named[name].codes >= 0).mean())
            if (name := names.get(cells.header))
            else (cells.header, "", "not used: no header", None)
            for cells in columns
            if cells.values or cells.header in names
        ],
        columns=["header", "name", "kind", "filled"],
    )
