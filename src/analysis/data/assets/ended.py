"""The assets that a list marks as stopped, passed or approved. No forecast is made for them."""

from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.reading import shapes
from analysis.data.reading.outcomes import read_outcomes
from analysis.data.reading.sheet import NOTE, NUMBERED, Opened
from analysis.data.reading.vocabulary import WORDS, tidy
from analysis.errors import naming
from analysis.settings import Settings

_NAMES = ["project_id", "molecule", "indication"]


def read_ended(source: Path | pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Each one's `project_id`, `molecule` and `indication` as typed, its `phase` if it is given, and its `status`."""
    with naming(source):
        file = Opened(source, settings.model_copy(update={"sheet": None}), WORDS["headers"], is_main=False)
        named = file.leave_out({NOTE: file.filled == 1})
        if not named.keys() & {"phase", "status"}:
            return pd.DataFrame(columns=[*_NAMES, "phase", "status"], dtype="str")
        outcomes = read_outcomes(named, settings)[["phase", "status"]]
    approved = outcomes["phase"] == schema.APPROVED
    ended = outcomes[approved | outcomes["status"].isin([schema.FAILED, schema.SUCCEEDED])]
    texts = {name: cells.spread([*map(tidy, cells.values)], "str") for name, cells in named.items() if name in _NAMES}
    names = pd.DataFrame(texts, ended.index).reindex(columns=_NAMES).astype("str")
    derived = shapes.identify(names[["molecule", "indication"]], None, NUMBERED)
    return names.assign(project_id=names["project_id"].fillna(derived)).join(ended).reset_index(drop=True)
