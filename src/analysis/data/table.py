"""The project table, as every analysis receives it."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import pandas as pd

from analysis.data import schema
from analysis.data.labels import Phase3End
from analysis.errors import UnsupportedError


@dataclass(frozen=True)
class Source:
    """Where a table comes from, and what the source declares about it."""

    name: str
    phase3_ends_at: Phase3End = "filing"
    simulated: bool = False
    credit: str = ""
    forward_caveat: str = ""  # what a reader must know about a forward test on it
    late: tuple[str, ...] = ()  # undated features that describe the day of the export, not the start of a phase
    labels: Mapping[str, str] = field(default_factory=dict)  # column -> what to call it on a page
    notes: Mapping[str, str] = field(default_factory=dict)  # column -> what it means


@dataclass(frozen=True, eq=False, repr=False)
class ProjectTable:
    """One row a project and phase.

    Attributes:
        rows: `project_id`, `phase`, `status`, `phase_start` and `outcome_date` for that phase; then `molecule`, the
            categories and the features that the source has. Features are float, `boolean` or `str`; any other
            datetime column is the `x_date` of a feature `x`.
        known_at: The day that the table describes, where it is known.
        snapshots: Earlier exports of the same table, oldest first, each with its own `known_at`.
        left_out: The source's rows that are not in `rows`: `row` number and `reason`.
    """

    rows: pd.DataFrame
    source: Source
    known_at: pd.Timestamp | None = None
    snapshots: tuple["ProjectTable", ...] = ()
    left_out: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"row": [], "reason": []}))

    def __post_init__(self) -> None:
        object.__setattr__(self, "rows", _without_hindsight(self.rows))

    def __repr__(self) -> str:
        return f"<ProjectTable {self.source.name}: {self.n_projects:,} projects>"

    def decided(self, phase: str) -> pd.DataFrame:
        """The projects that passed or failed `phase`."""
        return self.rows[(self.rows["phase"] == phase) & schema.is_decided(self.rows)]

    def ongoing(self) -> pd.DataFrame:
        """The projects that are running in a clinical phase."""
        return self.rows[schema.is_ongoing(self.rows)]

    def with_rows(self, rows: pd.DataFrame) -> Self:
        """The table with other rows. A project that they leave out leaves the snapshots too."""
        if rows.empty:
            raise UnsupportedError("No project is left in this selection.")
        gone = self.rows.loc[~self.rows["project_id"].isin(rows["project_id"]), "project_id"]
        # A project that only a snapshot lists cannot be judged by the selection, so it goes as soon as any other does.
        kept = [s.rows[s.rows["project_id"].isin(rows["project_id"]) | gone.empty] for s in self.snapshots]
        snapshots = tuple(replace(s, rows=part) for s, part in zip(self.snapshots, kept, strict=True))
        plain = dict.fromkeys(rows.select_dtypes("integer"), "float64") | dict.fromkeys(
            rows.select_dtypes(bool), "boolean"
        )
        return replace(
            self, rows=rows.astype(plain | dict.fromkeys(rows.select_dtypes("category"), "str")), snapshots=snapshots
        )

    @property
    def n_projects(self) -> int:
        """How many projects have entered a clinical phase."""
        return self.rows.loc[self.rows["phase"].isin(schema.PHASES), "project_id"].nunique()

    @property
    def grouping(self) -> str | None:
        """The column that ties related projects together."""
        return next((name for name in ("molecule", "mechanism") if name in self.rows), None)

    def label(self, column: str) -> str:
        """What to call a column on a page."""
        if column in self.source.labels:
            return self.source.labels[column]
        phase = schema.phase_of(column)
        words = f"Phase {phase} {column.partition('_')[2]}" if phase else column
        return (words[:1].upper() + words[1:]).replace("_", " ")

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all that the table holds, whatever file it came from."""
        digest = hashlib.sha256(pd.util.hash_pandas_object(self.rows, index=False).to_numpy().tobytes())
        declared = (self.source.phase3_ends_at, self.source.late, self.known_at)
        types = [(name, str(dtype)) for name, dtype in self.rows.dtypes.items()]
        digest.update(repr((declared, types, [snapshot.fingerprint for snapshot in self.snapshots])).encode())
        return digest.hexdigest()


def _without_hindsight(rows: pd.DataFrame) -> pd.DataFrame:
    """Put rows in one order, and blank what no row may know.

    That a project has a `phase2_x` at all gives its phase I away, so each row sees its own and earlier phases only.
    The fixed order keeps results independent of how a file was sorted.
    """
    number = schema.phase_number(rows["phase"])
    rows = rows.assign(**{name: pd.NaT for name in ("phase_start", "outcome_date") if name not in rows})
    rows = rows.astype({"phase_start": "datetime64[us]", "outcome_date": "datetime64[us]"})
    rows["outcome_date"] = rows["outcome_date"].mask(rows["status"] == schema.ONGOING)
    for name in rows:
        if phase := schema.phase_of(name):
            rows[name] = rows[name].where(number >= schema.STAGES.index(phase))
    return rows.sort_values(
        ["project_id", "phase"], key=lambda names: names.str.lower(), kind="stable", ignore_index=True
    )
