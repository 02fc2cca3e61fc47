"""Amounts of money as a reader sees them, and what the chapters on value and funding share."""

import math
from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from analysis.data.support import FEWEST_ANONYMOUS
from analysis.exhibits import layouts
from analysis.exhibits.page import Page
from analysis.exhibits.tables import Formats
from analysis.exhibits.text import DASH, is_missing

_MOST_ROWS = 40  # a longer table gets search and pages


def decimals(size: float) -> int:
    """Enough for three digits of an amount of this size."""
    return max(2 - math.floor(math.log10(abs(size))), 0) if abs(size) > 1e-9 else 0


def amount(millions: float, unit: str, exact: bool = False) -> str:
    """An amount with its unit, rounded unless it must be `exact`.

    >>> amount(1234.5, "$M"), amount(-0.4, "€M"), amount(100.25, "CHF M", exact=True)
    ('$1,234M', '-€0.4M', 'CHF 100.25M')
    """
    if is_missing(millions):
        return DASH
    rounded = millions if exact else round(millions, decimals(millions))
    return f"{'-' * bool(rounded < 0)}{unit.removesuffix('M')}{abs(rounded):,.12g}M"


def percent(share: float) -> str:
    """A chance that rounding does not turn into a certainty.

    >>> percent(0.003), percent(0), percent(0.456), percent(0.998)
    ('<1%', '0%', '46%', '>99%')
    """
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def spec(amounts: pd.DataFrame | pd.Series) -> str:
    """One format for these amounts, so that their digits line up."""
    sizes = pd.DataFrame(amounts).abs().stack().dropna()
    return f",.{decimals(sizes[sizes > 0].quantile(0.75)) if sizes.any() else 0}f"


def labels(assets: pd.DataFrame) -> pd.Series:
    """Each asset's name, with its indication and then its ID where that is needed to tell it from another."""
    names = assets["asset"].astype("str")
    for column in ("indication", "project_id"):
        names = names.mask(names.duplicated(keep=False), names + ", " + assets[column].astype("str").fillna(DASH))
    return names


def beside_base_rate(assets: pd.DataFrame, forecast: pd.DataFrame) -> pd.DataFrame:
    """`assets` with the `base` rate of each one's current stage, and the number of decided projects behind it."""
    rates = forecast.set_index("project_id")[["p_base", "n_base"]]
    base = [f"{p:.0%}" + (f" (n={n:,})" if pd.notna(n) else "") for p, n in rates.itertuples(index=False)]
    return assets.join(rates.assign(base=base), on="project_id")


class MoneyPage(Page):
    """A page about a portfolio's money. With `show_projects` off, it leaves out what describes too few projects."""

    def may_show(self, *counts: int) -> bool:
        """Whether figures for groups of these sizes may stand on the page. An empty group gives nothing away."""
        return self.study.settings.show_projects or all(n == 0 or n >= FEWEST_ANONYMOUS for n in counts)

    def withheld(self, *counts: int) -> bool:
        """The opposite, which the reader is told."""
        if hidden := not self.may_show(*counts):
            self.say("*Left out, as `show_projects` is off.*")
        return hidden

    def assets_table(
        self,
        name: str,
        assets: pd.DataFrame,
        headers: Mapping[str, str],
        money: Collection[str] = (),
        formats: Mapping[str, str] | None = None,
        **more: Any,
    ) -> None:
        """A row for each asset. The columns in `money` are amounts, and other fractions are percentages."""
        if self.withheld(1):
            return
        # A column that no asset fills is left out.
        headers = {name: header for name, header in headers.items() if assets[name].replace("", None).notna().any()}
        named = assets if "indication" in headers else assets.assign(asset=labels(assets))
        shown = layouts.named(named, {"asset": "Asset", **headers})
        specs = dict.fromkeys(assets.select_dtypes(float), percent) | dict.fromkeys(money, spec(assets[list(money)]))
        by_header: Formats = {
            headers[column]: chosen for column, chosen in (specs | dict(formats or {})).items() if column in headers
        }
        more = {"data": assets} | more
        self.table(name, shown, formats=by_header, searchable=len(shown) > _MOST_ROWS, **more)
