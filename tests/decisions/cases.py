"""Assets to value, and a slow valuation that shares no code with the real one."""

from dataclasses import replace
from functools import cache

import numpy as np
from hypothesis import strategies as st

from analysis import Study
from analysis.data.simulator import simulate
from analysis.decisions.terms import Terms

RATES = ("discount_rate", "tax_rate")
# A phase III asset whose figures are round enough to work out by hand.
WORKED = {
    "chance": [1, 1, 0.6, 0.9],
    "years": [0, 0, 2, 1],
    "cost": [0, 0, 100, 10],
    "peak_sales": 400,
    "ramp_years": 2,
    "sales_years": 3,
    "margin": 0.5,
    "erosion": 1,
    "value": np.nan,
    "discount_rate": 0.1,
    "tax_rate": 0,
}


def stages(each):
    return st.lists(each, min_size=4, max_size=4)


ASSETS = st.fixed_dictionaries(
    {
        "chance": stages(st.sampled_from([0, 0.05, 0.3, 0.6, 0.9, 1])),
        "years": stages(st.floats(0, 5)),
        "cost": stages(st.integers(0, 300)),
        "peak_sales": st.integers(0, 5000),
        "ramp_years": st.sampled_from([0, 0.5, 1, 2.5, 6, 12]),
        "sales_years": st.sampled_from([1, 3, 7.5, 14]),
        "margin": st.floats(0, 1),
        "erosion": st.sampled_from([0, 0.05, 0.5, 1]),
        "value": st.sampled_from([np.nan, np.nan, 800]),
        "discount_rate": st.sampled_from([0.03, 0.1, 0.25]),
        "tax_rate": st.sampled_from([0, 0.21]),
    }
)


def terms(*assets):
    arrays = {name: np.array([asset[name] for asset in assets], dtype=float) for name in WORKED if name not in RATES}
    return Terms(**arrays, **{name: assets[0][name] for name in RATES})


def sales_of(asset):
    """Each of a thousand years after launch, with its sales."""
    sales = 0
    for year in range(1, 1001):
        if year <= asset["sales_years"]:
            sales = asset["peak_sales"] * (1 if year >= asset["ramp_years"] else year / asset["ramp_years"])
        else:
            sales -= sales * asset["erosion"]
        yield year, sales


def slow_rnpv(asset):
    total, clock, alive, growth = 0, 0, 1, 1 + asset["discount_rate"]
    for chance, years, cost in zip(asset["chance"], asset["years"], asset["cost"], strict=True):
        total -= alive * cost / growth ** (clock + years / 2)
        clock, alive = clock + years, alive * chance
    if np.isnan(asset["value"]):
        total += sum(alive * sales * asset["margin"] / growth ** (clock + j - 0.5) for j, sales in sales_of(asset))
    else:
        total += alive * asset["value"] / growth**clock
    return total * (1 - asset["tax_rate"])


def study(assets, folder, **settings):
    """A study of a list, given as CSV text. Its table is too small for a model, so nothing is fitted."""
    path = folder / "list.csv"
    path.write_text(assets, encoding="utf-8")
    return Study(_table(), assets=path, **{"jobs": 1, "valuation_date": "2030-01-01"} | settings)


@cache
def _table():
    projects = simulate(n_projects=300).projects
    table = Study(projects[["project_id", "indication", "phase", "status"]].iloc[::6]).table
    return replace(table, source=replace(table.source, simulated=True))
