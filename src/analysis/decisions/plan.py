"""Which projects to fund, and what that keeps."""

from dataclasses import dataclass

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class Plan:
    """The projects to fund within the limits.

    Attributes:
        projects: Each one's expected remaining `cost`, its `gain`, whether it is `funded`, and the `reason`.
        budget: The limit on all expected remaining spending. None if only single years are limited.
        annual_budget: The limit in each calendar year that has one.
        by_value: Whether `gain` is rNPV. If not, it is the chance of approval.
        is_example: Whether no budget was given, so that one is tried.
        shortfall: The most by which another plan could gain more: 0 once this one is proved best.
    """

    projects: pd.DataFrame
    budget: float | None
    annual_budget: dict[int, float]
    unit: str
    by_value: bool
    is_example: bool
    shortfall: float

    @property
    def funded(self) -> pd.DataFrame:
        """The projects that go on."""
        return self.projects[self.projects["funded"]]

    @property
    def cut(self) -> pd.DataFrame:
        """The projects that stop."""
        return self.projects[~self.projects["funded"]]

    @property
    def kept(self) -> float:
        """The plan's gain as a share of the most that there is to gain without any limit."""
        return float(self.funded["gain"].sum() / self._most) if self._most > 0 else np.nan

    def totals(self) -> pd.Series:
        """The plan in one line, with its limits. `cost_all` is what funding everything is expected to take."""
        projects, funded = self.projects, self.funded
        groups = projects.groupby(["funded", projects["gain"].isna()]).size()
        facts = {"projects": len(projects), "funded": len(funded), "unvalued": projects["gain"].isna().sum()}
        facts |= {"cost": funded["cost"].sum(), "cost_all": projects["cost"].sum(), "gain": funded["gain"].sum()}
        fields = {name: value for name, value in vars(self).items() if name != "projects"}
        return pd.Series(facts | {"most": self._most, "smallest_group": groups.min()} | fields)

    def by_phase(self) -> pd.DataFrame:
        """The number of `projects` and of those `funded`, with their `cost` and `gain` and the `gain_forgone`."""
        funded, gain = self.projects["funded"], self.projects["gain"]
        parts = {"projects": 1, "funded": funded, "cost": self.projects["cost"] * funded, "gain": gain * funded}
        sums = pd.DataFrame(parts | {"gain_forgone": gain * ~funded}).groupby(self.projects["phase"]).sum()
        return sums.reset_index()

    @property
    def _most(self) -> float:
        gain = self.projects["gain"]
        return float(gain[(gain > 0) | self.projects["must_fund"]].sum())

    def _repr_html_(self) -> str:
        return self.by_phase().to_html(index=False, float_format="{:,.1f}".format)
