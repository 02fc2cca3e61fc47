"""Sentences that pass judgement. Each is computed from its run, so that no rerun can contradict it."""

from collections.abc import Iterable, Mapping

import pandas as pd
from markupsafe import Markup

from analysis.exhibits.text import inline, show

# Of a hundred pairs of a success and a failure, one more is put in the right order. No decision turns on less.
NEGLIGIBLE_AUC = 0.01
NEGLIGIBLE_BRIER = 0.001  # about half a percent of what the base rate scores


def phases(names: Iterable[str]) -> str:
    """`phase I`, or `phases I and II`."""
    listed = list(dict.fromkeys(names))
    return f"phase{'s' * (len(listed) > 1)} {show(listed)}"


def compared(gaps: pd.DataFrame, subject: str, other: str, negligible: float = 0) -> Markup:
    """How `subject` fares against `other`, from each phase's bounds `low` and `high` for its advantage.

    Args:
        negligible: A real gap whose `mean` is smaller than this is called too small to matter.

    >>> print(compared(pd.DataFrame({"phase": ["I", "II"], "low": [1, -1], "high": [2, 1]}), "A", "B"))
    Against B, A is clearly better in phase I and within noise in phase II.
    """
    if gaps["low"].isna().all():
        return inline("There are too few results to test {subject} against {other}.", subject=subject, other=other)
    better, worse = gaps["low"] > 0, gaps["high"] < 0
    small = gaps.get("mean", (gaps["low"] + gaps["high"]) / 2).abs() < negligible
    found = {
        "clearly better": better & ~small,
        "better by too little to matter": better & small,
        "clearly worse": worse & ~small,
        "worse by too little to matter": worse & small,
        "within noise": ~better & ~worse & gaps["low"].notna(),
        "untested": gaps["low"].isna(),
    }
    clauses = [f"{words} in {phases(gaps.loc[where, 'phase'])}" for words, where in found.items() if where.any()]
    return inline("Against {other}, {subject} is {clauses}.", subject=subject, other=other, clauses=clauses)


def leads(gaps: pd.DataFrame) -> Markup:
    """How one `model` fares against each `reference`, with the paired differences in AUC that say so."""
    return bullets(
        inline(
            "{verdict} The paired difference is {gaps:+.3f}.",
            verdict=compared(part, model, reference, NEGLIGIBLE_AUC),
            gaps=part["mean"].tolist(),
        )
        for (model, reference), part in gaps.groupby(["model", "reference"], sort=False)
    )


def reversed_sign(gaps: pd.DataFrame) -> pd.DataFrame:
    """The opposite difference, with its bounds."""
    opposite = {"mean": -gaps["mean"]} if "mean" in gaps else {}
    return gaps.assign(low=-gaps["high"], high=-gaps["low"], **opposite)


def best_in_class(standings: pd.DataFrame) -> Markup:
    """Which learners have the highest mean AUC, and where BART stands. A gap within noise, or too small, is a tie."""
    ranked = standings.dropna(subset="mean").set_index("model")
    if ranked.empty:
        return inline("No learner could be fitted on every split.")
    level = ranked[(ranked["gap"] > -NEGLIGIBLE_AUC) | (ranked["gap_high"] >= 0)]
    if len(level) > 1:
        template = (
            "**{names} tie for best**: their gaps to the highest mean AUC, {auc:.2f}, are within noise or under {gap}."
        )
    else:
        template = "**{names} is best in class**, with a mean AUC of {auc:.2f}."
    sentence = inline(template, names=level.index.tolist(), auc=level["mean"].iloc[0], gap=NEGLIGIBLE_AUC)
    if "BART" in level.index or "BART" not in ranked.index:
        return sentence
    template = "BART, the paper's winner, loses here: it is number {place} of {n}, {gap:.3f} behind on average."
    place = ranked.index.get_loc("BART") + 1
    return sentence + " " + inline(template, place=place, n=len(ranked), gap=-ranked.loc["BART", "gap"])


def ties(gaps: pd.DataFrame) -> Markup:
    """Each phase's best learner, and those that are within noise of it or behind by too little to matter."""
    sentences = []
    for (phase, best), part in gaps.groupby(["phase", "reference"]):
        level = part.loc[(part["high"] >= 0) | (part["mean"] > -NEGLIGIBLE_AUC), "model"].tolist()
        if level:
            template = "In phase {phase}, **{best}** ties with {level}."
        elif part["high"].isna().all():
            template = "In phase {phase}, **{best}** leads, but one split cannot show by how much."
        else:
            template = "In phase {phase}, **{best}** is clearly ahead of all others."
        sentences.append(inline(template, phase=phase, best=best, level=level))
    return bullets(sentences)


