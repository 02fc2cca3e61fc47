"""The real dictionaries, against names that any analyst would know."""

from importlib.resources import files

import pandas as pd
import pytest

from analysis.data.dictionaries import load_dictionaries


@pytest.fixture(scope="module")
def real(public_data):
    return load_dictionaries()


def test_codes_salts_and_brands(real):
    names = {
        "Keytruda®": "pembrolizumab",
        "MK-3475": "pembrolizumab",
        "erlotinib HCl 150 mg": "erlotinib",
        "T-DM1": "trastuzumab emtansine",
        "MM-121": "seribantumab",
        "BMS-512148": "dapagliflozin",
    }
    assert {name: real.drugs.resolve(name).name for name in names} == names
    assert real.drugs.find("anti-PD-L1 antibody") == []


def test_conditions_in_every_area(real):
    conditions = {
        "Stage IV NSCLC": ("non-small cell lung cancer", "Oncology"),
        "Triple Negative Breast Neoplasms": ("breast cancer", "Oncology"),
        "Biliary Tract Cancer": ("cholangiocarcinoma", "Oncology"),
        "Essential Hypertension": ("hypertension", "Cardiovascular"),
        "Hypertension, Pulmonary Arterial": ("pulmonary arterial hypertension", "Cardiovascular"),
        "Diabetes Mellitus, Type II": ("type 2 diabetes mellitus", "Metabolic and endocrine"),
        "Alzheimer's Disease": ("Alzheimer disease", "Neurology and psychiatry"),
        "HIV Infections": ("HIV infection", "Infectious disease"),
        "COPD": ("chronic obstructive pulmonary disease", "Respiratory"),
    }
    found = {name: real.diseases.resolve(name) for name in conditions}
    assert {name: (disease.name, disease.area) for name, disease in found.items()} == conditions
    assert real.diseases.resolve("Advanced Solid Tumors").broad


def test_each_added_approval_names_a_drug_and_an_indication(real):
    added = pd.read_csv(files("analysis.data.dictionaries") / "approvals.csv", comment="#")
    for drug, indication, month in added.itertuples(index=False):
        assert real.drugs.resolve(drug).name == drug
        assert (indication in real.drugs.by_name[drug].approved_for) == pd.notna(month)
