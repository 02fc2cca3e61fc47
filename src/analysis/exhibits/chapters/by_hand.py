"""The exhibits of the `by_hand` chapter."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.exhibits import layouts, style
from analysis.exhibits.page import Page


class ByHandPage(Page):
    """One phase's BART, step by step."""

    def conclude(self, phase: str, by_hand: pd.Series, in_the_book: pd.Series) -> None:
        """The two figures side by side."""
        self.answer(
            "Built by hand, BART's mean AUC in phase {phase} is **{ours:.4f}**. The book's is **{theirs:.4f}**.",
            phase=phase,
            ours=by_hand.mean(),
            theirs=in_the_book.mean(),
        )

    def show_sides(self, phase: str, history: pd.DataFrame, training: pd.DataFrame, validation: pd.DataFrame) -> None:
        """How many rows a split puts where."""
        self.say(
            "The first split of phase {phase} trains on {training:,} projects and validates on {validation:,}. Its "
            "history has {history:,} rows.",
            phase=phase,
            training=len(training),
            validation=len(validation),
            history=len(history),
        )

    def show_features(self, features: pd.DataFrame) -> None:
        """The matrix that the learner gets, column by column."""
        summary = pd.DataFrame({"mean": features.mean(), "sd": features.std(), "blank": features.isna().mean()})
        summary = summary.reset_index(names="feature")
        self.table(
            "by_hand_features",
            layouts.named(
                summary, {"feature": "Feature", "mean": "Mean", "sd": "Standard deviation", "blank": "Blank"}
            ).head(8),
            data=summary,
            formats={"Blank": ".0%"},
            caption="The first of the {n} columns of the training matrix. The CSV has all.",
            n=len(summary),
        )

    def show_recipe(self, missing: str, selector: str, trees: str) -> None:
        """What preprocessing chose."""
        template = (
            "Here the method for blanks is *{missing}*, the selector is *{selector}*, and there are {trees} trees."
        )
        self.say(template, missing=missing, selector=selector, trees=trees)

    def plot_probabilities(self, probability: NDArray, passed: pd.Series) -> None:
        """The validation projects' probabilities, by what became of them."""
        import seaborn as sns  # slow to import, and few pages need it

        edges = np.linspace(0, 1, 11)
        scored = pd.DataFrame({"probability": probability, "outcome": np.where(passed, "succeeded", "failed")})
        figure, ax = style.canvas(2.6)
        sns.histplot(
            scored, x="probability", hue="outcome", bins=edges, element="step", palette=style.STATUS_COLOURS, ax=ax
        )
        ax.set(xlabel="Probability of passing", ylabel="Projects")
        bins = pd.cut(scored["probability"], edges, labels=edges[:-1].round(1), include_lowest=True)
        self.figure(
            "by_hand_probabilities",
            figure,
            data=pd.crosstab(bins.rename("probability_from"), scored["outcome"]),
            caption="The first split's validation projects, by the probability that they were given.",
            alt="Two histograms of BART's probabilities: for projects that passed, and for those that failed.",
        )

    def show_scores(self, by_hand: pd.Series, in_the_book: pd.Series) -> None:
        """Each split's AUC, both ways."""
        aucs = pd.DataFrame({"by_hand": by_hand, "in_the_book": in_the_book}).reset_index(names="split")
        self.table(
            "by_hand_scores",
            layouts.named(aucs, {"split": "Split", "by_hand": "By hand", "in_the_book": "In the book"}).head(10),
            data=aucs,
            formats=".4f",
            caption="The AUC on each split. The CSV has any beyond the tenth.",
        )
