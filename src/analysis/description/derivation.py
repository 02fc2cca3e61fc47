"""How a table's projects were derived from the registry, and how much its rates owe to each rule."""

import pandas as pd

from analysis.contents import Contents
from analysis.data import schema
from analysis.data.registry import Trials
from analysis.data.table import ProjectTable
from analysis.errors import InputError, UnsupportedError
from analysis.settings import suggest
from analysis.validation.metrics import wilson

# The rules as they are set, and then other defensible answers to each question that the records leave open.
VARIANTS: dict[str, dict[str, object]] = {
    "As set": {},
    "Failed after six quiet months": {"quiet_days": (183, 183, 183)},
    "Failed after three quiet years": {"quiet_days": (1096, 1096, 1096)},
    "I/II and II/III as the earlier phase": {"combined_phases": "earlier"},
    "I/II and II/III as the later phase": {"combined_phases": "later"},
    "All-comer trials left out": {"all_comers": "left out"},
    "Skipped phases passed": {"skipped_phases": "passed"},
    "Drugs long on sale kept": {"established_years": 100},
}


class Derivation(Contents):
    """From the registry's trials to projects and their outcomes."""

    def __init__(self, table: ProjectTable) -> None:
        if not isinstance(table.events, Trials):
            raise UnsupportedError(
                "This chapter is about projects derived from ClinicalTrials.gov. Set `data` to ctgov-cancer."
            )
        self._table, self._trials = table, table.events

    def studies(self) -> pd.DataFrame:
        """How many `studies` met each `fate`: in a project, or left out for a reason."""
        return self._trials.funnel().reset_index()

    def outcomes(self) -> pd.DataFrame:
        """Each project and phase, with the `rule` behind its status and the trial that it was `decided_by`."""
        return self._selected(self._trials.outcomes())

    def trials(self, project_id: str | None = None) -> pd.DataFrame:
        """The trials of one project or of all, with links, dates and reasons for stopping."""
        trials = self._selected(self._trials.trials(project_id))
        if project_id is not None and trials.empty:
            projects = list(self.outcomes()["project_id"].unique())
            raise InputError(f"There is no project {project_id!r}.{suggest(project_id, projects)}")
        return trials

    def rates(self, **rules: object) -> pd.DataFrame:
        """The share of `decided` projects that passed each phase, with 95% bounds, under any other `rules`."""
        rows = self._selected((self._trials.under(**rules) if rules else self._trials).outcomes())
        rows = rows[schema.is_decided(rows)]
        passed = schema.outcomes(rows).groupby(rows["phase"])
        counts = passed.agg(passed="sum", decided="size").reindex(pd.Index(schema.PHASES, name="phase"), fill_value=0)
        low, high = wilson(counts["passed"], counts["decided"])
        return counts.assign(rate=counts["passed"] / counts["decided"], low=low, high=high).reset_index()

    def sensitivity(self, variants: dict[str, dict[str, object]] = VARIANTS) -> pd.DataFrame:
        """The rates under each `variant` of the rules."""
        return pd.concat(
            [self.rates(**rules).assign(variant=name) for name, rules in variants.items()], ignore_index=True
        )

    def _selected(self, rows: pd.DataFrame) -> pd.DataFrame:
        if not self._table.is_selection:
            return rows
        return rows[rows["project_id"].isin(self._table.rows["project_id"])].reset_index(drop=True)
