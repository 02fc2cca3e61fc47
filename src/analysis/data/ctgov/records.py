"""`Studies`: the registry's records as tidy tables, the same by whichever route they came."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

import pandas as pd

from analysis.data.ctgov.values import BadValueError, Parser, date, flag, nct_id, number, one_of, position, text, word
from analysis.errors import InputError

PHASES = ("EARLY_PHASE1", "PHASE1", "PHASE1_PHASE2", "PHASE2", "PHASE2_PHASE3", "PHASE3", "PHASE4", "NA")
STATUSES = (
    *("NOT_YET_RECRUITING", "RECRUITING", "ENROLLING_BY_INVITATION", "ACTIVE_NOT_RECRUITING", "SUSPENDED"),
    *("COMPLETED", "TERMINATED", "WITHDRAWN", "UNKNOWN", "WITHHELD"),
    *("AVAILABLE", "NO_LONGER_AVAILABLE", "TEMPORARILY_NOT_AVAILABLE", "APPROVED_FOR_MARKETING"),  # expanded access
)
_certainty = one_of(("ACTUAL", "ESTIMATED"))

# Every table begins with `nct_id`. A column that a route lacks is there, and blank.
COLUMNS: dict[str, dict[str, Parser]] = {
    "studies": {
        "title": text,
        "official_title": text,
        "acronym": text,
        "study_type": one_of(("INTERVENTIONAL", "OBSERVATIONAL", "EXPANDED_ACCESS")),
        "phase": one_of(PHASES),
        "status": one_of(STATUSES),
        "why_stopped": text,
        "first_posted": date,
        "last_updated": date,  # the day that the update was posted
        "last_verified": date,
        "results_posted": date,
        "start": date,
        "start_type": _certainty,
        "primary_completion": date,
        "primary_completion_type": _certainty,
        "completion": date,
        "completion_type": _certainty,
        "enrollment": number,
        "enrollment_type": _certainty,
        "allocation": word,
        "model": word,
        "masking": word,
        "purpose": word,
        "healthy_volunteers": flag,
        "has_dmc": flag,  # a data monitoring committee
    },
    # `intervention` and `arm` count from 0 within a study.
    "interventions": {"intervention": position, "type": word, "name": text, "description": text},
    "other_names": {"intervention": position, "name": text},
    "arms": {"arm": position, "type": word, "label": text},
    "assignments": {"arm": position, "intervention": position},
    "conditions": {"name": text},
    "mesh_terms": {"kind": text, "term": text},  # the registry's own tags, of the kind `condition` or `intervention`
    "sponsors": {"name": text, "agency_class": word, "lead": flag},
    # The statistical analyses that were posted for primary outcomes. `<0.001` is a `p_value` and its `p_modifier`.
    "results": {"outcome": text, "hypothesis": word, "p_modifier": text, "p_value": number},
}

_NEEDED = {name.replace("_", " "): ("studies", name) for name in ("status", "phase", "start", "first_posted")}
_NEEDED |= {name: (name, "name") for name in ("interventions", "conditions", "sponsors")}

type Tables = dict[str, pd.DataFrame]


class IncompleteError(InputError):
    """The records lack something without which no project can be derived."""


@dataclass(frozen=True, eq=False)
class Studies:
    """Records as they stood on the day `known_at`, with the columns in `COLUMNS` and the API's terms.

    `filters` says in words how they were selected. It is empty if they are all of the registry's drug trials.
    """

    studies: pd.DataFrame
    interventions: pd.DataFrame
    other_names: pd.DataFrame
    arms: pd.DataFrame
    assignments: pd.DataFrame
    conditions: pd.DataFrame
    mesh_terms: pd.DataFrame
    sponsors: pd.DataFrame
    results: pd.DataFrame
    known_at: pd.Timestamp
    filters: tuple[str, ...] = ()

    @classmethod
    def of(cls, parts: Iterable[Tables], known_at: pd.Timestamp | None = None, filters: Iterable[str] = ()) -> Self:
        """Join pages or files, each from `tidy`. Of a study that is in several, the latest update is kept.

        Without `known_at`, the records are dated by the last day on which any of them was posted or updated.
        """
        parts = list(parts)
        _require_content(parts)
        versions = pd.concat([part["studies"].assign(part=i) for i, part in enumerate(parts)], ignore_index=True)
        latest = versions.sort_values("last_updated", kind="stable", na_position="first")
        latest = latest.drop_duplicates("nct_id", keep="last")
        tables = {"studies": latest.drop(columns="part")}
        for name in COLUMNS.keys() - {"studies"}:
            rows = pd.concat([part[name].assign(part=i) for i, part in enumerate(parts)], ignore_index=True)
            tables[name] = rows.merge(latest[["nct_id", "part"]]).drop(columns="part")
        posted = latest[["first_posted", "last_updated", "results_posted"]].max().max()
        if known_at and known_at < posted:
            raise InputError(f"the records cannot be of {known_at:%Y-%m-%d}: one was posted on {posted:%Y-%m-%d}")
        known_at = known_at or posted
        ordered = {name: rows.sort_values("nct_id", kind="stable", ignore_index=True) for name, rows in tables.items()}
        return cls(**ordered, known_at=pd.Timestamp(known_at).normalize(), filters=tuple(filters))

    def tables(self) -> Tables:
        return {name: getattr(self, name) for name in COLUMNS}

    def __len__(self) -> int:
        return len(self.studies)

    def __repr__(self) -> str:
        return f"<{len(self):,} studies as of {self.known_at:%Y-%m-%d}>"


def _require_content(parts: list[Tables]) -> None:
    """Any one study may lack a field. Where all do, it was left out of the download or the registry has moved it."""
    if all(part["studies"].empty for part in parts):
        raise IncompleteError("there are no studies")
    missing = [
        what for what, (table, column) in _NEEDED.items() if all(part[table][column].isna().all() for part in parts)
    ]
    if missing:
        raise IncompleteError(f"no study gives its {', '.join(missing)}")


def tidy(raw: Mapping[str, pd.DataFrame]) -> Tables:
    """Every table with every column, typed, from as many of them as a route has, in the route's own spelling."""
    return {name: _typed(raw.get(name, pd.DataFrame()), columns) for name, columns in COLUMNS.items()}


def _typed(raw: pd.DataFrame, columns: Mapping[str, Parser]) -> pd.DataFrame:
    raw = raw.reindex(columns=["nct_id", *columns]).reset_index(drop=True)
    typed = {}
    for column, parse in {"nct_id": nct_id, **columns}.items():
        try:
            typed[column] = parse(raw[column])
        except BadValueError as error:
            place = "" if column == "nct_id" else f"in {raw.nct_id[error.row]}, the {column.replace('_', ' ')} "
            raise InputError(f"{place}{error}") from None
    return pd.DataFrame(typed).drop_duplicates(ignore_index=True)
