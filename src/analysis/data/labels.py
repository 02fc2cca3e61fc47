"""The label grid: from one row a project to one row a project and phase."""

from typing import Literal

import pandas as pd

from analysis.data import schema
from analysis.data.schema import APPROVED, FILED, PHASE_STARTS, PHASES, STATUSES, SUCCEEDED

Phase3End = Literal["filing", "approval"]


def label(stage: str, status: str, phase: str, phase3_ends_at: Phase3End) -> str | None:
    """What became of `phase` for a project with `status` in `stage`; None if the project never entered it."""
    if stage == FILED and phase3_ends_at == "approval":
        stage = "III"
    ahead = schema.STAGES.index(stage) - schema.STAGES.index(phase)
    if ahead < 0:
        return None
    return SUCCEEDED if ahead > 0 else status


def label_grid(phase3_ends_at: Phase3End) -> pd.DataFrame:
    """Every stage and status, with the label that it gives each phase."""
    return pd.DataFrame(
        {"stage": stage, "status": status} | {phase: label(stage, status, phase, phase3_ends_at) for phase in PHASES}
        for stage in (*PHASES, FILED, APPROVED)
        for status in STATUSES
    )


def review_status(projects: pd.DataFrame) -> pd.Series:
    """What became of each project's filing; blank if it has none."""
    stage = projects["phase"]
    return projects["status"].where(stage == FILED).mask(stage == APPROVED, SUCCEEDED)


def phase_rows(projects: pd.DataFrame, phase3_ends_at: Phase3End) -> pd.DataFrame:
    """Expand one row a project into one row for each phase that the project entered.

    A project in no clinical phase keeps its single row. A phase is decided when the next one starts, and the last
    one on `outcome_date`.
    """
    projects = projects.reset_index(drop=True)
    dates = projects.reindex(columns=[*PHASE_STARTS.values(), "outcome_date"]).astype("datetime64[us]")
    described = projects.drop(columns=dates.columns, errors="ignore")
    grid = label_grid(phase3_ends_at).rename(columns={"stage": "phase"})
    labels = projects[["phase", "status"]].merge(grid, how="left")

    parts = [described[~projects["phase"].isin(grid["phase"])].join(dates["outcome_date"])]
    for phase, following in zip(PHASES, (*PHASES[1:], None), strict=True):
        ended = dates["outcome_date"]
        if following:
            ended = ended.mask(labels[following].notna(), dates[PHASE_STARTS[following]])
        part = described.assign(
            phase=phase, status=labels[phase], phase_start=dates[PHASE_STARTS[phase]], outcome_date=ended
        )
        if not following:
            part[schema.REVIEW] = review_status(projects)
        parts.append(part[labels[phase].notna()])
    return pd.concat(parts).sort_index(kind="stable").reset_index(drop=True)


def attempt_rows(rows: pd.DataFrame, phase3_ends_at: Phase3End) -> pd.DataFrame:
    """Label each row as an attempt at its own phase, and no other. A filing or an approval speaks of phase III."""
    grid = label_grid(phase3_ends_at).rename(columns={"stage": "phase"})
    in_phase3 = rows[["phase", "status"]].merge(grid, how="left")["III"].set_axis(rows.index)
    beyond = rows["phase"].isin([FILED, APPROVED])
    rows = rows.assign(**{schema.REVIEW: review_status(rows)}, phase=rows["phase"].mask(beyond, "III"))
    dates = rows.reindex(columns=["phase_start", *PHASE_STARTS.values(), "outcome_date"]).astype("datetime64[us]")
    start = dates["phase_start"]
    for phase, name in PHASE_STARTS.items():
        start = start.fillna(dates[name].where(rows["phase"] == phase))
    rows = rows.drop(columns=list(PHASE_STARTS.values()), errors="ignore")
    return rows.assign(
        status=rows["status"].mask(beyond, in_phase3), phase_start=start, outcome_date=dates["outcome_date"]
    )
