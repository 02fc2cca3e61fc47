"""Which of a trial's drugs is under test, and which are comparators or backbone.

Trials are taken in the order in which they became known, and each is judged on what was known then.
"""

import math
from collections import defaultdict
from itertools import groupby
from typing import Any

import pandas as pd

MANY_COMPANIES = 4  # a drug that so many others have given is common property, approved or not
LICENSED_YEARS = 5  # so soon after approval, another company that tests a drug is a licensee
COPIED_YEARS = 7  # so long after approval, a biological is being copied


def is_tested(uses: pd.DataFrame, trials: pd.DataFrame, molecules: pd.DataFrame) -> pd.Series:
    """For each row of `uses`. Only the trials that develop a drug test one."""
    developing = trials.loc[trials["left_out"] == "", ["company", "start", "title", "earliest"]].reset_index()
    given = developing.merge(uses.reset_index(names="use")).join(molecules, on="molecule")
    on_sale = given["start"].dt.year - given["first_approved"]
    given = given.assign(on_sale=on_sale.where(on_sale > 0, 0), titled=given["place"].notna())
    owners: dict[str, set[str]] = defaultdict(set)
    users: dict[str, set[str]] = defaultdict(set)
    tested = []
    shown = ["use", "nct_id", "company", "molecule", "on_sale", "titled", "place", "vague", "control", "experimental"]
    shown += ["earliest"]
    for _, rows in groupby(given.loc[~_is_copy(given), shown].itertuples(), key=lambda use: use.nct_id):
        drugs = list(rows)
        for use in _under_test(drugs, owners, users):
            tested.append(use.use)
            if not use.on_sale or not owners[use.molecule]:
                owners[use.molecule].add(use.company)
        for use in drugs:
            users[use.molecule].add(use.company)
    return uses.index.to_series().isin(tested)


def _is_copy(given: pd.DataFrame) -> pd.Series:
    """The trials of a biosimilar that does not call itself one: a bare code, set against an ageing biological."""
    model = given["product_type"].isin(["Antibody", "Protein"]) & (given["on_sale"] >= COPIED_YEARS) & given["titled"]
    model &= ~given["experimental"] & given["title"].str.contains(r"compar|versus|\bvs\b", case=False)
    named = given["listed"] & (given["on_sale"] == 0)
    signs = pd.DataFrame({"model": model, "named": named, "said": given["copy"] & ~given["listed"]})
    signs = signs.groupby(given["nct_id"]).transform("any")
    return (signs["model"] | signs["said"]) & ~signs["named"]


def _under_test(drugs: list[Any], owners: dict[str, set[str]], users: dict[str, set[str]]) -> list[Any]:
    def is_own(use: Any) -> bool:
        return use.company in owners[use.molecule]

    def is_new(use: Any) -> bool:
        return not use.on_sale and (is_own(use) or len(users[use.molecule]) < MANY_COMPANIES)

    drugs = [use for use in drugs if use.titled or not use.vague]
    # Sponsors label arms loosely, so a control arm counts only against drugs that have a rival for the role.
    added = [use for use in drugs if not use.control]
    controlled = len(added) < len(drugs)
    new = [use for use in drugs if is_new(use) and (use.experimental or not use.control or not added)]
    new = [use for use in new if not use.control] or new
    new = [use for use in new if not use.vague] or new[:1]
    new = [use for use in new if is_own(use) or not owners[use.molecule]] or new  # a partner's drug is its backbone
    own = [use for use in added if is_own(use) and use.titled and not is_new(use)]
    if own or any(use.titled for use in new):  # what the title passes over is another's drug, or an excipient
        new = [use for use in new if use.titled or is_own(use) or (not owners[use.molecule] and _is_code(use))]
    # Drugs that enter phase I together are mostly the parts of one product, such as a vaccine and its adjuvant.
    parts = [use for use in new if use.earliest == 1 and not users[use.molecule]]
    parts = sorted(parts, key=lambda use: use.place if use.titled else math.inf)[1:]
    new = [use for use in new if not any(use is part for part in parts)]
    if new:
        return new + [use for use in own if controlled]
    if own:
        return [use for use in own if controlled or use.on_sale == min(other.on_sale for other in own)]
    # None is new, or known to be the company's own. The newest is the likeliest subject.
    named = [use for use in added or drugs if use.titled]
    named = sorted(named, key=lambda use: (not is_own(use), use.on_sale, use.place))[:1]
    return [use for use in named if is_own(use) or use.on_sale <= LICENSED_YEARS or not owners[use.molecule]]


def _is_code(use: Any) -> bool:
    return any(letter.isdigit() for letter in use.molecule)
