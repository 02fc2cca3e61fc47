"""The valuation as sheets of live formulas, for finance to audit and to change."""

import numpy as np
import pandas as pd
from xlsxwriter.utility import xl_col_to_name

from analysis.data.export import Formula
from analysis.decisions import worth
from analysis.decisions.cash_flows import COST, LATER, SALES
from analysis.decisions.terms import CHANCES, COSTS, RATES, YEARS
from analysis.decisions.valuation import Valuation
from analysis.errors import UnsupportedError
from analysis.forecast.about import SIMULATED

MOST_ASSETS = 2000
_RATE, _TAX = "Assumptions!$B$2", "Assumptions!$B$3"
_FIRST_ROW = 2  # below the header
_LINES = ["project_id", "asset", "line", "year_of_sales", "time", "sales", "amount", "after_tax", "chance", "discount"]
_NOTES = (
    "Change a rate here or any number in Inputs, and Cash flows and Valuation follow.",
    "An asset has lines for its sales, or one for its value if it gave one. Filling the other in adds no lines.",
    "A blank stage lies behind its asset. Time is in years from the valuation date.",
    "A stage's cost falls at its midpoint, and a year's sales in the middle of that year.",
    "The line of later sales holds all further years, as they are worth in the last year that is written out.",
)


def sheets(valuation: Valuation) -> dict[str, pd.DataFrame]:
    """`Valuation` and `Cash flows` are formulas over `Inputs` and `Assumptions`. Each also holds Python's result."""
    if len(valuation.path) > MOST_ASSETS:
        raise UnsupportedError(f"The workbook holds the cash flows of at most {MOST_ASSETS:,} assets.")
    inputs, lines = valuation.inputs().drop(columns=RATES), valuation.cash_flows()
    cells = [_Asset(inputs.columns, row) for row in range(_FIRST_ROW, _FIRST_ROW + len(inputs))]
    owner = (lines["project_id"] != lines["project_id"].shift()).cumsum().to_numpy() - 1
    return {
        "Valuation": _totals(valuation, cells, np.bincount(owner), np.bincount(owner, lines["kind"] == COST)),
        "Assumptions": _assumptions(valuation),
        "Inputs": inputs.assign(unit=valuation.unit),
        "Cash flows": _cash_flows(lines, [cells[position] for position in owner]),
    }


class _Asset:
    """The addresses of one asset's cells in the sheet `Inputs`."""

    def __init__(self, columns: pd.Index, row: int) -> None:
        self._cells = {name: f"${xl_col_to_name(number)}${row}" for number, name in enumerate(columns)}

    def __getitem__(self, name: str) -> str:
        return f"Inputs!{self._cells[name]}"

    def span(self, names: list[str]) -> str:
        return f"{self[names[0]]}:{self._cells[names[-1]]}"

    def reach(self, stage: int) -> str:
        """The chance of reaching a stage. The 1 stands for those that are blank."""
        return f"PRODUCT(1,{self.span(CHANCES[:stage])})" if stage else "1"

    def sales(self, year: str) -> str:
        last = f"INT({self['sales_years']})"
        ramp = f"MIN(MIN({year},{last})/MAX({self['ramp_years']},1),1)"
        return f"{self['peak_sales']}*{ramp}*IF({year}>{last},(1-{self['erosion']})^({year}-{last}),1)"


def _cash_flows(lines: pd.DataFrame, assets: list[_Asset]) -> pd.DataFrame:
    rows = range(_FIRST_ROW, _FIRST_ROW + len(lines))
    texts = pd.DataFrame(map(_line, assets, lines["kind"], lines["number"], rows, strict=True))
    shown = lines.assign(year_of_sales=lines["number"].where(lines["kind"].isin([SALES, LATER])))
    return _live(shown[[*_LINES, "present_value", "unit"]], texts)


