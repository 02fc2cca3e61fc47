"""The exhibits of the `drivers` chapter."""

import pandas as pd

from analysis.exhibits import charts, layouts, plots, posterior, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline

_USUAL_RHAT = 1.01
_ONE_PROJECT = "The figure of {what} describes single projects, so `show_projects` leaves it out."


class DriversPage(Page):
    """What BART relies on."""

    def conclude(self, shares: pd.DataFrame, checks: pd.DataFrame) -> None:
        """Each phase's most used feature, and whether the chains agree."""
        leaders = shares.groupby("phase").head(1).itertuples()
        agree = checks["rhat_median"].max() <= _USUAL_RHAT
        self.answer(
            "The trees split most often on: {leaders} The median R-hat of a project's probability is {rhat:.2f} in "
            "{phases}: "
            + (
                "the chains agree."
                if agree
                else "single chains miss the usual standard of {usual}, so they are pooled."
            ),
            leaders=verdicts.bullets(inline("**{f.label}** in phase {f.phase}", f=first) for first in leaders),
            rhat=checks["rhat_median"].tolist(),
            phases=verdicts.phases(checks["phase"]),
            usual=_USUAL_RHAT,
        )

    def plot_inclusion(self, shares: pd.DataFrame, top: int) -> None:
        """The most used features."""
        self.figure(
            "inclusion",
            charts.ranked_bars(shares, "share", "Share of all splits", top),
            data=shares,
            caption="The {top} most used features in each phase. If all were used alike, each would have about "
            "{even:.1%}.",
            alt="Bars of the highest inclusion proportions in each phase.",
            top=top,
            even=shares["share"].mean(),
        )

    def plot_interactions(self, pairs: pd.DataFrame, top: int) -> None:
        """The commonest pairs."""
        self.figure(
            "interactions",
            charts.ranked_bars(pairs, "share", "Share of all pairs", top),
            data=pairs.groupby("phase").head(max(top, 50)),
            caption="The {top} pairs of features that most often split on one path of a tree.",
            alt="Bars of the commonest interactions in each phase.",
            top=top,
        )

    def plot_dependence(self, curves: pd.DataFrame) -> None:
        """The direction of each leading feature."""
        self.figure(
            "dependence",
            plots.dependence(curves),
            data=curves,
            caption="Partial dependence on the most used features, with 90% credible bands. A flat line is no effect.",
            alt="For three features in each phase, the mean chance of passing against the feature's value.",
        )

    def show_convergence(self, checks: pd.DataFrame) -> None:
        """R-hat and ESS."""
        headers = {
            "phase": "Phase",
            "chains": "Chains",
            "draws": "Draws",
            "rhat_median": "Median R-hat",
            "rhat_worst": "Worst R-hat",
            "ess_median": "Median ESS",
            "ess_worst": "Worst ESS",
        }
        self.table(
            "diagnostics",
            layouts.named(checks, headers),
            data=checks,
            formats={"Median ESS": ",.0f", "Worst ESS": ",.0f"},
            caption="ArviZ's rank-normalised R-hat and bulk ESS, over the probabilities of up to {n} projects.",
            n=checks["projects"].max(),
        )

    def plot_chains(self, draws: pd.DataFrame) -> None:
        """One project's draws in each phase."""
        if not self.study.settings.show_projects:
            self.note(_ONE_PROJECT, what="the chains")
            return
        self.figure(
            "trace",
            posterior.trace_and_ranks(
                draws.set_index(["phase", "chain", "draw"])["probability"].to_xarray(), "Probability"
            ),
            data=draws,
            caption="ArviZ's trace and rank plots for a project with a typical R-hat, with a line for each chain. "
            "Chains that agree share one level above. Below, they keep near zero, and one that bows away from it has "
            "lingered high or low.",
            alt="Each chain's draws for one project in each phase, and their ranks among all draws.",
        )

    def compare_engines(self, pairs: pd.DataFrame, scores: pd.DataFrame) -> None:
        """Both engines on one split."""
        shown = scores.assign(
            engine=scores["engine"].map({"numba": "Phasebook", "pymc": "PyMC-BART"}),
            auc=layouts.interval(scores, "auc", ".3f", "auc_"),
        )
        self.table(
            "engine_scores",
            layouts.named(shown, {"engine": "Engine", "auc": "AUC", "brier": "Brier", "log_loss": "Log loss"}),
            data=scores,
            formats=".3f",
            caption="Both engines on one split of phase {phase}, with the same numbers of trees and sweeps. The AUC "
            "has DeLong's 95% interval. Their probabilities have a correlation of {r:.2f}.",
            phase=scores["phase"].iloc[0],
            r=scores["correlation"].iloc[0],
        )
        if not self.study.settings.show_projects:
            self.note(_ONE_PROJECT, what="these probabilities")
            return
        self.figure(
            "engines",
            plots.engines(pairs),
            data=pairs,
            caption="Each validation project's probability from the two engines.",
            alt="A scatter plot of PyMC-BART's probabilities against those of Phasebook's sampler.",
        )
