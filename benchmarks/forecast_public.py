"""The forward test on both public sources.

The model was developed on the registry as it was known at the end of 2016, so its test is the cut-offs from 2017 on,
under default settings. Younger cohorts, and the decided projects alone, stand beside it.

Run: python -m benchmarks.forecast_public
"""

from dataclasses import replace

from analysis import Study
from benchmarks.tools import show

COLUMNS = ["phase", "method", "n", "auc", "auc_low", "auc_high", "skill", "skill_low", "skill_high"]
COLUMNS += ["mean_forecast", "realised"]


def tables():
    test = Study("ctgov-cancer").forward_test
    later = test.where("cutoff >= '2017'")
    yield "ctgov-cancer, cut-offs from 2017 on", later.scores[COLUMNS]
    yield "each of them", later.by_cutoff.query("method == 'phasebook'")[["cutoff", *COLUMNS]]
    decided = replace(later, predictions=later.predictions.query("fate in ('succeeded', 'failed')"))
    yield "their ranking of the decided alone", decided.scores.query("method == 'phasebook'")[COLUMNS[:6]]
    yield "every cut-off", test.scores[COLUMNS]
    recent = Study("ctgov-cancer", forward_years=1).forward_test.where("cutoff >= '2017'")
    yield "from 2017 on, with a year of follow-up or more", recent.scores[COLUMNS]
    yield "Pharmaprojects 2018, which has been seen before", Study("pharmaprojects").forward()[COLUMNS]


if __name__ == "__main__":
    for title, table in tables():
        print(f"\n{title}\n")
        show(table.round(dict.fromkeys(COLUMNS[3:], 3)))
