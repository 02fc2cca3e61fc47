# %% [markdown]
# # Assets and portfolios
#
# **Why does one asset score as it does, what would change that, and what should be funded?**

# %% tags=["parameters"]
# None leaves a setting at its default. `phasebook chapters` lists them all.
data = None
preset = None
seed = None
project = None
portfolio = None
budget = None
what_if = None
show_projects = None

# %%
from analysis import Study
from analysis.exhibits import charts, layouts, plots, verdicts
from analysis.exhibits.page import Page
from analysis.forecast.about import CONDITIONAL

study = Study.from_parameters(globals())
page = Page("portfolio", study)

# %%
holdings = study.portfolio
with page.optional():
    plan, last = holdings.plan, holdings.approvals_by_year().iloc[-1]
    page.answer(
        "For {title}, {n:,} on-going projects should bring **{total_p50:,.0f} approvals** (P10 to P90: "
        "{total_p10:,.0f} to {total_p90:,.0f}). A budget of {budget:,.0f}, of the {cost:,.0f} that their current "
        "phases cost, funds {funded:,} of them and keeps **{kept:.0%}** of the expected {gain}.\n\n{trust}",
        title=holdings.title,
        n=len(plan.projects),
        budget=plan.budget,
        cost=plan.projects["cost"].sum(),
        funded=plan.projects["funded"].sum(),
        kept=plan.kept,
        gain="value" if plan.by_value else "approvals",
        trust=verdicts.trust(study.pipeline.accuracy.quoted(sorted(set(holdings.rows["phase"])))),
        **last,
    )
    if study.pipeline.accuracy.is_conditional:
        page.notes([CONDITIONAL])

# %% [markdown]
# ## Every on-going project
#
# *Passes* is the chance of passing the current phase, and *approval* that of going all the way. *HIST*, the benchmark,
# is the indication's past success rate, and *paper* is the paper's method.

# %%
with page.optional():
    forecasts = holdings.listing()
    page.table(
        "forecast",
        layouts.forecasts(forecasts, study.table),
        data=forecasts,
        formats=".0%",
        searchable=True,
        caption="Forecasts with their 95% credible intervals. Type to search, and click a header to sort.",
    )

# %% [markdown]
# ## One asset
#
# `-p project ID` picks the asset. Without it, this is the portfolio's likeliest approval.

# %%
with page.optional():
    asset = holdings.asset()
    page.answer(
        "**{project_id}**, in phase {phase} for {indication}, has a **{p_success:.0%}** chance of passing "
        "({p_low:.0%} to {p_high:.0%}) and {p_approval:.0%} of approval. Its benchmark is {p_benchmark:.0%}. It is "
        "number {place:,} of {peers:,} in its phase, whose mean is {mean:.0%}.",
        place=asset.rank[0],
        peers=asset.rank[1],
        mean=asset.phase_rate,
        **asset.forecast,
    )
    page.notes(asset.notices())
    moves = asset.contributions()
    page.figure(
        "asset_contributions",
        charts.dots(moves.assign(row=layouts.facts(moves)).head(10), "row", "points", "Percentage points", rule=0),
        data=moves,
        caption="What moves this asset from its phase's typical forecast: the ten largest Shapley values, with 95% "
        "credible intervals. All of them add up to {total:+.1f} points.",
        alt="The points that each of ten attributes adds to or takes from the asset's forecast.",
        total=moves["points"].sum(),
    )

# %%
with page.optional():
    alike = layouts.analogues(holdings.asset().analogues(), study.table)
    page.table(
        "asset_analogues",
        alike,
        formats=".0%",
        caption="The decided projects in its phase that are most like it. They are examples to read up on, and too "
        "few to give a rate.",
    )

# %% [markdown]
# ## What if?
#
# The setting `what_if` names columns and the values to try, and every combination is ranked. Without it, the yes/no
# features that matter most are tried. The model compares projects that differ in these ways. It does not know what
# *changing* them would do.

