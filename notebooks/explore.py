# %% [markdown]
# # Ask your own question
#
# Three questions, each a few lines long. `phasebook fork explore my.ipynb` gives you a copy to change.

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None

# %%
from sklearn.ensemble import HistGradientBoostingClassifier

from analysis import Study
from analysis.exhibits import charts, layouts, verdicts
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("explore", study)

# %% [markdown]
# A `Study` hands out tidy DataFrames, and caches every fit. `study.table.rows` has one row for each project and phase.

# %%
study

# %% [markdown]
# ## Is oncology harder to predict?
#
# `with_rows` makes the same study on other rows.

# %%
with page.optional():
    rows = study.table.rows
    oncology = study.with_rows(
        rows[rows.get("therapeutic_area", rows["indication"]).str.contains("cancer|tumou?r|oncology", case=False)]
    )
    aucs = (
        oncology.baselines()
        .query("metric == 'auc'")
        .merge(study.baselines(), on=["phase", "model", "metric"], suffixes=("", "_all"))
    )
    page.figure(
        "oncology",
        charts.dots(aucs, "model", "mean", "AUC in oncology", marks={"mean_all": "All areas"}),
        data=aucs,
        caption="AUC when trained and validated on oncology alone, with 95% intervals.",
        alt="Each model's AUC in oncology, beside its AUC in all areas.",
    )

# %% [markdown]
# ## Does a new feature help?
#
# Any column that you add is a feature. Make it from what was known when the phase began, never from outcomes. This one
# counts the projects in the same indication, which is slightly late: it includes those that started afterwards.

# %%
with page.optional():
    rows = study.table.rows
    crowded = study.with_rows(rows.assign(crowding=rows.groupby("indication")["project_id"].transform("nunique")))
    aucs = (
        crowded.baselines()
        .query("metric == 'auc'")
        .merge(study.baselines(), on=["phase", "model", "metric"], suffixes=("", "_before"))
    )
    page.table(
        "new_feature",
        layouts.by_phase(aucs, {"model": "Model"}, aucs["mean"] - aucs["mean_before"]),
        data=aucs,
        formats="+.3f",
        caption="The change in mean AUC when crowding is added, on the same splits.",
    )

# %% [markdown]
# ## Can your own learner win?
#
# Any scikit-learn classifier gets the same preprocessing, splits and measures as the built-in ones.

# %%
with page.optional():
    contest = study.with_learner("Boosting", HistGradientBoostingClassifier(max_depth=3))
    ranking = contest.comparison.ranking()
    page.answer("{best}", best=verdicts.best_in_class(ranking))
    page.table(
        "own_learner",
        ranking.rename(columns={"model": "Learner", "mean": "Mean"}),
        data=ranking,
        formats=".3f",
        caption="Mean AUC in each phase, best first.",
    )

# %%
page.close()
