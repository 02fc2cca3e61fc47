"""The project table, as every analysis receives it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from analysis.data import schema
from analysis.data.columns import Column, Role, by_name
from analysis.data.events import Events
from analysis.data.frames import Copied, fingerprint_of
from analysis.data.labels import Phase3End
from analysis.errors import UnsupportedError


@dataclass(frozen=True)
class Source:
    """Where a table comes from, and what the source declares about it."""

    name: str
    phase3_ends_at: Phase3End = "filing"
    simulated: bool = False
    credit: str = ""
    caveat: str = ""  # what a reader must know on every page
    remarks: tuple[str, ...] = ()  # sentences on how a file was read
    forward_caveat: str = ""  # what a reader must know about a forward test on it
    history_caveat: str = ""  # and about anything that is learned from its earlier exports
    tells_failures: bool = True  # if not, `failed` means only that some of a project's work stopped
    columns: Mapping[str, Column] = field(default_factory=dict)  # for any other column, its name speaks
    dates_its_columns: bool = False  # it knows when each was known, so none is tested for holding a present state
    labels: Mapping[str, str] = field(default_factory=dict)  # column -> what to call it on a page
    notes: Mapping[str, str] = field(default_factory=dict)  # column -> what it means


@dataclass(frozen=True, eq=False, repr=False)
class ProjectTable:
    """One row a project and phase. It never changes: `with_rows` and `with_columns` make another.

    Attributes:
        rows: `project_id`, `phase`, `status`, `phase_start` and `outcome_date` for that phase; then the other
            `columns`. Features are float, `boolean` or `str`. A phase III row has a `review_status` once it is filed.
        known_at: The day that the table describes, where it is known.
        snapshots: Earlier exports of the same table, oldest first, each with its own `known_at`.
        left_out: The source's rows that are not in `rows`: `row` number and `reason`.
        events: The trials that the rows were derived from, if the source has them.
        is_selection: Whether some of the source's projects were left out, which then stay out of its past too.
    """

    rows: Copied = Copied()
    source: Source = Source("DataFrame")
    known_at: pd.Timestamp | None = None
    snapshots: tuple[ProjectTable, ...] = ()
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"row": [], "reason": []}))
    events: Events | None = None
    is_selection: bool = False

    def __post_init__(self) -> None:
        rows = self.rows
        rows = rows.assign(**{name: pd.NaT for name in ("phase_start", "outcome_date") if name not in rows})
        vars(self)["_columns"] = {name: self.source.columns.get(name) or by_name(name, rows) for name in rows}
        object.__setattr__(self, "rows", _in_order(_without_later_phases(rows, self.columns)))

    def __repr__(self) -> str:
        return f"<ProjectTable {self.source.name}: {self.n_projects:,} projects>"

    @property
    def columns(self) -> dict[str, Column]:
        """Each column's role, and from when it was known."""
        return dict(vars(self)["_columns"])

    @property
    def withheld(self) -> dict[str, str]:
        """The columns that are kept from every model by a finding or a setting, each with the reason."""
        return {name: column.withheld for name, column in self.columns.items() if column.withheld}

    def having(self, *roles: Role) -> list[str]:
        """The columns with one of these roles."""
        return [name for name, column in self.columns.items() if column.role in roles]

    def decided(self, phase: str) -> pd.DataFrame:
        """The projects that passed or failed `phase`."""
        rows = self.rows
        return rows[(rows["phase"] == phase) & schema.is_decided(rows)]

    def ongoing(self) -> pd.DataFrame:
        """The projects that are running in a clinical phase."""
        rows = self.rows
        return rows[schema.is_ongoing(rows)]

    def with_rows(self, rows: pd.DataFrame) -> Self:
        """The table with other rows. A project that they leave out leaves its past too."""
        if rows.empty:
            raise UnsupportedError("No project is left in this selection.")
        whole = self.rows["project_id"].isin(rows["project_id"]).all()
        # A project that only a snapshot lists cannot be judged by the selection, so it goes as soon as any other does.
        snapshots = tuple(
            replace(s, rows=s.rows[s.rows["project_id"].isin(rows["project_id"]) | whole], is_selection=not whole)
            for s in self.snapshots
        )
        plain = {"integer": "float64", "bool": "boolean", "category": "str"}
        rows = rows.astype({name: to for kind, to in plain.items() for name in rows.select_dtypes(kind)})
        return replace(self, rows=rows, snapshots=snapshots, is_selection=self.is_selection or not whole)

    def with_columns(self, columns: Mapping[str, Column]) -> Self:
        """The table, and its snapshots, with these columns declared anew."""
        source = replace(self.source, columns={**self.source.columns, **columns})
        return replace(self, source=source, snapshots=tuple(s.with_columns(columns) for s in self.snapshots))

    @property
    def n_projects(self) -> int:
        """How many projects have entered a clinical phase."""
        rows = self.rows
        return rows.loc[rows["phase"].isin(schema.PHASES), "project_id"].nunique()

    @property
    def grouping(self) -> str | None:
        """The column that ties related projects together."""
        return next((name for name in ("molecule", "mechanism") if name in self.columns), None)

    def label(self, name: str) -> str:
        """What to call a column on a page."""
        if name in self.source.labels:
            return self.source.labels[name]
        phase = by_name(name, ()).phase
        words = f"Phase {phase} {name.partition('_')[2]}" if phase else name
        return (words[:1].upper() + words[1:]).replace("_", " ")

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the table holds, whatever file it came from."""
        source = self.source
        past = [snapshot.fingerprint for snapshot in self.snapshots], self.events and self.events.fingerprint
        declared = source.phase3_ends_at, source.tells_failures, self.known_at, self.columns, self.is_selection
        return hashlib.sha256(repr((fingerprint_of(self.rows), declared, past)).encode()).hexdigest()


def _without_later_phases(rows: pd.DataFrame, columns: Mapping[str, Column]) -> pd.DataFrame:
    """That a project has a phase II value at all gives its phase I away, so a row keeps only what its phase could know.

    The plans of a project that is still running give nothing away, and stay.
    """
    number, running = schema.phase_number(rows["phase"]), rows["status"] == schema.ONGOING
    rows = rows.astype({"phase_start": "datetime64[us]", "outcome_date": "datetime64[us]"})
    kept = {
        name: rows[name].where((number >= schema.STAGES.index(column.phase)) | (running & column.decides))
        for name, column in columns.items()
        if column.phase
    }
    return rows.assign(outcome_date=rows["outcome_date"].mask(running), **kept)


def _in_order(rows: pd.DataFrame) -> pd.DataFrame:
    """One fixed order keeps results independent of how a file was sorted."""
    key = ["project_id", "phase"]
    return rows.sort_values(key, key=lambda names: names.str.lower(), kind="stable", ignore_index=True)
