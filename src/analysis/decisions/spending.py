"""When the expected spending falls, by calendar year."""

import numpy as np
import pandas as pd

from analysis.decisions.terms import Terms


def spending_by_year(terms: Terms, as_of: pd.Timestamp) -> pd.DataFrame:
    """A row for each asset and a column for each year. A stage's expected cost is spread evenly over its length.

    Discounting puts that cost at the stage's midpoint, but a budget for one year does not pay for a whole trial.
    """
    today = as_of.year + (as_of.day_of_year - 0.5) / (365 + as_of.is_leap_year)
    years = np.arange(as_of.year, int(today + terms.launch.max()) + 1)
    starts, lengths = (today + terms.ends - terms.years)[..., None], terms.years[..., None]
    # The share of each stage that is over when each year ends. One with no time left is paid for at once.
    over = np.divide(years + 1 - starts, lengths, out=(years + 1 > starts).astype(float), where=lengths > 0).clip(0, 1)
    spent = (terms.spending[..., None] * over).sum(axis=1)
    return pd.DataFrame(np.diff(spent, prepend=0), columns=years)
