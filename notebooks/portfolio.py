# %% [markdown]
# # What to fund
#
# **When will the portfolio's launches come, and which projects should go on if the money does not reach for all?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
assets = None
portfolio = None
project = None
budget = None
annual_budget = None
what_if = None
show_projects = None

# %%
from analysis import Study
from analysis.exhibits.chapters.portfolio import PortfolioPage

study = Study.from_parameters(globals())
page = PortfolioPage("portfolio", study)

# %% [markdown]
# ## When will the launches come?
#
# The portfolio is your own list, from `--assets FILE`, or the company, area or projects in `-p portfolio NAME`. Each
# simulated future takes one joint draw of all its chances and lengths, and plays every project out to its end.

# %%
chosen = study.portfolio
launches = chosen.approvals_by_year()
page.plot_launches(launches, chosen.title)

# %% [markdown]
# ## The plan
#
# To fund a project is to fund it to launch or failure. So it takes from the budget its *expected remaining spending*:
# each stage's cost, times the chance of reaching that stage. `-p budget AMOUNT` limits all of it, and
# `-p annual_budget AMOUNT` each calendar year's. Within those limits the plan has the most [rNPV](valuation.html), or
# the most expected launches if no project has a value.

# %%
funding = chosen.fund(budget=study.settings.budget, annual_budget=study.settings.annual_budget)
plan = funding.plan
totals = plan.totals()
page.show_plan(totals, plan.by_phase())

# %% [markdown]
# The chances are uncertain, and so is the plan. Take a hundred draws of them, find the best plan for each, and count
# how often each choice stays. One that survives in about half is a toss-up.

# %%
choices = funding.survival()
page.show_choices(choices, totals, chosen.forecast())

# %% [markdown]
# ## Before and after the cuts

# %%
page.plot_spending(funding.spending(), totals)
after_cuts = funding.launches()
page.plot_cuts(after_cuts, totals)

# %% [markdown]
# ## What would more money buy?

# %%
frontier = funding.frontier()
page.plot_frontier(frontier, totals)

# %% [markdown]
# ## What do the must-funds cost?
#
# A project with `must_fund` set to yes is forced in, and may push out a better one.

# %%
forced = funding.must_fund_costs()
page.show_must_funds(forced, totals)

# %% [markdown]
# ## What if?
#
# `-p what_if '{biomarker: yes}'` names columns and the values to try, and every combination is ranked. Without it, only
# what a sponsor can choose is tried. The model compares projects that differ in these ways. It does not know what
# *changing* them would do.

# %%
changes = study.settings.what_if
page.show_what_if(chosen.what_if(changes))
if study.settings.show_projects:
    asset = chosen.asset(study.settings.project)
    page.show_what_if(asset.what_if(changes), asset.forecast)

# %% [markdown]
# ## Would choosing this way have paid?
#
# Go back to the forward test's cut-offs. Of the projects that this company or area had in each phase, fund the half
# with the best forecasts, and count how many passed.

# %%
past = chosen.against_hist()
page.show_backtest(past, chosen.title)

# %% tags=["answer"]
page.conclude(chosen.title, launches, len(chosen.path), chosen.path.conditional_on)

# %% tags=["answer"]
page.conclude_funding(totals, after_cuts, chosen.path.conditional_on)

# %% tags=["answer"]
page.show_trust(study.pipeline.accuracy.quoted(chosen.phases))
page.notes(chosen.valuation.caveats())

# %% [markdown]
# ## Limits
#
# - The model knows only the table's columns. It has not read an asset's trial data, and you may have: override it.
# - A budget limits expected spending. If more projects succeed than expected, they will need more.
# - The plan funds a project or stops it. It does not delay, share or sell one, and stopping costs nothing.

# %%
page.close()
