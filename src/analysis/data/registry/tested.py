"""Which of a trial's drugs is under test, and which are comparators or backbone.

Trials are taken in the order in which they became known, and each is judged on what was known then.
"""

import math
from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import pandas as pd

MANY_COMPANIES = 4  # a drug that so many others have given is common property, approved or not
LICENSED_YEARS = 5  # so soon after approval, another company that tests a drug is a licensee
COPIED_YEARS = 7  # so long after approval, a biological is being copied
BIOLOGICALS = ("Antibody", "Protein")


class _Use(NamedTuple):
    """One molecule in one trial."""

    use: int
    nct_id: str
    company: str
    earliest: int
    molecule: str
    intervention: int
    on_sale: float  # years since its first approval, or 0
    titled: bool
    place: float
    vague: bool
    control: bool
    experimental: bool

    @property
    def is_code(self) -> bool:
        return any(letter.isdigit() for letter in self.molecule)


def is_tested(uses: pd.DataFrame, trials: pd.DataFrame, molecules: pd.DataFrame) -> pd.Series:
    """For each row of `uses`. Only the trials that develop a drug test one."""
    developing = trials.loc[trials["left_out"] == "", ["company", "start", "title", "earliest"]].reset_index()
    given = developing.merge(uses.reset_index(names="use")).join(molecules, on="molecule")
    on_sale = given["start"].dt.year - given["first_approved"]
    given = given.assign(on_sale=on_sale.where(on_sale > 0, 0), titled=given["place"].notna())
    given = given[~_is_copy(given)]
    history, tested = _History(), []
    for _, drugs in groupby(map(_Use._make, given[list(_Use._fields)].to_numpy()), key=lambda use: use.nct_id):
        tested += [use.use for use in history.judge(list(drugs))]
    return uses.index.to_series().isin(tested)


def _is_copy(given: pd.DataFrame) -> pd.Series:
    """The trials of a biosimilar that does not call itself one: a bare code, set against an ageing biological."""
    signs = {
        "said": given["copy"] & ~given["listed"],
        "named": given["listed"] & (given["on_sale"] == 0),
        "against": given["product_type"].isin(BIOLOGICALS)
        & (given["on_sale"] >= COPIED_YEARS)
        & ~given["experimental"],
        "compared": given["titled"] & given["title"].str.contains(r"compar|versus|\bvs\b", case=False),
        "straight_to_phase3": ~given["listed"] & ~given.duplicated("molecule") & (given["earliest"] == 3),
        "has_arms": given["control"],
    }
    signs["compared"] &= signs["against"]
    any_drug = pd.DataFrame(signs).groupby(given["nct_id"]).transform("any")
    unproven = any_drug["against"] & any_drug["straight_to_phase3"] & any_drug["has_arms"]
    return (any_drug["said"] | any_drug["compared"] | unproven) & ~any_drug["named"]


class _History:
    """Who has tested and who has given each molecule so far."""

    def __init__(self) -> None:
        self.owners: dict[str, set[str]] = defaultdict(set)
        self.users: dict[str, set[str]] = defaultdict(set)
        self.part_of: dict[str, str] = {}

    def judge(self, drugs: list[_Use]) -> list[_Use]:
        """The drugs under test in the next trial."""
        tested = self._under_test([use for use in drugs if use.titled or not use.vague])
        for use in tested:
            if not use.on_sale or not self.owners[use.molecule]:
                self.owners[use.molecule].add(use.company)
        for use in drugs:
            self.users[use.molecule].add(use.company)
        return tested

    def _under_test(self, drugs: list[_Use]) -> list[_Use]:
        added = [use for use in drugs if not use.control]
        controlled = len(added) < len(drugs)
        own = [use for use in added if self._is_own(use) and use.titled and not self._is_new(use)]
        if new := self._new(drugs, beside_own=bool(own)):
            return new + own if controlled else new
        if own:
            return [use for use in own if controlled or use.on_sale == min(other.on_sale for other in own)]
        # None is new, or known to be the company's own. The newest is the likeliest subject.
        named = [use for use in added or drugs if use.titled]
        named = sorted(named, key=lambda use: (not self._is_own(use), use.on_sale, use.place))[:1]
        return [use for use in named if self._may_own(use) or use.on_sale <= LICENSED_YEARS]

    def _new(self, drugs: list[_Use], beside_own: bool) -> list[_Use]:
        """The unapproved drugs that the trial is about."""
        # Sponsors label arms loosely, so a control arm counts only against drugs that have a rival for the role.
        no_rival = all(use.control for use in drugs)
        new = [use for use in drugs if self._is_new(use) and (use.experimental or not use.control or no_rival)]
        new = [use for use in new if not use.control] or new
        new = [use for use in new if not use.vague] or new[:1]
        new = [use for use in new if self._may_own(use)] or new  # a partner's drug is the backbone
        if beside_own or any(use.titled for use in new):  # what the title passes over is another's, or an excipient
            new = [use for use in new if use.titled or self._is_own(use) or (self._may_own(use) and use.is_code)]
        return self._without_parts(new)

    def _without_parts(self, new: list[_Use]) -> list[_Use]:
        """Drugs first seen together, in phase I or in one syringe, are one product: a vaccine and its adjuvant."""
        unseen = [use for use in new if not self.users[use.molecule]]
        unseen.sort(key=lambda use: use.place if use.titled else math.inf)
        for use in unseen[1:]:
            if use.earliest == 1 or use.intervention == unseen[0].intervention:
                self.part_of[use.molecule] = unseen[0].molecule
        present = {use.molecule for use in new}
        return [use for use in new if self.part_of.get(use.molecule) not in present]

    def _is_own(self, use: _Use) -> bool:
        return use.company in self.owners[use.molecule]

    def _may_own(self, use: _Use) -> bool:
        return self._is_own(use) or not self.owners[use.molecule]

    def _is_new(self, use: _Use) -> bool:
        return not use.on_sale and (self._is_own(use) or len(self.users[use.molecule]) < MANY_COMPANIES)
