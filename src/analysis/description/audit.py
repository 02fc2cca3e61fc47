"""What is in the table, and what is missing from it."""

from dataclasses import asdict

import pandas as pd

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.columns import Column, Known, Role
from analysis.data.kinds import kind_of
from analysis.data.labels import label_grid
from analysis.data.schema import FAILED, ONGOING, PHASES, STATUSES, SUCCEEDED
from analysis.data.table import ProjectTable
from analysis.data.visibility import for_comparison
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment
from analysis.features.design import Encoder
from analysis.features.little import little_test
from analysis.features.names import derived_meaning, feature_label
from analysis.features.track_records import TrackRecords
from analysis.validation import published
from analysis.validation.metrics import wilson


class Audit(Contents):
    """Counts, columns and blanks."""

    def __init__(self, experiment: Experiment) -> None:
        self.experiment = experiment
        self.table = experiment.table
        self._clinical = self.table.rows[self.table.rows["phase"].isin(PHASES)]

    def label_grid(self) -> pd.DataFrame:
        """The label that each stage and status gives each phase."""
        return label_grid(self.table.source.phase3_ends_at)

    def counts(self) -> pd.DataFrame:
        """Projects by phase and status, and the success rate of the decided ones with 95% bounds."""
        counts = pd.crosstab(self._clinical["phase"], self._clinical["status"]).reindex(columns=STATUSES, fill_value=0)
        decided = counts[SUCCEEDED] + counts[FAILED]
        low, high = wilson(counts[SUCCEEDED], decided)
        counts = counts.assign(rate=counts[SUCCEEDED] / decided, low=low, high=high).rename_axis(columns=None)
        return counts.assign(published_ongoing=pd.Series(published.ONGOING)).reset_index()

    def sizes(self) -> pd.Series:
        """How many clinical projects there are, and how many distinct values each category has."""
        names = [name for name in (*schema.IDENTITY, *schema.CATEGORIES) if name in self._clinical]
        distinct = {name: self._clinical[name].drop_duplicates() for name in names}
        return pd.Series(
            {
                name: (schema.members(cells) if name in schema.CATEGORIES else cells).nunique()
                for name, cells in distinct.items()
            }
        )

    def outside(self) -> pd.DataFrame:
        """The source's rows that are in no clinical phase, by reason."""
        reasons = {schema.PRECLINICAL: "preclinical", schema.UNKNOWN: "phase not given"}
        found = pd.concat([self.table.rows["phase"].map(reasons).dropna(), self.table.left_out["reason"]])
        return found.value_counts().rename_axis("reason").rename("rows").reset_index()

    def excluded(self) -> pd.DataFrame:
        """The columns that no model sees, and why."""
        found = pd.DataFrame(self.table.withheld.items(), columns=["column", "reason"])
        return found.assign(label=[self.table.label(name) for name in found["column"]])

    def dictionary(self) -> pd.DataFrame:
        """Each category and feature: its kind, how the models use it, and the share of rows that can have it and do.

        The table's own columns come first, and then the track records that are derived from them.
        """
        columns = self.table.columns
        own = pd.DataFrame(
            {
                "column": name,
                "label": self.table.label(name),
                "kind": kind_of(self._clinical[name]),
                "use": _use(columns[name]),
                "known": columns[name].when,
                "filled": self._possible(name)[name].notna().mean(),
                "meaning": self.table.source.notes.get(name, ""),
            }
            for name in self._columns()
        )
        return pd.concat([own, self._derived()], ignore_index=True)

    def missingness(self) -> pd.DataFrame:
        """The share of blanks in each column that has any, by phase and status, with 95% bounds."""
        modelled = for_comparison(self.table)
        frames = [
            rows[name].isna().groupby([rows["phase"], rows["status"]]).agg(missing="mean", n="size").assign(column=name)
            for name in self._columns()
            if name in modelled and (rows := self._possible(name))[name].isna().any()
        ]
        if not frames:
            raise UnsupportedError("No column has a blank, so there is no missingness to study.")
        blanks = pd.concat(frames).reset_index()
        low, high = wilson(blanks["missing"] * blanks["n"], blanks["n"])
        return blanks.assign(low=low, high=high, label=blanks["column"].map(self.table.label))

    def little(self) -> pd.DataFrame:
        """Little's test on each phase's decided projects."""
        phases = sorted(set(self._clinical.loc[self._clinical["status"] != ONGOING, "phase"]))
        tests = self.experiment.map(_little, [(phase,) for phase in phases], "Testing the missingness")
        return pd.DataFrame(tests, columns=["phase", "statistic", "df", "p_value", "patterns"])

    def _derived(self) -> pd.DataFrame:
        records = TrackRecords(skip=tuple(self.table.withheld)).fit_transform(self._clinical)
        return pd.DataFrame(
            {
                "column": name,
                "label": feature_label(self.table, name),
                "kind": "yes/no" if name.endswith(":elsewhere") else "number",
                "use": "derived feature",
                "known": "from other projects' outcomes",
                "filled": filled,
                "meaning": derived_meaning(self.table, name),
            }
            for name, filled in records.notna().mean().items()
        )

    def _columns(self) -> list[str]:
        return [*schema.category_columns(self._clinical), *schema.feature_columns(self._clinical)]

    def _possible(self, name: str) -> pd.DataFrame:
        """The rows that could have a value: a `phase2_x` is not missing from a phase I row."""
        first = self.table.columns[name].phase or "I"
        return self._clinical[schema.phase_number(self._clinical["phase"]) > PHASES.index(first)]


def _little(table: ProjectTable, phase: str) -> dict[str, object]:
    rows = table.decided(phase)[for_comparison(table)]
    return {"phase": phase, **asdict(little_test(Encoder().fit_transform(rows[schema.feature_columns(rows)])))}


def _use(column: Column) -> str:
    if column.withheld:
        return "kept out"
    if column.role == Role.FEATURE and column.is_late:
        return "forecasts only" if column.known == Known.CURRENT else "late feature"
    return "track record" if column.role == Role.CATEGORY else str(column.role)
