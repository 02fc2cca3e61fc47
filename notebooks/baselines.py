# %% [markdown]
# # BART and the usual methods
#
# **Does BART beat the industry's rule of thumb, and a plain regression?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
repeats = None
phases = None
validation_share = None
bart_engine = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("baselines", study)

# %%
comparison = study.comparison
with page.optional():
    aucs = study.baselines().query("metric == 'auc'")
    gaps = verdicts.reversed_sign(comparison.baselines.differences(reference="BART"))
    page.answer(
        "In {phases}, **BART's AUC is {BART:.2f}**. DISCR's is {DISCR:.2f}, and HIST's is {HIST:.2f}. {hist} {discr}",
        phases=verdicts.phases(aucs["phase"]),
        hist=verdicts.compared(gaps.query("model == 'HIST'"), "BART", "HIST"),
        discr=verdicts.compared(gaps.query("model == 'DISCR'"), "BART", "DISCR"),
        **aucs.groupby("model")["mean"].agg(list),
    )
    page.notes(comparison.thin_phases.values())
    page.notes(comparison.baselines.problems().query("kind == 'error'")["message"])

# %% [markdown]
# ## Three ways to call a project
#
# **HIST** calls a success if more than half of the training projects in the same indication and phase passed. **DISCR**
# is a probit regression whose features are picked step by step. **BART** is a sum of small trees, set up as in
# [Preprocessing](preprocessing.html). All three meet the same splits.

# %%
with page.optional():
    scores = study.baselines()
    shown = scores.query("metric in ('auc', 'bacc')").assign(measure=lambda rows: rows["metric"].map(layouts.MEASURES))
    page.figure(
        "baselines_auc",
        charts.dots(
            shown,
            "measure",
            "mean",
            "Score on validation projects",
            series="model",
            rule=0.5,
            marks={"published": "Published, on the paper's own data"},
        ),
        data=shown,
        caption="AUC and balanced accuracy (BACC) over {n} random splits, with 95% intervals. The dashed line is a "
        "coin toss.",
        alt="The AUC and balanced accuracy of BART, DISCR and HIST in each phase, beside the paper's figures.",
        n=study.settings.repeats,
    )
    page.table(
        "baselines",
        layouts.measures(scores),
        data=scores,
        caption="Means over the splits. The AUC has the mean of DeLong's 95% bounds.",
    )
    pairs = shown["mean"].map("{:.2f} / ".format) + shown["published"].map("{:.2f}".format)
    page.table(
        "baselines_published",
        layouts.by_phase(shown, {"model": "Model", "measure": "Measure"}, pairs),
        data=shown,
        caption="This run's figure, then after the slash the one that the paper published for its own data.",
    )

# %% [markdown]
# ## How far apart do they put successes and failures?
#
# A useful score piles the failures up on the left and the successes on the right.

# %%
with page.optional():
    bins = comparison.baselines.score_distribution()
    page.figure(
        "scores_by_outcome",
        plots.scores_by_outcome(bins),
        data=bins,
        caption="Scores of validation projects by what became of them. Dashed lines are the means. The less the two "
        "shapes overlap, the better.",
        alt="Histograms of each model's scores for true successes and true failures, in each phase.",
    )

# %% [markdown]
# ## What DISCR picks
#
# Unlike trees, a regression gives each feature one direction. A positive coefficient goes with passing.

# %%
with page.optional():
    terms = comparison.discr_coefficients()
    headers = {
        "phase": "Phase",
        "label": "Feature",
        "coefficient": "Coefficient",
        "standard_error": "Standard error",
        "p_value": "p, after selection",
    }
    page.table(
        "discr_coefficients",
        layouts.named(terms, headers).set_index(["Phase", "Feature"]),
        data=terms,
        formats={"p, after selection": layouts.p_value},
        caption="DISCR on each phase's first training set: the change in the probit score for one standard deviation "
        "of a feature. A term that separates the outcomes has no standard error.",
    )

# %% [markdown]
# ## Limits
#
# - DISCR's p-values are computed after its features were picked on the same rows, so they are too small.
# - A category's values are measured against its first. Related features, such as the success rates of an area and of
#   its indications, can take large coefficients of opposite sign. Read them together.
# - A lead on random splits need not last into the future. See the [forward test](leakage.html).

# %%
page.close()
