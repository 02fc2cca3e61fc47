"""What to fund under a budget."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats
from scipy.optimize import Bounds, LinearConstraint, milp

from analysis.forecast.intervals import LEVEL
from analysis.settings import Settings

# The solver's tolerances are absolute, so it gets costs and gains on this scale whatever their unit.
_SCALE = 1e4
_ROUNDING = 1e-12  # 0.1 + 0.2 fits a budget of 0.3
# Proof can take for ever where gains are all but proportional to costs. The best choice found by then is returned.
SOLVER_SECONDS = 5.0


@dataclass(frozen=True)
class Choice:
    """Which projects are `funded`, and the most by which another choice could gain more: 0 once it is proved best."""

    funded: NDArray
    shortfall: float = 0.0


def choose(gains: NDArray, costs: NDArray, budget: float, seconds: float = SOLVER_SECONDS) -> Choice:
    """The projects with the greatest total gain within `budget`. Of two that are alike, the earlier is funded first.

    >>> choose(np.array([7.0, 5.0, 5.0]), np.array([6.0, 5.0, 5.0]), budget=10)
    Choice(funded=array([False,  True,  True]), shortfall=0.0)
    """
    budget *= 1 + _ROUNDING
    worthwhile = (gains > 0) & (costs <= budget)
    if costs[worthwhile].sum() <= budget:
        return Choice(worthwhile)
    funded = worthwhile & (costs == 0)
    priced = np.flatnonzero(worthwhile & (costs > 0))
    priced = priced[np.argsort(-gains[priced] / costs[priced], kind="stable")]
    ranked = _choose_ranked(gains[priced], costs[priced], budget, seconds)
    funded[priced] = ranked.funded
    return Choice(funded, ranked.shortfall)


def _choose_ranked(gains: NDArray, costs: NDArray, budget: float, seconds: float) -> Choice:
    """The same for projects in falling order of gain for cost, of which few need go to the solver.

    Funding fractions of projects bounds the total from above, and funding greedily from below. Going against the
    ranking on one project lowers the upper bound by its margin, so a margin wider than the gap settles it (Dembo and
    Hammer, 1980). Among projects of one cost the closer calls would be reversed first, so their margins add up.
    """
    price = (gains / costs)[np.searchsorted(costs.cumsum(), budget, side="right").clip(max=len(costs) - 1)]
    margins = gains - price * costs
    upper = price * budget + margins.clip(min=0).sum()
    greedy = _greedy(costs, budget)
    gap = upper - gains[greedy].sum() + upper * 1e-9
    calls = pd.Series(np.abs(margins)).sort_values(kind="stable")
    penalty = calls.groupby([costs[calls.index], margins[calls.index] > 0]).cumsum().sort_index().to_numpy()
    doubtful = penalty <= gap
    funded = (margins > 0) & ~doubtful
    funded[doubtful], proved = _solve(gains[doubtful], costs[doubtful], budget - costs[funded].sum(), seconds)
    if proved and costs[funded].sum() <= budget:
        return Choice(funded)
    best = max(greedy, funded, key=lambda chosen: gains[chosen].sum() * (costs[chosen].sum() <= budget))
    return Choice(best, max(float(upper - gains[best].sum()), 0.0))


def _greedy(costs: NDArray, budget: float) -> NDArray:
    funded = np.zeros(len(costs), dtype=bool)
    for position, cost in enumerate(costs.tolist()):
        if cost <= budget:
            funded[position], budget = True, budget - cost
    return funded


def _solve(gains: NDArray, costs: NDArray, budget: float, seconds: float) -> tuple[NDArray, bool]:
    """scipy's choice, and whether it is proved best. Projects that are alike enter as one count."""
    kinds, kind, counts = np.unique(np.column_stack([gains, costs]), axis=0, return_inverse=True, return_counts=True)
    unit = costs.max() / _SCALE
    solution = milp(
        -kinds[:, 0] / gains.max() * _SCALE,
        constraints=LinearConstraint(kinds[:, 1] / unit, ub=budget / unit),
        integrality=1,
        bounds=Bounds(0, counts),
        options={"mip_rel_gap": 0, "time_limit": seconds, "presolve": False},  # presolve overruns the time limit
    )
    taken = np.zeros(len(kinds)) if solution.x is None else solution.x.round()
    return pd.Series(kind).groupby(kind).cumcount().to_numpy() < taken[kind], solution.success


def against_hist(cohort: pd.DataFrame, method: str, share: float, settings: Settings) -> dict[str, Any]:
    """Spend `share` of what one phase's past cohort costs, choosing by `method` and by HIST, and count the passes.

    The choice is among all that were on-going, as nobody knew which would be decided. `extra` is the difference in
    phases passed so far, with 95% bounds for the luck of the projects on which the two choices differ.
    """
    # HIST ties all projects of an indication, and IDs may follow age, so ties are broken at random.
    cohort = cohort.sample(frac=1, random_state=settings.seed)
    costs = cohort["phase"].map(settings.stage_cost).to_numpy()
    passed = (cohort["passed"] == 1).to_numpy()
    ours, theirs = (_spend(cohort[name].to_numpy(), costs, share) for name in (method, "HIST"))
    extra = int(passed[ours].sum() - passed[theirs].sum())
    margin = stats.norm.ppf((1 + LEVEL) / 2) * np.sqrt(np.square(passed[ours != theirs] - passed.mean()).sum())
    return (
        {"phase": cohort["phase"].iloc[0], "n": len(cohort), "funded": int(ours.sum())}
        | {"passed": int(passed[ours].sum()), "passed_hist": int(passed[theirs].sum())}
        | {"extra": extra, "low": extra - margin, "high": extra + margin}
    )


def _spend(probabilities: NDArray, costs: NDArray, share: float) -> NDArray:
    # A rate of 0 from a handful of failures must not leave a part of the budget unspent.
    return choose(probabilities.clip(min=1e-6), costs, share * costs.sum()).funded
