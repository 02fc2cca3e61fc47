"""A table's past as dated events, from which its rows can be derived for any day."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import pandas as pd

from analysis.data import schema
from analysis.data.frames import Copied, fingerprint_of

KEY = ["project_id", "phase"]


class Events(ABC):
    """What happened, and when. It never changes once it is made.

    Attributes:
        dates_every_value: Whether even a blank in `rows` is as it was on the day, and not today's.
    """

    dates_every_value: ClassVar[bool] = False

    @abstractmethod
    def until(self, date: pd.Timestamp) -> Self:
        """The events that were known on `date`, as they were known then."""

    @abstractmethod
    def rows(self) -> pd.DataFrame:
        """One row a project and phase."""

    @property
    @abstractmethod
    def fingerprint(self) -> str:
        """A hash of all the events."""

    def trials(self) -> pd.DataFrame | None:
        """The trials for a reader, oldest first: `project_id`, `phase`, `status`, `start`, `end` and more."""
        return None

    def at_start(self, rows: pd.DataFrame) -> pd.DataFrame:
        """`rows` described by the events up to the start of each one's phase, if they are not so already."""
        return rows


@dataclass(frozen=True, eq=False, repr=False)
class Attempts(Events):
    """Trials, or other attempts at a phase: rows of a project table in which a project and phase may repeat.

    Examples:
        >>> trials = pd.DataFrame({"project_id": "A", "phase": "II", "status": ["failed", "ongoing"], "size": [40, 90]})
        >>> trials["phase_start"] = pd.to_datetime(["2012", "2017"])
        >>> trials["outcome_date"] = pd.to_datetime(["2014", None])
        >>> for year in ("2013", "2015", "2018"):
        ...     print(year, *Attempts(trials).until(pd.Timestamp(year)).rows().iloc[0][["status", "size"]])
        2013 ongoing 40
        2015 failed 40
        2018 ongoing 90
    """

    attempts: Copied = Copied()

    def until(self, date: pd.Timestamp) -> Self:
        return replace(self, attempts=begun_by(self.attempts, date))

    def rows(self) -> pd.DataFrame:
        """The attempt that decides each phase, under its own label: a success, else a running one, else a failure."""
        attempts = self.attempts.assign(phase_start=self.attempts.groupby(KEY)["phase_start"].transform("min"))
        precedence = attempts["status"].map({schema.SUCCEEDED: 0, schema.ONGOING: 1, schema.FAILED: 2})
        rank = pd.DataFrame({"status": precedence, "end": attempts["outcome_date"]})
        best_first = rank.sort_values(["status", "end"], ascending=[True, False], kind="stable").index
        return attempts.loc[best_first].drop_duplicates(KEY).sort_index()

    def trials(self) -> pd.DataFrame:
        attempts = self.attempts.sort_values("phase_start", kind="stable")
        return attempts.assign(start=attempts["phase_start"], end=attempts["outcome_date"])

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(self.attempts.sort_values([*KEY, "phase_start", "outcome_date"], kind="stable"))

    def at_start(self, rows: pd.DataFrame) -> pd.DataFrame:
        first = self.attempts.dropna(subset="phase_start").sort_values("phase_start", kind="stable")
        first = rows[KEY].merge(first.drop_duplicates(KEY), how="left").set_axis(rows.index)
        described, found = first.columns.intersection(rows.columns).difference(schema.STATE), first["status"].notna()
        return rows.assign(**{name: rows[name].mask(found, first[name]) for name in described})


def begun_by(rows: pd.DataFrame, date: pd.Timestamp) -> pd.DataFrame:
    """The rows that had begun by `date`, still on-going if they ended later. An undated row is left out."""
    ended = rows["outcome_date"] <= date
    running = (rows["phase_start"] <= date) & ((rows["status"] == schema.ONGOING) | (rows["outcome_date"] > date))
    rows = rows.assign(
        status=rows["status"].mask(running, schema.ONGOING), outcome_date=rows["outcome_date"].mask(running)
    )
    return rows[ended | running]
