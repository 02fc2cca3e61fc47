"""Simulated futures: where each project ends, and when."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.features.keyed import quantile_levels
from analysis.forecast.stages import STAGES

N_FUTURES = 4000
LAUNCHED = len(STAGES)
HORIZON = 30  # years. A later launch counts in the last of them.


@dataclass(frozen=True)
class Futures:
    """What becomes of some projects. Future `i` lives in the state of the world of draw `i % n_draws`.

    Attributes:
        ending: The position of the stage in which each project fails, or `LAUNCHED`: `[n_futures, n_projects]`.
        wait: The years from `as_of` to its launch, should it get there.
    """

    ending: NDArray
    wait: NDArray
    as_of: pd.Timestamp

    @classmethod
    def draw(cls, ids: pd.Series, chances: NDArray, years: NDArray, as_of: pd.Timestamp, n: int, seed: int) -> Self:
        """Futures from draws of each stage's chance and length. A project's luck belongs to its ID."""
        luck, draw = np.ascontiguousarray(quantile_levels(ids, n, seed)), np.arange(n) % len(chances)
        ending = np.zeros(luck.shape, dtype=np.int8)
        for passed in np.moveaxis(chances.cumprod(axis=-1), -1, 0):
            ending += luck < passed[draw]
        return cls(ending, years.sum(axis=-1)[draw], as_of)

    @property
    def launched(self) -> NDArray:
        return self.ending == LAUNCHED

    def take(self, positions: ArrayLike) -> Futures:
        """The same futures, for the projects at these positions or under this mask."""
        at = np.asarray(positions)
        return Futures(self.ending[:, at], self.wait[:, at], self.as_of)

    def counts(self) -> NDArray:
        """Each future's launches in the year of `as_of` and in each that follows: `[n_futures, HORIZON]`."""
        future, project = np.nonzero(self.launched)
        year = (calendar_year(self.as_of, self.wait[future, project]) - self.as_of.year).clip(max=HORIZON - 1)
        return np.bincount(future * HORIZON + year, minlength=len(self.ending) * HORIZON).reshape(-1, HORIZON)

    def launches_by_year(self) -> pd.DataFrame:
        """See `launches_by_year`."""
        return launches_by_year(self.counts(), self.as_of)


def calendar_year(as_of: pd.Timestamp, years: ArrayLike) -> NDArray:
    """The calendar year that many years after `as_of`.

    >>> calendar_year(pd.Timestamp("2030-10-01"), [0.2, 0.3, 4.0]).tolist()
    [2030, 2031, 2034]
    """
    return np.floor(calendar_time(as_of, years)).astype(int)


def calendar_time(as_of: pd.Timestamp, years: ArrayLike) -> NDArray:
    """The same with its fraction."""
    return as_of.year + (as_of.day_of_year - 0.5) / (365 + as_of.is_leap_year) + np.asarray(years, dtype=float)


def launches_by_year(yearly: NDArray, as_of: pd.Timestamp) -> pd.DataFrame:
    """Launches in each calendar `year`, and the `total_` up to its end: the `mean`, `p10`, `p50` and `p90`.

    Args:
        yearly: `Futures.counts`, or their sum over different projects in the same futures.
    """
    yearly = yearly[:, : 1 + np.flatnonzero(yearly.any(axis=0)).max(initial=0)]
    years = as_of.year + np.arange(yearly.shape[1])
    return pd.DataFrame({"year": years} | _spread(yearly, "") | _spread(yearly.cumsum(axis=1), "total_"))


def _spread(counts: NDArray, prefix: str) -> dict[str, NDArray]:
    percentiles = {f"{prefix}p{q}": np.percentile(counts, q, axis=0, method="inverted_cdf") for q in (10, 50, 90)}
    return {f"{prefix}mean": counts.mean(axis=0)} | percentiles
