"""Fitted units as tidy tables."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from analysis.data.periods import period_label
from analysis.experiment import Experiment
from analysis.models.learners import Learner
from analysis.validation.metrics import measures, reliability, resampled_interval
from analysis.validation.selection import Choice
from analysis.validation.splits import Split
from analysis.validation.units import Unit, run_units

MEASURES = tuple(measures([], [], 0.5))
SCORE_BINS = np.linspace(0, 1, 21)


class Results:
    """Each split's choices, fitted on its training rows and scored on its validation rows."""

    def __init__(self, units: Sequence[tuple[Split, Choice, Unit]]) -> None:
        self.units = units

    @classmethod
    def fit(cls, experiment: Experiment, plan: Mapping[Split, Sequence[Choice]], title: str) -> Results:
        units = run_units(experiment, {split: [c.recipe for c in choices] for split, choices in plan.items()}, title)
        return cls([(split, c, units[split, c.recipe]) for split, choices in plan.items() for c in choices])

    def only(self, learners: Sequence[Learner]) -> Results:
        return Results(
            [(split, choice, unit) for split, choice, unit in self.units if choice.recipe.learner in learners]
        )

    def _repr_html_(self) -> str:
        means = self.summary().pivot_table("mean", ["phase", "model"], "metric", sort=False)
        return means.to_html(na_rep="–", float_format="{:.3f}".format)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """One row a split and model, with every measure."""
        return pd.DataFrame([_score(*entry) for entry in self.units])

    def summary(self) -> pd.DataFrame:
        """Each measure's `mean` over the splits, with 95% bounds.

        A model that failed on any split has no mean: the splits that it survived may be the easy ones. A measure can
        also be undefined on a split, and `splits` counts those on which it is not.
        """
        return self._summary.copy()

    @cached_property
    def _summary(self) -> pd.DataFrame:
        records = []
        for (phase, model), part in self.scores.groupby(["phase", "model"], sort=False):
            failed = int((part["error"] != "").sum())
            for metric in MEASURES:
                values = part[metric].dropna()
                estimate = self._estimate(values[:0] if failed else values)
                records.append(
                    {
                        "phase": phase,
                        "model": model,
                        "metric": metric,
                        **estimate,
                        "splits": len(values),
                        "failed": failed,
                    }
                )
        summary = pd.DataFrame(records)
        is_auc = summary["metric"] == "auc"  # whose interval, from two or three splits, can pass what an AUC can be
        summary.loc[is_auc, ["low", "high"]] = summary.loc[is_auc, ["low", "high"]].clip(0, 1)
        return summary

    def differences(self, metric: str = "auc", reference: str | None = None) -> pd.DataFrame:
        """Each model minus `reference` (by default each phase's best), split by split, with 95% bounds."""
        records = []
        for phase, part in self.scores.groupby("phase", sort=False):
            wide = part.pivot(index="repeat", columns="model", values=metric)[part["model"].unique()].dropna(how="all")
            means = wide.mean(skipna=False).dropna()
            against = reference or (means.idxmax() if len(means) else None)
            for model in means.index.drop(against) if against in means else []:
                estimate = self._estimate(wide[model] - wide[against])
                records.append({"phase": phase, "model": model, "reference": against, "metric": metric, **estimate})
        return pd.DataFrame(records, columns=["phase", "model", "reference", "metric", "mean", "low", "high"])

    def standings(self) -> pd.DataFrame:
        """Each model's AUC by phase and their `mean`, best first, and its paired `gap` to the best with 95% bounds."""
        aucs = self.summary().query("metric == 'auc'").pivot(index="model", columns="phase", values="mean")
        ranked = aucs.assign(mean=aucs.mean(axis=1, skipna=False)).sort_values("mean", ascending=False)
        by_split = self.scores.pivot(index=["repeat", "phase"], columns="model", values="auc").dropna(how="all")
        gaps = by_split.sub(by_split[ranked.index[0]], axis="index").groupby("repeat").mean()
        bounds = pd.DataFrame({model: self._estimate(gaps[model]) for model in ranked.dropna().index[1:]}).T
        bounds = bounds.reindex(columns=["low", "high"]).add_prefix("gap_")
        ranked = ranked.assign(gap=ranked["mean"] - ranked["mean"].iloc[0]).join(bounds)
        return ranked.rename_axis(index="model", columns=None).reset_index()

    def leads_of(self, model: str, metric: str = "auc") -> pd.DataFrame:
        """`model` minus each other one, which is the `reference`, split by split, with 95% bounds."""
        gaps = self.differences(metric, reference=model)
        return gaps.assign(
            model=model, reference=gaps["model"], mean=-gaps["mean"], low=-gaps["high"], high=-gaps["low"]
        )

    def change_from(self, other: Results, metric: str = "auc") -> pd.DataFrame:
        """Each model's result here minus that in `other`, on the repeats that both have, with 95% bounds."""
        ours, theirs = (r.scores.set_index(["phase", "model", "repeat"])[metric] for r in (self, other))
        changes = (ours - theirs).dropna().groupby(["phase", "model"], sort=False)
        records = [(*key, *self._estimate(values).values(), len(values)) for key, values in changes]
        return pd.DataFrame(records, columns=["phase", "model", "mean", "low", "high", "splits"])

    def roc(self) -> pd.DataFrame:
        """ROC curves, averaged over the splits at each false-positive rate."""
        rates = np.linspace(0, 1, 51)
        frames = []
        for (phase, model), units in self._by_model().items():
            curves = [
                np.interp(rates, *roc_curve(u.passed, u.probability)[:2]) for u in units if 0 < u.passed.mean() < 1
            ]
            frames.append(
                pd.DataFrame(
                    {"phase": phase, "model": model, "false_positive": rates, "true_positive": np.mean(curves, 0)}
                )
            )
        return pd.concat(frames, ignore_index=True)

    def reliability(self) -> pd.DataFrame:
        """Reliability curves. Splits overlap, so each project counts once, with its mean validation probability."""
        curves = [
            reliability(*_by_project(units)).assign(phase=phase, model=model)
            for (phase, model), units in self._by_model().items()
        ]
        return pd.concat(curves, ignore_index=True)[["phase", "model", "forecast", "realised", "low", "high", "n"]]

    def score_distribution(self) -> pd.DataFrame:
        """For true successes and true failures: the `share` of validation scores in each bin, and their `mean`."""
        frames = []
        for (phase, model), units in self._by_model().items():
            for outcome, flag in (("succeeded", True), ("failed", False)):
                scores = np.concatenate([unit.probability[unit.passed == flag] for unit in units])
                share = np.histogram(scores, SCORE_BINS)[0] / len(scores)
                bins = {
                    "score_from": SCORE_BINS[:-1],
                    "score_to": SCORE_BINS[1:],
                    "share": share,
                    "mean": scores.mean(),
                }
                frames.append(pd.DataFrame({"phase": phase, "model": model, "outcome": outcome, **bins}))
        return pd.concat(frames, ignore_index=True)

    def weights(self) -> pd.DataFrame:
        """The ensemble's weights: their `mean` and their 10th and 90th percentiles over the splits."""
        weights = pd.DataFrame(
            [
                (split.phase, member.learner.name, weight)
                for split, choice, unit in self.units
                if unit.weights is not None
                for member, weight in zip(choice.recipe.members, unit.weights, strict=True)
            ],
            columns=["phase", "model", "weight"],
        ).groupby(["phase", "model"], sort=False)["weight"]
        return weights.agg(mean="mean", low=lambda w: w.quantile(0.1), high=lambda w: w.quantile(0.9)).reset_index()

    def timings(self) -> pd.DataFrame:
        """Median processor `seconds` to fit and predict."""
        return self.scores.groupby(["phase", "model"], sort=False, as_index=False)["seconds"].median()

    def problems(self) -> pd.DataFrame:
        """Each error and warning, with the number of `splits` that it came up on."""
        found = self.scores.melt(["phase", "model"], ["error", "warning"], var_name="kind", value_name="message")
        return found[found["message"] != ""].value_counts(sort=False).rename("splits").reset_index()

    def _estimate(self, values: pd.Series) -> dict[str, float]:
        low, high = resampled_interval(values, self.units[0][0].protocol.validation_share)
        return {"mean": values.mean(), "low": low, "high": high}

    def _by_model(self) -> dict[tuple[str, str], list[Unit]]:
        grouped: dict[tuple[str, str], list[Unit]] = {}
        for split, choice, unit in self.units:
            grouped.setdefault((split.phase, choice.recipe.learner.name), []).append(unit)
        return {key: units for key, units in grouped.items() if not any(unit.error for unit in units)}


def cutoff_of(choice: Choice, unit: Unit) -> float:
    """The probability above which this unit predicts success."""
    return unit.training_rate if choice.cutoff is None else choice.cutoff


def _score(split: Split, choice: Choice, unit: Unit) -> dict[str, object]:
    return {
        "phase": split.phase,
        "repeat": split.repeat,
        "period": period_label(split.period) if split.period else "",
        "model": choice.recipe.learner.name,
        "n": len(unit.passed),
        **measures(unit.passed, unit.probability, cutoff_of(choice, unit)),
        "seconds": unit.seconds,
        "error": unit.error,
        "warning": unit.warning,
    }


def _by_project(units: list[Unit]) -> tuple[pd.Series, pd.Series]:
    frames = [pd.DataFrame({"passed": unit.passed, "p": unit.probability}, index=unit.rows) for unit in units]
    means = pd.concat(frames).groupby(level=0).mean()
    return means["passed"], means["p"]
