"""One on-going project: its forecast, what moves it, and what it resembles."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.contents import Contents
from analysis.errors import UnsupportedError
from analysis.forecast.cards import Cards
from analysis.forecast.path import LaunchPath
from analysis.forecast.pipeline import Pipeline
from analysis.forecast.what_if import what_if


class Asset(Contents):
    """The card of the one project on `path`."""

    def __init__(self, pipeline: Pipeline, path: LaunchPath) -> None:
        self.pipeline, self.path, self.rows, self._card = pipeline, path, path.rows, Cards(pipeline, path)

    @property
    def forecast(self) -> pd.Series:
        """Its row of the forecast, with its `rank` among its `peers` if it has one."""
        return self._card.forecast.iloc[0]

    def stages(self) -> pd.DataFrame:
        """The chance and length of each stage that remains."""
        return self._card.stages().drop(columns="position")

    def contributions(self) -> pd.DataFrame:
        """The steps whose `points` lead from the base rate to its forecast."""
        if not self.path.ranked[0]:
            raise UnsupportedError("It has the rate of its whole stage, so nothing about it moves its forecast.")
        return self._card.waterfalls.drop(columns="position")

    def analogues(self) -> pd.DataFrame:
        """The nearest projects that have passed or failed its phase. Each shares its drug, indication or mechanism."""
        return self._card.precedents.drop(columns="position")

    def trials(self) -> pd.DataFrame:
        """Its own trials, the latest first."""
        return self._card.trials.drop(columns="position")

    def what_if(self, changes: Mapping[str, Any] | None = None) -> pd.DataFrame:
        """Its forecast under each combination of `changes`, or of the setting `what_if`."""
        return what_if(self.pipeline, self.rows[self.path.ranked], changes or self.pipeline.settings.what_if)
