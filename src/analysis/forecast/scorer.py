"""All that the rest of the forecast asks of a model: each phase's chance and length, as joint draws."""

import hashlib
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.cache import code_fingerprint
from analysis.data import cohorts
from analysis.data.schema import PHASES
from analysis.data.visibility import known, without_own_phase
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.features.keyed import quantile_levels
from analysis.forecast.rates import N_DRAWS, Rate, modelled_rate, plain_rate, stretched
from analysis.models.backtests import USES, fit_forecaster
from analysis.models.durations import Durations, fit_durations
from analysis.models.forecaster import Forecaster
from analysis.models.lessons import UNKNOWN_AGE
from analysis.models.paper import PaperForecaster, fit_paper
from analysis.models.survivors import one_sided

type Method = Literal["phasebook", "paper"]

PLAIN, LITERATURE = "plain rate", "literature"
MIN_SUCCESSES = 30  # fewer do not show how long a phase takes
GIVEN_A_DECISION = "the phase being decided"
OWN_PIPELINE = (
    "If this table is your own pipeline, pass it as `--assets`, with a table that keeps its failures as `--data`."
)
_BLOCK = 4096  # rows scored at a time, which bounds the memory


class Scorer:
    """Scores projects in phase I, II or III. Nothing is fitted until it is asked for.

    Draws are joint: draw `i` of every call is the same state of the world, whatever the rows and the phase. Given a
    draw, projects pass or fail independently. A project scores the same alone or in a batch.

    Args:
        method: The default forecast, or the paper's method alone.
    """

    def __init__(self, experiment: Experiment, method: Method = "phasebook") -> None:
        self.experiment, self.table, self.method = experiment, experiment.table, method
        self._base_rates: dict[str, Rate] = {}

    @cached_property
    def bases(self) -> dict[str, str]:
        """For each phase: `phasebook`, `paper`, `plain rate` or `literature`."""
        model = self._paper if self.method == "paper" else self.forecaster
        fair = [phase for phase in PHASES if len(self.table.decided(phase)) and phase not in self._one_sided]
        modelled = [phase for phase in model.phases if phase in fair] if model else []
        return dict.fromkeys(PHASES, LITERATURE) | dict.fromkeys(fair, PLAIN) | dict.fromkeys(modelled, self.method)

    @cached_property
    def forecaster(self) -> Forecaster | None:
        """The model behind the default forecast, unless the table is too thin for one."""
        return fit_forecaster(self.experiment)

    @cached_property
    def model_id(self) -> str:
        """A short hash of the data, the code and the settings that the draws depend on. It needs no fit."""
        settings = [getattr(self.experiment.settings, name) for name in USES]
        made_of = self.table.fingerprint, code_fingerprint(), settings, self.method
        return hashlib.sha256(repr(made_of).encode()).hexdigest()[:12]

    @property
    def conditional_on(self) -> str | None:
        """What the chances assume, in words that follow "conditional on"; None if they assume nothing."""
        own = [phase for phase, basis in self.bases.items() if basis != LITERATURE]
        return None if all(self._counts_undecided(phase) for phase in own) else GIVEN_A_DECISION

    @property
    def notes(self) -> list[str]:
        """What a reader must be told about these chances, in whole sentences."""
        notes = [note for phase in PHASES if (note := self._note(phase))]
        return notes + [OWN_PIPELINE] * bool(self._one_sided)

    def is_ranked(self, phase: str) -> bool:
        """Whether the projects of `phase` get chances of their own. If not, each gets the base rate."""
        model = self._model_of(phase)
        return any(model.weights[phase]) if model else self.bases[phase] == "paper"

    def chances(self, rows: pd.DataFrame, phase: str | None = None) -> NDArray:
        """Draws of the chance of passing each row's own phase, or else `phase`, as `[N_DRAWS, n_rows]`.

        A row in an earlier phase is scored on entering `phase`. A row that is past it gets 1.
        """
        draws = np.ones((N_DRAWS, len(rows)), dtype=np.float32)
        for asked, block in _blocks(rows, phase):
            part = rows.iloc[block].reset_index(drop=True)
            if model := self._model_of(asked):
                draws[:, block] = stretched(model.draws(part, asked))
            elif self.bases[asked] == "paper":
                part = without_own_phase(part, self.table.columns, True).assign(phase=asked)
                draws[:, block] = stretched(self._paper.draws(self._paper.inputs(part, asked), asked))
            else:
                draws[:, block] = self.base_rate(asked).draws[:, None]
        return draws

    def years_left(self, rows: pd.DataFrame, phase: str | None = None) -> NDArray:
        """Draws of the years that the same phases will still take if they are passed, as `[N_DRAWS, n_rows]`.

        A row that is past `phase` gets 0. Where phase III ends at approval, its length includes the review.
        """
        draws = np.zeros((N_DRAWS, len(rows)), dtype=np.float32)
        for asked, block in _blocks(rows, phase):
            part = rows.iloc[block]
            luck = quantile_levels(part["project_id"], N_DRAWS, seed_for(self.experiment.settings.seed, "years", asked))
            ages = cohorts.years_in_phase(part, cohorts.last_day(self.table)).where(part["phase"] == asked, 0)
            if self.is_timed(asked):
                draws[:, block] = _quantiles(self._durations[asked], ages.fillna(UNKNOWN_AGE), luck)
            else:  # a phase that is overdue, or of unknown age, may end at any point
                years = self._set_years(asked)
                draws[:, block] = np.where(ages < years, years - ages, luck * years)
        return draws

    def is_timed(self, phase: str) -> bool:
        """Whether `years_left` rests on the table's own dates. If not, it rests on the setting `stage_years`."""
        return phase in self._durations and phase not in self._one_sided

    def base_rate(self, phase: str) -> Rate:
        """The chance of a project that is running in `phase`, and of which nothing else is known."""
        if phase not in self._base_rates:
            if model := self._model_of(phase):
                rate = modelled_rate(model, phase, model.base_rates.running(phase), model.base_rates.n[phase])
            else:
                rate = plain_rate(self.table, phase, self.bases[phase] == PLAIN, self.experiment.settings.seed)
            self._base_rates[phase] = rate
        return self._base_rates[phase]

    def entering_rate(self, phase: str) -> Rate | None:
        """The chance of a project that enters `phase`. None unless the table's dates show it."""
        if (model := self._model_of(phase)) and self.is_timed(phase) and self._counts_undecided(phase):
            return modelled_rate(model, phase, model.base_rates.entering(phase), len(self.table.decided(phase)))
        return None

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        """What the model sees of rows that are in one phase, as numbers. `source_column` names an input's column."""
        phase = rows["phase"].iloc[0]
        return self._ranker(phase).inputs(rows.reset_index(drop=True), phase).set_axis(rows.index)

    def mean_chance(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """The mean of `chances` for rows of `inputs`, whose columns may be mixed between rows: `[n_rows]`."""
        return self._ranker(phase).mean(inputs, phase)

    @cached_property
    def _paper(self) -> PaperForecaster:
        return fit_paper(self.experiment)

    @cached_property
    def _one_sided(self) -> dict[str, str]:
        return one_sided(self.table)

    @cached_property
    def _durations(self) -> dict[str, Durations]:
        return self.experiment.cached(_durations)

    def _model_of(self, phase: str) -> Forecaster | None:
        return self.forecaster if self.bases[phase] == "phasebook" else None

    def _ranker(self, phase: str) -> Forecaster:
        if not ((model := self._model_of(phase)) and self.is_ranked(phase)):
            raise UnsupportedError(self._note(phase) or "Only the default forecast can be taken apart.")
        return model

    def _counts_undecided(self, phase: str) -> bool:
        """A table that lists no on-going project has left them out, so its dates cannot correct for them."""
        return (model := self._model_of(phase)) is not None and phase in model.durations and len(model.now.rows) > 0

    def _note(self, phase: str) -> str | None:
        if phase in self._one_sided:
            return (
                f"In phase {phase}, {self._one_sided[phase]}. A table that lacks nearly all of one outcome cannot give "
                "a success rate, so every project gets the literature's."
            )
        reasons = {
            LITERATURE: "No project has passed or failed phase {}, so all get the literature's rate.",
            PLAIN: "Phase {} has too few decided projects for a model, so all get one plain rate.",
            "phasebook": "Earlier tests showed no skill in phase {}, so all its projects get the base rate, unranked.",
        }
        return None if self.is_ranked(phase) else reasons[self.bases[phase]].format(phase)

    def _set_years(self, phase: str) -> float:
        years = self.experiment.settings.stage_years
        return years[phase] + (phase == "III" and self.table.source.phase3_ends_at == "approval") * years["review"]


def _durations(experiment: Experiment) -> dict[str, Durations]:
    table = known(experiment.table)
    curves = fit_durations(table)
    return {phase: curves[phase] for phase in curves if cohorts.spells(table, phase)["passed"].sum() >= MIN_SUCCESSES}


def _quantiles(curves: Durations, ages: pd.Series, luck: NDArray) -> NDArray:
    """The years left at the levels in `luck`. All rows have the same levels, so each age is worked out once."""
    codes, distinct = pd.factorize(ages)
    years = curves.years_left(distinct.to_numpy()[:, None], np.sort(luck[:, 0]))
    return years.astype(np.float32)[codes, (luck * len(luck)).astype(np.int32)]


def _blocks(rows: pd.DataFrame, phase: str | None) -> Iterator[tuple[str, NDArray]]:
    """Each phase that is asked for, with the positions of rows that have it before them, in blocks of one phase."""
    for own in PHASES[: PHASES.index(phase) + 1] if phase else PHASES:
        at = np.flatnonzero(rows["phase"] == own)
        yield from ((phase or own, at[start : start + _BLOCK]) for start in range(0, len(at), _BLOCK))
