# %% [markdown]
# # What is it worth?
#
# **What is each asset worth today, once its odds, its costs and the wait are counted?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
assets = None
portfolio = None
project = None
discount_rate = None
tax_rate = None
deal = None
show_projects = None

# %%
from analysis import Study
from analysis.exhibits.chapters.valuation import ValuationPage

study = Study.from_parameters(globals())
page = ValuationPage("valuation", study)

# %% [markdown]
# ## What the values rest on
#
# The forecast gives each remaining stage a chance, a length and a cost, with your own figures in place where your list
# has them. Sales rise in a straight line to `peak_sales`, stay there, and then fall by a share each year. A `value`
# stands for all profits, as they are worth on the day of launch.

# %%
valuation = study.portfolio.valuation
page.show_inputs(valuation.inputs(), valuation.unit)
page.show_defaults(valuation.defaults())

# %% [markdown]
# ## Each asset's value
#
# The *risk-adjusted net present value* weighs each amount by the chance that it comes, and discounts it to today:
#
# $$\text{rNPV} = (1 - \text{tax}) \sum_i \frac{p_i \, a_i}{(1 + r)^{t_i}}$$
#
# The amount $a_i$ falls $t_i$ years ahead, and $r$ is the discount rate. A stage's cost falls at its midpoint, and its
# $p_i$ is the chance of reaching it. For a year's profit, $p_i$ is the chance of approval. Money already spent does not
# count.

# %%
values = valuation.values()
page.plot_values(values)
page.show_values(values)
page.show_break_even(values, study.portfolio.forecast())

# %% [markdown]
# ## How could it turn out?
#
# rNPV is a mean, and no asset earns it. Each one fails in some stage and loses what was spent, or it launches. The
# futures draw these endings for all assets together, so that related assets tend to fail together.

# %%
futures = valuation.futures()
page.plot_futures(futures, values)
page.show_endings(valuation.endings(), values)

# %% [markdown]
# ## Which input matters most?

# %%
swings = valuation.tornado()
page.plot_tornado(swings, values)

# %% [markdown]
# ## One asset, line by line
#
# `-p project NAME` picks the asset. Without it, this is the most valuable one.

# %%
asset = study.portfolio.valuation_of(study.settings.project)
lines = asset.cash_flows()
lines["discount"] = (1 + study.settings.discount_rate) ** -lines["time"]
lines["present_value"] = lines["after_tax"] * lines["chance"] * lines["discount"]
page.show_cash_flows(lines, asset.as_of)
if len(values) > 1 and asset.valued.all():
    page.plot_tornado(asset.tornado(), asset.values())

# %% [markdown]
# ## A licence
#
# The buyer pays an upfront now, a milestone when each stage is passed, and royalties on each tier of a year's sales.
# The buyer also bears the remaining costs. To value one, give its terms:
#
# ```sh
# -p deal '{upfront: 50, milestones: {III: 80, review: 120},
#           royalties: {0: 8%, 500: 12%}}'
# ```

# %%
if study.settings.deal:
    page.show_deal(valuation.deal(study.settings.deal))

# %% [markdown]
# ## A workbook to audit
#
# Its cash flows are live formulas over its inputs. Change a rate, a chance or a cost, and the rNPV follows.

# %%
page.offer_workbook(study.portfolio.ledger())

# %% tags=["answer"]
page.conclude(study.portfolio.title, values)
page.notes(valuation.caveats())

# %% [markdown]
# ## Limits
#
# - The futures and intervals vary which stages are passed. Sales, costs and lengths stay at their expected values, and
#   the tornado shows what an error in each would do.
# - Assets do not compete with each other for sales, and there is no option to stop or to sell along the way.
# - Costs save tax at once, as they do for a company with other profits. Leave `tax_rate` at 0 for one without.

# %%
page.close()
