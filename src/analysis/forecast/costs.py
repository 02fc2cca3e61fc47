"""The R&D cost model of Paul et al. (2010): what one launch costs, the failures along its way included."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from analysis.data.labels import Phase3End
from analysis.data.literature import literature_rates
from analysis.data.schema import PHASES
from analysis.forecast.intervals import bounds
from analysis.settings.forecast import ForecastSettings

type Rates = Mapping[str, ArrayLike]  # phase -> one success rate, or posterior draws of it


def stages(settings: ForecastSettings) -> pd.DataFrame:
    """The model's inputs, with the `projects` that each stage needs for one launch and what they cost."""
    projects, spent, capitalised = _per_launch(settings, {})
    inputs = {"success": _success(settings), "cost": settings.stage_cost, "years": settings.stage_years}
    frame = pd.DataFrame(inputs).rename_axis("stage").reset_index()
    return frame.assign(projects=projects, out_of_pocket=spent, capitalised=capitalised)


def cost_effects(settings: ForecastSettings, forecasts: Mapping[str, Rates], phase3_ends_at: Phase3End) -> pd.DataFrame:
    """Approvals for 100 projects entering phase I and the cost of a launch, under each set of clinical rates.

    `change` is relative to the literature's rates, as in the paper. A phase that a set leaves out keeps those.
    """
    literature = literature_rates(phase3_ends_at)["mean"][list(PHASES)].to_dict()
    sets: dict[str, Rates] = {"stage_success": {}}
    for name, given in {"literature": literature, **forecasts}.items():
        sets[name] = rates = {**literature, **given}
        if phase3_ends_at == "approval":  # the model has a review stage of its own, which must not count twice
            rates["III"] = np.minimum(np.divide(rates["III"], settings.review_success), 1)
    usual, found = _measures(settings, sets["literature"]), []
    for name, drawn in sets.items():
        # The figure is that of the mean rates, so that a reader can work it out. The draws give its bounds.
        central = _measures(settings, {phase: np.mean(np.asarray(draws)) for phase, draws in drawn.items()})
        for measure, draws in _measures(settings, drawn).items():
            values = np.array([central[measure].item(), *bounds(draws)])
            found.append((name, measure, *values, *(values / usual[measure] - 1)))
    return pd.DataFrame(
        found, columns=["rates", "measure", "mean", "low", "high", "change", "change_low", "change_high"]
    )


def _measures(settings: ForecastSettings, rates: Rates) -> dict[str, NDArray]:
    projects, spent, capitalised = (np.atleast_2d(part) for part in _per_launch(settings, rates))
    return {
        "approvals": 100 / projects[:, list(settings.stage_cost).index("I")],
        "out_of_pocket": spent.sum(axis=1),
        "capitalised": capitalised.sum(axis=1),
    }


def _success(settings: ForecastSettings) -> dict[str, float]:
    return settings.stage_success | {"review": settings.review_success}


def _per_launch(settings: ForecastSettings, rates: Rates) -> tuple[NDArray, NDArray, NDArray]:
    """Projects, spending and capitalised spending, with stages along the last axis and any draws along the first."""
    success = np.stack(np.broadcast_arrays(*{**_success(settings), **rates}.values()), axis=-1)
    projects = 1 / np.cumprod(success[..., ::-1], axis=-1)[..., ::-1]
    spent = projects * np.array(list(settings.stage_cost.values()))
    years = np.array(list(settings.stage_years.values()))
    midpoint_to_launch = years[::-1].cumsum()[::-1] - years / 2
    return projects, spent, spent * (1 + settings.cost_of_capital) ** midpoint_to_launch
