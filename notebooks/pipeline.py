# %% [markdown]
# # The pipeline
#
# **What will become of the projects that are running now, and at what cost?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
phases = None
review_success = None
stage_cost = None
cost_of_capital = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page
from analysis.forecast import about, costs, literature

study = Study.from_parameters(globals())
page = Page("pipeline", study)

# %%
pipeline = study.pipeline
with page.optional():
    page.answer(
        "{outlook}\n\n{trust}",
        outlook=verdicts.pipeline_yield(pipeline.rates(), pipeline.approvals()),
        trust=verdicts.trust(pipeline.accuracy.quoted(list(pipeline.methods))),
    )
    for method, used in pipeline.rows.groupby(pipeline.rows["phase"].map(pipeline.methods))["phase"]:
        page.say(
            "The method in {phases} is *{method}*. {how}",
            phases=verdicts.phases(sorted(used)),
            method=method,
            how=about.METHODS[method],
        )
    if pipeline.accuracy.is_conditional:
        page.notes([about.CONDITIONAL])

# %% [markdown]
# ## Success rates
#
# The paper's method learns from decided projects, which look better than those still running. It is always shown beside
# the forecast, so that the difference can be seen.

# %%
with page.optional():
    rates = pipeline.rates()
    page.figure(
        "pipeline_rates",
        plots.rates(rates),
        data=rates,
        caption="The mean forecast for on-going projects, with 95% credible intervals. *Overall* is the product of "
        "the three phases. The literature's published mean is weighted by size, and its line spans the studies.",
        alt="Forecast success rates by phase and overall, beside the paper's method, HIST and the literature.",
    )
    shown = rates.assign(
        rate=layouts.interval(rates, "rate", ".1%"), paper=layouts.interval(rates, "paper", ".1%", "paper_")
    )
    headers = {
        "phase": "Phase",
        "n": "On-going",
        "rate": "Forecast",
        "paper": "Paper's method",
        "benchmark": "HIST",
        "literature": "Literature",
    }
    page.table(
        "rates",
        layouts.named(shown, headers),
        data=rates,
        formats=".1%",
        caption="The same rates as numbers. On its own data, the paper published {completion:.1%} overall against a "
        "literature's {literature:.1%}.",
        **literature.PAPER_PIPELINE,
    )

# %%
headers = {
    "study": "Study",
    "I": "Phase I",
    "II": "Phase II",
    "III_to_filing": "III to filing",
    "III_to_approval": "III to approval",
    "size": "Size",
    "unit": "Counting",
}
page.table(
    "literature",
    layouts.named(literature.STUDIES, headers),
    data=literature.STUDIES,
    formats=".1%",
    caption="Published success rates. Several are second-hand: see the [references](references.html).",
)

# %% [markdown]
# ## How far each method has been tested

# %%
with page.optional():
    tests = pipeline.accuracy.table(list(pipeline.methods))
    if len(tests):
        shown = tests.assign(auc=layouts.interval(tests, "auc", ".2f", "auc_"))
        headers = {
            "phase": "Phase",
            "method": "Method",
            "test": "Test",
            "auc": "AUC",
            "bacc": "BACC",
            "brier": "Brier",
            "quoted": "Quoted above",
        }
        page.table(
            "forecast_accuracy",
            layouts.named(shown, headers).set_index(["Phase", "Method"]),
            data=tests,
            caption="Each test that this table allows. The paper validates on random splits after 5NN, and published "
            "a BACC of {bacc:.2f} there.",
            bacc=list(literature.PAPER_IMPUTED_BACC),
        )
    if pipeline.accuracy.is_conditional:
        bounds = pipeline.accuracy.unconditional(pipeline.rates())
        headers = {
            "phase": "Phase",
            "rate": "Forecast, if decided",
            "decided": "Decided in the last cohort",
            "least": "If the rest fail",
            "most": "If the rest pass",
        }
        page.table(
            "unconditional_rates",
            layouts.named(bounds, headers),
            data=bounds,
            formats=".0%",
            caption="The range that undecided and lost projects leave open for the share of all that pass.",
        )

# %% [markdown]
# ## Which attributes go with better odds?
#
# An *uplift* is the mean forecast for projects with an attribute, minus that for their whole phase. It is an
# association: giving a project the attribute need not give it the uplift.

