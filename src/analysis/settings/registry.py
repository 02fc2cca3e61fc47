"""Settings for turning the trials of ClinicalTrials.gov into projects."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from analysis.settings.base import Group, listed

Days = Annotated[int, Field(ge=0, le=7300)]


class RegistrySettings(Group):
    quiet_days: Annotated[tuple[Days, Days, Days], BeforeValidator(listed)] = (360, 540, 900)
    """Registry: the days without a trial after which a project has failed, in phase I, II and III."""

    combined_phases: Literal["by history", "earlier", "later"] = "by history"
    """Registry: the phase of a I/II or II/III trial. By history, the later once the drug is a year into the earlier."""

    all_comers: Literal["own project", "left out"] = "own project"
    """Registry: what becomes of trials that name no one disease, such as those in "solid tumours" or healthy people."""

    skipped_phases: Literal["left out", "passed"] = "left out"
    """Registry: whether an earlier phase in which a project has no trial counts as passed."""

    established_years: int = Field(default=12, ge=0, le=100)
    """Registry: a drug that has been on the market for longer than this enters no new phase."""

    corrections: Path | None = None
    """Registry: a file of corrections to names, outcomes and approvals; else `corrections.csv` in the data's folder."""
