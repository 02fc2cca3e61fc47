# %% [markdown]
# # Explore
#
# A notebook to start your own question from.

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists the defaults; any other setting can be added here.
data = None
preset = None
seed = None
repeats = None
phases = None

# %%
from analysis import Study
from analysis.exhibits import style
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("explore", study)

# %%
counts = study.table.ongoing().groupby("phase").size().rename("projects").reset_index()
page.answer("**{n:,} projects** are on-going in {name}.", n=counts["projects"].sum(), name=study.table.source.name)

# %% [markdown]
# ## Where are they?
#
# Prose that no rerun can contradict goes in Markdown cells, and links to [other pages](data.html) by their file.

# %%
with page.optional():
    fig, ax = style.canvas(height=2)
    ax.barh(counts["phase"], counts["projects"], color=style.colour("ongoing"))
    ax.set(xlabel="Projects", ylabel="Phase")
    page.figure("explore_ongoing", fig, data=counts, caption="On-going projects by phase.", alt="One bar a phase.")
    page.table("explore_counts", counts.rename(columns=str.capitalize), data=counts, caption="The same, as numbers.")

# %%
page.close()
