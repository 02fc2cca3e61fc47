# %% [markdown]
# # The pipeline
#
# **What will become of the projects that are running now, and at what cost?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
phases = None
review_success = None
stage_cost = None
cost_of_capital = None

# %%
from analysis import Study
from analysis.exhibits.chapters.pipeline import PipelinePage
from analysis.forecast import costs, literature

study = Study.from_parameters(globals())
page = PipelinePage("pipeline", study)
pipeline = study.pipeline

# %% [markdown]
# ## Who will pass?
#
# Every on-going project in the table gets a chance of passing its phase. Here are their means, beside the *base rate*:
# the chance of a project in that phase of which nothing else is known.

# %%
rates = pipeline.rates()
page.show_rates(rates)

# %% [markdown]
# ## How many will be approved?
#
# A project's chance of approval is the product of its chances in each stage that remains, the review included. Add
# these up for the number to expect. For its range, play the whole pipeline out in thousands of futures.

# %%
forecasts = pipeline.forecast()
to_launch = forecasts[["p_phase1", "p_phase2", "p_phase3", "p_review"]].prod(axis="columns")
by_stage = to_launch.groupby(forecasts["phase"]).agg(n="size", p_approval="mean", approvals="sum")

approvals = pipeline.approvals()
page.show_approvals(by_stage, approvals)

if pipeline.accuracy.is_conditional:
    page.show_undecided(pipeline.accuracy.unconditional(rates))

# %% [markdown]
# ## From the start of a phase
#
# The projects that are running now are no fair sample of those that enter a phase: the quick successes and the quick
# failures have left. Only *entering* rates can be multiplied into an overall rate, or compared with the literature's.

# %%
page.show_literature(literature.STUDIES)
page.show_entering(rates)

# %% [markdown]
# ## What a launch costs
#
# In the model of Paul et al. (2010), each launch pays for the failures along its way, and for the time that the money
# is tied up. Put in this table's entering rates, and both the yield and the cost move.

# %%
effects = pipeline.cost_effects()
page.show_cost_effects(effects, literature.PAPER_PIPELINE)
page.show_cost_model(costs.stages(study.settings))

# %% [markdown]
# ## Beside the paper's method
#
# The paper learns from decided projects, which tend to look better than those still running.

# %%
page.plot_methods(rates, literature.PAPER_PIPELINE)

tests = pipeline.accuracy.table(list(pipeline.methods))
page.show_tests(tests, literature.PAPER_IMPUTED_BACC)

# %% [markdown]
# ## Which attributes go with better odds?
#
# An *uplift* is the mean forecast for projects with an attribute, minus that for their whole phase. It is an
# association: giving a project the attribute need not give it the uplift.

# %%
uplifts = pipeline.uplifts()
page.show_uplifts(uplifts, pipeline.method)

# %% [markdown]
# ## By area and kind of product

# %%
columns = pipeline.segment_columns  # or any others, such as ("company", "route")
page.plot_grid(pipeline.segments(*columns), columns)
for column in columns:
    page.plot_rates_by(column, pipeline.segments(column))

# %% tags=["answer"]
page.conclude(rates, approvals, pipeline.accuracy.quoted(list(pipeline.methods)))
page.notes(pipeline.scorer.notes)

# %% [markdown]
# ## Limits
#
# - A later phase is forecast as if the project, as it is today, were entering it.
# - Every project is taken to be funded until it fails.
# - The literature counts molecules or transitions in other databases. A table that defines a project otherwise will
#   differ from it for that reason alone.

# %%
page.close()
