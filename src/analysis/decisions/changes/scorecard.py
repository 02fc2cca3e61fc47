"""Score a saved forecast on the projects that have been decided since: a forward test without hindsight."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from analysis.auc import auc
from analysis.forecast import stages

SAVED, TEAM, BASE = "saved forecast", "team's overrides", "base rate"
ALL, OVERRIDDEN = "all decided", "overridden"
BETTER, WORSE, TOO_FEW = "better", "worse", "too few to tell"
# With fewer, a normal interval for the skewed differences in Brier scores cannot be trusted.
FEWEST_DRUGS, FEWEST_OF_EACH = 30, 5
COLUMNS = ["projects", "forecast", "n", "passed", "expected", "brier", "auc", "against", "gain", "low", "high"]


def scorecard(then: pd.DataFrame, passed: pd.Series) -> pd.DataFrame:
    """Each `forecast` of passing the phase, on all decided `projects` and on those that the team overrode.

    `gain` is by how much its Brier score is below that of the one it is set `against`, between `low` and `high`.
    """
    team = stages.numbers(then, "override_{}")[stages.is_current(then)]
    chances = pd.DataFrame({TEAM: team, SAVED: then["p_success"], BASE: then["p_base"]})[passed.notna()]
    drugs = then["molecule"].fillna(then["project_id"])
    groups = {ALL: chances.drop(columns=TEAM), OVERRIDDEN: chances.dropna(subset=TEAM)}
    lines = []
    for projects, group in groups.items():
        group = group.dropna(axis="columns")  # a file may have lost its base rates
        y, names = passed[group.index], list(group) if len(group) else []
        for name, rival in zip(names, [*names[1:], None], strict=False):
            line = {"projects": projects, "forecast": name, **_scores(y, group[name]), "against": rival}
            lines.append(line | (gain(y, group[name], group[rival], drugs[group.index]) if rival else {}))
    return pd.DataFrame(lines, columns=[*COLUMNS, "verdict"])


def gain(y: pd.Series, ours: pd.Series, theirs: pd.Series, drugs: pd.Series) -> dict[str, float | str]:
    """The paired difference with its 95% interval. A drug's projects share their luck, so they count as one."""
    gains = (theirs - y) ** 2 - (ours - y) ** 2
    sums, mean = (gains - gains.mean()).groupby(drugs).sum(), gains.mean()
    if len(sums) < FEWEST_DRUGS or min(y.sum(), len(y) - y.sum()) < FEWEST_OF_EACH:
        return {"gain": mean, "verdict": TOO_FEW}
    reach = stdtrit(len(sums) - 1, 0.975) * sums.std() * np.sqrt(len(sums)) / len(y)
    verdict = BETTER if mean > reach else WORSE if mean < -reach else TOO_FEW
    return {"gain": mean, "low": mean - reach, "high": mean + reach, "verdict": verdict}


def _scores(y: pd.Series, chance: pd.Series) -> dict[str, float]:
    return {
        "n": len(y),
        "passed": int(y.sum()),
        "expected": chance.sum(),
        "brier": ((chance - y) ** 2).mean(),
        "auc": auc(y, chance) if y.nunique() == 2 else np.nan,
    }
