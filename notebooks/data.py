# %% [markdown]
# # The data
#
# **What is in the table, and what is missing from it?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
keep_columns = None
drop_columns = None

# %%
from analysis import Study
from analysis.exhibits.chapters.data import DataPage

study = Study.from_parameters(globals())
page = DataPage("data", study)

# %% [markdown]
# ## From a project's state to its labels
#
# A project is one drug, or in some sources one target, developed for one indication. A project that went beyond a phase
# has passed it, and one that was abandoned in a phase has failed it. One that is still running has no label yet: it is
# what we want to forecast. `study.table.rows` has a row for each project and phase, with that label as its `status`.

# %%
audit = study.audit
page.show_labels(audit.label_grid())

counts = audit.counts()
page.show_counts(counts, audit.outside())

# %% [markdown]
# ## What describes a project
#
# A *late feature* can hold something that was recorded after a phase began. It stays in the paper's protocol, and the
# [leakage ladder](leakage.html) shows what it is worth.

# %%
features = audit.dictionary()
page.show_columns(features.query("use != 'derived feature'"), audit.excluded())

# %% [markdown]
# A category such as the company has too many values to enter a model as it is. It enters as a *track record*: the
# success rate of training projects that share it, with the count behind that rate. [The forecaster](forecaster.html)
# derives a few more, and defines them there.

# %%
page.show_derived(features.query("use == 'derived feature'"))

# %% [markdown]
# ## What is missing
#
# Databases lose interest in failures, so a blank can betray an outcome. If blanks fell at random, the three dots in
# each row below would lie together.

# %%
blanks = audit.missingness()
page.plot_blanks(blanks)

# %%
tests = audit.little()
page.show_little(tests, level=0.05)

# %% tags=["answer"]
page.conclude(counts, audit.sizes())
page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## Limits
#
# - Rates among decided projects favour whichever outcome comes sooner. They are no forecast for on-going projects.
# - Little's test compares the features with each other. It can miss blanks that follow the outcome alone.
# - A table shows what its source recorded. Projects that were never announced are absent, and most of those failed
#   early.

# %%
page.close()
