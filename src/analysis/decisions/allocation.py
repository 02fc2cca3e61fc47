"""The funding problem as plain arrays: what each project brings and takes, the limits, and what must be funded."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from analysis.decisions.knapsack import Packing, select

_SLACK = 1 + 1e-9  # a limit that was worked out from the spending may differ from it in the last digits


@dataclass(frozen=True)
class Allocation:
    """Vary one part with `dataclasses.replace`, and solve it again.

    Attributes:
        gains: What funding each project brings, `[n_projects]`. NaN where it has no value.
        approvals: Each one's chance of approval. Those without a value share, by this, what the others leave.
        spending: What each takes from each limit, `[n_projects, n_limits]`.
        forced: A mask of those that are funded whatever they bring.
    """

    gains: NDArray
    approvals: NDArray
    spending: NDArray
    limits: NDArray
    forced: NDArray

    def solve(self, tolerance: float = 0.0) -> Packing:
        """The best projects to fund, or some that miss the best total by at most the share `tolerance`."""
        valued = self._add(self.gains, self.forced, tolerance)
        rest = self._add(np.where(np.isnan(self.gains), self.approvals, 0), valued.funded, tolerance)
        return Packing(rest.funded, valued.shortfall)

    def gain(self, funded: NDArray) -> float:
        """What these projects bring together."""
        return float(np.nansum(self.gains[funded]))

    def exceeded(self, funded: NDArray) -> NDArray:
        """A mask of the limits that these projects break."""
        return self.spending[funded].sum(axis=0) > self.limits * _SLACK

    def scale_for(self, funded: NDArray) -> float:
        """The least factor on all limits at which these projects fit. A limit of 0 stays as it is."""
        some = self.limits > 0
        return float((self.spending[funded].sum(axis=0)[some] / self.limits[some]).max(initial=0))

    def _add(self, gains: NDArray, funded: NDArray, tolerance: float) -> Packing:
        left = (self.limits * _SLACK - self.spending[funded].sum(axis=0)).clip(min=0)
        added = select(np.where(funded, 0, np.nan_to_num(gains)), self.spending, left, tolerance)
        return Packing(funded | added.funded, added.shortfall)
