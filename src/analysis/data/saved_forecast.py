"""Read a forecast that Phasebook wrote earlier, as CSV or workbook, whichever release wrote it."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from analysis.data.reading.cells import Cells
from analysis.data.reading.dates import read_dates
from analysis.data.reading.grids import read_grid
from analysis.data.reading.numbers import read_numbers
from analysis.data.reading.vocabulary import tidy
from analysis.data.schema import FILED, PHASES
from analysis.errors import InputError, naming, some
from analysis.settings import Settings
from analysis.settings.amounts import Scale

REQUIRED = ("project_id", "phase", "p_success", "p_approval")
_STAGES = ("phase1", "phase2", "phase3", "review")
_CHANCES: tuple[str, ...] = ("p_success", "p_approval", "p_base", "p_benchmark")
_CHANCES += tuple(f"{kind}_{stage}" for kind in ("p", "override") for stage in _STAGES)
_TEXTS: tuple[str, ...] = ("project_id", "phase", "molecule", "indication", "trained_on")
_TEXTS += ("money_unit", "model_id", "inputs_id", "terms_id")
_TYPES = dict.fromkeys(_TEXTS, "str") | dict.fromkeys((*_CHANCES, "rnpv"), "float64") | {"as_of": "datetime64[us]"}


def read_forecast(source: Path | pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """The columns that a comparison needs. Those that the file lacks are blank."""
    with naming(source):
        grid = read_grid(source, settings.model_copy(update={"sheet": None}), _score)
        if not _score(grid.header.tolist()):
            raise InputError(f"it is not a forecast by Phasebook, which has the columns {', '.join(REQUIRED)}.")
        named = {_name(header): Cells.of(header, grid.body[at]) for at, header in grid.header.items()}
        # Totals and notes that were typed under the table have no phase.
        rows = grid.body.index[named["phase"].codes >= 0]
        columns = {name: _typed(name, named[name].at(rows), grid.decimal, settings) for name in _TYPES if name in named}
        saved = comparable(pd.DataFrame(columns))
        _check(saved)
    return saved.reset_index(drop=True)


def comparable(forecast: pd.DataFrame) -> pd.DataFrame:
    """Those columns of any forecast. Release 0.1.1 had no base rate but the indication's."""
    frame = forecast.reindex(columns=list(_TYPES)).astype(_TYPES)
    return frame.assign(p_base=frame["p_base"].fillna(frame.pop("p_benchmark")))


def _name(header: object) -> str:
    return tidy(header).casefold()


def _score(row: Sequence[object]) -> int:
    """All or nothing, as a workbook's other sheets have some of these headers too."""
    return len(REQUIRED) * (set(map(_name, row)) >= set(REQUIRED))


def _typed(name: str, cells: Cells, decimal: str | None, settings: Settings) -> pd.Series:
    if name in _TEXTS:
        return cells.spread([tidy(value) for value in cells.values], "str")
    if name == "as_of":
        try:
            return read_dates(cells, settings.date_order)[0]
        except InputError:  # a spreadsheet rewrote it, and no figure depends on it
            return pd.Series(pd.NaT, cells.codes.index)
    return read_numbers(cells, settings.decimal or decimal, Scale(), convert=False)[0]


def _check(saved: pd.DataFrame) -> None:
    chances = saved.filter(_CHANCES)
    faults = {
        f"a blank among {', '.join(REQUIRED)}": saved[list(REQUIRED)].isna().any(axis="columns"),
        "a phase other than I, II, III or filed": ~saved["phase"].isin([*PHASES, FILED]),
        "a chance that is not between 0 and 1": ((chances < 0) | (chances > 1)).any(axis="columns"),
        "the same project_id": saved["project_id"].duplicated(keep=False),
    }
    if saved.empty:
        raise InputError("it holds no forecast.")
    for fault, rows in faults.items():
        if rows.any():
            raise InputError(f"rows {some(saved.index[rows])} have {fault}.")
