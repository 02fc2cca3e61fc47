"""A user's corrections to names, outcomes and approvals. They are kept apart from the records, and outlive them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from analysis.data.dictionaries import Dictionaries, Disease, disease_key, drug_key
from analysis.data.reading.cells import Cells
from analysis.data.reading.dates import read_dates
from analysis.data.reading.grids import Grid, read_grid
from analysis.data.registry.attempts import SEPARATOR
from analysis.data.registry.indications import ANY_CANCER, NO_DISEASE
from analysis.data.schema import APPROVED, STATUSES, SUCCEEDED
from analysis.errors import InputError
from analysis.settings import Settings, suggest

FILE_NAME = "corrections.csv"
NOT_APPROVED, LEFT_OUT = "not approved", "left out"
DATED = (APPROVED, *STATUSES)
OUTCOMES = (*DATED, NOT_APPROVED, LEFT_OUT)

_TYPES = {"drug": "str", "indication": "str", "same_as": "str", "outcome": "str", "date": "datetime64[us]"}
_HEADERS = {name.replace("_", ""): name for name in _TYPES} | {"molecule": "drug", "status": "outcome"}
_SPELLINGS = {outcome.replace(" ", ""): outcome for outcome in OUTCOMES} | {"passed": SUCCEEDED}


@dataclass(frozen=True, eq=False)
class Corrections:
    """`rows` has the file's columns, under the file's row numbers."""

    rows: pd.DataFrame = field(default_factory=lambda: pd.DataFrame(columns=list(_TYPES)).astype(_TYPES))

    def __bool__(self) -> bool:
        return not self.rows.empty

    def drug_names(self, dictionaries: Dictionaries) -> dict[str, str]:
        """The molecule that a name's `drug_key` is to stand for. A name the same as itself is its own drug."""
        named = self.rows[["drug", "same_as"]].dropna().itertuples(index=False)
        return {
            drug_key(name): same if drug_key(name) == drug_key(same) else _molecule(same, dictionaries)
            for name, same in named
        }

    def disease_names(self, dictionaries: Dictionaries) -> dict[frozenset[str], Disease]:
        """The indication that a condition's `disease_key` is to stand for."""
        named = self.rows[["indication", "same_as"]].dropna().itertuples(index=False)
        return {disease_key(name): _disease(same, dictionaries) for name, same in named}

    def verdicts(self, dictionaries: Dictionaries, molecules: Mapping[str, str]) -> pd.DataFrame:
        """The `outcome` and `date` of each corrected `project_id`."""
        rows, diseases = self.rows.dropna(subset="outcome"), self.disease_names(dictionaries)
        projects = []
        for drug, indication in zip(rows["drug"], rows["indication"], strict=True):
            molecule, disease = _molecule(drug, dictionaries), _disease(indication, dictionaries)
            molecule = molecules.get(drug_key(drug)) or molecules.get(drug_key(molecule), molecule)
            disease = diseases.get(disease_key(indication)) or diseases.get(disease_key(disease.name), disease)
            projects.append(molecule + SEPARATOR + disease.name)
        return rows[["outcome", "date"]].assign(project_id=pd.array(projects, dtype="str"))

    def unknown_drugs(self, molecules: Mapping[str, str]) -> list[str]:
        """The corrections to the name of a drug that no trial gives."""
        named = self.rows[["drug", "same_as"]].dropna()["drug"]
        return [
            f"row {row}: no trial gives {name!r}." for row, name in named.items() if drug_key(name) not in molecules
        ]


def read_corrections(path: Path, settings: Settings) -> Corrections:
    try:
        grid = read_grid(path, Settings(encoding=settings.encoding), lambda row: sum(_key(c) in _HEADERS for c in row))
        body = _with_short_rows(grid)
        columns = {
            _HEADERS[_key(header)]: Cells.of(header, body[position])
            for position, header in grid.header.items()
            if _key(header) in _HEADERS
        }
        if not columns.keys() & {"same_as", "outcome"}:
            raise InputError(f"it needs a column same_as or outcome, among the headers {', '.join(_TYPES)}.")
        texts = {name: cells.spread(list(map(str, cells.values)), "str") for name, cells in columns.items()}
        dates = {"date": read_dates(columns["date"], settings.date_order)[1]} if "date" in columns else {}
        rows = pd.DataFrame(texts | dates).reindex(columns=list(_TYPES)).astype(_TYPES).dropna(how="all")
        return Corrections(_checked(rows))
    except InputError as error:
        raise InputError(f"Cannot read the corrections in {path}: {error}") from None


def corrected_approvals(approved: pd.Series, verdicts: pd.DataFrame) -> pd.Series:
    overruled = verdicts[verdicts["outcome"].isin([APPROVED, NOT_APPROVED])]
    stated = overruled[overruled["outcome"] == APPROVED].groupby("project_id")["date"].min()
    return pd.concat([approved[~approved.index.isin(overruled["project_id"])], stated])


def _with_short_rows(grid: Grid) -> pd.DataFrame:
    """People leave out a row's last, empty cells. The reader of tables takes such a line for a note, in one cell."""
    body, marks = grid.body.copy(), "," if grid.decimal == "point" else "[;\t]"
    for row, line in body.iloc[:, 0][~body.iloc[:, 1:].any(axis="columns")].items():
        cells = re.split(marks, line)[: body.shape[1]] if isinstance(line, str) else []
        body.loc[row, body.columns[: len(cells)]] = cells
    return body


def _checked(rows: pd.DataFrame) -> pd.DataFrame:
    outcome, has = rows["outcome"].map(_key, na_action="ignore").map(_SPELLINGS).astype("str"), rows.notna()
    for row, text in rows["outcome"][outcome.isna()].dropna().items():
        raise InputError(f"in row {row}, {text!r} is none of {', '.join(OUTCOMES)}.{suggest(text, list(OUTCOMES))}")
    faults = {
        "must have either same_as or an outcome": has["same_as"] == has["outcome"],
        "has same_as, so it must name either a drug or an indication": has["same_as"]
        & (has["drug"] == has["indication"]),
        "has an outcome, so it must name a drug and an indication": has["outcome"] & ~(has["drug"] & has["indication"]),
        "needs the date of its outcome, so that no earlier forecast knows of it": outcome.isin(DATED) & ~has["date"],
    }
    for fault, faulty in faults.items():
        if faulty.any():
            raise InputError(f"row {faulty.idxmax()} {fault}.")
    return rows.assign(outcome=outcome)


def _key(text: object) -> str:
    return re.sub("[^a-z]", "", str(text).casefold())


def _molecule(name: str, dictionaries: Dictionaries) -> str:
    return drug.name if (drug := dictionaries.drugs.resolve(name)) else name


def _disease(name: str, dictionaries: Dictionaries) -> Disease:
    umbrellas = {disease_key(disease.name): disease for disease in (ANY_CANCER, NO_DISEASE)}
    return umbrellas.get(disease_key(name)) or dictionaries.diseases.resolve(name) or Disease(name)
