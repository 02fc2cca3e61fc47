"""From an earlier total to today's, in steps that add up: what happened, what was retyped, and what was relearned."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.data.support import FEWEST_ANONYMOUS
from analysis.decisions.changes.matching import EVENTS, NEW, SAME_PHASE, UNMATCHED, is_anonymous
from analysis.errors import UnsupportedError
from analysis.forecast import stages

THEN, NOW, OTHER = "then", "now", "other"
OVERRIDES, TERMS, FEATURES = "overrides", "sales, costs and timing", "features"
MODEL, EITHER = "model", "features or model"
VALUED, DATE = "valued on one side only", "date and settings"
CAUSES = dict.fromkeys(EVENTS, "events") | dict.fromkeys((OVERRIDES, TERMS, VALUED, FEATURES, DATE), "inputs")
CAUSES |= {MODEL: "model", EITHER: "inputs or model", OTHER: OTHER}
_ROUNDING, _NOISE = 1e-5, 1e-9

type Worth = Callable[[NDArray], NDArray]  # today's projects under other chances, `[projects, stages]`


class Chances(NamedTuple):
    """Today's model without the team's overrides: on today's projects, and on the earlier ones where it can be had."""

    now: NDArray
    then: NDArray


def moves(
    then: pd.DataFrame, now: pd.DataFrame, followed: pd.DataFrame, column: str, worth: Worth, model: Chances
) -> pd.DataFrame:
    """Each `project`'s `amount` in each `step` between the two totals of `column`.

    A project with an event counts wholly under it.
    """
    at, before, after = followed["at"], then[column], now[column]
    later = after.reindex(at).set_axis(then.index)
    moved = later.fillna(0) - before.fillna(0)
    stayed = followed["change"] == SAME_PHASE
    compared = stayed & before.notna() & later.notna()
    entered = after.drop(at.dropna())
    parts = [
        _lines(THEN, before),
        _lines(followed["change"].mask(stayed, VALUED), moved[~compared & (before.notna() | later.notna())]),
        _lines(is_anonymous(now).map({True: UNMATCHED, False: NEW}), entered).rename(lambda row: len(then) + row),
        *_causes(then[compared], now, at[compared].to_numpy(int), moved[compared], worth, model, column),
        _lines(NOW, after),
    ]
    return pd.concat(parts).rename_axis("project").reset_index()


def totals(lines: pd.DataFrame) -> pd.DataFrame:
    """Each step's `cause`, its number of `projects` and its `amount`, from `then` down to `now`."""
    steps = lines.groupby("step").agg(projects=("project", "nunique"), amount=("amount", "sum"))
    steps = steps.reindex([THEN, *(step for step in CAUSES if step in steps.index), NOW], fill_value=0).reset_index()
    steps.insert(0, "cause", steps["step"].map(CAUSES).fillna("total"))
    return steps


def pooled(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines with small steps merged, so that no step, and no difference of steps, is of under five projects."""
    sizes = lines.groupby("step")["project"].nunique()
    ends, sizes = sizes.reindex([THEN, NOW], fill_value=0), sizes.drop([THEN, NOW], errors="ignore").sort_values()
    if ends.min() >= FEWEST_ANONYMOUS:
        for count in range((sizes < FEWEST_ANONYMOUS).sum(), len(sizes) + 1):
            merged = lines["step"].isin(sizes.index[:count])
            if not count or lines.loc[merged, "project"].nunique() >= FEWEST_ANONYMOUS:
                return lines.assign(step=lines["step"].mask(merged, OTHER))
    raise UnsupportedError(f"The setting `show_projects` is off, and this describes under {FEWEST_ANONYMOUS} projects.")


def _causes(
    then: pd.DataFrame, now: pd.DataFrame, at: NDArray, moved: pd.Series, worth: Worth, model: Chances, column: str
) -> list[pd.DataFrame]:
    """Why the projects that are in the same phase have moved. `at` is where each of `then` stands in `now`."""

    def worth_with(chances: NDArray) -> NDArray:
        everyone = model.now.copy()
        everyone[at] = np.where(np.isnan(chances), model.now[at], chances)
        return worth(everyone)[at]

    today = now.iloc[at].set_axis(then.index)
    same = then.filter(like="_id") == today.filter(like="_id")
    overrides, earlier = stages.numbers(then, "override_{}"), model.then[then.index]
    by_team = pd.Series(worth_with(stages.numbers(today, "override_{}")) - worth_with(overrides), then.index)
    by_features = worth_with(overrides) - worth_with(np.where(np.isnan(overrides), earlier, overrides))
    retyped = ~same["terms_id"] & (column == "rnpv")
    by_terms = (worth_with(stages.numbers(then, "p_{}")) - then[column]).where(retyped, 0)
    rest = moved - by_team - by_terms - by_features
    # Saved chances are rounded. What that leaves over is no move of its own.
    rounding = rest.abs() <= _ROUNDING * np.abs(worth_with(np.ones_like(overrides)))
    by_terms += rest.where(rounding & retyped, 0)
    by_team += rest.where(rounding & ~retyped & (by_team != 0), 0)
    relearned = same["inputs_id"] | ~np.isnan(earlier[:, 0])
    cause = np.select(
        [same["model_id"] & same["inputs_id"], same["model_id"], relearned], [DATE, FEATURES, MODEL], EITHER
    )
    parts = [
        _lines(OVERRIDES, by_team),
        _lines(TERMS, by_terms),
        _lines(FEATURES, pd.Series(by_features, then.index)),
        _lines(pd.Series(cause, then.index), moved - by_team - by_terms - by_features),
    ]
    return [part[part["amount"].abs() > _NOISE] for part in parts]


def _lines(step: str | pd.Series, amounts: pd.Series) -> pd.DataFrame:
    return amounts.to_frame("amount").assign(step=step).dropna()
