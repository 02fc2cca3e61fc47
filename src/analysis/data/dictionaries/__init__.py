"""Drugs, diseases and sponsors under all their names.

The dictionaries are today's. They may be used to recognise a name on any date, but that a drug is in them at all
says that it got somewhere: nothing that they add to a name may reach a forecast for an earlier date.
"""

from dataclasses import dataclass
from functools import cache
from typing import Self

from analysis.cache import Cache
from analysis.data.dictionaries.diseases import Disease, Diseases
from analysis.data.dictionaries.drugs import Drug, Drugs
from analysis.data.dictionaries.files import RELEASES, Published, read_published
from analysis.data.dictionaries.spelling import disease_key, drug_key
from analysis.data.dictionaries.sponsors import sponsor_key, sponsor_name

__all__ = [
    "Dictionaries",
    "Disease",
    "Drug",
    "disease_key",
    "drug_key",
    "load_dictionaries",
    "sponsor_key",
    "sponsor_name",
]


@dataclass(frozen=True)
class Dictionaries:
    """Both have `resolve` for one name, `find` for all the names in a text, and `nearest` for a name that fails."""

    drugs: Drugs
    diseases: Diseases

    @classmethod
    def of(cls, published: Published) -> Self:
        diseases = Diseases(published.diseases, published.indications)
        return cls(Drugs(published, diseases), diseases)


@cache
def load_dictionaries() -> Dictionaries:
    """The dictionaries, downloaded and indexed on first use."""
    key = "dictionaries", [release.commit for release in RELEASES]
    return Cache().fetch(key, lambda: Dictionaries.of(read_published()))
