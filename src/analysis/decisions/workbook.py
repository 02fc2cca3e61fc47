"""The sheets on money that a forecast's workbook gains."""

import warnings

import pandas as pd

from analysis.decisions import ledger
from analysis.decisions.funding import Funding
from analysis.decisions.inputs import check_amounts, own_sales
from analysis.decisions.valuation import Valuation
from analysis.errors import InputWarning, UnsupportedError
from analysis.forecast.path import LaunchPath


def money_sheets(path: LaunchPath) -> dict[str, pd.DataFrame]:
    """The valuation if any project has sales or a value, with `Deal` and `Funding` if the settings ask for them."""
    settings, valuation, sheets = path.settings, Valuation(path), {}
    if not settings.show_projects:
        return {}
    check_amounts(path)
    try:
        if settings.budget is not None or settings.annual_budget is not None:
            sheets["Funding"] = Funding(valuation, settings.budget, settings.annual_budget).survival()
        if settings.deal:
            sheets["Deal"] = valuation.deal()
        if own_sales(path)[["peak_sales", "value"]].notna().any(axis=None):
            sheets = ledger.sheets(valuation) | sheets
    except UnsupportedError as error:
        warnings.warn(f"The workbook lacks some sheets on money. {error}", InputWarning, stacklevel=2)
    return sheets
