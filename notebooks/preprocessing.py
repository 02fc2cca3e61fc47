# %% [markdown]
# # Preprocessing and tuning
#
# **Which missing-value method, selector and settings does each learner get?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
phases = None
models = None
validation_share = None

# %%
from analysis import Study
from analysis.exhibits import layouts, verdicts
from analysis.exhibits.page import Page
from analysis.features.missing import MAX_DONORS
from analysis.validation import published

study = Study.from_parameters(globals())
page = Page("preprocessing", study)

# %%
with page.optional():
    chosen = study.comparison.chosen().merge(published.CHOICES, how="left")
    page.answer(
        "Of {n} pairs of a learner and a phase, **{own} do best with the learner's own handling of blanks** and "
        "**{plain} with no feature selection**. Our choice agrees with the paper's in {same_missing} and "
        "{same_selector} cases. {effort}",
        n=len(chosen),
        own=(chosen["missing"] == "own handling").sum(),
        plain=(chosen["selector"] == "none").sum(),
        same_missing=(chosen["missing"] == chosen["published_missing"]).sum(),
        same_selector=(chosen["selector"] == chosen["published_selector"]).sum(),
        effort=verdicts.limits_of_effort(study.settings.preset, study.settings.repeats),
    )
    page.notes(study.comparison.thin_phases.values())
    ours = layouts.by_phase(chosen, {"model": "Learner"}, chosen["missing"] + ", " + chosen["selector"])
    theirs = (chosen["published_missing"] + ", " + chosen["published_selector"]).groupby(chosen["model"]).first()
    page.table(
        "choices",
        ours.assign(Published=theirs),
        data=chosen,
        caption="The missing-value method and the selector that each learner gets, beside the paper's published "
        "choice.",
    )

# %% [markdown]
# All three choices are made one after the other, on the training rows of each phase's first split. No validation row
# has a say.
#
# ## Blanks
#
# *Complete case* drops features that are over 70% blank, then every row that still has a blank. *5NN* fills a blank
# from the five most similar training projects. *Own handling* leaves blanks to the learner, which may split on them.

# %%
with page.optional():
    tried = study.comparison.trials().query("step == 'missing'")
    page.table(
        "missing_methods",
        layouts.trials(tried),
        data=tried,
        caption="AUC on 30% of the training rows, by missing-value method. A tick marks the choice. “On 40%” is the "
        "share of projects that a method could score, and a method that cannot score all cannot be chosen.",
    )
    if (
        max(len(study.table.decided(phase)) for phase in study.comparison.phases)
        * (1 - study.settings.validation_share)
        > MAX_DONORS
    ):
        page.note(
            "Where a phase has over {n:,} training projects, 5NN draws its neighbours from a random {n:,} of them.",
            n=MAX_DONORS,
        )

# %% [markdown]
# ## Feature selection
#
# *LASSO* keeps the features that survive a penalised linear fit. *RF_SE* drops a forest's least important features
# until its error rises by more than one standard error. *BART_IP* keeps those that a small BART uses more than it does
# for shuffled labels.

# %%
with page.optional():
    tried = study.comparison.trials().query("step == 'selector'")
    page.table(
        "selectors",
        layouts.trials(tried),
        data=tried,
        caption="AUC on the same rows, by selector. A tick marks the choice.",
    )
    kept = tried.groupby(["phase", "option"], sort=False, as_index=False)["features"].max()
    page.table(
        "selector_sizes",
        layouts.by_phase(kept, {"option": "Selector"}, "features"),
        data=kept,
        formats=".0f",
        caption="The number of features that each selector keeps.",
    )

# %% [markdown]
# ## Tuning
#
# Each learner has at most one hyperparameter, chosen by 5-fold cross-validation. The same folds give its *cut-off*: the
# score above which it calls a success, set to maximise balanced accuracy.

# %%
with page.optional():
    chosen = study.comparison.chosen()
    tried = (
        study.comparison.trials().query("step == 'option' and option != ''").merge(chosen[["phase", "model", "tuned"]])
    )
    if len(tried):
        page.table(
            "tuning",
            layouts.trials(tried.assign(option=tried["tuned"] + ": " + tried["option"])),
            data=tried,
            caption="Mean AUC over five folds of the training rows, by hyperparameter. A tick marks the choice.",
        )
    page.table(
        "cutoffs",
        layouts.by_phase(chosen, {"model": "Learner"}, "cutoff"),
        data=chosen[["phase", "model", "cutoff"]],
        caption="Each learner's cut-off. It tends to lie near the phase's success rate, not at 0.5.",
    )

# %% [markdown]
# ## Limits
#
# - Options that lie within about 0.01 of each other are ties, and another seed may pick another.
# - Later splits validate on some rows that these choices were made on. [Robustness](robustness.html) measures the
#   optimism that this adds.
# - Own handling can win because blanks betray outcomes. [Leakage](leakage.html) takes that advantage away.

# %%
page.close()
