# %% [markdown]
# # Look up an asset
#
# **What are its chances, why, and how did others like it fare?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
assets = None
preset = None
seed = None
phases = None
project = None
show_projects = None
valuation_date = None

# %%
from analysis import Study
from analysis.exhibits.chapters.assets import AssetsPage

study = Study.from_parameters(globals())
page = AssetsPage("assets", study)

# %% tags=["answer"]
cards = study.cards
first = study.portfolio.position_of(study.settings.project) if study.settings.project else None
page.show_cards(cards, study.forecast(), first)

# %% [markdown]
# ## Your names, and the table's
#
# An asset borrows from the past through its names: its disease, drug, target and sponsor.

# %%
page.show_matches(cards.path.holdings.matches)

# %% [markdown]
# ## How a card is made
#
# **The waterfall** starts at the *base rate*, the chance of a project in that phase of which nothing else is known. Its
# first step is to a typical running project, which has the median of every input. That project is then turned into the
# asset one column at a time, and each change in the forecast is credited to its column. These credits are *Shapley
# values*. The cards compute them for all projects in one batch. Here they are for one.

# %%
asset = study.portfolio.asset()
steps = asset.contributions()
page.show_example(asset.forecast, steps)

# %% [markdown]
# **Precedents** have passed or failed the same phase, and share the asset's drug, indication or mechanism. Those that
# share most come first, and among equals the latest.
#
# **The sliders** change nothing but the page in front of you. To keep a view, put it in your list as `override_phase2`
# or the like, with an `override_reason`.
#
# ## Limits
#
# - The model knows only the table's columns. It has not read the asset's trial results, and you may have.
# - A later phase is forecast as if the asset, as it is today, were entering it.

# %%
page.close()
