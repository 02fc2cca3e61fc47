"""What has changed since an earlier forecast, and how that forecast has done."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.contents import Contents
from analysis.data.assets.ended import read_ended
from analysis.data.saved_forecast import comparable, read_forecast
from analysis.data.support import FEWEST_ANONYMOUS
from analysis.decisions.changes import bridge, matching, scorecard
from analysis.decisions.changes.rescoring import rescored
from analysis.decisions.inputs import terms_of
from analysis.decisions.worth import rnpv
from analysis.errors import UnsupportedError
from analysis.forecast.lineup import HIDDEN
from analysis.forecast.path import LaunchPath

NO_PREVIOUS = "No earlier forecast is named. Save one with `phasebook forecast`, and later pass it as `--previous`."
_SHOWN = ["project_id", *matching.NAMES]
_FIGURES = ["phase", "p_success", "p_approval", "rnpv"]

type Given = Path | pd.DataFrame


class Changes(Contents):
    """Today's forecast beside an earlier one.

    Args:
        forecast: The rows of `path`, as `Study.forecast` gives them.
        assets: The list that `path` is of, if any. Its rows say which assets have ended.
        show_projects: If not, no figure describes fewer than five projects.
    """

    def __init__(
        self, previous: Given, path: LaunchPath, forecast: pd.DataFrame, assets: Given | None, show_projects: bool
    ) -> None:
        self.path, self.show_projects, self._assets = path, show_projects, assets
        self.then, self.now = read_forecast(previous, path.settings), comparable(forecast)

    def projects(self) -> pd.DataFrame:
        """Each project of either forecast with its `change`, and its figures `_then` and `_now`. Events come first.

        `move` is the change in its chance of approval, and `passed` whether it has passed the phase that it was in.
        """
        if not self.show_projects:
            raise UnsupportedError(HIDDEN)
        at = self._followed["at"]
        today = self.now.reindex(at).set_axis(self.then.index).assign(phase=self._followed["phase"])
        known = today[_SHOWN].fillna(self.then[_SHOWN]).join(self._followed[["change", "passed"]])
        known = known.join([self.then[_FIGURES].add_suffix("_then"), today[_FIGURES].add_suffix("_now")])
        new = self.now.drop(at.dropna())
        change = np.where(matching.is_anonymous(self.now)[new.index], matching.UNMATCHED, matching.NEW)
        rows = pd.concat([known, new[_SHOWN].assign(change=change).join(new[_FIGURES].add_suffix("_now"))])
        rows = rows.assign(move=rows["p_approval_now"] - rows["p_approval_then"]).reset_index(drop=True)
        rank = rows["change"].map([*matching.EVENTS, matching.SAME_PHASE].index)
        size = (rows["p_approval_now"].fillna(0) - rows["p_approval_then"].fillna(0)).abs()
        order = np.lexsort([-size, rank])
        figures = [f"{name}_{when}" for name in _FIGURES for when in ("then", "now")]
        rows = rows.iloc[order][["change", *_SHOWN, *figures, "move", "passed"]].reset_index(drop=True)
        return rows.drop(columns=[name for name in ("molecule", "rnpv_then", "rnpv_now") if rows[name].isna().all()])

    def largest_moves(self, n: int = 10) -> pd.DataFrame:
        """The `n` projects whose chance of approval has moved most although they are in the same phase."""
        rows = self.projects()
        return rows[(rows["change"] == matching.SAME_PHASE) & (rows["move"] != 0)].head(n)

    def launches(self) -> pd.DataFrame:
        """The bridge of expected launches: each `step` from then to now, with its `cause`, `projects` and `amount`."""
        return self._bridge("p_approval", lambda chance: chance.prod(axis=1))

    def value(self) -> pd.DataFrame:
        """The same for the total rNPV, with its `unit`."""
        units = [set(side.loc[side["rnpv"].notna(), "money_unit"].fillna("")) for side in (self.then, self.now)]
        if not all(units):
            lacking = "Today's" if units[0] else "The earlier"
            raise UnsupportedError(f"{lacking} forecast has no `rnpv`, which needs `peak_sales` or a `value`.")
        if units[0] != units[1]:
            raise UnsupportedError("The two forecasts do not count money in one unit, so their rNPV is not compared.")
        terms = terms_of(self.path)
        return self._bridge("rnpv", lambda chance: rnpv(replace(terms, chance=chance))).assign(unit=units[0].pop())

    def scores(self) -> pd.DataFrame:
        """The saved forecast, the team's overrides and the base rate, on the projects that were decided since."""
        scores = scorecard.scorecard(self.then, self._followed["passed"])
        if not self.show_projects and len(scores):
            others = scores["n"].max() - scores["n"]
            scores = scores[(scores["n"] >= FEWEST_ANONYMOUS) & ~others.between(1, FEWEST_ANONYMOUS - 1)]
        if scores.empty:
            few = "No project has" if self.show_projects else f"Fewer than {FEWEST_ANONYMOUS} projects have"
            raise UnsupportedError(f"{few} passed or failed a phase since, so there are too few to tell.")
        return scores

    def remarks(self) -> list[str]:
        """What a reader must know about this comparison, in whole sentences."""
        simulated = [(side["trained_on"] == "simulated data").any() for side in (self.then, self.now)]
        found = {
            "The two forecasts share no project. Check `previous`, and `assets` if it is of a list.": (
                self._followed["phase"].isna().all()
            ),
            "Projects that only their row's position tells apart are never matched. Give each a `project_id`.": (
                (self._followed["change"] == matching.UNMATCHED).any()
            ),
            "The forecast named as `previous` is dated later than this one.": self.then["as_of"].max()
            > self.path.as_of,
            "One of the two forecasts was learned from simulated data.": simulated[0] != simulated[1],
            "The earlier forecast is of release 0.1.1, which did not record its model or inputs, and left out filed "
            "projects. Its base rate is the indication's.": self.then["model_id"].isna().all(),
        }
        return [remark for remark, applies in found.items() if applies]

    def sheets(self) -> dict[str, pd.DataFrame]:
        """All of this for a workbook. What cannot be had is among the remarks."""
        remarks, found = self.remarks(), {}
        for name, make in {"expected launches": self.launches, "rNPV": self.value, "scores": self.scores}.items():
            try:
                found[name] = make()
            except UnsupportedError as error:
                remarks.append(str(error))
        scores = found.pop("scores", pd.DataFrame())
        bridges = pd.concat(found, names=["measure", None]).reset_index("measure")
        notes = pd.DataFrame({"remark": remarks})
        return {
            "Changes": self.projects(),
            "Changes bridge": bridges,
            "Changes scored": pd.concat([scores, notes], ignore_index=True),
        }

    @cached_property
    def _followed(self) -> pd.DataFrame:
        table = self.path.scorer.table
        known = matching.standing(table)
        elsewhere = [(known, True)]
        if self._assets is not None:
            # A list's IDs are its own, and it may have differed from the table all along.
            news = known[known["day"] > self.then["as_of"].max()]
            elsewhere = [(read_ended(self._assets, self.path.settings), True), (news, False)]
        then, now = (matching.under_todays_names(side, table) for side in (self.then, self.now))
        return matching.follow(then, now, elsewhere, table.source.phase3_ends_at)

    @cached_property
    def _chances(self) -> bridge.Chances:
        today = self.now.reindex(self._followed["at"]).set_axis(self.then.index)
        ids = ["model_id", "inputs_id"]
        unclear = (self._followed["change"] == matching.SAME_PHASE) & (self.then[ids] != today[ids]).all(axis="columns")
        return bridge.Chances(self.path.model_chance, rescored(self.then, unclear, self.path))

    def _bridge(self, column: str, worth: bridge.Worth) -> pd.DataFrame:
        lines = bridge.moves(self.then, self.now, self._followed, column, worth, self._chances)
        return bridge.totals(lines if self.show_projects else bridge.pooled(lines))
