# %% [markdown]
# # Which drug projects will pass?
#
# Phasebook forecasts which drug development projects will pass [phase I, II and III](primer.html) of their clinical
# trials, and measures how much of a model's accuracy is real foresight. It follows the paper [*Improving the Prediction
# of Clinical Success Using Machine Learning*](paper.html) by Munos, Niederreiter and Riccaboni (2020), and adds a
# forecast of its own.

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
from analysis.exhibits.chapters.summary import SummaryPage

study = Study.from_parameters(globals())
page = SummaryPage("summary", study)

# %% [markdown]
# ## What will the running projects come to?
#
# The *base rate* is the chance of a project in that phase of which nothing else is known. [The pipeline](pipeline.html)
# has the details.

# %% tags=["remove-input"]
pipeline = study.pipeline
page.show_outlook(pipeline.rates(), pipeline.approvals())

# %% tags=["remove-input"]
if study.settings.assets or study.settings.portfolio:
    page.show_portfolio(study.portfolio.title, study.portfolio.valuation.values())

# %% [markdown]
# ## How far can that forecast be trusted?
#
# These scores belong to [Phasebook's own model](forecaster.html), which makes every forecast in this book. In a test
# *forward in time* it is frozen at past dates, and forecasts the projects that were running then. The *AUC*, or area
# under the curve, is the chance that a project that passed was ranked above one that failed: 0.5 is a coin toss.

# %% tags=["remove-input"]
page.show_trust(pipeline.accuracy.quoted(list(pipeline.methods)))

# %% [markdown]
# ## How much of the paper's accuracy is foresight?
#
# These scores belong to another model: the paper's winner, *BART* (Bayesian additive regression trees). The paper tests
# it on projects that had already ended, described as they are today. [The leakage ladder](leakage.html) takes that
# hindsight away step by step.

# %% tags=["remove-input"]
page.show_foresight(study.leakage(), study.baselines())

# %% tags=["remove-input"]
page.show_best(study.comparison.models.standings())

# %% [markdown]
# ## Where to go next
#
# | If you want to | Read |
# |---|---|
# | judge one asset | [Its card](assets.html), and [what it is worth](valuation.html) |
# | choose what to fund | [The portfolio](portfolio.html) |
# | see what moved since your last forecast | [What changed](changes.html) |
# | know how such forecasts mislead | [Deciding with these numbers](decisions.html) |
# | check the statistics | [The method](primer.html), [one model by hand](by_hand.html), [robustness](robustness.html) |
# | compare with the paper | [Its exhibits](paper.html), [our departures](departures.html) |
# | know what went in | [The data](data.html) |
# | look up a term | [The glossary](glossary.html) |

# %%
page.close()
