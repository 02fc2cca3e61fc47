# %% [markdown]
# # How much is foresight?
#
# **A model can score well on past projects by reading what was written down after they ended. How much accuracy is left
# when it cannot?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
forward_years = None
keep_columns = None
drop_columns = None

# %%
from analysis import Study
from analysis.exhibits.chapters.leakage import LeakagePage
from analysis.validation.forward import unphased_treatments

study = Study.from_parameters(globals())
page = LeakagePage("leakage", study)

# %% [markdown]
# ## The leakage ladder
#
# Each step is the same validation under other rules, its *protocol*. From the paper's protocol down, each takes away
# one kind of hindsight, and keeps away those above it.

# %%
ladder = study.ladder
plan = ladder.plan()  # a list of steps; `dataclasses.replace(step.protocol, drop=("company",))` makes another
page.define_steps(plan)

# %% [markdown]
# The last step, *forward in time*, is a test of another kind. BART is frozen at a past date, and forecasts the projects
# that were running then. It cannot see the future, but it may learn from related projects that were already decided, as
# a real forecast would. So it can score above the step before it.

# %%
walked = ladder.walk(plan)
steps = ladder.scores(plan, walked)
page.plot_ladder(steps)

# %% [markdown]
# ## What each kind of hindsight was worth
#
# A step is set against the one above it split by split, since a hard split is hard for both.

# %%
page.show_changes(ladder.changes(walked))

# %%
page.show_blanks_alone(ladder.missingness_alone())

# %% [markdown]
# ## Give-away columns
#
# An export often holds a column whose value, or mere presence, is the outcome: a launch year, a reason for stopping, a
# brand name. Phasebook looks for them, and keeps them out of every model. The settings `keep_columns` and
# `drop_columns` overrule it.

# %%
page.show_giveaways(study.audit.excluded())

# %% [markdown]
# ## The forward test
#
# Four methods forecast the same projects, each knowing only what was known at the cut-off.
#
# Phasebook's forecast
# : The [model behind this book's forecasts](forecaster.html). It learns from earlier *cohorts*: projects that were
#   on-going at earlier dates, described as they were then.
#
# BART, as in the paper
# : The ladder's BART, trained on decided projects. Its name in the CSV is `paper`.
#
# HIST
# : The indication's past success rate.
#
# Base rate
# : One rate for the whole phase. A forecast that cannot beat it adds nothing.

# %%
test = study.forward_test
page.introduce_test(test)
page.show_forward(test.scores, test.grouping)
page.show_differences(test.differences)

# %% [markdown]
# ## Calibration, and the projects that cannot be scored

# %%
page.plot_calibration(test.reliability)
page.show_fates(test.fates)
page.show_treatments(unphased_treatments(study.experiment))

# %% tags=["answer"]
page.conclude(steps)
page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## Limits
#
# - The past is one draw of history. The intervals do not cover a change in how drugs are developed or recorded.
# - A table that is rolled back from its dates keeps today's values in columns that have no date. Earlier exports, named
#   in `snapshots`, avoid that.
# - The ladder runs on this table. It makes no claim about the paper's data, which is not public.

# %%
page.close()
