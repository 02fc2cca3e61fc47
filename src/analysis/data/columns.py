"""What each column is for, and from when its value was known. No other code asks what a column's name means."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

from analysis.data import schema


class Role(StrEnum):
    """Only categories and features ever reach a model."""

    IDENTITY = "identity"
    CATEGORY = "category"
    FEATURE = "feature"
    DECISION = "decision input"
    OUTCOME = "outcome"


class Known(StrEnum):
    """When a value became known.

    A `CURRENT` value describes the day of the table that holds it, and each earlier table has its own. It can therefore
    describe an on-going project, but no decided one. An `EXPORT` value exists for today alone.
    """

    START = "from the start"
    OWN_DATE = "on its own date"
    PHASE_END = "at the end of a phase"
    CURRENT = "as it stood on each day"
    EXPORT = "on the day of the export"


@dataclass(frozen=True)
class Column:
    """One column's specification.

    Attributes:
        phase: For `PHASE_END`, which phase.
        dated_by: For `OWN_DATE`, the column that holds the date.
        decides: Decisions read this feature too. A forecast then sees it only for the phases that are over.
        unit: For money, such as `$M`; empty if it is money in an unknown unit.
        step: For a late feature, the step of the leakage ladder that removes it, if it has one of its own.
        is_choice: A sponsor can choose it, so a what-if may try it unasked.
        withheld: Why no model sees it, where its role does not say.
    """

    role: Role
    known: Known = Known.START
    phase: str | None = None
    dated_by: str | None = None
    decides: bool = False
    unit: str | None = None
    step: str = ""
    withheld: str = ""
    is_choice: bool = False

    @property
    def is_modelled(self) -> bool:
        """Whether some model may learn from it."""
        return self.role in (Role.CATEGORY, Role.FEATURE) and not self.withheld

    @property
    def is_late(self) -> bool:
        """Whether it can hold something that was recorded after a phase began."""
        return self.known != Known.START

    @property
    def when(self) -> str:
        """When it was known, in words."""
        return f"at the end of phase {self.phase}" if self.known == Known.PHASE_END else str(self.known)


DECISION_INPUT = Column(Role.DECISION, Known.EXPORT)
DECISION_INPUTS = (
    *("cost", "value", "must_fund", "readout_date", "review_cost", "review_years"),
    *("override_phase1", "override_phase2", "override_phase3", "override_review", "override_reason"),
    *("ramp_years", "sales_years", "margin", "erosion"),
)
_CHOICES = ("biomarker", "biomarker_selection", "randomised", "randomized", "blinded", "adaptive_design")
DATE_SUFFIX = "_date"

_FIXED = (
    dict.fromkeys([*schema.IDENTITY, "trial_id", "phase", "phase_start"], Column(Role.IDENTITY))
    | dict.fromkeys(["status", "outcome_date"], Column(Role.OUTCOME, Known.OWN_DATE, dated_by="outcome_date"))
    | {schema.REVIEW: Column(Role.OUTCOME, Known.EXPORT), "peak_sales": Column(Role.FEATURE, decides=True)}
    | dict.fromkeys(schema.CATEGORIES, Column(Role.CATEGORY))
    | dict.fromkeys(DECISION_INPUTS, DECISION_INPUT)
)
_AROSE_IN = re.compile(r"phase([123])_(.+)")


def by_name(name: str, others: Collection[str], cost: str = "cost") -> Column:
    """What the documented naming rules say of a column that stands among `others`.

    >>> by_name("phase2_result", []).when, by_name("orphan", ["orphan", "orphan_date"]).when
    ('at the end of phase II', 'on its own date')
    """
    if name in _FIXED:
        return _FIXED[name]
    feature = name.removesuffix(DATE_SUFFIX)  # a date is known from itself
    dated_by = feature + DATE_SUFFIX if feature in others and feature + DATE_SUFFIX in others else None
    if arose := _AROSE_IN.match(name):
        phase = schema.PHASES[int(arose[1]) - 1]
        return Column(Role.FEATURE, Known.PHASE_END, phase, dated_by, decides=arose[2] in (cost, "years"))
    return Column(
        Role.FEATURE, Known.OWN_DATE if dated_by else Known.START, dated_by=dated_by, is_choice=name in _CHOICES
    )
