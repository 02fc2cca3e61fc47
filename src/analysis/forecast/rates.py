"""One chance for a whole phase, as draws."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from analysis.data import schema
from analysis.data.literature import literature_rates
from analysis.data.table import ProjectTable
from analysis.experiment import seed_for
from analysis.features.keyed import quantile_levels
from analysis.models.forecaster import Forecaster, around

N_DRAWS = 1000
LITERATURE_WEIGHT = 4.0  # the literature's rate counts as this many decided projects in a plain rate
LITERATURE_ALONE = 20.0  # and as this many alone: its draws then span the published studies, and their areas


@dataclass(frozen=True)
class Rate:
    """One chance for a whole phase: its `draws`, `[N_DRAWS]`, and the `n` decided projects behind it."""

    draws: NDArray
    n: int

    @property
    def mean(self) -> float:
        return float(self.draws.mean())


def modelled_rate(model: Forecaster, phase: str, mean: float | NDArray, n: int) -> Rate:
    """A rate with this `mean`, which moves from draw to draw as the model's projects in `phase` do together."""
    return Rate(stretched(around(np.atleast_1d(mean), model.shared_deviations[phase][:, None]))[:, 0], n)


def plain_rate(table: ProjectTable, phase: str, is_fair: bool, seed: int) -> Rate:
    """The literature's rate, updated by the table's decided projects if those are a fair sample.

    The first projects to be decided are the quick ones, which fail more often. So an outcome counts only as much as
    the share of the phase's projects that has been decided.
    """
    passed = schema.outcomes(table.decided(phase))[: None if is_fair else 0]
    share = len(passed) / max(len(passed) + (table.ongoing()["phase"] == phase).sum(), 1)
    prior = literature_rates(table.source.phase3_ends_at).loc[phase, "mean"]
    weight = LITERATURE_WEIGHT if is_fair else LITERATURE_ALONE
    levels = quantile_levels(pd.Series([phase]), N_DRAWS, seed_for(seed, "plain rate"))[:, 0].astype(float)
    shape = share * passed.sum() + weight * prior, share * (1 - passed).sum() + weight * (1 - prior)
    return Rate(special.betaincinv(*shape, levels), len(passed))


def stretched(draws: NDArray) -> NDArray:
    """A model's draws, each repeated so that there are `N_DRAWS`."""
    return draws[np.arange(N_DRAWS) * len(draws) // N_DRAWS]
