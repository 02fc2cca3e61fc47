"""One file, understood: its rows, and an account of every column and of every row that is left out."""

import datetime as dt
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from analysis.data.columns import Column, by_name
from analysis.data.events import Attempts
from analysis.data.labels import attempt_rows, phase_rows
from analysis.data.reading import headers, shapes
from analysis.data.reading.cells import Cells
from analysis.data.reading.columns import Typed
from analysis.data.reading.grids import read_grid
from analysis.data.reading.outcomes import SKIP, read_outcomes
from analysis.data.reading.vocabulary import WORDS, squeezed, stage_and_status
from analysis.data.schema import PHASES
from analysis.errors import InputError, naming
from analysis.settings import Settings

NOTE = "a note, with one cell filled"
NUMBERED = "no. "  # opens the identifier of a project that has no other


class Sheet(NamedTuple):
    """What a file holds."""

    name: str
    listed: pd.DataFrame  # the rows that are used, as the file has them, under their row numbers
    rows: pd.DataFrame  # the same, as one row a project and phase
    columns: pd.DataFrame  # each one's `header`, Phasebook's `name` for it, its `kind`, `unit` and the share `filled`
    left_out: pd.DataFrame  # the `row` number and `reason` of each other row that is not empty
    remarks: list[str]
    declared: dict[str, Column]
    events: Attempts | None = None  # where a row of the file is a trial


class Opened:
    """A file's columns, `named` and without their blanks, and for each row the `reason` if it is no project."""

    def __init__(self, file: Path | pd.DataFrame, settings: Settings, known: headers.Spellings, is_main: bool) -> None:
        score = partial(headers.count_known, known=known, mapped=settings.columns)
        self.grid = grid = read_grid(file, settings, score)
        self.columns = [Cells.of(grid.header[position], grid.body[position]) for position in grid.body]
        named = headers.name_columns(self.columns, known, settings, strict=is_main)
        self.filled = sum((cells.codes >= 0 for cells in self.columns), pd.Series(0, grid.body.index))
        repeats = sum(c.codes == c.values.index(c.header) for c in self.columns if c.header in c.values)
        self.reason = pd.Series(None, self.filled.index, "str")[self.filled > 0]
        blanks = {*WORDS["blanks"], *map(str.casefold, settings.missing_values)}
        vague = dict.fromkeys(["phase", "status", "indication"], blanks | {"none", "na"}) | {"project_id": {""}}
        self.named = {name: cells.without(vague.get(name, blanks)) for name, cells in named.items()}
        self.reason[2 * repeats > self.filled] = "repeats the header"

    def leave_out(self, faults: dict[str, pd.Series]) -> dict[str, Cells]:
        """Give these reasons to the rows that they mark, and return the columns at the rows that are left."""
        for why, marked in faults.items():
            self.reason[self.reason.isna() & self.reason.index.isin(marked.index[marked])] = why
        self.used = used = self.reason.index[self.reason.isna()]
        if used.empty:
            counts = "".join(f"; {n} rows: {why}" for why, n in self.reason.value_counts().items())
            raise InputError(f"it holds no project{counts}.")
        return {name: cells.at(used) for name, cells in self.named.items()}

    def lacking(self, column: str) -> InputError:
        """The error for a required column that no header stands for."""
        found = ", ".join(repr(cells.header[:40]) for cells in self.columns[:30] if cells.header) or "missing"
        told = " ".join([f"no column gives the {column}.", *self.grid.remarks, f"Its headers are {found}."])
        return InputError(f"{told}\nIf one of them does, say so in study.yml:\ncolumns:\n  {column}: HEADER")

    def sheet(self, title: str, listed: pd.DataFrame, rows: pd.DataFrame, typed: Typed) -> Sheet:
        """These rows, with the account of the file."""
        names = {cells.header: name for name, cells in self.named.items()}
        filled = {name: (cells.codes[self.used] >= 0).mean() for name, cells in self.named.items()}
        account = [
            (cells.header, name, typed.kinds.get(name, name), typed.units.get(name), filled[name])
            if (name := names.get(cells.header))
            else (cells.header, "", "not used: no header", None, None)
            for cells in self.columns
            if cells.values or cells.header in names
        ]
        columns = pd.DataFrame(account, columns=["header", "name", "kind", "unit", "filled"])
        left_out = self.reason.dropna().rename_axis("row").rename("reason").reset_index()
        declared = {name: replace(by_name(name, rows), unit=typed.units.get(name)) for name in rows}
        return Sheet(title, listed, rows, columns, left_out, self.grid.remarks + typed.remarks, declared)


def read_sheet(source: Path | pd.DataFrame, settings: Settings, like: pd.DataFrame | None = None) -> Sheet:
    """Read a table. With `like`, it goes with those rows of a main table, and takes their types and spellings."""
    with naming(source) as title:
        file = Opened(source, settings, WORDS["headers"], is_main=like is None)
        _require_columns(file)
        outcomes = read_outcomes(named := file.leave_out({NOTE: file.filled == 1}), settings)
        faults = {"mapped to skip": outcomes[SKIP], "no indication": named["indication"].codes < 0}
        named = file.leave_out(faults | {f"no {name}": outcomes[name].isna() for name in ("phase", "status")})
        typed = Typed(named, settings, like, file.grid.decimal)
        listed = pd.DataFrame(typed.columns).join(outcomes[["phase", "status"]])
        listed["project_id"] = shapes.identify(listed, settings.one_row_per, NUMBERED)
        of_trials = "trial_id" in named or any(squeezed(c.header) in WORDS["trial_headers"] for c in file.columns)
        shape = shapes.find_shape(listed, settings.one_row_per, of_trials)
        listed = shapes.in_order(listed, typed.latest, settings.known_at or dt.date.today())
    if shape == shapes.PHASE:
        events = Attempts(attempt_rows(listed, settings.phase3_ends_at))
        return file.sheet(title, listed, events.rows(), typed)._replace(events=events)
    typed.kinds["phase_start"] = "not used: each phase needs a start of its own"
    rows = phase_rows(listed.drop(columns="phase_start", errors="ignore"), settings.phase3_ends_at)
    return file.sheet(title, listed, rows, typed)


def _require_columns(file: Opened) -> None:
    """One of the phase and status columns may stand for both, if its cells name both."""
    cells = [value for name in ("phase", "status") if name in file.named for value in file.named[name].values]
    states = [state for state in map(stage_and_status, cells) if state]
    told = {"indication": False, "phase": any(s[0] in PHASES for s in states), "status": any(s[1] for s in states)}
    for column, by_other in told.items():
        if column not in file.named and not by_other:
            raise file.lacking(column)
