"""One name for a sponsor's many spellings."""

import re
from functools import cache

from analysis.data.dictionaries.spelling import vocabulary, words

# The registry rewrites a sponsor's name when it is bought. The buyer is hindsight, so the first name is kept.
_PRIOR = re.compile(r"\(prior sponsor,? ([^)]+)\)", re.I)
_OWNER = re.compile(r"\(.*|,? (?:now |is |has merged |an? (?=.*(?:subsidiary|company|affiliate|division))).*", re.I)
_LEGAL = vocabulary(
    """a ab asa ag and aps as bv b co company corp corporation gmbh inc incorporated k kg kk l limited llc lp ltd nv n
    oy p plc pte pty pvt s sa sas se spa srl v c"""
)
_TRADE = vocabulary(
    """bio biologicals biologics biomedical biopharm biopharma biopharmaceutical biopharmaceuticals bioscience
    biosciences biotech biotechnologies biotechnology biotherapeutics development global group healthcare holdings
    institute international laboratories medical medicine medicines oncology pharm pharma pharmaceutica pharmaceutical
    pharmaceuticals research sciences technologies technology therapeutics us usa america europe"""
)
# Names that no rule can join or part.
_GROUPS = {
    "Roche": r"(f )?hoffmann? la roche|roche|genentech",
    "Merck KGaA": r"merck (kgaa|serono|healthcare)|emd serono",
    "Merck & Co.": r"merck|msd",
    "Johnson & Johnson": r"janssen|johnson (and )?johnson|j j$|centocor|ortho biotech",
    "Bristol-Myers Squibb": r"bristol myers|bms$",
    "GlaxoSmithKline": r"glaxo\w*|gsk",
    "Eli Lilly": r"(eli )?lilly",
    "Pfizer": r"pfizer",
    "Sanofi": r"sanofi",
    "Novartis": r"novartis",
    "AstraZeneca": r"astra ?zeneca|az$",
    "Boehringer Ingelheim": r"boehringer",
}


@cache
def sponsor_name(name: str) -> str:
    """A sponsor's name without its legal form and its later owner.

    >>> sponsor_name("Array Biopharma, now a wholly owned subsidiary of Pfizer"), sponsor_name("Eisai Co., Ltd.")
    ('Array Biopharma', 'Eisai')
    >>> sponsor_name("Genentech, Inc."), sponsor_name("Merck KGaA, Darmstadt"), sponsor_name("Merck Sharp & Dohme LLC")
    ('Roche', 'Merck KGaA', 'Merck & Co.')
    """
    prior = _PRIOR.search(name)
    own = prior[1] if prior else _OWNER.sub("", name) or name
    spelt = " ".join(words(own))
    for group, pattern in _GROUPS.items():
        if re.match(rf"(?:{pattern})\b", spelt):
            return group
    return _without(_LEGAL, own)


def sponsor_key(name: str) -> str:
    """A sponsor's name as it is compared.

    >>> sponsor_key("Astellas Pharma Global Development, Inc.") == sponsor_key("ASTELLAS")
    True
    """
    return "".join(words(_without(_LEGAL | _TRADE, sponsor_name(name))))


def _without(endings: frozenset[str], name: str) -> str:
    parts = re.sub(r"[,;]", " ", name).split()
    while len(parts) > 1 and set(words(parts[-1])) <= endings:
        parts.pop()
    return " ".join(parts)
