"""The projects to forecast: a table's own pipeline, or a reader's list."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.data import schema
from analysis.data.columns import Role
from analysis.data.schema import FILED, ONGOING
from analysis.data.table import ProjectTable
from analysis.data.visibility import known

DEFAULT_UNIT = "$M"  # that of the cost model


@dataclass(frozen=True, eq=False, repr=False)
class Holdings:
    """On-going projects, with what a model may see kept apart from what decisions read. All are numbered from 0.

    Attributes:
        rows: What a model may see. `phase` is I, II, III or filed; a filed project's `phase_start` is its filing.
        inputs: The decision inputs that the projects have. A `phase2_cost` stands only where phase II is not over.
        described: What a page may show: the names, categories and features, also those that no forecast sees.
        unit: The one unit of all the money among the inputs. It is empty if that is unknown, or they differ.
        matches: How the names of a list were resolved, with each project's `position`.
        unmatched_at: The positions of the projects with a name that has no match.
        remarks: Sentences on how a list was read.
    """

    rows: pd.DataFrame
    inputs: pd.DataFrame
    described: pd.DataFrame
    unit: str = DEFAULT_UNIT
    matches: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"position": np.empty(0, dtype=int)}))
    unmatched_at: tuple[int, ...] = ()
    remarks: tuple[str, ...] = ()

    @classmethod
    def of(cls, table: ProjectTable) -> Self:
        """The projects of `table` that are running in a clinical phase, or under review."""
        rows, columns = table.rows, table.columns
        filed = rows.reindex(columns=[schema.REVIEW])[schema.REVIEW] == ONGOING
        state = {
            "phase": rows["phase"].mask(filed, FILED),
            "status": ONGOING,
            "phase_start": rows["phase_start"].mask(filed, rows["outcome_date"]),
            "outcome_date": rows["outcome_date"].mask(filed),
        }
        stage = schema.phase_number(state["phase"])
        inputs = {
            name: rows[name].where(stage <= schema.STAGES.index(column.phase)) if column.phase else rows[name]
            for name, column in columns.items()
            if column.role == Role.DECISION or column.decides
        }
        described = rows[table.having(Role.IDENTITY, Role.CATEGORY, Role.FEATURE)]
        seen = known(replace(table, snapshots=())).rows
        frames = seen.assign(**state), pd.DataFrame(inputs, index=rows.index), described.assign(**state)
        running = filed | schema.is_ongoing(rows)
        seen, decisions, described = (frame[running].reset_index(drop=True) for frame in frames)
        units = {columns[name].unit for name in inputs} - {None} or {DEFAULT_UNIT}
        return cls(seen, decisions, described, str(units.pop()) if len(units) == 1 else "")

    @property
    def unmatched(self) -> NDArray:
        """A mask of the projects that get the base rate and no rank."""
        return np.isin(np.arange(len(self)), self.unmatched_at)

    def take(self, positions: ArrayLike) -> Self:
        """The projects at these positions, or under this mask, numbered afresh."""
        taken = pd.Index(np.arange(len(self))[np.asarray(positions)])
        rows, inputs, described = (
            frame.iloc[taken].reset_index(drop=True) for frame in (self.rows, self.inputs, self.described)
        )
        matches = self.matches.merge(pd.DataFrame({"position": taken, "new": range(len(taken))}))
        matches = matches.assign(position=matches.pop("new"))
        unmatched = tuple(np.flatnonzero(self.unmatched[taken]).tolist())
        return replace(self, rows=rows, inputs=inputs, described=described, matches=matches, unmatched_at=unmatched)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Holdings: {len(self):,} projects>"
