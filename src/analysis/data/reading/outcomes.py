"""Each row's stage and status, from a phase column, a status column, or one column that holds both."""

import json
import re
from collections.abc import Mapping

import pandas as pd

from analysis.data import schema
from analysis.data.reading.cells import Cells
from analysis.data.reading.vocabulary import WITHDRAWN, stage_and_status, tidy
from analysis.data.schema import APPROVED, FAILED, FILED, ONGOING, SUCCEEDED, UNKNOWN
from analysis.errors import InputError, some
from analysis.settings import Settings

SKIP = "skip"
CHOICES = {"phase": (*schema.STAGES, SKIP), "status": (*schema.STATUSES, SKIP)}
MOST_LISTED = 30


def read_outcomes(named: Mapping[str, Cells], settings: Settings) -> pd.DataFrame:
    """`phase` and `status` for each row, either missing where the row does not say, and whether it is to `skip`."""
    said = {
        column: _understand(named[column], column, getattr(settings, f"{column}_values"), alone="phase" not in named)
        for column in CHOICES
        if column in named
    }
    first, last = next(iter(said.values())), list(said.values())[-1]
    _refuse_contradictions(first, last)
    stage = last["phase"].fillna(first["phase"])
    status = last["status"].fillna(first["status"]).mask(first["status"] == WITHDRAWN, WITHDRAWN)
    skip = (first == SKIP).any(axis="columns") | (last == SKIP).any(axis="columns")
    if (unclear := (status == WITHDRAWN) & stage.isin(schema.STAGES[:4]) & ~skip).any():
        raise InputError(
            f"'Withdrawn' stands beside a phase before filing in rows {some(stage.index[unclear])}, where it may "
            "mean a failure or a trial that never began. Map it in study.yml:\n"
            "status_values:\n  Withdrawn: failed  # or skip"
        )
    stage = stage.mask(stage.isna() & (status == WITHDRAWN), APPROVED)
    # Where one column tells both, a bare phase is one that is still running.
    status = status.replace(WITHDRAWN, FAILED).mask(status.isna() & last["phase"].notna(), ONGOING)
    status = status.mask(stage == APPROVED, SUCCEEDED)
    return pd.DataFrame({"phase": stage.mask(stage.isna() & (status == FAILED), UNKNOWN), "status": status, SKIP: skip})


def _understand(cells: Cells, column: str, mapping: Mapping[str, str], alone: bool) -> pd.DataFrame:
    mapped = {tidy(text).casefold(): _meaning_of(choice, column) for text, choice in mapping.items()}
    is_code = re.compile(r"\d+" if column == "status" and not alone else "(?!)").fullmatch  # an outcome 1 is no phase I
    texts = [tidy(value).casefold() for value in cells.values]
    meanings = [mapped.get(text) or (None if is_code(text) else stage_and_status(text)) for text in texts]
    if None in meanings:
        unknown = dict.fromkeys(tidy(v) for v, meaning in zip(cells.values, meanings, strict=True) if meaning is None)
        lines = "".join(f"\n  {json.dumps(text, ensure_ascii=False)}: {SKIP}" for text in list(unknown)[:MOST_LISTED])
        raise InputError(
            f"{cells.header!r} holds values that are no known {column}: {cells.cite(m is None for m in meanings)}.\n"
            f"Map each to one of {', '.join(CHOICES[column])} in study.yml:\n{column}_values:{lines}"
        )
    return pd.DataFrame({name: cells.spread([m[i] for m in meanings if m], "str") for i, name in enumerate(CHOICES)})


def _meaning_of(choice: str, column: str) -> tuple[str | None, str | None]:
    if meaning := (SKIP, SKIP) if choice.casefold() == SKIP else stage_and_status(choice):
        return meaning
    raise InputError(f"`{column}_values` maps to {choice!r}, which is none of {', '.join(CHOICES[column])}.")


def _refuse_contradictions(first: pd.DataFrame, last: pd.DataFrame) -> None:
    differs = (first != last) & first.notna() & last.notna() & (first != SKIP) & (last != SKIP)
    moved_on = first["phase"].isin(["III", FILED]) & last["phase"].isin([FILED, APPROVED])
    withdrawn = first["status"] == WITHDRAWN
    if (clash := (differs["phase"] & ~moved_on) | (differs["status"] & ~withdrawn)).any():
        raise InputError(
            f"phase and status contradict each other in rows {some(first.index[clash])}. If the status is that of the "
            "drug as a whole, map its values in the setting `status_values`, or name another column in `columns`."
        )
