"""How names are compared, whatever their case, accents, punctuation and order of words."""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache

from rapidfuzz import fuzz, process

NEAR = 75  # out of 100


def vocabulary(text: str) -> frozenset[str]:
    """A set of words that is written as a paragraph."""
    return frozenset(text.split())


_WORD = re.compile(r"[^\W_]+")
_MARKS = re.compile(r"[®™©]|['’]s\b")
_NON = re.compile(r"\bnon[\W_]+")
_STAGE = re.compile(r"\b(?:non)?muscle.invasive|high.grade")
_FILLERS = vocabulary(
    """a an the of and or in with to for nos cell human malignant advanced metastatic invasive adult childhood
    pediatric"""
)
_SAME_WORD = {
    spelling: word
    for word, spellings in {
        "cancer": "carcinoma neoplasm neoplasia tumor tumour malignancy oncology",
        "metastasis": "metastase",
        "disease": "disorder",
        "1": "i",
        "2": "ii",
        "cervical": "cervix",
        "colon": "colonic",
        "endometrial": "endometrium",
        "esophageal": "esophagus oesophageal oesophagus",
        "gastric": "stomach",
        "kidney": "renal",
        "liver": "hepatic",
        "ovarian": "ovary",
        "pancreatic": "pancreas",
        "prostate": "prostatic",
        "rectal": "rectum",
        "anemia": "anaemia",
        "leukemia": "leukaemia",
    }.items()
    for spelling in spellings.split()
}


def plain(text: str) -> str:
    """Text without accents, trade marks and possessives."""
    text = _MARKS.sub("", text)
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def words(text: str) -> list[str]:
    """The words of a name, in lower case."""
    return _WORD.findall(plain(text).lower())


def drug_key(name: str) -> str:
    """A drug's name as it is compared.

    >>> drug_key("MK-3475") == drug_key("mk 3475®")
    True
    """
    return "".join(words(name))


def disease_words(text: str) -> list[str]:
    """The words that say which disease is meant, each in one spelling."""
    joined = _STAGE.sub("", _NON.sub("non", plain(text).lower()))
    return [word for word in map(_standard, _WORD.findall(joined)) if word not in _FILLERS]


def disease_key(name: str) -> frozenset[str]:
    """A disease's name as it is compared.

    >>> disease_key("Carcinoma, Non-Small-Cell Lung") == disease_key("nonsmall cell lung cancers")
    True
    """
    return frozenset(disease_words(name))


@cache
def _standard(word: str) -> str:
    if word in _SAME_WORD:
        return _SAME_WORD[word]
    if len(word) > 4 and word.endswith("s") and not word.endswith(("ss", "is", "us")):
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return _SAME_WORD.get(word, word)


def nearest(spelling: str, names: Mapping[str, str], limit: int = 3) -> list[str]:
    """The names whose spellings, the keys of `names`, are closest to `spelling`."""
    found = process.extract(spelling, list(names), scorer=fuzz.ratio, score_cutoff=NEAR, limit=10 * limit)
    return list(dict.fromkeys(names[near] for near, _, _ in found))[:limit]