# %%
with page.optional():
    uplifts = pipeline.uplifts()
    page.figure(
        "uplifts",
        charts.dots(
            uplifts,
            "label",
            "points",
            "Percentage points above the phase",
            series="method",
            rule=0,
            marks={"published": "Published"},
        ),
        data=uplifts,
        caption="Uplifts by each method, with 95% credible intervals, beside those that the paper published for its "
        "own data.",
        alt="The uplift of each yes/no attribute in each phase.",
    )
    ours = uplifts[uplifts["method"] == pipeline.method]
    page.table(
        "uplift_sizes",
        layouts.by_phase(
            ours, {"label": "Attribute"}, layouts.interval(ours, "points", "+.1f") + ours["n"].map(" n={:,}".format)
        ),
        data=ours,
        caption="The forecast's uplifts in percentage points, with the number of on-going projects that have the "
        "attribute.",
    )

# %% [markdown]
# ## By area and kind of product

# %%
with page.optional():
    cells = pipeline.segments()
    if len(pipeline.segment_columns) == 2:
        area, kind = pipeline.segment_columns
        page.figure(
            "segments",
            charts.heatmap(cells.sort_values([area, kind]), area, kind, "rate", ".0%"),
            data=cells,
            caption="The mean forecast by area and {kind}. Darker is higher. A figure in brackets rests on under 20 "
            "projects. The CSV has counts and intervals.",
            alt="A grid of forecast success rates by area and {kind}, for each phase.",
            kind=study.table.label(kind).lower(),
        )
    else:
        page.notes(["The grid needs both a `therapeutic_area` and a `product_type` column."])
    for column in pipeline.segment_columns:
        alone = pipeline.segments(column).sort_values(column, kind="stable")
        alone = alone.assign(solid=alone["rate"].mask(alone["thin"]), few=alone["rate"].where(alone["thin"]))
        page.figure(
            f"rates_by_{column}",
            charts.dots(alone, column, "solid", "Chance of passing", marks={"few": "Under 20 projects"}, percent=True),
            data=alone.drop(columns=["solid", "few"]),
            caption="The mean forecast by {name}, with 95% credible intervals.",
            alt="Forecast success rates by {name}, in each phase.",
            name=study.table.label(column).lower(),
        )

# %% [markdown]
# ## What it means for the cost of a launch
#
# In the model of Paul et al. (2010), each launch pays for the failures along its way, and for the time that the money
# is tied up. Put in other clinical success rates, and both the yield and the cost move.

# %%
stages = costs.stages(study.settings)
headers = {
    "stage": "Stage",
    "success": "Success",
    "cost": "Cost, $M",
    "years": "Years",
    "projects": "Projects a launch",
    "out_of_pocket": "Out of pocket, $M",
    "capitalised": "Capitalised, $M",
}
page.table(
    "cost_model",
    layouts.named(stages.assign(stage=stages["stage"].str.replace("_", " ")), headers),
    data=stages,
    formats={
        "Success": ".0%",
        "Cost, $M": ".1f",
        "Years": ".1f",
        "Projects a launch": ".1f",
        "Out of pocket, $M": ",.0f",
        "Capitalised, $M": ",.0f",
    },
    caption="The model's inputs, each a setting. A launch costs ${cash:,.0f}M out of pocket and ${capitalised:,.0f}M "
    "capitalised at {rate:.0%}. Paul et al. published $873M and $1,778M.",
    cash=stages["out_of_pocket"].sum(),
    capitalised=stages["capitalised"].sum(),
    rate=study.settings.cost_of_capital,
)

# %%
with page.optional():
    effects = pipeline.cost_effects()
    page.table(
        "cost_effects",
        layouts.cost_effects(effects),
        data=effects,
        caption="Yield and cost under each set of clinical rates, and the change from the literature's, with 95% "
        "credible intervals. The paper published {approvals_change:+.1%} for approvals and {cost_change:+.1%} for "
        "cost.",
        **literature.PAPER_PIPELINE,
    )

# %% [markdown]
# ## Limits
#
# - Intervals cover the model's uncertainty and, for the count of approvals, luck. They do not cover a wrong model. The
#   forward test is the better guide to that.
# - A later phase is forecast as if the project, as it is today, were entering it.
# - The literature counts molecules or transitions in other databases. A table that defines a project otherwise will
#   differ from it for that reason alone.

# %%
page.close()
