# %% [markdown]
# # Robustness
#
# **Does the comparison hold over time, on recent data, and in each therapeutic area?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
models = None

# %%
from analysis import Study
from analysis.exhibits.chapters.robustness import RobustnessPage

study = Study.from_parameters(globals())
page = RobustnessPage("robustness", study)

# %% [markdown]
# Each check is the same validation on other splits. As in the paper, the ensemble sits out.

# %%
comparison, robustness = study.comparison, study.robustness
learners = robustness.learners
page.name_learners(learner.name for learner in learners)

# %% [markdown]
# ## Over time
#
# A random split lets a model learn from projects that were decided after the ones it is tested on. Here it learns only
# from outcomes before a period, and is validated on that period's. A period is a year, or the stretch between two
# snapshots. An outcome that is new in a snapshot may be decades old, so one without a date counts only if the snapshot
# before showed its project running.

# %%
splits = robustness.period_splits()
results = comparison.validate(learners, splits)
page.plot_periods(robustness.by_period(results))

# %% [markdown]
# ## Recent outcomes alone
#
# Old projects may belong to another era of drug development, and their records have had longer to be tidied up.

# %%
splits = robustness.splits_within("recent", repeats=study.settings.repeats)
results = comparison.validate(learners, splits)
page.plot_recent(robustness.beside_all(results))

# %% [markdown]
# ## By therapeutic area
#
# A model could score well merely by knowing that some areas are harder than others. Within one area, that trick is
# gone. Nothing is fitted again: the main comparison's validation projects are scored area by area.

# %%
page.plot_areas(robustness.by_area())

# %% [markdown]
# ## Without the largest indications
#
# A few crowded diseases can dominate a table.

# %%
splits = robustness.splits_within("without_largest", repeats=study.settings.side_repeats)
results = comparison.validate(learners, splits)
page.plot_without(robustness.largest_indications(), robustness.beside_all(results))

# %% [markdown]
# ## The optimism of choosing once
#
# Preprocessing and tuning are chosen on the first split's training rows, some of which later splits validate on.
# Choosing afresh inside each split removes that overlap.

# %%
page.show_optimism(robustness.optimism())

# %% [markdown]
# ## All checks together

# %%
overview = robustness.overview()
page.show_overview(overview)

# %% tags=["answer"]
page.conclude(overview)
page.notes(comparison.thin_phases.values())

# %% [markdown]
# ## Limits
#
# - Validating by period still describes projects as they were *after* their outcome. Only the [forward
#   test](leakage.html) does not.
# - Every check here keeps the preprocessing and tuning of the main comparison, as the paper's do.

# %%
page.close()
