"""What a saved forecast holds of a valuation, so that a later one can be compared with it."""

import pandas as pd

from analysis.decisions.inputs import terms_of
from analysis.decisions.terms import RATES, SALES_SHAPE
from analysis.decisions.worth import rnpv
from analysis.errors import UnsupportedError
from analysis.forecast.listing import DECIMALS, hashes
from analysis.forecast.path import LaunchPath

_SETTINGS = {*RATES, *SALES_SHAPE, "stage_cost", "stage_years", "cost_column", "value_column"}


def saved_values(path: LaunchPath) -> pd.DataFrame:
    """Each project's `rnpv` in its `money_unit`, if any has one, and `terms_id`, a hash of its inputs but chances."""
    try:
        values = pd.Series(rnpv(terms_of(path)))
    except UnsupportedError:  # the valuation says why
        return pd.DataFrame()
    if values.isna().all():
        return pd.DataFrame()
    own = path.holdings.inputs
    own = own.drop(columns=own.filter(like="override_").columns).sort_index(axis="columns")
    shared = path.settings.model_dump_json(include=_SETTINGS)
    terms = hashes(own.assign(settings=shared, as_of=path.as_of))
    return pd.DataFrame({"rnpv": values.round(DECIMALS), "money_unit": path.holdings.unit, "terms_id": terms})