def foresight(steps: pd.DataFrame) -> Markup:
    """What is left of BART's AUC under the paper's protocol at the strictest step that the table allows."""
    honest = steps.query("model == 'BART' and not mistake")
    aucs = honest.pivot_table("auc", "step", "phase").reindex(honest["step"].unique()).dropna(how="all")
    ends = aucs.iloc[[0, -1]].dropna(axis="columns") if len(aucs) > 1 else pd.DataFrame()
    if ends.empty:
        return inline("**This table cannot show how much of the accuracy is foresight.**")
    first, last = ends.mean(axis="columns")
    sentence = inline(
        "Averaged over {phases}, BART's AUC is {first:.2f} under the paper's protocol. At the strictest step, "
        "*{step}*, it is **{last:.2f}**.",
        first=first,
        last=last,
        phases=phases(ends),
        step=ends.index[-1],
    )
    if first < 0.55:  # a share of next to nothing is noise
        return sentence
    left = min(max((last - 0.5) / (first - 0.5), 0), 1)
    return sentence + " " + inline("About **{left:.0%}** of its lead over a coin toss survives.", left=left)


def trust(quoted: pd.DataFrame) -> Markup:
    """How well the forecast ranked and priced projects, in the strictest test that each phase has had."""
    sentences = []
    for test, part in quoted.groupby("test", sort=False):
        values = {"phases": phases(part["phase"]), "test": test, "auc": part["auc"].tolist()}
        if part["auc"].isna().all():
            sentences.append(inline("The forecast for {phases} is **untested**.", **values))
        elif part["realised"].isna().all():
            template = "In {test}, the forecast's AUC is {auc:.2f} in {phases}. It is **not tested forward**."
            sentences.append(inline(template, **values))
        else:
            template = (
                "Tested {test}, the forecast ranked projects with an AUC of **{auc:.2f}** in {phases}. It said "
                "{said:.0%} would pass, and {did:.0%} did."
            )
            sentences.append(
                inline(template, said=part["mean_forecast"].tolist(), did=part["realised"].tolist(), **values)
            )
    if (chance := quoted["auc_low"] <= 0.5).any():
        template = "In {phases} its ranking **cannot be told from chance**."
        sentences.append(inline(template, phases=phases(quoted.loc[chance, "phase"])))
    return Markup(" ").join(sentences)


def forward(differences: pd.DataFrame) -> Markup:
    """How Phasebook's forecasts fared against each other method's, in ranking and in Brier score."""
    if differences.empty:
        return inline("Too few cohorts came before the cut-off to train Phasebook's forecast.")
    names = {"paper": "the paper's BART", "base rate": "the base rate"}
    sentences = []
    for other, gaps in differences.groupby("against", sort=False):
        name = names.get(other, other)
        if other != "base rate":  # which ranks nothing
            sentences.append(compared(_advantage(gaps, "auc"), "Phasebook's AUC", name, NEGLIGIBLE_AUC))
        brier = reversed_sign(_advantage(gaps, "brier"))
        sentences.append(compared(brier, "Phasebook's Brier score", name, NEGLIGIBLE_BRIER))
    return bullets(sentences)


def _advantage(gaps: pd.DataFrame, measure: str) -> pd.DataFrame:
    return gaps.assign(mean=gaps[measure], low=gaps[f"{measure}_low"], high=gaps[f"{measure}_high"])


def pipeline_yield(rates: pd.DataFrame, expected: Mapping[str, float]) -> Markup:
    """What the on-going projects are forecast to come to."""
    each = rates[rates["phase"] != "Overall"]
    return inline(
        "Of the on-going projects, {rates:.0%} are forecast to pass {phases}{given}. {count}",
        rates=each["rate"].tolist(),
        phases=phases(each["phase"]),
        given=", if they are decided" * ("least" in expected),
        count=approvals(expected),
    )


def approvals(expected: Mapping[str, float]) -> Markup:
    """How many of them will be approved: a number, or a range where chances are conditional on a decision."""
    if "least" not in expected:
        count = (
            "**About {expected:,.0f} of {n:,} projects should be approved** (95% interval {low:,.0f} to {high:,.0f})."
        )
    elif pd.isna(expected["least"]):
        count = "No count of approvals follows, as the table does not show how many projects ever get decided."
    else:
        count = (
            "**Between {least:,.0f} and {most:,.0f} of {n:,} projects should be approved**, depending on the many that "
            "are never seen to be decided."
        )
    return inline(count, **expected)


def limits_of_effort(preset: str, repeats: int) -> Markup:
    """What the preset leaves out."""
    if preset == "paper":
        return inline("This run uses the full protocol, with {repeats} random splits.", repeats=repeats)
    template = (
        "This run uses the `quick` preset: {repeats} random splits where the paper has 100, smaller grids, and a "
        "sample of the training rows for choosing among them. `--preset paper` runs the full protocol."
    )
    return inline(template, repeats=repeats)


def bullets(items: Iterable[Markup]) -> Markup:
    """Sentences as a list."""
    return Markup("<ul>{}</ul>").format(Markup().join(map(Markup("<li>{}</li>").format, items)))
