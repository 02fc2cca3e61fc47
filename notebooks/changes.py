# %% [markdown]
# # What changed
#
# **What has moved since your last forecast, why, and how did that forecast do?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
assets = None
previous = None
preset = None
seed = None
show_projects = None

# %%
from analysis import Study
from analysis.exhibits.chapters.changes import ChangesPage

study = Study.from_parameters(globals())
page = ChangesPage("changes", study)

# %% [markdown]
# ## From then to now
#
# Save a forecast with `phasebook forecast --out march.xlsx`, and name it in a later run: `phasebook run changes
# --previous march.xlsx`. Expected launches are the sum of the on-going projects' chances of approval. They move with
# **events**, with **inputs** that were changed, and with a **model** that has learned from newer data. A project with
# an event counts wholly under it, so an approval is a step down: the project has left the pipeline.

# %%
changes = study.changes()
page.notes(changes.remarks())

launches = changes.launches()
page.plot_bridge("launches_bridge", launches)

# %% [markdown]
# Where both forecasts value their projects, the same steps lead from one risk-adjusted net present value to the other.

# %%
page.plot_bridge("rnpv_bridge", changes.value())

# %% [markdown]
# ## What is new, advanced, stopped or missing
#
# Projects are matched by their ID, or else by drug and indication. One is *missing* if it is no longer forecast and
# nothing says that it ended. To record a stop in a list of your own, keep its row and give it the status `failed`.

# %%
page.show_events(changes.projects())

# %% [markdown]
# ## The largest moves

# %%
page.show_moves(changes.largest_moves(n=10))

# %% [markdown]
# ## How the earlier forecast did
#
# It was saved before these outcomes were recorded, so this is the one forward test that hindsight cannot touch. The
# model is set against the base rate that was saved with it, and the team's overrides against the model.

# %%
scores = None
with page.optional():
    scores = changes.scores()
    page.show_scores(scores)

# %% tags=["answer"]
page.conclude(launches, scores)

# %% [markdown]
# ## Limits
#
# - A saved forecast holds a hash of each project's features. Where both they and the model have changed, and the
#   table's history cannot give the earlier ones back, the move stands under *features or model*.
# - The first projects to be decided are the quick ones, and failing takes another time than passing. Until most are
#   decided, compare the forecasts with each other, and not the number that passed with the number expected.
# - Where a failure is inferred from a time without trials, as on the registry, those that fail soon were already idle.
#   They are easy to call, so an early score flatters the forecast.
# - A missing project is not scored. If failures are deleted and successes kept, every forecast will look too gloomy.

# %%
page.close()
