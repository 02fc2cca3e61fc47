"""Which of a trial's drugs is under test, and which are comparators or backbone.

Trials are taken in the order in which they became known, and each is judged on what was known then.
"""

from collections import defaultdict
from itertools import groupby
from typing import Any

import pandas as pd

MANY_COMPANIES = 4  # a drug that so many others have given is common property, approved or not


def is_tested(uses: pd.DataFrame, trials: pd.DataFrame, first_approved: pd.Series) -> pd.Series:
    """For each row of `uses`. Only the trials that develop a drug test one."""
    developing = trials.loc[trials["left_out"] == "", ["company", "start"]].reset_index()
    given = developing.merge(uses.reset_index(names="use"))
    approved = given["molecule"].map(first_approved).astype(float)
    given = given.assign(approved=approved.where(approved < given["start"].dt.year), titled=given["place"].notna())
    owners: dict[str, set[str]] = defaultdict(set)
    users: dict[str, set[str]] = defaultdict(set)
    tested = []
    for _, rows in groupby(given.itertuples(), key=lambda use: use.nct_id):
        drugs = list(rows)
        for use in _under_test(drugs, owners, users):
            tested.append(use.use)
            if pd.isna(use.approved) or not owners[use.molecule]:
                owners[use.molecule].add(use.company)
        for use in drugs:
            users[use.molecule].add(use.company)
    return uses.index.to_series().isin(tested)


def _under_test(drugs: list[Any], owners: dict[str, set[str]], users: dict[str, set[str]]) -> list[Any]:
    def is_own(use: Any) -> bool:
        return use.company in owners[use.molecule]

    def is_new(use: Any) -> bool:
        return pd.isna(use.approved) and (is_own(use) or len(users[use.molecule]) < MANY_COMPANIES)

    drugs = [use for use in drugs if use.titled or not use.vague]
    # Sponsors label arms loosely, so a control arm counts only against drugs that have a rival for the role.
    added = [use for use in drugs if not use.control]
    controlled = any(use.control for use in drugs)
    new = [use for use in drugs if is_new(use) and (use.experimental or not use.control or not added)]
    new = [use for use in new if not use.control] or new
    new = [use for use in new if not use.vague] or new[:1]
    if any(use.titled for use in new):  # an unnamed partner from another company is not this one's project
        new = [use for use in new if use.titled or is_own(use) or (not owners[use.molecule] and _is_code(use))]
    own = [use for use in added if is_own(use) and use.titled and not is_new(use)]
    if new:
        return new + [use for use in own if controlled]
    if own:
        newest = max(use.approved if pd.notna(use.approved) else 0 for use in own)
        return [use for use in own if controlled or not use.approved < newest]
    # All are marketed by others, or by no one whom the records show. The newest is the likeliest subject.
    named = [use for use in added or drugs if use.titled and pd.notna(use.approved)]
    return sorted(named, key=lambda use: (not is_own(use), -use.approved, use.place))[:1]


def _is_code(use: Any) -> bool:
    return any(letter.isdigit() for letter in use.molecule)
