"""A reader's own list of assets, described in the terms of the table that the model learns from."""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.data import schema
from analysis.data.assets.listing import Listing
from analysis.data.assets.matches import Matched
from analysis.data.assets.matching import match
from analysis.data.columns import Column, Role
from analysis.data.decision_inputs import inputs_under
from analysis.data.holdings import Holdings
from analysis.data.labels import phase_rows
from analysis.data.reading import shapes
from analysis.data.reading.sheet import NUMBERED, Sheet
from analysis.data.registry import Trials
from analysis.data.table import ProjectTable
from analysis.errors import InputError, InputWarning, naming, some
from analysis.settings import Settings

FICTIONAL = "The table is simulated. For real names, pass `--data ctgov-cancer` or `--data pharmaprojects`."


def read_assets(source: Path | pd.DataFrame, settings: Settings, like: ProjectTable) -> Holdings:
    """The assets of a list, in its own order. Whatever is not used or not matched is also raised as a warning."""
    sheet, holdings = read_list(source, settings, like)
    for remark in holdings.remarks:
        warnings.warn(f"{sheet.name}: {remark}", InputWarning, stacklevel=2)
    return holdings


def read_list(source: Path | pd.DataFrame, settings: Settings, like: ProjectTable) -> tuple[Sheet, Holdings]:
    """The account of a list's rows and columns, and its assets."""
    with naming(source) as title:
        listing = Listing(source, settings, like.rows, looks_up=isinstance(like.events, Trials))
        matched = match(listing.assets, like)
        assets = listing.complete(matched.assets, matched.remarks())
        typed = listing.assets.loc[assets.index]
        assets["project_id"] = _identifiers(typed, assets)
    sheet = listing.sheet(title, assets, _current_rows(assets, like), listing.typed)
    holdings = _holdings(sheet, like, settings)
    # A page shows the list's own name for a drug, and its sponsor, even if the table has no such columns.
    own = {"molecule": typed["molecule"].fillna(assets["molecule"]), "company": assets["company"]}
    own = {name: names.reset_index(drop=True) for name, names in own.items() if names.notna().any()}
    holdings = replace(holdings, described=holdings.described.assign(**own))
    return sheet, _with_matches(holdings, sheet, matched, like.source.simulated)


def _identifiers(typed: pd.DataFrame, assets: pd.DataFrame) -> pd.Series:
    """An asset is called what its list calls it, whatever its names were matched to."""
    names = typed.fillna(assets[["molecule", "indication"]])
    identifiers = shapes.identify(names, shapes.PROJECT, NUMBERED)
    if (repeated := identifiers[identifiers.duplicated(keep=False)]).any():
        rows = repeated.index[repeated == repeated.iloc[0]]
        raise InputError(f"{repeated.iloc[0]!r} is the identifier in rows {some(rows)}. Each asset needs its own.")
    return identifiers


def _current_rows(assets: pd.DataFrame, like: ProjectTable) -> pd.DataFrame:
    """Each asset's row for the phase that it is in. A filed one has its phase III row, which ended on filing."""
    dates = assets.reindex(columns=["phase_start", "outcome_date", *schema.PHASE_STARTS.values()])
    dates = dates.astype("datetime64[us]")
    current = {name: (assets["phase"] == phase) for phase, name in schema.PHASE_STARTS.items()}
    current["outcome_date"] = assets["phase"] == schema.FILED
    begun = {name: dates[name].fillna(dates["phase_start"].where(now)) for name, now in current.items()}
    projects = assets.drop(columns="phase_start", errors="ignore").assign(**begun)
    return schema.latest_rows(phase_rows(projects, like.source.phase3_ends_at))


def _holdings(sheet: Sheet, like: ProjectTable, settings: Settings) -> Holdings:
    """The rows under the table's own declarations, so that a model sees of an asset what it sees of any project."""
    inputs = {name: column for name, column in sheet.declared.items() if name in inputs_under(settings)}
    columns = {name: replace(column, unit=None) for name, column in like.columns.items()}
    columns |= {name: _as_input(column, columns.get(name)) for name, column in inputs.items()}
    rows = sheet.rows.reindex(columns=list(dict.fromkeys([*columns, schema.REVIEW])))
    rows = rows.astype(like.rows.dtypes.drop(list(inputs), errors="ignore"))
    holdings = Holdings.of(ProjectTable(rows, replace(like.source, columns=columns)))
    return holdings.take(pd.Index(holdings.rows["project_id"]).get_indexer(sheet.listed["project_id"]))


def _as_input(listed: Column, in_table: Column | None) -> Column:
    return replace(in_table or replace(listed, role=Role.DECISION), unit=listed.unit, decides=True)


def _with_matches(holdings: Holdings, sheet: Sheet, matched: Matched, simulated: bool) -> Holdings:
    rows = sheet.listed.index
    matches = matched.matches[matched.matches["row"].isin(rows)]
    matches = matches.assign(position=rows.get_indexer(matches["row"]))
    matches.insert(0, "asset", matches.pop("row").map(sheet.listed["project_id"]))
    unmatched = matched.unmatched[rows]
    remarks = [*_passed_over(sheet), *sheet.remarks, *matched.remarks()]
    if unmatched.any():
        remarks.append(f"The base rate and no rank go to: {some(sheet.listed.loc[unmatched, 'project_id'].tolist())}.")
        remarks += [FICTIONAL] * simulated
    at = tuple(np.flatnonzero(unmatched).tolist())
    return replace(holdings, matches=matches.reset_index(drop=True), unmatched_at=at, remarks=tuple(remarks))


def _passed_over(sheet: Sheet) -> list[str]:
    unused = sheet.columns[sheet.columns["kind"].str.startswith("not used") & (sheet.columns["filled"] != 0)]
    left_out = sheet.left_out.groupby("reason")["row"].agg(list)
    return [
        *(f"Not scored ({why}): row{'s' * (len(rows) > 1)} {some(rows)}." for why, rows in left_out.items()),
        *(f"{column.header!r} is {column.kind}." for column in unused.itertuples()),
    ]
