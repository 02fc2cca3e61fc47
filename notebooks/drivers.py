# %% [markdown]
# # What BART relies on
#
# **Which features do the trees use, in which direction, and has the sampler settled?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
phases = None
bart_engine = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page

study = Study.from_parameters(globals())
page = Page("drivers", study)

# %%
drivers = study.drivers
with page.optional():
    leaders = drivers.inclusion().groupby("phase")["label"].first()
    checks = drivers.diagnostics()
    page.answer(
        "In {phases}, the trees split most often on **{leaders}**. The median R-hat of a project's probability is "
        "{rhat:.2f}: {reading}",
        phases=verdicts.phases(leaders.index),
        leaders=leaders.tolist(),
        rhat=checks["rhat_median"].tolist(),
        reading="the chains agree."
        if checks["rhat_median"].max() <= 1.01
        else "single chains have not mixed to the usual standard of 1.01, which is why many are pooled.",
    )
    page.notes(study.comparison.thin_phases.values())

# %% [markdown]
# ## Alone and in pairs
#
# A feature's *inclusion proportion* is its share of all the splits in all the sampled trees. Two features *interact*
# when one splits below the other, so that its effect depends on the first.

# %%
with page.optional():
    shares = drivers.inclusion()
    page.figure(
        "inclusion",
        charts.ranked_bars(shares, "share", "Share of all splits", top=10),
        data=shares,
        caption="The ten most used features in each phase. If all were used alike, each would have about {even:.1%}.",
        alt="Bars of the ten highest inclusion proportions in each phase.",
        even=shares["share"].mean(),
    )

# %%
with page.optional():
    pairs = drivers.interactions().groupby("phase").head(50)
    page.figure(
        "interactions",
        charts.ranked_bars(pairs, "share", "Share of all pairs", top=5),
        data=pairs,
        caption="The five pairs of features that most often split on one path of a tree.",
        alt="Bars of the five commonest interactions in each phase.",
    )

# %% [markdown]
# ## In which direction?
#
# Give every project the same value of one feature, leave the rest as it is, and average the predictions. That is the
# feature's *partial dependence*.

# %%
with page.optional():
    curves = drivers.dependence()
    page.figure(
        "dependence",
        plots.dependence(curves),
        data=curves,
        caption="Partial dependence on the most used features, with 90% credible bands. A flat line is no effect.",
        alt="For three features in each phase, the mean chance of passing against the feature's value.",
    )

# %% [markdown]
# ## Has the sampler settled?
#
# BART is fitted by several random walks, called chains. *R-hat* compares them, and is 1 when they agree. The *effective
# sample size* (ESS) is the number of independent draws that they are worth together.

# %%
with page.optional():
    checks = drivers.diagnostics()
    headers = {
        "phase": "Phase",
        "chains": "Chains",
        "draws": "Draws",
        "rhat_median": "Median R-hat",
        "rhat_worst": "Worst R-hat",
        "ess_median": "Median ESS",
        "ess_worst": "Worst ESS",
    }
    page.table(
        "diagnostics",
        layouts.named(checks, headers),
        data=checks,
        formats={"Median ESS": ",.0f", "Worst ESS": ",.0f"},
        caption="ArviZ's rank-normalised R-hat and bulk ESS, over the probabilities of up to {n} projects.",
        n=checks["projects"].max(),
    )
    trace = drivers.trace()
    page.figure(
        "trace",
        plots.chains(trace),
        data=trace,
        caption="The draws for a project with a typical R-hat, one chain after another. Chains that agree share one "
        "level and one spread.",
        alt="A trace of posterior draws for one project in each phase.",
    )

# %% [markdown]
# ## A second opinion
#
# PyMC-BART is an independent implementation with other priors and another sampler. It should not match exactly, but it
# should rank the same projects high.

# %%
with page.optional():
    pairs, scores = drivers.engines()
    page.figure(
        "engines",
        plots.engines(pairs),
        data=pairs,
        caption="Each validation project's probability from the two engines, on one split of phase {phase}. Their "
        "correlation is {r:.2f}.",
        alt="A scatter plot of PyMC-BART's probabilities against those of Phasebook's sampler.",
        phase=scores["phase"].iloc[0],
        r=scores["correlation"].iloc[0],
    )
    shown = scores.assign(
        engine=scores["engine"].map({"numba": "Phasebook", "pymc": "PyMC-BART"}),
        auc=layouts.interval(scores, "auc", ".3f", "auc_"),
    )
    page.table(
        "engine_scores",
        layouts.named(shown, {"engine": "Engine", "auc": "AUC", "brier": "Brier", "log_loss": "Log loss"}),
        data=scores,
        formats=".3f",
        caption="Both engines on that split, with the same numbers of trees and sweeps. The AUC has DeLong's 95% "
        "interval.",
    )

# %% [markdown]
# ## Limits
#
# - These are associations among decided projects. A feature can lead because it was recorded late, or because its
#   blanks betray failure.
# - Features that carry the same information share their splits, and one with many values gets more than a yes/no
#   feature.
# - A phase with over 10,000 decided projects is fitted on a random 10,000.

# %%
page.close()