def _line(asset: _Asset, kind: str, number: int, row: int) -> dict[str, str]:
    """The formulas of one line of the cash flows. The letters are those of `_LINES`."""
    launch, chance = f"SUM({asset.span(YEARS)})", asset.reach(len(CHANCES))
    if kind == COST:
        time = f"SUM({asset.span(YEARS[: number + 1])})-{asset[YEARS[number]]}/2"
        own = {"time": time, "amount": f"-{asset[COSTS[number]]}", "chance": asset.reach(number)}
    elif kind in (SALES, LATER):
        sales = asset.sales(f"D{row}")
        if kind == LATER:  # a geometric series, which holds only once sales are falling
            series = f"{sales}*(1-{asset['erosion']})/({_RATE}+{asset['erosion']})"
            sales = f"IF({asset['sales_years']}>=D{row}+1,NA(),{series})"
        own = {"time": f"{launch}+D{row}-0.5", "sales": sales, "amount": f"F{row}*{asset['margin']}", "chance": chance}
    else:
        own = {"time": launch, "amount": asset["value"], "chance": chance}
    return own | {
        "after_tax": f"G{row}*(1-{_TAX})",
        "discount": f"(1+{_RATE})^(-E{row})",
        "present_value": f"H{row}*I{row}*J{row}",
    }


def _totals(valuation: Valuation, assets: list[_Asset], n_lines: np.ndarray, n_costs: np.ndarray) -> pd.DataFrame:
    terms, texts, first = valuation.terms, [], _FIRST_ROW
    for row, (asset, lines, costs) in enumerate(zip(assets, n_lines, n_costs.astype(int), strict=True), _FIRST_ROW):
        texts.append(
            {
                "p_approval": asset.reach(len(CHANCES)),
                "years_to_launch": f"SUM({asset.span(YEARS)})",
                "profits": f"SUM('Cash flows'!K{first + costs}:K{first + lines - 1})",
                "costs": f"-SUM('Cash flows'!K{first}:K{first + costs - 1})",
                "rnpv": f"G{row}-H{row}",
            }
        )
        first += lines
    totals = valuation.names.assign(
        p_approval=terms.approval,
        years_to_launch=terms.launch,
        profits=terms.approval * worth.present_profit(terms),
        costs=worth.expected_costs(terms),
        rnpv=valuation.rnpv,
    )
    total = Formula(np.nansum(valuation.rnpv), f"=SUM(I{_FIRST_ROW}:I{len(totals) + 1})")
    last = pd.DataFrame({"asset": ["Total"], "rnpv": pd.Series([total], dtype=object)})
    return pd.concat([_live(totals, pd.DataFrame(texts)), last], ignore_index=True).assign(unit=valuation.unit)


def _assumptions(valuation: Valuation) -> pd.DataFrame:
    source = valuation.path.scorer.table.source
    facts = {
        "Discount rate": valuation.terms.discount_rate,
        "Tax rate": valuation.terms.tax_rate,
        "Money": valuation.unit,
        "Valuation date": f"{valuation.as_of:%Y-%m-%d}",
        "Model": valuation.path.model_id,
        "Trained on": source.name,
    }
    cautions = [SIMULATED * source.simulated, source.caveat, *valuation.caveats()]
    defaults = valuation.defaults().iloc[len(RATES) :]
    notes = [
        f"{row.input}: {row.value}, from {row.source}. Assets that take it: {row.assets:,}."
        for row in defaults.itertuples()
    ]
    texts = {"Warning": cautions, "Default": notes, "Note": _NOTES}
    lines = [*facts.items(), *((kind, text) for kind, some in texts.items() for text in some if text)]
    return pd.DataFrame(lines, columns=["item", "value"])


def _live(values: pd.DataFrame, texts: pd.DataFrame) -> pd.DataFrame:
    """`values` with the formula from `texts` in each cell that holds a number."""
    live = {
        name: [
            Formula(number, f"={text}") if np.isfinite(number) else None
            for number, text in zip(values[name], texts[name], strict=True)
        ]
        for name in texts
    }
    return values.assign(**{name: pd.Series(cells, values.index, dtype=object) for name, cells in live.items()})
