"""What a model is handed. Rows reach a model through `for_comparison`, `known_at_start` or `known` alone."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import pandas as pd

from analysis.data import schema
from analysis.data.columns import Column, Known, Role
from analysis.data.table import ProjectTable

type Columns = Mapping[str, Column]


def for_comparison(table: ProjectTable, keep: Collection[str] = (), drop: Collection[str] = ()) -> list[str]:
    """The columns of the paper's protocol, late features included. The ladder varies them with `keep` and `drop`."""
    return [
        name
        for name, column in table.columns.items()
        if name in keep or (name not in drop and _is_usable(name, column) and column.known != Known.CURRENT)
    ]


def late_features(table: ProjectTable) -> list[str]:
    """Those of them that can hold something recorded after a phase began."""
    columns, described = table.columns, table.rows[for_comparison(table)]
    names = schema.category_columns(described) + schema.feature_columns(described)
    return [name for name in names if columns[name].is_late]


def known_at_start(table: ProjectTable) -> pd.DataFrame:
    """The rows of the comparison without their late features: each row as it stood when its phase began."""
    columns = table.columns
    columns = {name: columns[name] for name in for_comparison(table) if columns[name].known != Known.EXPORT}
    rows = table.rows[list(columns)]
    rows = table.events.at_start(rows) if table.events else rows
    return without_own_phase(before_own_dates(rows, columns, rows["phase_start"]), columns, True)


def known(table: ProjectTable) -> ProjectTable:
    """The table as a forecast may see it. Apply it to each view of the past, too.

    A forecast learns from how projects looked while they ran. So it sees no decision input, nothing that exists for
    today alone, nothing that the row's own phase will bring, and no present state of a project that is decided.
    """
    columns = {name: column for name, column in table.columns.items() if _is_foreseen(name, column)}
    rows = without_own_phase(table.rows[list(columns)], columns, True)
    running = rows["status"] == schema.ONGOING
    changing = {name: rows[name].where(running) for name, column in columns.items() if column.known == Known.CURRENT}
    return replace(table, rows=rows.assign(**changing), snapshots=tuple(map(known, table.snapshots)))


def without_own_phase(rows: pd.DataFrame, columns: Columns, where: pd.Series | bool) -> pd.DataFrame:
    """Blank, on the rows that `where` marks, all that is known only once their phase or a later one has ended."""
    number = schema.phase_number(rows["phase"])
    ahead = {name: number <= schema.STAGES.index(column.phase) for name, column in columns.items() if column.phase}
    return rows.assign(**{name: rows[name].mask(hidden & where) for name, hidden in ahead.items()})


def before_own_dates(rows: pd.DataFrame, columns: Columns, date: pd.Timestamp | pd.Series) -> pd.DataFrame:
    """Undo each dated feature that cannot be shown to have been true by `date`.

    A yes/no feature reads "no" until its date, even where it is blank: a blank that only some projects keep would
    say which ones never got the "yes".
    """
    hidden = {}
    for name, column in columns.items():
        if column.dated_by in rows and name not in schema.STATE:
            before = False if pd.api.types.is_bool_dtype(rows[name]) else None
            hidden[name] = rows[name].where(rows[column.dated_by] <= date, before)
    return rows.assign(**hidden)


def _is_usable(name: str, column: Column) -> bool:
    # A withheld category still groups the rows and names them. Models pass over it: see `ProjectTable.withheld`.
    structure = name in schema.IDENTITY or (name in schema.STATE and name != schema.REVIEW)
    return structure or column.is_modelled or column.role == Role.CATEGORY


def _is_foreseen(name: str, column: Column) -> bool:
    planned = column.decides and column.known != Known.PHASE_END
    return _is_usable(name, column) and column.known != Known.EXPORT and not planned
