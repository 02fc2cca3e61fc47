"""The exhibits of the `registry` chapter."""

import pandas as pd
from markupsafe import Markup

from analysis.data.registry.trials import IN_A_PROJECT, LINK
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import inline

MAX_ROWS = 10_000  # on the page; its CSV has them all


class RegistryPage(Page):
    """From trials to projects."""

    def conclude(self, studies: pd.DataFrame, outcomes: pd.DataFrame, moved: pd.DataFrame) -> None:
        """How much was derived, and how far another rule would move its rates."""
        self.answer(
            "{used:,} trials give **{projects:,} projects of {drugs:,} drugs**. {rates}",
            used=studies.loc[studies["fate"] == IN_A_PROJECT, "studies"].sum(),
            projects=outcomes["project_id"].nunique(),
            drugs=outcomes["molecule"].nunique(),
            rates=_rates_in_words(moved),
        )

    def show_studies(self, studies: pd.DataFrame) -> None:
        """What became of every study."""
        self.table(
            "registry_studies",
            layouts.named(studies.assign(fate=_capital(studies["fate"])), {"fate": "Study", "studies": "Count"}),
            data=studies,
            caption="All {n:,} studies. One that is left out for several reasons is counted once.",
            n=studies["studies"].sum(),
        )

    def show_rules(self, outcomes: pd.DataFrame) -> None:
        """How often each rule applied."""
        counts = outcomes.groupby(["status", "rule", "phase"]).size().unstack(fill_value=0)
        counts = counts.sort_index(level="status", ascending=False, sort_remaining=False)
        shown = counts.add_prefix("Phase ").rename(index=str.capitalize).rename_axis(index=["Status", "Because"])
        self.table(
            "registry_rules",
            shown.rename_axis(columns=None),
            data=counts.reset_index(),
            caption="Projects by the rule that gave each phase its status.",
        )

    def show_rates(self, rates: pd.DataFrame, literature: pd.DataFrame) -> None:
        """The derived rates beside the published ones."""
        published = literature.rename(columns={"mean": "published"})
        both = rates.join(published, on="phase")
        spans = both["lowest"].map("{:.0%} to ".format) + both["highest"].map("{:.0%}".format)
        shown = both.assign(rate=layouts.interval(both, "rate", ".0%"), span=spans)
        headers = {"phase": "Phase", "decided": "Decided", "rate": "Passed", "published": "Published", "span": "Range"}
        self.table(
            "registry_rates",
            layouts.named(shown, headers),
            data=both,
            formats={"Published": ".0%"},
            caption="The share of decided projects that passed, with Wilson's 95% interval, beside the mean and the "
            "range of published studies of all diseases. Phase III ends at approval in both.",
        )

    def plot_sensitivity(self, moved: pd.DataFrame) -> None:
        """The rates under other rules."""
        as_set = _as_set(moved)
        shown = moved.assign(as_set=moved["phase"].map(as_set))
        self.figure(
            "registry_sensitivity",
            charts.dots(
                shown, "variant", "rate", "Decided projects that passed", marks={"as_set": "As set"}, percent=True
            ),
            data=moved,
            caption="Each row changes one rule. Lines are Wilson's 95% intervals.",
            alt="The success rate of each phase under the rules as set, and with one rule changed at a time.",
        )

    def show_outcomes(self, outcomes: pd.DataFrame) -> None:
        """Every outcome, with its rule."""
        rows = outcomes.sort_values("outcome_date", ascending=False, kind="stable")[:MAX_ROWS]
        headers = {"project_id": "Project", "phase": "Phase", "status": "Status", "outcome_date": "On"}
        self.table(
            "registry_outcomes",
            layouts.named(rows.assign(link=_links(rows["decided_by"])), headers | {"rule": "Because", "link": "Trial"}),
            data=outcomes,
            formats={"On": _day},
            searchable=True,
            caption="{which} The trial is the first of the later phase, or else the project's last.",
            which=_which(len(outcomes), "phases of projects"),
        )

    def show_trials(self, trials: pd.DataFrame) -> None:
        """Every project's trials."""
        rows = trials.loc[trials["start"].nlargest(MAX_ROWS).index.sort_values()]
        reason = rows["status"] + (": " + rows["why_stopped"]).fillna("")
        rows = rows.assign(link=_links(rows["trial_id"]), phase=rows["phase"].mask(~rows["own"], rows["phase"] + "*"))
        headers = {"project_id": "Project", "link": "Trial", "phase": "Phase", "start": "Start", "end": "End"}
        self.table(
            "registry_trials",
            layouts.named(rows.assign(status=reason), headers | {"status": "Status"}),
            data=trials,
            formats={"Start": _day, "End": _day},
            searchable=True,
            caption="{which} A stopped trial has the sponsor's reason. A star marks one in a related indication, or "
            "long after launch, which can only pass a phase or keep it open.",
            which=_which(len(trials), "pairs of a project and a trial"),
        )


def _rates_in_words(moved: pd.DataFrame) -> Markup:
    as_set = _as_set(moved)
    if as_set.empty:
        return inline("None is decided yet.")
    furthest = moved.loc[(moved["rate"] - moved["phase"].map(as_set)).abs().idxmax()]
    return inline(
        "Of those decided in {phases}, **{rates:.0%} passed**. The rule with most effect is “{variant}”, under which "
        "phase {phase} would be {rate:.0%}.",
        phases=verdicts.phases(as_set.index.to_series()),
        rates=as_set.tolist(),
        **furthest[["variant", "phase", "rate"]].to_dict(),
    )


def _as_set(moved: pd.DataFrame) -> pd.Series:
    """The rates of the first variant, by phase."""
    return moved.drop_duplicates("phase").set_index("phase")["rate"].dropna()


def _capital(texts: pd.Series) -> pd.Series:
    return texts.str[0].str.upper() + texts.str[1:]


def _day(day: pd.Timestamp) -> Markup:
    return Markup('<span style="white-space:nowrap">{:%Y-%m-%d}</span>').format(day)


def _links(trials: pd.Series) -> pd.Series:
    links = [Markup('<a href="{}{}">{}</a>').format(LINK, nct, nct) if pd.notna(nct) else None for nct in trials]
    return pd.Series(links, index=trials.index, dtype=object)


def _which(count: int, what: str) -> str:
    return f"All {count:,} {what}." if count <= MAX_ROWS else f"The latest {MAX_ROWS:,} of {count:,} {what}."
