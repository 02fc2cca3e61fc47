"""The exhibits of the `pipeline` chapter on the cost of a launch."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from analysis.exhibits import layouts
from analysis.exhibits.page import Page

_MEASURES = {
    "approvals": "Approvals for 100 entering phase I",
    "out_of_pocket": "Out of pocket, $M",
    "capitalised": "Capitalised, $M",
}
_RATES = {"stage_success": "The cost model's own", "literature": "The literature's"}


class CostsPage(Page):
    def show_cost_model(self, stages: pd.DataFrame) -> None:
        """The model's inputs, and what they come to."""
        columns = {
            "success": ("Success", ".0%"),
            "cost": ("Cost, $M", ".1f"),
            "years": ("Years", ".1f"),
            "projects": ("Projects a launch", ".1f"),
            "out_of_pocket": (_MEASURES["out_of_pocket"], ",.0f"),
            "capitalised": (_MEASURES["capitalised"], ",.0f"),
        }
        headers = {"stage": "Stage"} | {name: header for name, (header, _) in columns.items()}
        self.table(
            "cost_model",
            layouts.named(stages.assign(stage=stages["stage"].str.replace("_", " ")), headers),
            data=stages,
            formats=dict(columns.values()),
            caption="The model's inputs, each a setting. At these rates, which are not this table's, a launch costs "
            "${cash:,.0f}M out of pocket and ${capitalised:,.0f}M capitalised at {rate:.0%}. Paul et al. published "
            "$873M and $1,778M.",
            cash=stages["out_of_pocket"].sum(),
            capitalised=stages["capitalised"].sum(),
            rate=self.study.settings.cost_of_capital,
        )

    def show_cost_effects(self, effects: pd.DataFrame, published: Mapping[str, Any]) -> None:
        """A row for each measure and set of rates, with its change from the literature's."""
        rows = effects.sort_values("measure", key=lambda names: names.map(list(_MEASURES).index), kind="stable")
        certain = rows["low"] == rows["high"]
        rows = rows.assign(low=rows["low"].mask(certain), change_low=rows["change_low"].mask(certain))
        values = layouts.interval(rows, "mean", ",.0f")
        shown = {
            "Measure": rows["measure"].map(_MEASURES),
            "Rates": rows["rates"].map(_RATES).fillna("This table's, on entering"),
            "Value": values.mask(rows["measure"] == "approvals", layouts.interval(rows, "mean", ".1f")),
            "Change": layouts.interval(rows, "change", "+.0%", "change_").mask(rows["rates"] == "literature"),
        }
        self.table(
            "cost_effects",
            pd.DataFrame(shown).set_index(["Measure", "Rates"]),
            data=effects,
            caption="Yield and cost under each set of clinical rates, and the change from the literature's, with 95% "
            "intervals. The paper published {approvals_change:+.1%} for approvals and {cost_change:+.1%} for cost.",
            **published,
        )
