"""Would choosing by the forecast have paid? Fund half of a past cohort by it, and count the passes."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from analysis.forecast.intervals import LEVEL


def against(cohorts: pd.DataFrame, method: str, benchmark: str, seed: int) -> dict[str, Any]:
    """At each cut-off, fund the better half of one phase's projects by `method`, and by `benchmark`.

    The choice is among all that were on-going, as nobody knew which would be decided. `extra` is the difference in
    phases passed so far, with 95% bounds for the luck of the projects on which the two choices differ.
    """
    # A benchmark ties many projects, and IDs may follow age, so ties are broken at random.
    cohorts = cohorts.sample(frac=1, random_state=seed).reset_index(drop=True)
    places = cohorts.groupby("cutoff")[[method, benchmark]].rank(method="first", ascending=False, pct=True)
    ours, theirs, passed = places[method] <= 0.5, places[benchmark] <= 0.5, cohorts["passed"] == 1
    extra = int(passed[ours].sum() - passed[theirs].sum())
    # A project that ran at several cut-offs has one fate, so its luck counts together.
    luck = ((passed - passed.mean()) * (ours.astype(int) - theirs)).groupby(cohorts["project_id"]).sum()
    margin = stats.norm.ppf((1 + LEVEL) / 2) * np.sqrt(np.square(luck).sum()) or np.nan
    return (
        {"n": len(cohorts), "funded": int(ours.sum())}
        | {"passed": int(passed[ours].sum()), "passed_hist": int(passed[theirs].sum())}
        | {"extra": extra, "low": extra - margin, "high": extra + margin}
    )
