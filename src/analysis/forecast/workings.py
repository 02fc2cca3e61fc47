"""The inside of the default forecast, as tables: what it learned from, what it found, and whether its chains agree."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from analysis.contents import Contents
from analysis.data.cohorts import FATES
from analysis.data.schema import PHASES
from analysis.errors import UnsupportedError
from analysis.forecast.intervals import summary
from analysis.forecast.scorer import Scorer
from analysis.models.forecaster import Forecaster
from analysis.models.training import Training, history
from analysis.models.weights import BASE, Weights

if TYPE_CHECKING:
    from xarray import DataTree

N_PROJECTS = 200  # whose scores are checked for convergence
YEARS = np.linspace(0, 10, 101)


class Workings(Contents):
    """How the forecast of `scorer` was made."""

    def __init__(self, scorer: Scorer) -> None:
        self.scorer = scorer

    @property
    def forecaster(self) -> Forecaster:
        """The fitted model."""
        if self.scorer.forecaster is None:
            raise UnsupportedError("This table has too few outcomes of each kind for a model.")
        return self.scorer.forecaster

    @cached_property
    def training(self) -> Training:
        """What there was to learn from."""
        experiment = self.scorer.experiment
        return Training(history(experiment), experiment.settings, experiment.table)

    def lessons(self) -> pd.DataFrame:
        """By `phase`: the `cutoffs`, the `projects`, and how many of them met each fate."""
        lessons = self.training.lessons
        seen = lessons.seen[lessons.seen["phase"].isin(self.forecaster.phases)]
        once = seen[~lessons.rows.duplicated(["project_id", "phase"])]
        counts = pd.crosstab(once["phase"], once["fate"]).rename_axis(columns=None).filter(FATES)
        sizes = {"cutoffs": seen.groupby("phase")["cutoff"].nunique(), "projects": counts.sum(axis="columns")}
        return pd.concat([pd.DataFrame(sizes), counts], axis="columns").reset_index()

    def curves(self) -> pd.DataFrame:
        """By `phase` and `years` since it began: the shares `passed` and `failed`, and the `chance` of the rest."""
        if not (durations := self.forecaster.durations):
            raise UnsupportedError("Without dates there are no curves, and a chance is conditional on a decision.")
        found = {}
        for phase, curves in durations.items():
            chance, (to_pass, to_fail) = curves.chance(0), curves.still_running(0, YEARS)
            ended = {"passed": chance * (1 - to_pass), "failed": (1 - chance) * (1 - to_fail)}
            found[phase] = pd.DataFrame({"years": YEARS, **ended, "chance": curves.chance(YEARS)})
        return pd.concat(found, names=["phase"]).reset_index("phase").reset_index(drop=True)

    @cached_property
    def posterior(self) -> DataTree:
        """The pooled model in ArviZ's format: each `scale`, and the `score` of on-going projects and of each `level`.

        Scores are on the probit scale, less their mean. A level is the mean score of a phase's projects.
        """
        from arviz_base import from_dict  # takes a second to import

        model, now = self.forecaster.model, self.forecaster.now
        rows = now.rows[now.rows["phase"].isin(self.forecaster.phases)]
        if rows.empty:
            raise UnsupportedError("No project is on-going in a phase that the model covers.")
        rows = rows.groupby("phase").sample(frac=1, random_state=0).groupby("phase").head(N_PROJECTS)
        scales = {name: draws for name, draws in model.scales.items() if name != "phase"}
        scores = model.deviations(rows, now.context.loc[rows.index]).reshape(*model.scales["phase"].shape, -1)
        phases = [phase for phase in PHASES if (rows["phase"] == phase).any()]
        levels = [scores[..., rows["phase"] == phase].mean(axis=-1) for phase in phases]
        return from_dict(
            {"posterior": {"scale": np.dstack(list(scales.values())), "level": np.dstack(levels), "score": scores}},
            dims={"scale": ["part"], "level": ["phase"], "score": ["project"]},
            coords={"part": list(scales), "phase": phases},
        )

    def scales(self) -> pd.DataFrame:
        """For each `part` of the model, its standard deviation `scale` on the probit scale, from `low` to `high`."""
        learned = {name: draws for name, draws in self.forecaster.model.scales.items() if name != "phase"}
        return pd.DataFrame({"part": name} | summary(draws.ravel(), "scale") for name, draws in learned.items())

    def convergence(self) -> pd.DataFrame:
        """For each `quantity` of `posterior`: its `count`, and ArviZ's R-hat and bulk ESS at the median and worst."""
        import arviz_stats as azs

        rhat, ess = azs.rhat(self.posterior), azs.ess(self.posterior)
        return pd.DataFrame(
            {"quantity": name, "count": rhat[name].size}
            | {"rhat_median": float(rhat[name].median()), "rhat_worst": float(rhat[name].max())}
            | {"ess_median": float(ess[name].median()), "ess_worst": float(ess[name].min())}
            for name in ("score", "level", "scale")
        )

    def weights(self) -> pd.DataFrame:
        """By `phase`: the `basis`, the base `rate` with its `n`, and the share of each part in today's forecast."""
        found = []
        for phase, basis in self.scorer.bases.items():
            shares = (self.forecaster.weights[phase] if basis == "phasebook" else Weights())._asdict()
            rate, rest = self.scorer.base_rate(phase), max(1 - sum(shares.values()), 0.0)
            found.append({"phase": phase, "basis": basis, "rate": rate.mean, "n": rate.n, BASE: rest} | shares)
        return pd.DataFrame(found)
