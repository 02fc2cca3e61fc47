# %% [markdown]
# # Robustness
#
# **Does the comparison hold over time, on recent data, and in each therapeutic area?**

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
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("robustness", study)

# %%
robustness = study.robustness
with page.optional():
    page.answer("{findings}", findings=verdicts.robustness(robustness.overview()))
    page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## Over time
#
# A random split lets a model learn from projects that were decided after the ones it is tested on. Here it learns only
# from outcomes before a period, and is validated on that period's. A period is a year, or the stretch between two
# snapshots. As in the paper, the ensemble sits out.

# %%
with page.optional():
    periods = robustness.over_time()
    for metric, name in {"auc": "AUC", "bacc": "Balanced accuracy"}.items():
        page.figure(
            f"{metric}_over_time",
            charts.over_time(periods, metric, name),
            data=periods,
            caption="{name} by the period validated on, and at the right on random splits. A period with too few "
            "outcomes before or in it is left out.",
            alt="{name} of each learner in each period and phase.",
            name=name,
        )
    if len(bart := periods.query("model == 'BART'")):
        page.table(
            "bart_over_time",
            layouts.by_phase(bart, {"period": "Period"}, layouts.interval(bart, "auc", ".2f", "auc_")).sort_index(),
            data=bart,
            caption="BART's AUC in each period, with DeLong's 95% interval. The paper's published means are "
            "{published:.2f}.",
            published=bart.groupby("phase")["published_auc"].first().tolist(),
        )
    page.notes(periods.loc[periods["error"] != "", "error"].unique())

# %% [markdown]
# ## Recent outcomes alone
#
# Old projects may belong to another era of drug development, and their records have had longer to be tidied up.

# %%
with page.optional():
    recent = robustness.recent()
    page.figure(
        "recent",
        charts.dots(recent.query("metric == 'auc'"), "model", "mean", "AUC", marks={"all": "On all outcomes"}),
        data=recent,
        caption="AUC on random splits of the outcomes of {period} alone, with 95% intervals. The CSV has balanced "
        "accuracy too.",
        alt="Each learner's AUC on recent outcomes, beside its AUC on all.",
        period=recent["period"].iloc[0],
    )

# %% [markdown]
# ## By therapeutic area
#
# A model could score well merely by knowing that some areas are harder than others. Within one area, that trick is
# gone.

# %%
with page.optional():
    areas = robustness.by_area().sort_values("area", kind="stable")
    for metric, name in {"auc": "AUC", "bacc": "Balanced accuracy"}.items():
        page.figure(
            f"{metric}_by_area",
            charts.heatmap(areas, "area", "model", metric, ".2f"),
            data=areas,
            caption="{name} within each area, as a mean over the splits. Darker is better. An area needs over 40 "
            "validation projects, or 30 in phase III.",
            alt="A grid of {name} by area and learner, for each phase.",
            name=name,
        )

# %% [markdown]
# ## Without the largest indications
#
# A few crowded diseases can dominate a table.

# %%
with page.optional():
    rest = robustness.without_largest()
    page.figure(
        "without_largest",
        charts.dots(rest.query("metric == 'auc'"), "model", "mean", "AUC", marks={"all": "With all indications"}),
        data=rest,
        caption="AUC without {names}, over {n} splits, with 95% intervals.",
        alt="Each learner's AUC without the five largest indications, beside its AUC with them.",
        names=robustness.largest_indications(),
        n=study.settings.side_repeats,
    )

# %% [markdown]
# ## The optimism of choosing once
#
# Preprocessing and tuning are chosen on the first split's training rows, some of which later splits validate on.
# Choosing afresh inside each split removes that overlap.

# %%
with page.optional():
    optimism = robustness.optimism()
    page.table(
        "optimism",
        layouts.by_phase(optimism, {"model": "Learner"}, "optimism"),
        data=optimism,
        formats="+.3f",
        caption="AUC with choices made once, minus AUC with choices made afresh. The mean is {mean:+.3f}. It is noisy "
        "in any one cell, which rests on {n} of the splits.",
        mean=optimism["optimism"].mean(),
        n=optimism["splits"].max(),
    )

# %% [markdown]
# ## Limits
#
# - Validating by period still describes projects as they were *after* their outcome. Only the [forward
#   test](leakage.html) does not.
# - Every check here keeps the preprocessing and tuning of the main comparison, as the paper's do.

# %%
page.close()
