"""Settle each column's specification once, from the source's word, the values and the user's settings."""

from dataclasses import replace

from analysis.data import schema
from analysis.data.columns import DECISION_INPUT, Column, Known, Role, by_name
from analysis.data.screening.giveaways import find_giveaways
from analysis.data.screening.present_state import find_present_state
from analysis.data.table import ProjectTable
from analysis.errors import InputError
from analysis.settings import Settings, suggest

DROPPED = "named in drop_columns"
_KNOWN = {"start": Known.START, "current": Known.CURRENT, "export": Known.EXPORT}


def screened(table: ProjectTable, settings: Settings) -> ProjectTable:
    """The table with its columns as every analysis takes them. A finding can only keep a column from the models."""
    _check_names(table, settings)
    table = table.with_columns(_overruled(table, settings))
    vouched = {*settings.keep_columns, *settings.column_known}
    rows = table.rows
    candidates = {
        name: column
        for name, column in table.columns.items()
        if name in schema.feature_columns(rows) and column.is_modelled and column.known != Known.CURRENT
        if name not in vouched
    }
    found = find_giveaways(rows, candidates)
    if not table.source.dates_its_columns:
        undated = [name for name, column in candidates.items() if not column.is_late and name not in found]
        found |= find_present_state(table, undated)
    return table.with_columns({name: _suspect(candidates[name], why) for name, why in found.items()})


def suspects(table: ProjectTable) -> list[str]:
    """The columns that are withheld for what their values betray."""
    return [name for name, why in table.withheld.items() if why != DROPPED]


def _suspect(column: Column, why: str) -> Column:
    return replace(column, role=Role.OUTCOME, known=Known.EXPORT, withheld=why)


def _overruled(table: ProjectTable, settings: Settings) -> dict[str, Column]:
    columns = table.columns
    for name, column in columns.items():
        named = replace(by_name(name, columns, settings.cost_column), unit=column.unit)
        if name in (settings.cost_column, settings.value_column) and not column.decides:
            column = replace(DECISION_INPUT, unit=column.unit)
        elif named.decides and named.phase:
            column = replace(column, decides=True)
        if name in settings.keep_columns and column.withheld:
            column = named
        if role := settings.column_roles.get(name):
            column = replace(column, role=Role(role), known=named.known if named.phase else _usual(Role(role), named))
        if when := settings.column_known.get(name):
            phase = None if when in _KNOWN else when.removeprefix("phase ")
            column = replace(column, known=_KNOWN.get(when, Known.PHASE_END), phase=phase, dated_by=None)
        columns[name] = replace(column, withheld=DROPPED) if name in settings.drop_columns else column
    return columns


def _usual(role: Role, named: Column) -> Known:
    if role in (Role.DECISION, Role.OUTCOME):
        return Known.EXPORT
    return Known.OWN_DATE if named.dated_by else Known.START


def _check_names(table: ProjectTable, settings: Settings) -> None:
    """A misspelt name in `drop_columns` would otherwise leave the column in every model."""
    features = schema.feature_columns(table.rows)
    for setting in ("column_roles", "column_known", "keep_columns", "drop_columns"):
        known = features + (schema.category_columns(table.rows) if setting.endswith("_columns") else [])
        for name in getattr(settings, setting):
            if name not in known:
                raise InputError(f"{setting} names {name!r}, which is no feature of the table.{suggest(name, known)}")
