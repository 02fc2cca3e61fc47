import pytest

from analysis.data.dictionaries import sponsor_key
from analysis.data.registry.names import named_drugs
from tests.data.registry.invented import derived, dictionaries, fates, trial


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ALFARA® 200 mg", [["alphamab"]]),
        ("ab 1234 injection", [["alphamab"]]),
        ("Betanib hydrochloride tablets", [["betanib"]]),
        ("oldplatine", [["oldplatin"]]),
        ("XY-101 (delticimab)", [["delticimab", "XY-101"]]),
        ("XY-101 + oldplatin/betanib", [["XY-101"], ["oldplatin"], ["betanib"]]),
        ("[177Lu]Ludelta", [["[177Lu]Ludelta"]]),
        ("Placebo matching XY-101", []),
        ("Investigator's choice of chemotherapy", []),
        ("mFOLFOX6", []),
        ("anti-CD19 antibody, dose level 10", []),
    ],
)
def test_an_intervention_names_its_drugs_and_nothing_else(text, expected):
    assert [[name.text for name in names] for names in named_drugs(text, dictionaries().drugs)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Carcinoma, Non-Small-Cell Lung", ["non-small cell lung cancer"]),
        ("nsclc", ["non-small cell lung cancer"]),
        ("Metastatic Breast Neoplasms", ["breast carcinoma"]),
        ("Arthritis, Gouty", ["gout"]),
        ("Asthma (excluding gout)", ["asthma"]),
        ("Healthy", []),
    ],
)
def test_a_condition_is_resolved_through_the_ontology(text, expected):
    assert [disease.name for disease in dictionaries().diseases.find(text)] == expected


def test_spellings_of_a_sponsor_are_merged_and_namesakes_are_not():
    assert sponsor_key("Acme Pharmaceuticals Co., Ltd.") == sponsor_key("ACME, Inc.")
    assert sponsor_key("Merck KGaA, Darmstadt") != sponsor_key("Merck Sharp & Dohme LLC")


def test_a_code_and_its_later_name_are_one_drug():
    table = derived(
        trial("XY-101", "Gout", 1, "2010", "2011"),
        trial("Delticimab (XY 101)", "Gouty arthritis", 2, "2012", "2014", sponsor="ACME Pharma Ltd"),
        trial("delticimab", "Gout", 3, "2015"),
    )
    assert fates(table) == {"delticimab | gout": "I succeeded, II succeeded, III ongoing"}
    assert table.rows["company"].nunique() == 1
    assert table.events.molecule_of("xy101") == "delticimab"


def test_comparators_placebo_and_backbone_make_no_project():
    table = derived(trial("BT-555|oldplatin", "Melanoma", 3, "2018", control="Placebo|oldplatin|Alfara"))
    assert list(fates(table)) == ["betanib | melanoma"]


def test_a_partners_drug_stays_the_partners():
    table = derived(trial("betanib", "Gout", 1, "2018"), trial("XY-101|betanib", "Asthma", 1, "2019", sponsor="Borg"))
    assert set(fates(table)) == {"betanib | gout", "XY-101 | asthma"}


def test_a_drug_that_only_the_title_names_is_found():
    assert list(fates(derived(trial("Arm A", "Gout", 1, "2021", title="XY-101 in gout")))) == ["XY-101 | gout"]


@pytest.mark.parametrize(
    ("conditions", "title", "expected"),
    [
        ("Gout|Asthma", "XY-101", {"gout", "asthma"}),
        ("Gout|Asthma", "XY-101 for gout in patients with asthma", {"gout"}),
        ("Lung Cancer", "XY-101 in non-small cell lung cancer", {"non-small cell lung cancer"}),
        ("Breast Cancer", "XY-101 for anemia after chemotherapy", {"anemia"}),
        ("Contraception", "XY-101", {"contraception"}),
    ],
)
def test_the_indication_is_what_is_treated(conditions, title, expected):
    assert set(derived(trial("XY-101", conditions, 2, "2021", title=title)).rows["indication"]) == expected
