"""A list of assets as it was typed. It needs less than a table does: a name may stand for all the rest."""

import re
from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.reading.cells import Cells
from analysis.data.reading.columns import Typed
from analysis.data.reading.outcomes import SKIP, read_outcomes
from analysis.data.reading.sheet import NOTE, Opened
from analysis.data.reading.vocabulary import WORDS
from analysis.settings import Settings

NCT = re.compile(r"(?i)NCT ?\d{8}")
NAMES = ("molecule", "trial_id", "indication", "mechanism", "company")
RUNNING = (*schema.PHASES, schema.FILED)
NOT_RUNNING = "not on-going in phase I, II or III, or under review"


class Listing(Opened):
    """A list's file.

    Attributes:
        assets: Its typed columns under their row numbers. `phase` and each of `NAMES` are there, blank or not.
    """

    def __init__(self, source: Path | pd.DataFrame, settings: Settings, like: pd.DataFrame) -> None:
        super().__init__(source, settings.model_copy(update={"sheet": None}), WORDS["headers"], is_main=False)
        if not self.named.keys() & {"indication", "molecule", "trial_id", "project_id"}:
            raise self.lacking("indication")
        is_named = sum(self.named[name].codes >= 0 for name in ("molecule", "trial_id") if name in self.named)
        named = self.leave_out({NOTE: (self.filled == 1) & (is_named == 0) & (len(self.named) > 1)})
        unstated = {"phase": Cells.of("", pd.Series(None, self.used, object))}
        outcomes = read_outcomes(named if named.keys() & {"phase", "status"} else unstated, settings)
        over = outcomes["status"].fillna(schema.ONGOING) != schema.ONGOING
        elsewhere = outcomes["phase"].notna() & ~outcomes["phase"].isin(RUNNING)
        named = self.leave_out({"mapped to skip": outcomes[SKIP], NOT_RUNNING: over | elsewhere})
        self.typed = Typed(named, settings, like, self.grid.decimal, strict=True)
        blank = dict.fromkeys(NAMES, pd.Series(None, self.used, "str"))
        assets = pd.DataFrame(blank | self.typed.columns).join(outcomes["phase"]).assign(status=schema.ONGOING)
        for name in assets.columns.intersection(["molecule", "project_id"]):  # a trial's number may stand for either
            assets["trial_id"] = assets["trial_id"].fillna(assets[name].where(assets[name].str.fullmatch(NCT)))
        self.assets = assets.assign(molecule=assets["molecule"].mask(assets["molecule"].str.fullmatch(NCT)))

    def complete(self, assets: pd.DataFrame) -> pd.DataFrame:
        """Those of `assets` that have an indication and a phase by now. The others are left out."""
        for name in ("indication", "phase"):
            if assets[name].isna().all() and name not in self.named:
                raise self.lacking(name)
        self.leave_out({f"no {name}": assets[name].isna() for name in ("indication", "phase")})
        return assets.loc[self.used]
