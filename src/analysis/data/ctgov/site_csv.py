"""Read the table that the registry's site offers as a download, with today's headers or the former site's."""

import re
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from analysis.data.ctgov import values
from analysis.data.ctgov.records import Tables, tidy
from analysis.data.reading.cells import Cells
from analysis.data.reading.dates import read_dates
from analysis.data.reading.grids import read_grid
from analysis.data.reading.vocabulary import WORDS
from analysis.errors import InputError
from analysis.settings import Settings

# Our name for each column, with today's header and then the former site's.
_HEADERS = {
    "nct_id": ("NCT Number",),
    "title": ("Study Title", "Title"),
    "acronym": ("Acronym",),
    "status": ("Study Status", "Status"),
    "conditions": ("Conditions",),
    "interventions": ("Interventions",),
    "sponsors": ("Sponsor", "Sponsor/Collaborators"),
    "collaborators": ("Collaborators",),
    "funders": ("Funder Type", "Funded Bys"),
    "phase": ("Phases",),
    "enrollment": ("Enrollment",),
    "study_type": ("Study Type",),
    "design": ("Study Design", "Study Designs"),
    "start": ("Start Date",),
    "primary_completion": ("Primary Completion Date",),
    "completion": ("Completion Date",),
    "first_posted": ("First Posted",),
    "results_posted": ("Results First Posted",),
    "last_updated": ("Last Update Posted",),
}
_DATES = ("start", "primary_completion", "completion", "first_posted", "results_posted", "last_updated")
_OPTIONAL = {"title", "acronym", "collaborators", "enrollment", "results_posted"}
# No table of projects has all of these, though one may well cite an NCT number.
_SIGNATURE = {"nct_id", "status", "conditions", "phase"}
_TOP = 100
_DESIGN = {"allocation": "Allocation", "model": "Intervention Model", "masking": "Masking"}
_DESIGN |= {"purpose": "Primary Purpose"}
_TYPES = "behavioral|biological|combination.product|device|diagnostic.test|dietary.supplement|drug|genetic|procedure"
_TYPES += "|radiation|other"


def is_download(path: Path) -> bool:
    """Whether the registry's headers stand near the top. It costs little, as every table of projects is asked."""
    return path.is_file() and any({_name(cell) for cell in row} >= _SIGNATURE for row in _top_rows(path))


def read_download(path: Path, settings: Settings) -> Tables:
    columns = _columns(path, settings)
    table = pd.DataFrame({name: _column(name, cells, settings) for name, cells in columns.items()})
    table = table.dropna(how="all").reindex(columns=list(_HEADERS))
    if (blank := table["nct_id"].isna()).any():
        raise InputError(f"row {blank.idxmax()} has no NCT number")
    table = table.sort_values("last_updated", kind="stable", na_position="first")
    table = table.drop_duplicates("nct_id", keep="last")  # downloads that were pasted together overlap
    design = {name: table["design"].str.extract(rf"(?i){label}:([^|(]*)")[0] for name, label in _DESIGN.items()}
    # A bar may stand inside a name, so only one before a type begins another intervention.
    given = _split(table, "interventions", rf"(?i)\|(?=\s*(?:{_TYPES}):)")
    parts = given["name"].str.extract(rf"(?is)^\s*(?:(?P<type>{_TYPES}):)?(?P<name>.*)")
    raw = {
        "studies": table.assign(**design),
        "interventions": given.assign(**parts, intervention=given["position"]),
        "conditions": _split(table, "conditions"),
        "sponsors": _sponsors(table),
    }
    return tidy(raw)


def _top_rows(path: Path) -> Sequence[Sequence[object]]:
    if path.suffix.lower() == ".xlsx":
        from openpyxl import load_workbook

        # Of a damaged file, the reader of tables will say what is wrong.
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"), suppress(Exception):
            sheets = load_workbook(file, read_only=True).worksheets
            return [row for sheet in sheets for row in sheet.iter_rows(1, _TOP, 1, _TOP, values_only=True)]
    with path.open("rb") as file:  # the headers are ASCII, and `_key` drops what an encoding adds to them
        return [re.split("[,;\t|]", line.decode("latin-1")) for line in file.read(2**15).splitlines()[:_TOP]]


def _score(row: Sequence[object]) -> int:
    return sum(_name(cell) is not None for cell in row)


def _name(header: object) -> str | None:
    return _NAMES.get(_key(header))


def _key(header: object) -> str:
    return re.sub("[^a-z]", "", str(header).casefold())


_NAMES = {_key(header): name for name, headers in _HEADERS.items() for header in headers}


def _columns(path: Path, settings: Settings) -> dict[str, Cells]:
    grid = read_grid(path, settings, _score)
    columns = {}
    for position, header in grid.header.items():
        if name := _name(header):
            if name in columns:
                raise InputError(f"it has two columns for {_HEADERS[name][0]}")
            columns[name] = Cells.of(header, grid.body[position])
    if missing := [headers[0] for name, headers in _HEADERS.items() if name not in {*columns, *_OPTIONAL}]:
        raise InputError(
            f"it lists trials from ClinicalTrials.gov, but lacks the columns {', '.join(missing)}. "
            "Download it again with all data fields selected"
        )
    return columns


def _column(name: str, cells: Cells, settings: Settings) -> pd.Series:
    if name in _DATES:  # a spreadsheet that saves the file writes dates and numbers in its own way
        return read_dates(cells.without(WORDS["blanks"]), settings.date_order)[1]
    if name == "enrollment":  # a count, so any mark in it parts thousands
        cells = cells.without(WORDS["blanks"])
        return cells.spread([re.sub(r"[.,'\s](?=\d{3}\b)", "", str(value)) for value in cells.values], "str")
    return cells.spread([str(value) for value in cells.values], "str")


def _split(table: pd.DataFrame, column: str, separator: str = r"\|") -> pd.DataFrame:
    """A row for each of the column's values, with its position in the cell."""
    names = table[column].astype("str").str.split(separator, regex=True)
    rows = table[["nct_id"]].assign(name=names).explode("name", ignore_index=True)
    rows = rows.assign(name=values.text(rows["name"])).dropna()
    return rows.assign(position=rows.groupby("nct_id").cumcount())


def _sponsors(table: pd.DataFrame) -> pd.DataFrame:
    """Only the lead's class is given. The former site lists the classes of all of a study's sponsors instead.

    Where those are several, the lead has the class that it has in studies with only one, or else the first.
    """
    listed = _split(table, "sponsors")
    leads = listed[listed["position"] == 0].merge(table[["nct_id", "funders"]])
    funders = leads["funders"].astype("str")
    alone = funders.mask(funders.str.contains("|", regex=False))
    classes = alone.fillna(alone.groupby(leads["name"]).transform("first")).fillna(funders.str.split("|").str[0])
    others = pd.concat([listed[listed["position"] > 0], _split(table, "collaborators")])
    return pd.concat([leads.assign(agency_class=classes, lead=True), others.assign(lead=False)])
