"""The projects with the greatest total gain within one or more budgets."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.optimize import Bounds, LinearConstraint, linprog, milp

ROUNDING = 1e-12  # 0.1 + 0.2 fits a budget of 0.3
# The solver's tolerances are absolute, so it gets costs and gains on this scale whatever their unit.
_SCALE = 1e4
# Proof can take for ever where gains are all but proportional to costs, so the search is limited. Counting its steps
# gives the same answer on every machine. The clock is only a last resort.
_STEPS = 50_000  # nodes of the search, times the projects in doubt
_SECONDS = 20.0


@dataclass(frozen=True)
class Packing:
    """Which projects are `funded`, and the most by which others could gain more: 0 once this is proved best."""

    funded: NDArray
    shortfall: float = 0.0


def select(gains: NDArray, costs: NDArray, budgets: ArrayLike, tolerance: float = 0.0) -> Packing:
    """The best projects within the budgets. Of two that are alike, the earlier is funded first.

    Args:
        costs: What each project takes from each budget, `[n_projects, n_budgets]`, or from the only one.
        tolerance: The share of the best total that may be missed, for speed.

    >>> select(np.array([7.0, 5.0, 5.0]), np.array([6.0, 5.0, 5.0]), budgets=10)
    Packing(funded=array([False,  True,  True]), shortfall=0.0)
    """
    budgets = np.atleast_1d(budgets) * (1 + ROUNDING)
    costs = costs.reshape(len(gains), len(budgets))
    funded = (gains > 0) & (costs <= budgets).all(axis=1)
    tight = costs[funded].sum(axis=0) > budgets
    rivals = funded & costs[:, tight].any(axis=1)
    if not rivals.any():
        return Packing(funded)
    best = _among_rivals(gains[rivals], costs[rivals][:, tight] / budgets[tight], tolerance)
    funded[rivals] = best.funded
    return Packing(funded, best.shortfall)


def alike(*columns: NDArray) -> NDArray:
    """A number for each project, which it shares with those that equal it in all the columns."""
    return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1]


def _among_rivals(gains: NDArray, shares: NDArray, tolerance: float) -> Packing:
    """The same for costs as shares of their budgets. Few of the projects need go to the solver.

    Funding fractions of projects bounds the total from above, and puts a price on each budget. Funding greedily at
    those prices bounds it from below. Going against them on one project lowers the upper bound by its margin, so a
    margin wider than the gap settles it (Dembo and Hammer, 1980). Among projects of one cost the closer calls would be
    reversed first, so their margins add up.
    """
    fractions = linprog(-gains / gains.max(), shares.T, np.ones(shares.shape[1]), bounds=(0, 1))
    prices = (-fractions.ineqlin.marginals * gains.max()).clip(min=0)
    margins = gains - shares @ prices
    upper = prices.sum() + margins.clip(min=0).sum()
    greedy = _greedy(shares, np.argsort(shares @ prices / gains, kind="stable"))
    gap = upper - gains[greedy].sum()
    if gap < tolerance * upper:
        return Packing(greedy, max(float(gap), 0.0))
    calls = pd.Series(np.abs(margins)).sort_values(kind="stable")
    penalty = calls.groupby(alike(shares, margins > 0)[calls.index]).cumsum().sort_index().to_numpy()
    doubtful = penalty <= gap + upper * 1e-9
    funded, proved = (margins > 0) & ~doubtful, True
    if doubtful.any():
        funded[doubtful], proved = _solve(gains[doubtful], shares[doubtful], 1 - shares[funded].sum(axis=0), tolerance)
    fits = (shares[funded].sum(axis=0) <= 1).all()
    if proved and fits and not tolerance:
        return Packing(funded)
    best = funded if fits and gains[funded].sum() > gains[greedy].sum() else greedy
    return Packing(best, max(float(upper - gains[best].sum()), 0.0))


def _greedy(shares: NDArray, order: NDArray) -> NDArray:
    funded, left = np.zeros(len(shares), dtype=bool), np.ones(shares.shape[1])
    for position in order:
        if (shares[position] <= left).all():
            funded[position], left = True, left - shares[position]
    return funded


def _solve(gains: NDArray, shares: NDArray, left: NDArray, tolerance: float) -> tuple[NDArray, bool]:
    """scipy's selection, and whether it is proved best. Projects that are alike enter as one count."""
    kind = alike(gains, shares)
    _, first, counts = np.unique(kind, return_index=True, return_counts=True)
    limits = {"mip_rel_gap": tolerance, "node_limit": 1 + _STEPS // len(first), "time_limit": _SECONDS}
    with _silence():
        solution = milp(
            -gains[first] / gains.max() * _SCALE,
            constraints=LinearConstraint(shares[first].T / shares.max() * _SCALE, ub=left / shares.max() * _SCALE),
            integrality=1,
            bounds=Bounds(0, counts),
            options=limits | {"presolve": False},  # presolve overruns the limits
        )
    taken = np.zeros(len(first)) if solution.x is None else solution.x.round()
    return pd.Series(kind).groupby(kind).cumcount().to_numpy() < taken[kind], solution.success


@contextmanager
def _silence() -> Iterator[None]:
    """HiGHS prints debugging lines from C, straight to the standard output, and no option stops it."""
    original = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        os.dup2(original, 1)
        os.close(original)
