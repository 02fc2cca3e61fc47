"""Counting what had happened to a molecule, a company or a disease by any day, for many days at once."""

import numpy as np
import pandas as pd

_DAYS = 1 << 20  # more than any two dates lie apart


class Tally:
    """Answers how many events each of `keys` had had by the day beside it in `days`."""

    def __init__(self, keys: pd.Series, days: pd.Series, event_keys: pd.Series) -> None:
        codes, names = pd.factorize(keys)
        self._origins, self._ends = codes * _DAYS, _stamps(codes, days)
        self._event_codes, self._index = names.get_indexer(event_keys), keys.index

    def count(self, dates: pd.Series, weights: pd.Series | float = 1.0, days_back: int = 0) -> pd.Series:
        """The sum of `weights` over the events, which happen on `dates`, or never where these are blank."""
        happen = dates.notna().to_numpy() & (self._event_codes >= 0)
        stamps = _stamps(self._event_codes[happen], dates[happen])
        order = np.argsort(stamps)
        amounts = np.nan_to_num(np.broadcast_to(np.asarray(weights, dtype=float), len(dates)))
        stamps, totals = stamps[order], np.append(0, amounts[happen][order].cumsum())
        after, before = stamps.searchsorted(self._ends - days_back, "right"), stamps.searchsorted(self._origins)
        return pd.Series(totals[after] - totals[before], index=self._index)


def _stamps(codes: np.ndarray, dates: pd.Series) -> np.ndarray:
    """One number that sorts by key, and within a key by date."""
    return codes * _DAYS + dates.to_numpy("datetime64[D]").astype(np.int64) + _DAYS // 2
