# %% [markdown]
# # The forecaster
#
# **How is each chance made, and has it earned its distance from the base rate?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
seed = None
phases = None
forward_years = None
unphased_stops = None

# %%
from analysis import Study
from analysis.exhibits.chapters.forecaster import ForecasterPage
from analysis.forecast.workings import Workings

study = Study.from_parameters(globals())
page = ForecasterPage("forecaster", study)
scorer = study.pipeline.scorer
workings = Workings(scorer)

# %% [markdown]
# ## What it learns from
#
# A forecast is for projects that are running, so it learns from projects that were running: the *cohort* of each
# earlier *cut-off*, described only by what was known on that day. Beside the table's own features it sees the years
# spent in the phase, and the *landscape*: how many other projects share the molecule, target, disease or company, and
# how many of those are in the same phase, further on, or through.

# %%
page.show_lessons(workings.lessons())

# %% [markdown]
# ## Undecided is not failed
#
# Among decided projects, whichever outcome comes sooner is over-represented. So each phase has two curves, Aalen and
# Johansen's cumulative incidences, which assume no shape. They give the share $S_1(t)$ of eventual successes, and
# $S_0(t)$ of eventual failures, that is still running after $t$ years. A project that was $a$ years old at its cut-off,
# and is still undecided $w$ years later, then enters the likelihood as
#
# $$ p \, \frac{S_1(a + w)}{S_1(a)} + (1 - p) \, \frac{S_0(a + w)}{S_0(a)} . $$
#
# Where a failure is only inferred from years of silence, or an export cannot tell one, the second ratio is 1: all that
# counts is whether the project has advanced yet. The same curves time every launch in this book.

# %%
page.plot_curves(workings.curves())

# %% [markdown]
# ## One model for all three phases
#
# Project $i$, in phase $k$, passes with the chance $p_i = \Phi(z_i)$, where
#
# $$
# \begin{aligned}
# z_i = {} & \alpha_k + c_k(a_i) && \text{time} \\
# & + f(k, x_i) + \beta^\top r_i && \text{features} \\
# & + \textstyle\sum_g u_{g[i]} && \text{groups} \\
# & + d(s_i) + d_k(s_i) && \text{drift.}
# \end{aligned}
# $$
#
# - $c_k(a)$ is the dashed curve above, on the probit scale.
# - $f$ is BART, a sum of small trees. It may split on the phase, so thin phase III borrows what the phases share.
# - $r$ holds the features' ranks, with slopes $\beta \sim N(0, \sigma_\beta^2)$.
# - $u_g \sim N(0, \sigma_g^2)$ is an intercept for each molecule, mechanism, company, indication and market. It stands
#   for what the table does not record, and it makes related projects fail together.
# - $d$ and $d_k$ are random walks over the date $s$ on which the phase began. Going on into the future, they widen the
#   intervals by the drift between cohorts.
#
# Each $\sigma$ is learned. Each outcome counts at one cut-off only, so the result is a posterior.

# %%
page.plot_scales(workings.scales())

# %% [markdown]
# ## Do the chains agree?
#
# A Gibbs sampler draws from that posterior in four independent chains. `workings.posterior` is in ArviZ's format.

# %%
page.plot_chains(workings.posterior["posterior"]["level"])
page.show_convergence(workings.convergence())

# %% [markdown]
# ## The weights
#
# The *base rate* $b$ is one number a phase, from the recent cohorts. Three opinions may move a project away from it:
# the pooled model above, a *ranker* (the mean of a forest and a ridge regression), and the paper's method, each of the
# last two set to the base rate's level:
#
# $$ \hat p_i = b + \textstyle\sum_m w_m \, (p_{m,i} - b) . $$
#
# The weights are those that would have done best in the latest forward tests, or in validation on held-out molecules
# where there are none. If chance could explain their gain, they are 0, and the book offers no ranking. They set a
# project's mean. Its interval is the pooled model's spread around that mean.

# %%
weights = workings.weights()
page.show_weights(weights)

# %% [markdown]
# ## Each cut-off in turn
#
# All of the above was done again at each earlier cut-off, with only what was known then, weights included.
# [The forward test](leakage.html) pools these, and sets the other methods beside them.

# %%
test = study.forward_test
page.show_cutoffs(test.by_cutoff, test.weights, test.outcome)

# %% tags=["answer"]
page.conclude(
    weights.query("phase in @study.settings.phases"), study.pipeline.accuracy.statements(study.settings.phases)
)
page.notes(scorer.notes)

# %% [markdown]
# ## Limits
#
# - The curves of time are the same for all the projects of a phase. In a young table, a kind of project that is slow
#   to pass can look less likely to.
# - A table that is hardly older than a phase is long cannot show how its slow projects end. Its level can then be off
#   by ten points or more, as the first cut-offs above may show, and its intervals are wider.
# - An interval covers what related projects and earlier cohorts reveal. News of a single project that is in no column,
#   such as an interim result, lies outside it: give that as an override.
# - Drift is learned from a few cohorts, and does not foresee a break with the past.

# %%
page.close()