# %%
with page.optional():
    options = holdings.asset().what_if()
    page.table(
        "asset_what_if",
        layouts.what_if(options.head(10)),
        data=options,
        formats=".0%",
        caption="The asset with other attributes, best first, with 95% credible intervals. As it is, its chance is "
        "{now:.0%}.",
        now=options["p_now"].iloc[0],
    )

# %%
with page.optional():
    options = holdings.what_if()
    page.table(
        "portfolio_what_if",
        layouts.what_if(options.head(10)),
        data=options,
        formats=".0%",
        caption="The same for {n:,} projects of the portfolio together. As they are, their mean chance is {now:.0%}.",
        n=options["n"].iloc[0],
        now=options["p_now"].iloc[0],
    )

# %% [markdown]
# ## When will the approvals come?
#
# `-p portfolio NAME` takes a company, an area or a list of projects. Each simulated future takes one joint draw from
# the model's posterior, so projects share its errors. Given that draw they pass or fail independently, and all are
# funded to the end.

# %%
with page.optional():
    years = holdings.approvals_by_year()
    page.figure(
        "approvals_by_year",
        plots.approvals(years),
        data=years,
        caption="Approvals for {title}. One future in ten falls below P10, half below P50, and one in ten above P90.",
        alt="Approvals in each year ahead and in total, with their range.",
        title=holdings.title,
    )

# %% [markdown]
# ## What to fund
#
# `-p budget AMOUNT` caps what the current phases may cost. The plan is the set of projects with the most expected
# approvals within it, or with the most risk-adjusted value if the table has a `value` column.

# %%
with page.optional():
    plan = holdings.plan
    gain = "Value" if plan.by_value else "Approvals"
    headers = {
        "phase": "Phase",
        "projects": "Projects",
        "funded": "Funded",
        "cost": "Cost",
        "gain": f"{gain} kept",
        "gain_forgone": f"{gain} forgone",
    }
    page.table(
        "funding",
        layouts.named(plan.by_phase(), headers),
        data=plan.by_phase(),
        formats=",.1f",
        caption="The plan by phase, in expectation. {proof} Projects with a blank in a cost or value column, which "
        "took a typical figure: {guessed:,}.",
        proof=f"Another plan could gain at most {plan.shortfall:.2g} more."
        if plan.shortfall
        else "It is proved to be the best.",
        guessed=plan.guessed,
    )
    if study.settings.show_projects:
        headers = {
            "project_id": "Project",
            "indication": "Indication",
            "phase": "Phase",
            "p_approval": "Approval",
            "cost": "Cost",
            "funded": "Funded",
        }
        page.table(
            "funding_plan",
            layouts.named(plan.projects.sort_values(["funded", "gain"], ascending=False), headers),
            data=plan.projects,
            formats={"Approval": ".0%", "Cost": ",.1f"},
            searchable=True,
            caption="Each project of the portfolio, the funded ones first.",
        )

# %% [markdown]
# Would choosing this way have paid? Go back to the forward test's cut-off, fund half of each phase's cost, and count.

# %%
with page.optional():
    past = holdings.against_hist()
    page.say(
        "Choosing by the forecast would have passed **{extra:,} {more}** phases than choosing by HIST. {verdict}",
        extra=abs(past["extra"].sum()),
        more="fewer" if past["extra"].sum() < 0 else "more",
        verdict=verdicts.compared(past, "that choice", "HIST"),
    )
    headers = {
        "phase": "Phase",
        "n": "On-going then",
        "funded": "Funded",
        "passed": "Passed",
        "passed_hist": "Passed, by HIST",
        "shown": "Difference",
    }
    page.table(
        "funding_against_hist",
        layouts.named(past.assign(shown=layouts.interval(past, "extra", "+,.0f")), headers),
        data=past,
        caption="Phases passed so far by the projects that each method would have funded, with a 95% interval for "
        "luck.",
    )

# %% [markdown]
# ## Limits
#
# - The model knows only the table's columns. It has not read the asset's trial data, and you may have.
# - Projects of one molecule or mechanism fail together more often than the simulated futures allow, so a concentrated
#   portfolio's range is too narrow.
# - The budget covers current phases only. It ignores what has been spent, and what later phases will cost.

# %%
page.close()
