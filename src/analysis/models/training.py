"""All that there was to learn from on one day."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from analysis.data import cohorts
from analysis.data.history import has_history
from analysis.data.support import MIN_DECIDED, MIN_OF_EACH
from analysis.data.table import ProjectTable
from analysis.experiment import Experiment, seed_for
from analysis.features.cohort_design import Cohort
from analysis.features.draws import uniform
from analysis.features.forecast_design import ForecastDesign
from analysis.features.landscape import OF_RUNNING
from analysis.models.base_rates import BaseRates
from analysis.models.durations import fit_durations
from analysis.models.lessons import Lessons
from analysis.models.pooled import QUICK, Chains, PooledModel
from analysis.models.ranker import Ranker
from analysis.models.survivors import one_sided
from analysis.models.weights import MODEL, RANKER, Weights
from analysis.settings import Settings

# The phases together need what any model does. Each then needs less, as it borrows from the others.
MIN_IN_PHASE, MIN_OF_EACH_IN_PHASE = 20, 5
N_FOLDS = 3


def history(experiment: Experiment) -> list[Cohort]:
    """The cohort of each cut-off, oldest first, and last today's."""
    return experiment.cached(_history, uses=("seed",))


def history_dates(table: ProjectTable) -> list[pd.Timestamp]:
    """The days of those cohorts."""
    return [*(cohorts.cutoffs(table) if has_history(table) else ()), cohorts.last_day(table)]


def _history(experiment: Experiment) -> list[Cohort]:
    table, seed = experiment.table, seed_for(experiment.settings.seed, "hot deck")
    return [Cohort(table, day, seed) for day in history_dates(table)]


class Training:
    """The lessons of the cohorts in `days` before its last, as seen on that last day.

    Where those are too few, the decided projects stand in: those of `whole`, if the table has events that tell how they
    began. `phases` is empty if nothing can be learned.
    """

    def __init__(self, days: Sequence[Cohort], settings: Settings, whole: ProjectTable | None = None) -> None:
        *past, self.now = days
        self.seed, self.durations = settings.seed, fit_durations(self.now.table)
        self.phases: tuple[str, ...] = ()
        if past:
            self._adopt(
                Lessons.of_cohorts(past, self.now, self.durations, settings.unphased_stops, self.now.tells_failures)
            )
        self.has_cohorts = bool(self.phases)
        if not self.has_cohorts:
            self.durations = {}
            self._adopt(Lessons.of_decided(whole or self.now.table, seed_for(self.seed, "hot deck")))
        # Where an export cannot tell a failure, "running" means something else in it than in the others.
        alike = all(day.table.source.tells_failures for day in days)
        self._context = [name for name in self.now.context if alike or not name.endswith(OF_RUNNING)]
        self.base_rates = BaseRates(self.lessons, self.now, self.durations)

    def fit(self, chains: Chains, lessons: Lessons | None = None) -> tuple[PooledModel, Ranker]:
        """The two models that learn from the lessons, or from some of them."""
        lessons, seed = lessons or self.lessons, seed_for(self.seed, "pooled")
        usable = self.now.rows.columns.difference(list(self.now.table.withheld))
        design = ForecastDesign(lessons.rows.filter(usable), lessons.context.filter(self._context))
        return PooledModel(lessons, design, self.now, self.durations, chains, seed), Ranker(lessons, design, seed)

    def held_out(self) -> pd.DataFrame:
        """Grouped validation: what is `seen` of each lesson, with the chances from models that saw none of its group.

        The paper's ranking is left out. It is made of these very outcomes, so only a forward test can judge it.
        """
        seen = self.lessons.seen.assign(**dict.fromkeys(Weights._fields, np.nan))
        folds = (uniform(seen["group"], self.seed) * N_FOLDS).astype(int)
        for fold in np.unique(folds) if len(set(folds)) > 1 else ():
            (model, ranker), part = (
                self.fit(QUICK, self.lessons.where(folds != fold)),
                self.lessons.where(folds == fold),
            )
            for phase, inputs in model.inputs(part.rows, part.context).groupby(part.rows["phase"]):
                ranking = ranker.ranking(inputs, phase) + special.ndtri(self.base_rates.running(phase))
                chances = np.c_[model.mean(inputs, phase), special.ndtr(ranking)]
                # A fold's level runs against its own outcomes, which are the ones that its model lacks.
                seen.loc[inputs.index, [MODEL, RANKER]] = chances - chances.mean(axis=0)
        return seen

    def _adopt(self, lessons: Lessons) -> None:
        counts = lessons.outcomes().groupby("phase")["passed"].agg(["size", "sum"])
        counts = counts.drop(list(one_sided(self.now.table)), errors="ignore")
        counts = counts[_suffice(counts["size"], counts["sum"], MIN_IN_PHASE, MIN_OF_EACH_IN_PHASE)]
        enough = _suffice(counts["size"].sum(), counts["sum"].sum(), MIN_DECIDED, MIN_OF_EACH)
        self.phases = tuple(counts.index) if enough else ()
        self.lessons = lessons.of_phases(self.phases)


def _suffice[T: (pd.Series, float)](n: T, passed: T, least: int, least_of_each: int) -> T:
    return (n >= least) & (np.minimum(passed, n - passed) >= least_of_each)
