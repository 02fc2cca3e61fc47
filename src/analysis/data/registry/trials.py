"""`Trials`: the registry as dated events, from which the projects of any day are derived."""

import hashlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd

from analysis.data import schema
from analysis.data.dictionaries import drug_key
from analysis.data.events import KEY, Events, fingerprint_of
from analysis.data.registry.approvals import approvals
from analysis.data.registry.attempts import attempts
from analysis.data.registry.corrections import LEFT_OUT, corrected_approvals
from analysis.data.registry.features import Past, features
from analysis.data.registry.outcomes import APPROVED, outcomes
from analysis.data.registry.resolved import Resolved
from analysis.settings import suggest
from analysis.settings.registry import RegistrySettings

LINK = "https://clinicaltrials.gov/study/"
IN_A_PROJECT, NO_TRIAL = "in a project", "not in phase I to III, withdrawn or not yet begun"
UNUSED = ("no drug of the sponsor's is under test", "after approval, long after launch, or with no disease")
RUNNING = "RUNNING"  # the status on an earlier day of a trial that had not ended: the records say no more


@dataclass(frozen=True, eq=False, repr=False)
class Trials(Events):
    """All that was known on `day`. Its frames are private, since a table's fingerprint stands for them."""

    dates_every_value: ClassVar[bool] = True

    _resolved: Resolved  # of any day; the frames below hold only what was known on `day`
    _facts: pd.DataFrame
    _uses: pd.DataFrame
    _attempts: pd.DataFrame
    _approved: pd.Series
    _verdicts: pd.DataFrame
    rules: RegistrySettings
    day: pd.Timestamp

    @classmethod
    def of(cls, resolved: Resolved, rules: RegistrySettings) -> Self:
        verdicts, day = resolved.verdicts, resolved.day
        tried = attempts(resolved.entries, resolved.molecules, rules)
        tried = tried[~tried["project_id"].isin(verdicts.loc[verdicts["outcome"] == LEFT_OUT, "project_id"])]
        approved = corrected_approvals(approvals(tried, resolved.facts, resolved.listed), verdicts)
        known = approved[approved <= day], verdicts[verdicts["date"] <= day]
        return cls(resolved, resolved.facts, resolved.uses, tried, *known, rules, day)

    def under(self, **rules: object) -> Self:
        """The same trials under other rules, given as settings."""
        return self.of(self._resolved, RegistrySettings.model_validate(dict(self.rules) | rules)).until(self.day)

    def until(self, date: pd.Timestamp) -> Self:
        if date >= self.day:
            return self
        facts = self._facts[self._facts["known"] <= date]
        ended, posted = facts["end"] <= date, facts["results_posted"] <= date
        facts = facts.assign(
            **{name: facts[name].where(ended) for name in ("end", "enrolled", "why_stopped")},
            **{name: facts[name].where(posted) for name in ("results_posted", "significant")},
            primary_completion=facts["primary_completion"].where(facts["primary_completion"] <= date),
            status=facts["status"].where(ended, RUNNING),
            setback=facts["setback"] & ended,
            # Only a trial that is still open today shows its plan, so even the blanks would tell the future.
            planned=float("nan"),
        )
        return replace(
            self,
            _facts=facts,
            _uses=self._uses[self._uses["known"] <= date],
            _attempts=self._attempts[self._attempts["known"] <= date],
            _approved=self._approved[self._approved <= date],
            _verdicts=self._verdicts[self._verdicts["date"] <= date],
            day=date,
        )

    def rows(self) -> pd.DataFrame:
        decided = self._outcomes
        uses = self._with_facts(self._uses)
        described = features(Past(self._tried, uses, self._facts, decided, self._resolved.molecules), self.day)
        approved = (decided["rule"] == APPROVED) & (decided["phase"] == "III")
        rows = decided[["project_id", "molecule", "phase", "status", "phase_start", "outcome_date", "indication"]]
        return rows.assign(
            **{schema.REVIEW: decided["status"].where(approved)},
            therapeutic_area=decided["indication"].map(self._resolved.areas).astype("str"),
        ).join(described)

    def outcomes(self) -> pd.DataFrame:
        """For each project and phase, the `rule` behind its `status`, and the trial that it was `decided_by`."""
        return self._outcomes[[*KEY, "molecule", "indication", "status", "outcome_date", "rule", "decided_by"]]

    def trials(self, project_id: str | None = None) -> pd.DataFrame:
        """The trials of one project or of all, oldest first. One that is not its `own` is in a related indication."""
        tried = self._tried if project_id is None else self._tried[self._tried["project_id"] == project_id]
        tried = tried[tried["project_id"].isin(self._outcomes["project_id"])]
        tried = tried.assign(
            link=LINK + tried["nct_id"],
            phase=tried["number"].map(dict(enumerate(schema.PHASES, start=1))),
            registered_phase=tried["registered_phase"].str.replace("PHASE", "").str.replace("_", "/"),
            status=tried["status"].str.lower().str.replace("_", " "),
            trial_id=tried["nct_id"],
            enrolment=tried["enrolled"].fillna(tried["planned"]),
        )
        shown = ["project_id", "trial_id", "link", "title", "company", "phase", "registered_phase", "own", "status"]
        shown += ["start", "primary_completion", "end", "enrolment", "why_stopped"]
        return tried[shown].sort_values(["project_id", "start", "trial_id"], ignore_index=True)

    def molecule_of(self, name: str) -> str | None:
        """The molecule that goes by this name in the records, which know codes that no dictionary has."""
        return self._resolved.names.get(drug_key(name))

    def funnel(self) -> pd.Series:
        """What became of the studies: how many are in a project, and how many were left out for each reason."""
        facts = self._resolved.facts
        tested = facts.index.isin(self._resolved.uses.loc[self._resolved.uses["tested"], "nct_id"])
        used = facts.index.isin(self.trials()["trial_id"])
        fates = np.select([facts["left_out"] != "", ~tested, ~used], [facts["left_out"], *UNUSED], IN_A_PROJECT)
        counts = pd.Series(fates).value_counts().to_dict() | {NO_TRIAL: self._resolved.n_studies - len(facts)}
        return pd.Series(counts, name="studies").rename_axis("fate").sort_values(ascending=False, kind="stable")

    def unused_corrections(self) -> list[str]:
        """The corrections to outcomes that name no project, each with its row and the nearest that exists."""
        verdicts = self._resolved.verdicts
        projects = attempts(self._resolved.entries, self._resolved.molecules, self.rules)["project_id"].unique()
        unused = verdicts.loc[~verdicts["project_id"].isin(projects), "project_id"]
        return [
            f"row {row}: there is no project {name!r}.{suggest(name, list(projects))}" for row, name in unused.items()
        ]

    @cached_property
    def fingerprint(self) -> str:
        frames = self._facts, self._uses, self._attempts, self._approved, self._verdicts, self._resolved.molecules
        rules = self.rules.model_dump(exclude={"corrections"})  # what they say counts, not where they are kept
        parts = [fingerprint_of(frame.reset_index()) for frame in frames], self._resolved.areas, rules, self.day
        return hashlib.sha256(repr(parts).encode()).hexdigest()

    @cached_property
    def _tried(self) -> pd.DataFrame:
        return self._with_facts(self._attempts)

    @cached_property
    def _outcomes(self) -> pd.DataFrame:
        return outcomes(self._tried, self._approved, self._verdicts, self.day, self.rules)

    def _with_facts(self, events: pd.DataFrame) -> pd.DataFrame:
        return events.join(self._facts.drop(columns="known"), on="nct_id")
