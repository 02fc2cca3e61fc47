"""A list of assets as it was typed. It needs less than a table does: a name may stand for all the rest."""

import re
from pathlib import Path

import pandas as pd

from analysis.data import schema
from analysis.data.reading.cells import Cells
from analysis.data.reading.columns import Typed
from analysis.data.reading.grids import WORKBOOKS
from analysis.data.reading.outcomes import SKIP, read_outcomes
from analysis.data.reading.sheet import NOTE, Opened
from analysis.data.reading.vocabulary import WORDS
from analysis.errors import SHOWN, InputError, some
from analysis.settings import Settings

NCT = re.compile(r"(?i)NCT ?\d{8}")
NAMES = ("molecule", "trial_id", "indication", "mechanism", "company")
CALLED = ("molecule", "trial_id", "project_id")
TOTALS = ("total", "totals", "grand total", "subtotal", "sum")
RUNNING = (*schema.PHASES, schema.FILED)
NOT_RUNNING = "not on-going in phase I, II or III, or under review"


class Listing(Opened):
    """A list's file. If the table `looks_up` names, a drug or a trial is all that a row needs.

    Attributes:
        assets: Its typed columns under their row numbers. `phase` and each of `NAMES` are there, blank or not.
    """

    def __init__(self, source: Path | pd.DataFrame, settings: Settings, like: pd.DataFrame, looks_up: bool) -> None:
        sheet = None if Path(settings.data).suffix.lower() in WORKBOOKS else settings.sheet  # else it is the table's
        super().__init__(source, settings.model_copy(update={"sheet": sheet}), WORDS["headers"], is_main=False)
        if not self.named.keys() & {"indication", *(CALLED if looks_up else ())}:
            raise self.lacking("indication")
        names = [self.named[name].without(TOTALS) for name in CALLED if name in self.named and looks_up]
        is_bare = sum((cells.codes >= 0 for cells in names), 0 * self.filled) == 0
        named = self.leave_out({NOTE: (self.filled == 1) & is_bare & (len(self.named) > 1)})
        unstated = {"phase": Cells.of("", pd.Series(None, self.used, object))}
        if not (looks_up or named.keys() & {"phase", "status"}):
            raise self.lacking("phase")
        outcomes = read_outcomes(named if named.keys() & {"phase", "status"} else unstated, settings)
        over = outcomes["status"].fillna(schema.ONGOING) != schema.ONGOING
        elsewhere = outcomes["phase"].notna() & ~outcomes["phase"].isin(RUNNING)
        unplaced = outcomes["phase"].isna() & is_bare[self.used]
        named = self.leave_out({"mapped to skip": outcomes[SKIP], NOT_RUNNING: over | elsewhere, "no phase": unplaced})
        self.typed = Typed(named, settings, like, self.grid.decimal, strict=True)
        blank = dict.fromkeys(NAMES, pd.Series(None, self.used, "str"))
        assets = pd.DataFrame(blank | self.typed.columns).join(outcomes["phase"]).assign(status=schema.ONGOING)
        for name in assets.columns.intersection(["molecule", "project_id"]):  # a trial's number may stand for either
            assets["trial_id"] = assets["trial_id"].fillna(assets[name].where(assets[name].str.fullmatch(NCT)))
        self.assets = assets.assign(molecule=assets["molecule"].mask(assets["molecule"].str.fullmatch(NCT)))
        self._drop_plans_for_the_past()

    def complete(self, assets: pd.DataFrame, remarks: list[str]) -> pd.DataFrame:
        """Those of `assets` that have an indication and a phase by now. If none has, `remarks` may say why."""
        if assets[["indication", "phase"]].isna().any(axis="columns").all():
            raise InputError(" ".join(["no row has both an indication and a phase.", *remarks[:SHOWN]]))
        self.leave_out({f"no {name}": assets[name].isna() for name in ("indication", "phase")})
        return assets.loc[self.used]

    def _drop_plans_for_the_past(self) -> None:
        """Nothing remains of a phase that is over. A model must not take that 0 for what the phase cost or took."""
        assets = self.assets
        for number in range(1, len(schema.PHASES) + 1):
            over = schema.phase_number(assets["phase"]) > number
            for name in assets.columns.intersection([f"phase{number}_cost", f"phase{number}_years"]):
                assets[name] = assets[name].mask(over & (assets[name] == 0))
            if (name := f"override_phase{number}") in assets and (idle := over & (assets[name] < 1)).any():
                self.typed.remarks.append(
                    f"{name} is not used where that phase is over: rows {some(idle.index[idle])}."
                )
