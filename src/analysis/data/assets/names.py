"""Finding one name among those of a table's column."""

import re
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from importlib.resources import files

import pandas as pd
import yaml

from analysis.data import schema
from analysis.data.assets.matches import Match
from analysis.data.dictionaries import Disease, disease_key, load_dictionaries, sponsor_key
from analysis.data.dictionaries.spelling import nearest, words

EVERYDAY = yaml.safe_load(files(__package__).joinpath("everyday.yml").read_bytes())
_ABBREVIATIONS = {word.casefold(): meanings for word, meanings in EVERYDAY["diseases"].items()}
_GREEK = {"α": "a", "alpha": "a", "β": "b", "beta": "b", "γ": "g", "gamma": "g", "δ": "d", "delta": "d"}
_ACTION = re.compile(
    r"\b(anti|inhibitors?|(ant)?agonists?|blocker|modulator|degrader|monoclonal|antibody|mab|adc|bispecific|receptor"
    r"|dual|oral|car.t|sirna|[a-z]\d{2,3}[a-z])\b(?!\d)",  # the last is a mutation, as in KRAS G12C
    re.IGNORECASE,
)


class Names:
    """The names in a column. Two are the same if they have the same `key`; the commoner then stands for both."""

    def __init__(self, column: pd.Series, key: Callable[[str], Hashable]) -> None:
        self.counts, self.key = schema.members(column).value_counts(), key

    @cached_property
    def by_key(self) -> dict[Hashable, str]:
        """The commonest name under each key."""
        return {self.key(name): name for name in self.counts.index[::-1]}

    def get(self, typed: str) -> str | None:
        """The table's spelling of a name, if it has that name."""
        return typed if typed in self.counts else self.by_key.get(self.key(typed) or object())

    def nearest(self, typed: str) -> list[str]:
        """The names that are spelt most like it, in any order of words."""
        return nearest(_spelt(self.key(typed)), self._spellings)

    def find(self, typed: str) -> Match:
        """The match by spelling alone."""
        return Match([name]) if (name := self.get(typed)) else Match(nearest=self.nearest(typed))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {_spelt(key): name for key, name in self.by_key.items()}


class Sponsors(Names):
    """Companies, whatever their legal form: `Lilly` is `Eli Lilly and Company`."""

    def __init__(self, column: pd.Series) -> None:
        super().__init__(column, sponsor_key)

    def find(self, typed: str) -> Match:
        found = super().find(typed)
        return found if found.names else found._replace(note="It counts as a sponsor with no track record.")


class Indications(Names):
    """A public table's diseases, under any name that the dictionary knows. `mesh` has their MeSH identifiers."""

    def __init__(self, column: pd.Series, mesh: pd.Series | None = None) -> None:
        super().__init__(column, disease_key)
        self.mesh = self.counts.index.to_series().map({} if mesh is None else mesh)
        filed = {disease_key(other): self.get(name) for other, name in EVERYDAY["filed_under"].items()}
        self.by_key = {key: name for key, name in filed.items() if name} | self.by_key

    def find(self, typed: str) -> Match:
        if name := self.get(typed):
            return Match([name])
        for word in re.findall(r"\w+", typed):
            if meanings := _ABBREVIATIONS.get(word.casefold()):
                found = [self._look_up(re.sub(rf"\b{word}\b", meaning, typed)) for meaning in meanings]
                names = [name for match in found for name in match.names]
                return found[0] if len(found) == 1 else Match((), names, f"{word} has several meanings.")
        return self._look_up(typed)

    def _look_up(self, typed: str) -> Match:
        if name := self.get(typed):
            return Match([name])
        dictionary = load_dictionaries().diseases
        # A misspelt "brest cancer" still holds "cancer", which must not pass for a match.
        whole = disease_key(typed) - {"solid"}
        meant = [
            disease for disease in dictionary.find(typed) if not disease.broad or whole == disease_key(disease.name)
        ]
        if names := self._names_of(meant):
            return Match(names)
        if meant:
            wider = sorted(map(dictionary.by_name.__getitem__, sorted(meant[0].above)), key=lambda d: -len(d.above))
            return Match((), self._names_of(wider)[:3], f"It is {meant[0].name}, in which the table has no project.")
        return Match(nearest=self.nearest(typed))

    def _names_of(self, diseases: Iterable[Disease]) -> list[str]:
        """The table's name for each: by spelling, else by MeSH identifier, else the commonest that means it."""
        names = (
            self.get(d.name) or next(iter(self.mesh.index[self.mesh.isin(d.mesh)]), None) or self._by_meaning.get(d)
            for d in diseases
        )
        return list(dict.fromkeys(filter(None, names)))

    @cached_property
    def _by_meaning(self) -> dict[Disease | None, str]:
        return {load_dictionaries().diseases.resolve(name): name for name in self.counts.index[::-1]}


class Targets(Names):
    """A public table's targets, under their everyday names and any `others`: pairs of another name and a target."""

    def __init__(self, column: pd.Series, others: Iterable[tuple[str, str]] = ()) -> None:
        super().__init__(column, target_key)
        groups = [[symbol, *names] for symbol, names in EVERYDAY["targets"].items()]
        everyday = [(other, name) for group in groups for name in group for other in group]
        known = {target_key(other): name for other, name in others if name in self.counts} | self.by_key
        self.by_key = known | {target_key(other): name for other, name in everyday if name in self.counts}

    def find(self, typed: str) -> Match:
        parts = re.split(r"[/,+×]| x | and ", typed)
        for names in ([typed], [_ACTION.sub("", typed)], [_ACTION.sub("", part) for part in parts]):
            if found := list(filter(None, map(self.get, names))):
                return Match(found)
        return Match(nearest=self.nearest(typed))


def find_drug(typed: str, unknown: str) -> Match:
    """The drugs that a name, brand or code stands for. `unknown` says what follows if there are none."""
    drugs = load_dictionaries().drugs
    if found := drugs.find(typed):
        return Match([drug.name for drug in found])
    is_code = any(map(str.isdigit, typed))  # a code that is nearly the same is another drug
    return Match((), [] if is_code else drugs.nearest(typed), unknown)


def target_key(name: str) -> str:
    """A target's name as it is compared.

    >>> target_key("TNF-α") == target_key("TNFalpha")
    True
    """
    return re.sub("|".join(_GREEK), lambda letter: _GREEK[letter[0]], "".join(words(name)))


def _spelt(key: Hashable) -> str:
    return " ".join(sorted(key - {"disease"})) if isinstance(key, frozenset) else str(key)
