"""The exhibits of the `preprocessing` chapter."""

import pandas as pd

from analysis.exhibits import layouts, verdicts
from analysis.exhibits.page import Page
from analysis.exhibits.text import show


class PreprocessingPage(Page):
    """What was tried for each learner, and what it gets."""

    def conclude(self, chosen: pd.DataFrame) -> None:
        """How often the plainest option won, and how often the paper's."""
        settings = self.study.settings
        self.answer(
            "Of {n} pairs of a learner and a phase, **{own} do best with the learner's own handling of blanks** and "
            "**{plain} with no feature selection**. Our choice agrees with the paper's in {same_missing} and "
            "{same_selector} cases. {effort}",
            n=len(chosen),
            own=(chosen["missing"] == "own handling").sum(),
            plain=(chosen["selector"] == "none").sum(),
            same_missing=(chosen["missing"] == chosen["published_missing"]).sum(),
            same_selector=(chosen["selector"] == chosen["published_selector"]).sum(),
            effort=verdicts.limits_of_effort(settings.preset, settings.repeats),
        )

    def show_missing_methods(self, tried: pd.DataFrame, max_donors: int) -> None:
        """The first step."""
        self.table(
            "missing_methods",
            _with_ticks(tried),
            data=tried,
            caption="AUC on 30% of the training rows, by missing-value method. A tick marks the choice. “On 40%” is "
            "the share of projects that a method could score, and a method that cannot score all cannot be chosen.",
        )
        if layouts.most_training_rows(self.study.table, self.study.settings.validation_share) > max_donors:
            template = "Where a phase has over {n:,} training projects, 5NN draws its neighbours from a random {n:,}."
            self.note(template, n=max_donors)

    def show_selectors(self, tried: pd.DataFrame) -> None:
        """The second step, and how many features each selector keeps."""
        caption = "AUC on the same rows, by selector. A tick marks the choice."
        self.table("selectors", _with_ticks(tried), data=tried, caption=caption)
        kept = tried.groupby(["phase", "option"], sort=False, as_index=False)["features"].max()
        self.table(
            "selector_sizes",
            layouts.by_phase(kept, {"option": "Selector"}, "features"),
            data=kept,
            formats=".0f",
            caption="The number of features that each selector keeps.",
        )

    def show_tuning(self, tried: pd.DataFrame, chosen: pd.DataFrame) -> None:
        """The third step, and the cut-offs."""
        tried = tried.query("option != ''").merge(chosen[["phase", "model", "tuned"]])
        if len(tried):
            self.table(
                "tuning",
                _with_ticks(tried.assign(option=tried["tuned"] + ": " + tried["option"])),
                data=tried,
                caption="Mean AUC over five folds of the training rows, by hyperparameter. A tick marks the choice.",
            )
        self.table(
            "cutoffs",
            layouts.by_phase(chosen, {"model": "Learner"}, "cutoff"),
            data=chosen[["phase", "model", "cutoff"]],
            caption="Each learner's cut-off. It tends to lie near the phase's success rate, not at 0.5.",
        )

    def show_choices(self, chosen: pd.DataFrame) -> None:
        """Our choices beside the paper's."""
        ours = layouts.by_phase(chosen, {"model": "Learner"}, chosen["missing"] + ", " + chosen["selector"])
        theirs = (chosen["published_missing"] + ", " + chosen["published_selector"]).groupby(chosen["model"]).first()
        self.table(
            "choices",
            ours.assign(Published=theirs),
            data=chosen,
            caption="The missing-value method and the selector that each learner gets, beside the paper's published "
            "choice.",
        )


def _with_ticks(tried: pd.DataFrame) -> pd.DataFrame:
    """The AUC of each option of each learner, with a tick on the chosen one, and its coverage if that is not whole."""
    cells = [
        show(row.auc, ".3f") + " ✓" * row.chosen + (f" on {row.coverage:.0%}" if row.coverage < 0.995 else "")
        for row in tried.itertuples()
    ]
    return layouts.by_phase(tried, {"model": "Learner", "option": "Option"}, pd.Series(cells, tried.index))
