"""All that the rest of the forecast asks of a model: each phase's chance and length, as joint draws."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from statsmodels.duration.survfunc import CumIncidenceRight

from analysis.cache import code_fingerprint
from analysis.data import cohorts, schema
from analysis.data.history import is_dated
from analysis.data.schema import PHASES
from analysis.errors import UnsupportedError
from analysis.experiment import Experiment, seed_for
from analysis.features.keyed import quantile_levels
from analysis.forecast.literature import literature_rates
from analysis.models.forecasters import Forecaster, Method, Options, fit_forecaster

PLAIN, LITERATURE = "plain rate", "literature"
N_DRAWS = 1000
LITERATURE_WEIGHT = 4.0  # the literature's rate counts as this many decided projects in a plain rate
MIN_SUCCESSES = 30  # fewer do not show how long a phase takes
GIVEN_A_DECISION = "the phase being decided"
_BLOCK = 8192  # rows scored at a time, which bounds the memory


@dataclass(frozen=True)
class Rate:
    """One chance for a whole phase: its `draws`, `[N_DRAWS]`, and the `n` decided projects behind it."""

    draws: NDArray
    n: int

    @property
    def mean(self) -> float:
        return float(self.draws.mean())


class Scorer:
    """Scores projects in phase I, II or III. Nothing is fitted until it is asked for.

    Draws are joint: draw `i` of every call is the same state of the world, whatever the rows and the phase. Given a
    draw, projects pass or fail independently. A project scores the same alone or in a batch.

    Args:
        methods: Each phase takes the first of these that can model it. None means the default forecast.
    """

    def __init__(self, experiment: Experiment, *methods: Method) -> None:
        self.experiment, self.table = experiment, experiment.table
        self.methods = methods or ("phasebook", "paper")
        self._fitted: dict[str, Forecaster | None] = {}

    @cached_property
    def bases(self) -> dict[str, str]:
        """For each phase: `phasebook`, `paper`, `plain rate` or `literature`."""
        return {phase: next((m for m in self.methods if self._covers(m, phase)), PLAIN) for phase in PHASES}

    @cached_property
    def model_id(self) -> str:
        """A short hash of the data, the code and the settings that the draws depend on. It needs no fit."""
        made_of = self.table.fingerprint, code_fingerprint(), Options.of(self.experiment.settings), self.methods
        return hashlib.sha256(repr(made_of).encode()).hexdigest()[:12]

    @property
    def conditional_on(self) -> str | None:
        """What the chances assume, in words that follow "conditional on"; None if they assume nothing."""
        return GIVEN_A_DECISION if not is_dated(self.table) or "paper" in self.bases.values() else None

    @property
    def notes(self) -> list[str]:
        """What a reader must be told about these chances, in whole sentences."""
        thin = (phase for phase, basis in self.bases.items() if basis == PLAIN)
        return [f"Phase {phase} has too few decided projects for a model, so all get one plain rate." for phase in thin]

    def is_ranked(self, phase: str) -> bool:
        """Whether the projects of `phase` get chances of their own. If not, each gets the base rate."""
        return self.bases[phase] in self.methods

    def chances(self, rows: pd.DataFrame, phase: str | None = None) -> NDArray:
        """Draws of the chance of passing each row's own phase, or else `phase`, as `[N_DRAWS, n_rows]`.

        A row in an earlier phase is scored on entering `phase`. A row that is past it gets 1.
        """
        draws = np.ones((N_DRAWS, len(rows)), dtype=np.float32)
        for asked, block in _blocks(rows, phase):
            if self.is_ranked(asked):
                found = self.forecaster(asked).draws(rows.iloc[block], asked)
                draws[:, block] = found[np.arange(N_DRAWS) * len(found) // N_DRAWS]
            else:
                draws[:, block] = self.base_rate(asked).draws[:, None]
        return draws

    def years_left(self, rows: pd.DataFrame, phase: str | None = None) -> NDArray:
        """Draws of the years that the same phases will still take if they are passed, as `[N_DRAWS, n_rows]`.

        A row that is past `phase` gets 0. Where phase III ends at approval, its length includes the review.
        """
        draws = np.zeros((N_DRAWS, len(rows)), dtype=np.float32)
        for asked, block in _blocks(rows, phase):
            part, (years, share) = rows.iloc[block], self._lengths(asked)
            luck = quantile_levels(part["project_id"], N_DRAWS, seed_for(self.experiment.settings.seed, "years", asked))
            ages = cohorts.years_in_phase(part, cohorts.last_day(self.table)).where(part["phase"] == asked, 0)
            over = np.interp(ages.fillna(0), years, share, left=0)
            left = np.interp(over + luck * (1 - over), share, years) - ages.to_numpy()
            draws[:, block] = np.where(ages < years[-1], left, luck * np.interp(0.5, share, years))
        return draws

    def is_timed(self, phase: str) -> bool:
        """Whether `years_left` rests on the table's own dates. If not, it rests on the setting `stage_years`."""
        return is_dated(self.table) and cohorts.spells(self.table, phase)["passed"].sum() >= MIN_SUCCESSES

    def base_rate(self, phase: str) -> Rate:
        """The chance of a project that is running in `phase`, and of which nothing else is known."""
        passed = schema.outcomes(self.table.decided(phase))
        prior = literature_rates(self.table.source.phase3_ends_at).loc[phase, "mean"]
        rng = np.random.default_rng(seed_for(self.experiment.settings.seed, "plain rate", phase))
        successes, failures = passed.sum(), len(passed) - passed.sum()
        draws = rng.beta(successes + LITERATURE_WEIGHT * prior, failures + LITERATURE_WEIGHT * (1 - prior), N_DRAWS)
        return Rate(draws, len(passed))

    def entering_rate(self, phase: str) -> Rate | None:
        """The chance of a project that enters `phase`. None unless the table's dates show it."""
        return self.base_rate(phase) if self.is_timed(phase) else None

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        """What the model sees of each row in its own phase, as numbers. `source_column` names an input's column."""
        return self.forecaster(rows["phase"].iloc[0]).inputs(rows)

    def mean_chance(self, inputs: pd.DataFrame, phase: str) -> NDArray:
        """The mean of `chances` for rows of `inputs`, whose columns may be mixed between rows: `[n_rows]`."""
        return self.forecaster(phase).draws_from(inputs, phase).mean(axis=0)

    def forecaster(self, phase: str) -> Forecaster:
        """The model behind `phase`."""
        if (forecaster := self._fitted.get(self.bases[phase])) is None:
            raise UnsupportedError(
                f"Phase {phase} has too few decided projects for a model, so all get one plain rate."
            )
        return forecaster

    def _lengths(self, phase: str) -> tuple[NDArray, NDArray]:
        if self.is_timed(phase):
            spells = cohorts.spells(self.table, phase)
            curves = CumIncidenceRight(spells["years"], (2 - spells["passed"]).fillna(0).astype(int))
            return curves.times, curves.cinc[0] / curves.cinc[0][-1]
        years = self.experiment.settings.stage_years
        with_review = phase == "III" and self.table.source.phase3_ends_at == "approval"
        return np.array([years[phase] + with_review * years["review"]]), np.ones(1)

    def _covers(self, method: Method, phase: str) -> bool:
        if method not in self._fitted:
            try:
                self._fitted[method] = fit_forecaster(self.experiment, method)
            except UnsupportedError:
                self._fitted[method] = None
        forecaster = self._fitted[method]
        return forecaster is not None and phase in forecaster.phases


def _blocks(rows: pd.DataFrame, phase: str | None) -> Iterator[tuple[str, NDArray]]:
    """Each phase that is asked for, with the positions of the rows that have it before them, a block at a time."""
    for asked in [phase] if phase else PHASES:
        at = np.flatnonzero(rows["phase"].isin(PHASES[: PHASES.index(asked) + 1] if phase else [asked]))
        yield from ((asked, at[start : start + _BLOCK]) for start in range(0, len(at), _BLOCK))
