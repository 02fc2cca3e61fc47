# %% [markdown]
# # Eight learners
#
# **Which learner best tells the projects that passed a phase from those that failed it?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
models = None
validation_share = None
bart_engine = None

# %%
from analysis import Study
from analysis.exhibits.chapters.models import ModelsPage
from analysis.models.learners import DISCR, HIST
from analysis.models.svm import MAX_EXACT_ROWS
from analysis.validation import published

study = Study.from_parameters(globals())
page = ModelsPage("models", study)

# %% [markdown]
# ## Ranking
#
# Each split trains on a random part of a phase's decided projects and validates on the rest. Each learner is set up as
# in [Preprocessing](preprocessing.html). The AUC is the chance that a project that passed scores above one that failed:
# 0.5 is a coin toss and 1 is perfect.

# %%
comparison = study.comparison
learners = comparison.learners
splits = comparison.splits(repeats=study.settings.repeats)
results = comparison.validate([*learners, DISCR, HIST], splits).only(learners)  # the next chapter needs the baselines

scores, standings = published.beside(results.summary()), results.standings()
page.plot_aucs(scores, standings)
page.show_problems(results.problems())

# %% [markdown]
# ## Who ties with the best?
#
# Overlapping intervals do not make a tie, because all learners meet the same splits. The sharper question is how far
# each falls behind the best, split by split: first over all phases, then in each.

# %%
page.show_standings(standings)

gaps = results.differences(metric="auc")
page.plot_gaps(gaps)

# %% [markdown]
# ## Every measure
#
# The [glossary](glossary.html) defines each. For the Brier score and log loss, lower is better.

# %%
page.show_scores(scores)
page.plot_roc(results.roc())

# %% [markdown]
# ## Calibration: can the scores be read as probabilities?
#
# A learner can rank well and still misprice. Of the projects that it gives 70%, about 70% should pass.

# %%
page.plot_calibration(results.reliability())

# %% [markdown]
# ## The ensemble, and the price of a fit
#
# The ensemble averages the three learners that did best on the training folds. Its weights come from training rows that
# its members have not seen, after a fit on up to 5,000 others.

# %%
page.show_weights(results.weights())
page.show_timings(results.timings(), MAX_EXACT_ROWS)

# %% tags=["answer"]
page.conclude(standings)
page.notes(comparison.thin_phases.values())

# %% [markdown]
# ## Limits
#
# - These are scores on projects that are already decided, described as they are today. [Leakage](leakage.html) shows
#   how much of them a real forecast keeps.
# - The paper's figures come from proprietary data. They are shown for scale, and are not reproduced here.
# - C5.0-style is boosted entropy trees, which stand in for C5.0. See [where we depart](departures.html).

# %%
page.close()
