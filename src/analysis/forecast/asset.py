"""One on-going project: its forecast, what moves it, and what it resembles."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from analysis.contents import Contents
from analysis.errors import UnsupportedError
from analysis.experiment import seed_for
from analysis.forecast.analogues import Likeness
from analysis.forecast.contributions import contributions, typical
from analysis.forecast.pipeline import Pipeline
from analysis.forecast.what_if import what_if


class Asset(Contents):
    """The project at `position` in the pipeline's rows."""

    def __init__(self, pipeline: Pipeline, forecasts: pd.DataFrame, position: int) -> None:
        self.pipeline = pipeline
        self.rows = pipeline.subject.rows.iloc[[position]]
        self.row = self.rows.iloc[0]
        self.forecast = forecasts.iloc[position]
        forecasts = pipeline.forecast()
        self._peers = forecasts.loc[forecasts["phase"] == self.row["phase"], "p_success"]

    @property
    def phase_rate(self) -> float:
        """The mean forecast of all that are on-going in its phase."""
        return float(self._peers.mean())

    @property
    def rank(self) -> tuple[int, int]:
        """Its place among them, from the top, and their number."""
        return 1 + int((self._peers > self.forecast["p_success"]).sum()), len(self._peers)

    def contributions(self) -> pd.DataFrame:
        """The `points` by which each `column`, at the asset's `value`, moves it from its phase's typical forecast."""
        phase, table = self.row["phase"], self.pipeline.table
        scorer = self.pipeline.scorer
        peers = self.pipeline.rows.loc[self._peers.index[typical(self._peers.to_numpy())]]
        inputs = scorer.inputs(pd.concat([self.rows, peers], ignore_index=True))
        rng = np.random.default_rng(seed_for(self.pipeline.settings.seed, "contributions"))
        found = contributions(
            lambda mixed: scorer.mean_chance(mixed, phase)[None], inputs.iloc[0], inputs.iloc[1:], rng
        )
        found = found[found["points"].abs() > 1e-6].reset_index(drop=True)
        if found.empty:
            raise UnsupportedError("The model sees no difference between this project and the others in its phase.")
        return found.assign(label=found["column"].map(table.label), value=[self.row.get(c) for c in found["column"]])

    def analogues(self) -> pd.DataFrame:
        """The most similar projects that have passed or failed the same phase."""
        return self._likeness.nearest(self.row).reset_index(drop=True)

    def notices(self) -> list[str]:
        """Why the model may not know this kind of project; empty if there is no such sign."""
        isolated = self._likeness.is_isolated(self.row)
        notices = [isolated and "It is unlike anything that the model has learned from.", self.forecast["caution"]]
        return [notice for notice in notices if notice]

    def what_if(self, changes: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Its forecast under each combination of `changes`, or of the setting `what_if`."""
        return what_if(self.pipeline, self.rows, changes or self.pipeline.settings.what_if)

    @cached_property
    def _likeness(self) -> Likeness:
        decided = self.pipeline.table.decided(self.row["phase"])
        if decided.empty:
            raise UnsupportedError(f"No project has passed or failed phase {self.row['phase']}.")
        return Likeness(decided, self.pipeline.columns)
