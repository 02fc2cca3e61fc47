"""The exhibits of the `data` chapter."""

import pandas as pd

from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import message


class DataPage(Page):
    """What is in the table."""

    def conclude(self, counts: pd.DataFrame, sizes: pd.Series) -> None:
        """The table's size and rates, how it was read, and what its source warns of."""
        self.answer(
            "The table holds **{n:,} clinical projects** in {indications:,} indications, and {ongoing:,} of them are "
            "on-going. Of those that were decided, {rates:.0%} passed {phases}.",
            n=sizes["project_id"],
            indications=sizes["indication"],
            ongoing=counts["ongoing"].sum(),
            rates=counts["rate"].tolist(),
            phases=verdicts.phases(counts["phase"]),
        )
        source = self.study.table.source
        if source.remarks:
            self.say("**How it was read.** {remarks}", remarks=verdicts.bullets(map(message, source.remarks)))
        self.notes([source.history_caveat])

    def show_labels(self, grid: pd.DataFrame) -> None:
        """The paper's grid of labels."""
        headers = {
            "stage": "Stage reached",
            "status": "Status there",
            "I": "Phase I",
            "II": "Phase II",
            "III": "Phase III",
        }
        self.table(
            "label_grid",
            layouts.named(grid, headers),
            data=grid,
            caption="The label that each stage and status gives each phase. In this table, phase III ends at {end}.",
            end=self.study.table.source.phase3_ends_at,
        )

    def show_counts(self, counts: pd.DataFrame, outside: pd.DataFrame) -> None:
        """Projects by phase and outcome, and the rows that are in no phase."""
        headers = {
            "phase": "Phase",
            "succeeded": "Passed",
            "failed": "Failed",
            "shown": "Success rate",
            "ongoing": "On-going",
            "published_ongoing": "On-going in the paper",
        }
        self.table(
            "counts",
            layouts.named(counts.assign(shown=layouts.interval(counts, "rate", ".1%")), headers),
            data=counts,
            caption="Projects by phase and outcome. The rate is among decided projects, with Wilson's 95% interval. "
            "The last column is published.",
        )
        if len(outside):
            shown = layouts.named(outside, {"reason": "Reason", "rows": "Rows"})
            self.table("outside", shown, data=outside, caption="The source's rows that label no phase, and why.")

    def show_columns(self, columns: pd.DataFrame, excluded: pd.DataFrame) -> None:
        """The table's own columns, and those that no model sees."""
        headers = {
            "label": "Column",
            "kind": "Kind",
            "use": "Used as",
            "known": "Known",
            "filled": "Filled",
            "meaning": "Meaning",
        }
        self.table(
            "features",
            layouts.named(columns.replace("", None).dropna(axis="columns", how="all"), headers, optional=["meaning"]),
            data=columns,
            formats=".0%",
            caption="The table's own columns, and the share of the rows that could have each and do.",
        )
        if len(excluded):
            template = "**Kept out of every model:** {names}. The [leakage chapter](leakage.html) says why."
            self.note(template, names=excluded["label"].tolist())

    def show_derived(self, derived: pd.DataFrame) -> None:
        """The features that Phasebook makes from those columns."""
        shown = layouts.named(derived, {"label": "Feature", "meaning": "Definition"})
        self.table("derived_features", shown, data=derived, caption="The features that are derived from them.")

    def plot_blanks(self, blanks: pd.DataFrame) -> None:
        """The share of blanks by outcome."""
        self.figure(
            "missingness",
            charts.dots(blanks, "label", "missing", "Share of projects with a blank", series="status", percent=True),
            data=blanks,
            caption="Blanks in each feature that has any, by outcome, with 95% intervals. A gap between failed and "
            "succeeded is something that a model can learn from, and that an on-going project will not show.",
            alt="For each feature and phase, the share of blanks among failed, successful and on-going projects.",
        )

    def show_little(self, tests: pd.DataFrame, level: float) -> None:
        """Little's test, and where it rejects."""
        if tests["p_value"].isna().all():
            self.say("No feature of a decided project is partly blank, so Little's test has nothing to test.")
            return
        rejected = tests.loc[tests["p_value"] < level, "phase"]
        self.say(
            "Little's test asks whether values are missing completely at random. At the {level:.0%} level it rejects "
            "that in {where}.",
            level=level,
            where=verdicts.phases(rejected) if len(rejected) else "no phase",
        )
        headers = {
            "phase": "Phase",
            "patterns": "Patterns of blanks",
            "statistic": "χ²",
            "df": "Degrees of freedom",
            "p_value": "p",
        }
        self.table(
            "little",
            layouts.named(tests, headers),
            data=tests,
            formats={"χ²": ",.0f", "p": layouts.p_value},
            caption="Little's test on the features of decided projects, or on 5,000 of them if there are more. The "
            "paper reports a rejection in every phase.",
        )
