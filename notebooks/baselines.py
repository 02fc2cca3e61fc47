# %% [markdown]
# # BART and the usual methods
#
# **Does BART beat the industry's rule of thumb, and a plain regression?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
validation_share = None
bart_engine = None

# %%
from analysis import Study
from analysis.exhibits.chapters.baselines import BaselinesPage
from analysis.models.learners import DISCR, HIST
from analysis.validation import published

study = Study.from_parameters(globals())
page = BaselinesPage("baselines", study)

# %% [markdown]
# ## Three ways to call a project
#
# **HIST**, the historical rate, calls a success if more than half of the training projects in the same indication and
# phase passed. **DISCR**, the paper's discriminant analysis, is a probit regression whose features are picked step by
# step. **BART**, Bayesian additive regression trees, is a sum of small trees, set up as in
# [Preprocessing](preprocessing.html). All three meet the same splits.

# %%
comparison = study.comparison
splits = comparison.splits(repeats=study.settings.repeats)
results = comparison.validate([comparison.bart, DISCR, HIST], splits)

scores = published.beside(results.summary())
page.plot_scores(scores)
page.show_scores(scores)

# %% [markdown]
# ## Is the lead real?
#
# Two intervals can overlap although one model wins every time, because a hard split is hard for both. So subtract one
# AUC from the other on each split, and see whether the interval of that *paired difference* holds 0.

# %%
leads = results.leads_of("BART", metric="auc")
page.show_leads(leads)

# %% [markdown]
# ## How far apart do they put successes and failures?
#
# A useful score piles the failures up on the left and the successes on the right.

# %%
page.plot_separation(results.score_distribution())

# %% [markdown]
# ## What DISCR picks
#
# Unlike trees, a regression gives each feature one direction. A positive coefficient goes with passing.

# %%
fits = comparison.discr_fits()  # statsmodels' results by phase: try fits["II"].summary() or .get_margeff()
page.show_coefficients(comparison.discr_coefficients(fits))

# %% tags=["answer"]
page.conclude(scores, leads)
page.notes(comparison.thin_phases.values())
page.notes(results.problems().query("kind == 'error'")["message"])

# %% [markdown]
# ## Limits
#
# - DISCR's p-values are computed after its features were picked on the same rows, so they are too small.
# - A category's values are measured against its first. Related features, such as the success rates of an area and of
#   its indications, can take large coefficients of opposite sign. Read them together.
# - A lead on random splits need not last into the future. See the [forward test](leakage.html).

# %%
page.close()
