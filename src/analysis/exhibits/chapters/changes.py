"""The exhibits of the `changes` chapter."""

from collections.abc import Hashable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from analysis.exhibits import layouts, style
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline

_PROJECT = {
    "project_id": "Project",
    "molecule": "Drug",
    "indication": "Indication",
    "change": "Change",
    "phase_then": "Phase then",
    "phase_now": "Phase now",
    "p_approval_then": "Approval then",
    "p_approval_now": "Approval now",
}
_PERCENT: dict[Hashable, str] = dict.fromkeys(["Approval then", "Approval now"], ".1%")
_SCORES = {
    "projects": "Projects",
    "forecast": "Forecast",
    "n": "Decided",
    "passed": "Passed",
    "expected": "Expected",
    "brier": "Brier",
    "auc": "AUC",
    "lead": "Gain in Brier",
    "verdict": "Verdict",
}
_VERDICTS = {"better": "did **better** than", "worse": "did **worse** than"}


class ChangesPage(Page):
    """Today's forecast beside an earlier one."""

    def conclude(self, launches: pd.DataFrame, scores: pd.DataFrame | None) -> None:
        """How far expected launches have moved and why, and how the earlier forecast has done."""
        causes = launches.iloc[1:-1].groupby("cause", sort=False)["amount"].sum()
        parts = [f"{amount:+,.2f} by {cause}".replace("-", "−") for cause, amount in causes.items()]
        self.answer(
            "**Expected launches went from {then:,.2f} to {now:,.2f}**{why}. {verdicts}",
            then=launches["amount"].iloc[0],
            now=launches["amount"].iloc[-1],
            why=inline(": {parts}", parts=parts) if parts else "",
            verdicts="Too few projects have been decided since to score it." if scores is None else _verdicts(scores),
        )

    def show_events(self, projects: pd.DataFrame) -> None:
        """The projects that are not where they were."""
        events = projects[projects["change"] != "same phase"]
        if events.empty:
            self.say("Every project is in the phase that it was in.")
            return
        counts = [f"{n:,} {change}" for change, n in events["change"].value_counts(sort=False).items()]
        self.table(
            "changes",
            _projects(events),
            data=projects,
            formats=_PERCENT,
            searchable=len(events) > 20,
            caption="{counts}. The CSV also has the {same:,} in the same phase.",
            counts=counts,
            same=len(projects) - len(events),
        )

    def show_moves(self, moves: pd.DataFrame) -> None:
        """The projects whose chance has moved most."""
        if moves.empty:
            self.say("No project that is in the same phase has another chance of approval.")
            return
        self.table(
            "largest_moves",
            _projects(moves.drop(columns=["change", "phase_then"])).assign(Points=100 * moves["move"]),
            data=moves,
            formats=_PERCENT | {"Points": "+.1f"},
            caption="The largest moves in the chance of approval, among projects that are in the same phase.",
        )

    def plot_bridge(self, name: str, steps: pd.DataFrame) -> None:
        """The steps from then to now, of expected launches or, where they have a `unit`, of rNPV."""
        axis, spec = (f"rNPV, {steps['unit'].iloc[0]}", ",.1f") if "unit" in steps else ("Expected launches", ",.2f")
        self.figure(
            name,
            _waterfall(steps, axis, spec),
            data=steps,
            caption="{axis}, from the earlier forecast to this one. In brackets are the projects behind each step.",
            alt="A waterfall from {then} then to {now} now.",
            axis=axis,
            then=format(steps["amount"].iloc[0], spec),
            now=format(steps["amount"].iloc[-1], spec),
        )

    def show_scores(self, scores: pd.DataFrame) -> None:
        """Each forecast against the one below it."""
        lead = layouts.interval(scores, "gain", "+.3f").where(scores["gain"].notna())
        self.table(
            "changes_scores",
            layouts.named(scores.assign(lead=lead), _SCORES).set_index(["Projects", "Forecast"]),
            data=scores,
            formats={"Expected": ",.1f", "Brier": ".3f", "AUC": ".2f"},
            caption="The chance of passing the phase, against what happened. A lower Brier score is better. The gain "
            "is over the next row, with its 95% interval where there are enough outcomes for one.",
        )


def _projects(rows: pd.DataFrame) -> pd.DataFrame:
    shown = rows.filter(list(_PROJECT))
    if "molecule" in rows:  # the names say more than an ID, which is often made of them
        shown = shown.assign(molecule=shown["molecule"].fillna(shown["project_id"])).drop(columns="project_id")
    return shown.rename(columns=_PROJECT)


def _verdicts(scores: pd.DataFrame) -> str:
    """The model against the base rate on all that were decided, and the team against the model on theirs."""
    sentences = []
    for row in scores.drop_duplicates("projects").dropna(subset="against").itertuples():
        lead = "On the {n:,} decided since" if row.projects == "all decided" else "On the {n:,} that were overridden"
        claim = f"the {{ours}} {_VERDICTS.get(row.verdict)} the {{theirs}}."
        unclear = "there are **too few to tell** the {ours} from the {theirs}."
        template = f"{lead}, {claim if row.verdict in _VERDICTS else unclear} "
        sentences.append(inline(template, n=row.n, ours=row.forecast, theirs=row.against))
    return inline(" ").join(sentence + " " for sentence in sentences)


def _waterfall(steps: pd.DataFrame, axis: str, spec: str) -> Figure:
    is_total, amounts = (steps["cause"] == "total").to_numpy(), steps["amount"].to_numpy()
    starts = np.where(is_total, 0, amounts.cumsum() - amounts)
    up, down, flat = (style.STATUS_COLOURS[status] for status in ("succeeded", "failed", "ongoing"))
    named = steps["cause"].isin(["total", "other", "model", "inputs or model"])
    names = steps["step"].where(named, steps["cause"] + ": " + steps["step"]).str.capitalize()
    figure, ax = style.canvas(0.9 + 0.32 * len(steps))
    y = np.arange(len(steps))
    ax.barh(y, amounts, left=starts, height=0.65, color=np.where(is_total, flat, np.where(amounts < 0, down, up)))
    ax.vlines((starts + amounts)[:-1], y[:-1] + 0.325, y[1:] - 0.325, color=style.MUTED, linewidth=0.8)
    # The amounts stand beside the names, where a phone shows them without scrolling.
    texts = [
        format(a, spec if total else "+" + spec).replace("-", "−") for a, total in zip(amounts, is_total, strict=True)
    ]
    ax.set_yticks(y, [*map("{} ({:,})   {}".format, names, steps["projects"], texts, strict=True)])
    ax.xaxis.set_major_formatter("{x:,.10g}")
    ax.use_sticky_edges = False
    ax.set(xlabel=axis, ylim=(len(steps) - 0.5, -0.5))
    return figure
