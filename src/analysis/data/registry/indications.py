"""What each trial treats, from its conditions and its titles."""

import re
from collections.abc import Mapping
from functools import cache

import pandas as pd

from analysis.data.ctgov.records import Studies
from analysis.data.dictionaries import Disease, disease_key
from analysis.data.dictionaries.diseases import Diseases, narrowest
from analysis.data.dictionaries.ontology import CANCER
from analysis.data.dictionaries.spelling import words

ANY_CANCER = Disease("cancer", (CANCER,), broad=True)
NO_DISEASE = Disease("no stated disease", broad=True)
BASKET = 4  # a phase I trial that lists so many diseases takes all comers

_PATIENTS = re.compile(r"\bin (?:[\w-]+ ){0,4}?(?:patients|subjects|participants|adults|women|men|children)\b", re.I)
# What is given to patients with cancer without treating it.
_COMPLICATIONS = re.compile(
    r"neutropenia|ana?emia\b|thrombocytopenia|mucositis|nausea|cachexia|\bpain\b(?!.free)|diarrho?ea|xerostomia"
    r"|neuropathy|hot fl[au]shes|constipation|(?:venous )?thromboembolism|bone loss|osteoporosis"
    r"|hypercalcemia|hyperuricemia|ascites|fatigue",
    re.I,
)
_NONE = re.compile(r"health|volunteer|pharmaco|bioavail|safety|toler|normal|fasting|food|tumou?r|cancer|^\W*$", re.I)
_HEALTHY = re.compile(r"\bhealthy\b|\bvolunteers?\b", re.I)
_ANY_TUMOUR = re.compile(
    r"solid (?:\w+ )?(?:tumou?r|malignan|cancer|neoplas)|advanced (?:malignan|cancers|tumou?rs)", re.I
)


def indications(
    studies: Studies, trials: pd.DataFrame, diseases: Diseases, renamed: Mapping[frozenset[str], Disease]
) -> pd.DataFrame:
    """One row a trial and `disease`, which is broad if the trial names no particular one.

    `umbrella` is what the trial counts as in phase I, if it takes all comers.
    """

    @cache
    def find(text: str, prose: bool = False) -> list[Disease]:
        if not prose and (own := renamed.get(disease_key(text))):
            return [own]
        return [renamed.get(disease_key(found.name), found) for found in diseases.find(text, prose)]

    conditions: dict[str, list[str]] = {trial: [] for trial in trials.index}
    listed = studies.conditions[studies.conditions["nct_id"].isin(trials.index)].dropna()
    for trial, name in zip(listed["nct_id"].tolist(), listed["name"].tolist(), strict=True):
        conditions[trial].append(name)
    rows = []
    for trial, title, official, supportive in trials[["title", "official_title", "supportive"]].fillna("").itertuples():
        stated = [disease for name in conditions[trial] for disease in find(name)]
        titled = [*find(title, True), *find(official, True)]
        aim = [disease for text in (title, official) for disease in find(_PATIENTS.split(text)[0], True)]
        treated = _treated(stated, titled, aim)
        if not (stated or treated):  # a condition that the ontology lacks stands under its own words
            treated = [Disease(" ".join(words(name))) for name in conditions[trial][:1] if not _NONE.search(name)]
        if any(CANCER in disease.areas for disease in stated):
            caused = [
                name for name in conditions[trial] if re.search("(?i)induced|malignancy.associated", name + title)
            ]
            said = " ".join([title, official, *caused])
            relieved = [disease for word in _COMPLICATIONS.findall(said)[:1] for disease in find(word)]
            treated = relieved or [disease for disease in treated if not (supportive and CANCER in disease.areas)]
            if supportive and not treated:
                continue
        text = " ".join([title, official, *conditions[trial]])
        umbrella = ANY_CANCER if any(CANCER in disease.areas for disease in treated or stated + titled) else NO_DISEASE
        any_tumour = umbrella is ANY_CANCER and _ANY_TUMOUR.search(text)
        if len(treated) >= BASKET and _ANY_TUMOUR.search(title):  # its conditions are examples, in any phase
            treated = []
        healthy = _HEALTHY.search(f"{title} {' '.join(conditions[trial])}")
        all_comers = not treated or len(treated) >= BASKET or any_tumour or (healthy and umbrella is ANY_CANCER)
        rows += [(trial, disease, umbrella if all_comers else None) for disease in treated or [umbrella]]
    return pd.DataFrame(rows, columns=["nct_id", "disease", "umbrella"]).astype({"nct_id": "str"})


def _treated(stated: list[Disease], titled: list[Disease], aim: list[Disease]) -> list[Disease]:
    """The conditions, made narrower by the titles, without those that only describe the patients."""
    particular = narrowest(disease for disease in stated if not disease.broad)
    named = narrowest(disease for disease in titled if not disease.broad)
    if not particular:  # the title may be more exact, within the area that the conditions give
        areas = {area for disease in stated for area in disease.areas}
        return [disease for disease in named if not areas or areas & set(disease.areas)]
    particular = narrowest([*particular, *(one for one in named if any(d.name in one.above for d in particular))])
    cancers = [disease for disease in particular if CANCER in disease.areas]
    # "For anaemia in patients with myeloma": a complication that the title names is what is treated.
    if cancers and len(cancers) < len(particular):
        particular = [disease for disease in particular if disease in named and disease not in cancers] or cancers
    if any(disease.broad and CANCER in disease.areas for disease in narrowest(titled)) and cancers:
        return particular
    return [d for d in particular if d in aim] or [d for d in particular if d in named] or particular
