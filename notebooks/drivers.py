# %% [markdown]
# # What BART relies on
#
# **Which features do the trees use, in which direction, and has the sampler settled?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
phases = None
bart_engine = None

# %%
from analysis import Study
from analysis.description.drivers import N_SAMPLED, convergence
from analysis.exhibits.chapters.drivers import DriversPage

study = Study.from_parameters(globals())
page = DriversPage("drivers", study)

# %% [markdown]
# ## Alone and in pairs
#
# For each phase, BART is fitted on all decided projects: with many trees for its intervals, and with few, so that the
# features compete, for counting splits. A feature's *inclusion proportion* is its share of all the splits in all the
# sampled trees. Two features *interact* when one splits below the other, so that its effect depends on the first.
# [The data](data.html) defines every feature.

# %%
drivers = study.drivers
fits = drivers.fits  # by phase: BartClassifiers as `.model` and `.sparse`, and the `.features` they were fitted on

shares = drivers.inclusion()
page.plot_inclusion(shares, top=10)
page.plot_interactions(drivers.interactions(), top=5)

# %% [markdown]
# ## In which direction?
#
# Give every project the same value of one feature, leave the rest as it is, and average the predictions. That is the
# feature's *partial dependence*.

# %%
page.plot_dependence(drivers.dependence())

# %% [markdown]
# ## Has the sampler settled?
#
# BART is fitted by several random walks, called chains. *R-hat* compares them, and is 1 when they agree. The *effective
# sample size* (ESS) is the number of independent draws that they are worth together. The trees themselves differ from
# chain to chain, so the checks are made on what they predict.

# %%
posteriors = {phase: fit.model.to_arviz(fit.features.head(N_SAMPLED)) for phase, fit in fits.items()}
checks, typical_draws = convergence(posteriors)
page.show_convergence(checks)
page.plot_chains(typical_draws)

# %% [markdown]
# ## A second opinion
#
# PyMC-BART is an independent implementation with other priors and another sampler. It should not match exactly, but it
# should rank the same projects high.

# %%
probabilities, scores = drivers.engines()
page.compare_engines(probabilities, scores)

# %% tags=["answer"]
page.conclude(shares, checks)
page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## Limits
#
# - These are associations among decided projects. A feature can lead because it was recorded late, or because its
#   blanks betray failure.
# - Features that carry the same information share their splits, and one with many values gets more than a yes/no
#   feature.
# - A phase with over 10,000 decided projects is fitted on a random 10,000.

# %%
page.close()
