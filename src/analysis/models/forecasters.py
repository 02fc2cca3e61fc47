"""The two ways to forecast on-going projects: the paper's, and Phasebook's, which learns from cohorts."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.bart import INFERENCE, BartClassifier
from analysis.data import cohorts, schema
from analysis.data.history import is_dated
from analysis.data.support import too_few
from analysis.data.table import ProjectTable
from analysis.data.visibility import known, without_own_phase
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.features.cohort_design import describe_cohorts
from analysis.features.design import Design
from analysis.features.draws import group_keys
from analysis.models.phase_model import CohortModel, PaperModel, PhaseModel, TimedModel
from analysis.settings import Settings

Method = Literal["phasebook", "paper"]


@dataclass(frozen=True)
class Options:
    """All that a fit depends on, beside the table. Every phase is fitted, as an approval needs the later ones too."""

    unphased_stops: cohorts.UnphasedStops
    engine: Literal["numba", "pymc"]
    seed: int

    @classmethod
    def of(cls, s: Settings) -> Self:
        return cls(s.unphased_stops, s.bart_engine, s.seed)

    def bart(self, *purpose: str) -> BartClassifier:
        return BartClassifier(engine=self.engine, random_state=seed_for(self.seed, *purpose), **INFERENCE)


class Forecaster(ABC):
    """Posterior probabilities that on-going projects pass a phase. A project scores the same alone or in a batch.

    Attributes:
        training_rows: The decided rows that it learned from, as the model saw them, with `passed`.
        training_inputs: Their features, under the same index.
        phases: The phases that it can forecast. Rows of any other get NaN.
        skipped: For each phase that is too thin, the reason.
    """

    method: ClassVar[Method]
    training_rows: pd.DataFrame
    training_inputs: pd.DataFrame

    def __init__(self, experiment: Experiment, options: Options) -> None:
        self.day = cohorts.last_day(experiment.table)
        table = known(experiment.table)
        self.columns = table.columns
        self._prepare(table, options)
        reasons = {phase: too_few(self._labelled(phase)) for phase in schema.PHASES}
        self.skipped = {p: f"Phase {p} has too few outcomes to learn from: {r}." for p, r in reasons.items() if r}
        self.phases = tuple(phase for phase in schema.PHASES if phase not in self.skipped)
        if not self.phases:
            raise UnsupportedError(" ".join(self.skipped.values()))
        jobs = [self._job(table, phase, options) for phase in self.phases]
        fitted = experiment.run(jobs, f"Fitting the {self.method} forecast", threaded=options.engine == "numba")
        self.models = {self.phases[position]: model for position, model in fitted}
        self.n_draws = options.bart().n_chains * options.bart().n_draws

    @abstractmethod
    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        """The numeric features of on-going rows, each in its own phase."""

    def draws_from(self, inputs: pd.DataFrame, phase: str, within: float = np.inf) -> NDArray:
        """Draws of the probability of passing `phase` for these features, as `[n_draws, n_rows]`.

        Where durations are modelled, `within` asks for it given a decision within so many years.
        """
        if phase not in self.phases or not len(inputs):
            return np.full((self.n_draws, len(inputs)), np.nan)
        return self.models[phase].draws(inputs, within)

    def draws(self, rows: pd.DataFrame, phase: str | None = None, within: float = np.inf) -> NDArray:
        """Draws of the probability of passing each row's own phase, or else `phase` once the row has entered it."""
        draws = np.full((self.n_draws, len(rows)), np.nan)
        if rows.empty:
            return draws
        rows = without_own_phase(rows, self.columns, True)
        if phase:
            rows = rows.assign(phase=phase, phase_start=rows["phase_start"].where(rows["phase"] == phase, self.day))
        inputs = self.inputs(rows)
        for modelled in self.phases:
            here = (rows["phase"] == modelled).to_numpy()
            draws[:, here] = self.draws_from(inputs[here], modelled, within)
        return draws

    @abstractmethod
    def _prepare(self, table: ProjectTable, options: Options) -> None:
        """Set the training rows and their inputs."""

    @abstractmethod
    def _job(self, table: ProjectTable, phase: str, options: Options) -> Callable[[], PhaseModel]:
        """The work of fitting one phase, which may run in another process."""

    def _labelled(self, phase: str) -> pd.DataFrame:
        rows = self.training_rows[self.training_rows["phase"] == phase]
        return rows.assign(status=np.where(rows["passed"] == 1, schema.SUCCEEDED, schema.FAILED))


class PaperForecaster(Forecaster):
    """BART on all decided projects. Decided and on-going projects are imputed separately, by 5 nearest neighbours."""

    method = "paper"

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.design.transform(rows)

    def _prepare(self, table: ProjectTable, options: Options) -> None:
        self.design = Design(tuple(table.withheld), random_state=seed_for(options.seed, "folds")).fit(table.rows)
        decided = table.rows[schema.is_decided(table.rows)]
        self.training_rows = decided.assign(passed=schema.outcomes(decided).astype(float))
        self.training_inputs = self.design.cross_transform(decided)

    def _job(self, table: ProjectTable, phase: str, options: Options) -> Callable[[], PhaseModel]:
        rows, ongoing = self._labelled(phase), table.ongoing()
        features = self.training_inputs.loc[rows.index].dropna(axis="columns", how="all")
        donors = self.inputs(ongoing[ongoing["phase"] == phase])[features.columns]
        return partial(PaperModel, features, rows["passed"].to_numpy(), donors, options.bart(self.method, phase))


class CohortForecaster(Forecaster):
    """BART on the projects that were on-going at earlier cut-offs, described as they were then."""

    method = "phasebook"

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        return self.design.transform(rows)

    def _prepare(self, table: ProjectTable, options: Options) -> None:
        self.design, self.training_rows, self.training_inputs = describe_cohorts(
            table, list(table.withheld), options.unphased_stops, seed_for(options.seed, "hot deck")
        )

    def _job(self, table: ProjectTable, phase: str, options: Options) -> Callable[[], PhaseModel]:
        rows = self._labelled(phase)
        rows = rows.assign(group=group_keys(rows, table.grouping or "project_id"))
        features, bart = self.training_inputs.loc[rows.index], options.bart(self.method, phase)
        if not is_dated(table):
            return partial(CohortModel, features, rows["passed"].to_numpy(), rows["group"], bart)
        return partial(TimedModel, features, rows[["passed", "window", "group"]], cohorts.spells(table, phase), bart)


METHODS: dict[Method, type[Forecaster]] = {"phasebook": CohortForecaster, "paper": PaperForecaster}


def fit_forecaster(experiment: Experiment, method: Method) -> Forecaster:
    """The forecaster of one method, from the cache or else fitted.

    Raises:
        UnsupportedError: No phase has enough outcomes, or `phasebook` was asked of a table without history.
    """
    options = Options.of(experiment.settings)
    if method == "paper":  # it has no cohorts, so one fit serves either treatment
        options = replace(options, unphased_stops="failed")
    return experiment.cached(METHODS[method], options)
