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
from analysis.exhibits.chapters.preprocessing import PreprocessingPage
from analysis.features.missing import MAX_DONORS
from analysis.models.learners import DISCR
from analysis.validation import published
from analysis.validation.selection import Selection, missing_methods, selectors

study = Study.from_parameters(globals())
page = PreprocessingPage("preprocessing", study)

# %% [markdown]
# Three choices are made one after the other, on the training rows of each phase's first split. No validation row has a
# say. Each learner starts from its defaults, and each step keeps the option with the highest AUC.

# %%
comparison, effort = study.comparison, study.settings.effort
selection = Selection(study.experiment, comparison.splits(repeats=1), [*comparison.learners, DISCR])
page.name_learners(study.settings.models)


def holdout(split):
    return [split.holdout(max_rows=effort.selection_rows)]


def five_folds(split):
    return split.folds(max_rows=effort.selection_rows)


# %% [markdown]
# ## Blanks
#
# *Complete case* drops features that are over 70% blank, then every row that still has a blank. *5NN* fills a blank
# from the five nearest neighbours among training projects. *Own handling* leaves blanks to the learner, which may split
# on them.

# %%
tried = selection.choose("missing", among=missing_methods, on=holdout)
page.show_missing_methods(tried, MAX_DONORS)

# %% [markdown]
# ## Feature selection
#
# *LASSO* keeps the features that survive a penalised linear fit. *RF_SE* drops a forest's least important features
# until its error rises by more than one standard error. *BART_IP* keeps those whose inclusion proportion in a small
# BART is higher than for shuffled labels.

# %%
tried = selection.choose("selector", among=selectors, on=holdout)
page.show_selectors(tried)

# %% [markdown]
# ## Tuning
#
# Each learner has at most one hyperparameter, chosen by 5-fold cross-validation. The same folds give its *cut-off*: the
# score above which it calls a success, set to maximise balanced accuracy.

# %%
tried = selection.choose("option", among=lambda learner: learner.options(effort.full_grids), on=five_folds)
chosen = selection.finish().chosen().merge(published.CHOICES, how="left")
page.show_tuning(tried, chosen)

# %% [markdown]
# ## What each learner gets

# %%
page.show_choices(chosen)

# %% tags=["answer"]
page.conclude(chosen)
page.notes(comparison.thin_phases.values())

# %% [markdown]
# ## Limits
#
# - Options that lie within about 0.01 of each other are ties, and another seed may pick another.
# - Later splits validate on some rows that these choices were made on. [Robustness](robustness.html) measures the
#   optimism that this adds.
# - Own handling can win because blanks betray outcomes. [Leakage](leakage.html) takes that advantage away.

# %%
page.close()
