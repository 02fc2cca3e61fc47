"""Sentences that pass judgement. Each is computed from its run, so that no rerun can contradict it."""

from collections.abc import Iterable

import pandas as pd
from markupsafe import Markup

from analysis.exhibits.text import inline, show

# Of a hundred pairs of a success and a failure, one more is put in the right order. No decision turns on less.
NEGLIGIBLE_AUC = 0.01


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


def reversed_sign(gaps: pd.DataFrame, prefix: str = "") -> pd.DataFrame:
    """The bounds of the opposite difference."""
    return gaps.drop(columns="mean", errors="ignore").assign(low=-gaps[f"{prefix}high"], high=-gaps[f"{prefix}low"])


def best_in_class(ranking: pd.DataFrame) -> Markup:
    """Which learner has the highest mean AUC, and where BART stands."""
    ranked = ranking.dropna(subset="mean").set_index("model")
    if ranked.empty:
        return inline("No learner could be fitted on every split.")
    best = ranked.drop(columns="mean").iloc[0]
    template = "**{name} is best in class**, with an AUC of {aucs:.2f} in {phases}."
    sentence = inline(template, name=best.name, aucs=best.tolist(), phases=phases(best.index))
    if "BART" not in ranked.index[1:]:
        return sentence
    place, gap = ranked.index.get_loc("BART") + 1, ranked["mean"].iloc[0] - ranked.loc["BART", "mean"]
    shown = f"{gap:.3f}" if gap >= 0.001 else "under 0.001"
    template = "BART, the paper's winner, loses here: it is number {place} of {n}, {gap} behind on average."
    return sentence + " " + inline(template, place=place, n=len(ranked), gap=shown)


def ties(gaps: pd.DataFrame) -> Markup:
    """Each phase's best learner, and those whose paired interval reaches it."""
    sentences = []
    for (phase, best), part in gaps.groupby(["phase", "reference"]):
        level = part.loc[part["high"] >= 0, "model"].tolist()
        rest = "{level} cannot be told from it" if level else "it is clearly ahead of all others"
        rest = "one split cannot show by how much" if part["high"].isna().all() else rest
        sentences.append(
            inline("In phase {phase}, **{best}** leads, and " + rest + ".", phase=phase, best=best, level=level)
        )
    return bullets(sentences)


def foresight(steps: pd.DataFrame, paper_step: str) -> Markup:
    """What is left of BART's AUC under the paper's protocol at the strictest step that the table allows."""
    aucs = steps.query("model == 'BART'").pivot_table("auc", "step", "phase", sort=False)
    aucs = aucs.reindex(steps["step"].unique()).dropna(how="all").loc[paper_step:]
    if len(aucs) < 2:
        return inline("**This table cannot show how much of the accuracy is foresight.**")
    first, last = aucs.iloc[[0, -1]].dropna(axis="columns").to_numpy()
    sentence = inline(
        "Under the paper's protocol BART's AUC is {first:.2f} in {phases}. At the strictest step, *{step}*, it is "
        "**{last:.2f}**.",
        first=first.tolist(),
        last=last.tolist(),
        phases=phases(aucs.iloc[[0, -1]].dropna(axis="columns")),
        step=aucs.index[-1],
    )
    if first.mean() < 0.55:  # a share of next to nothing is noise
        return sentence
    left = min(max((last.mean() - 0.5) / (first.mean() - 0.5), 0), 1)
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
        return inline("Too few cohorts came before the cut-off to train the phasebook method.")
    names = {"paper": "the paper's method", "HIST": "HIST"}
    sentences = []
    for other, gaps in differences.groupby("against", sort=False):
        ranking = gaps.assign(low=gaps["auc_low"], high=gaps["auc_high"])
        sentences += [
            compared(ranking, "Phasebook's AUC", names[other]),
            compared(reversed_sign(gaps, "brier_"), "its Brier score", names[other]),
        ]
    return bullets(sentences)


def robustness(overview: pd.DataFrame) -> Markup:
    """How the best learner's AUC moves under each check, and whether it keeps its lead."""
    main, *checks = overview.itertuples()
    opening = inline(
        "On random splits, **{m.model} leads the single learners**, with a mean AUC of {m.auc:.2f}.", m=main
    )
    template = "{c.check} it has **{c.auc:.2f}**, {c.change:+.2f} from random splits of the same phases. {lead}"
    items = [
        inline(
            template, c=check, lead="It still leads." if check.leader == main.model else f"Here {check.leader} leads."
        )
        for check in checks
    ]
    return opening + bullets(items)


def pipeline_yield(rates: pd.DataFrame, approvals: dict[str, float]) -> Markup:
    """What the on-going projects are forecast to come to."""
    each = rates[rates["phase"] != "Overall"]
    return inline(
        "Of {n:,} on-going projects, {rates:.0%} are forecast to pass {phases}, and **about {expected:,.0f} to be "
        "approved** (95% interval {low:,.0f} to {high:,.0f}).",
        n=each["n"].sum(),
        rates=each["rate"].tolist(),
        phases=phases(each["phase"]),
        **approvals,
    )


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
