"""Everyday names, on the public sources. The registry's trials here are invented, and its dictionaries real."""

import io
import json

import pandas as pd
import pytest

from analysis.data.assets import read_list
from analysis.data.holdings import Holdings
from analysis.data.sources import load_table
from analysis.errors import InputError
from analysis.settings import Settings
from tests.data.ctgov.invented import study


def read(text, table):
    return read_list(pd.read_csv(io.StringIO(text), dtype=str), Settings(), table)[1]


@pytest.fixture(scope="module")
def pharmaprojects(public_data):
    return load_table(Settings(data="pharmaprojects"))


@pytest.fixture(scope="module")
def registry(public_data, tmp_path_factory):
    def trial(number, drug, disease, phase, start, **status):
        dates = {f"{name}DateStruct": {"date": start, "type": "ACTUAL"} for name in ("start", "studyFirstPost")}
        return study(
            number,
            identificationModule={"briefTitle": f"{drug} in {disease}"},
            statusModule=dates | {"primaryCompletionDateStruct": {"date": "2030", "type": "ESTIMATED"}} | status,
            sponsorCollaboratorsModule={"leadSponsor": {"name": "Genentech, Inc.", "class": "INDUSTRY"}},
            conditionsModule={"conditions": [disease]},
            designModule={"phases": [f"PHASE{phase}"]},
            armsInterventionsModule={"interventions": [{"type": "DRUG", "name": drug, "armGroupLabels": ["A"]}]},
        ) | {"derivedSection": {}}

    ended = {f"{name}DateStruct": {"date": "2012-01", "type": "ACTUAL"} for name in ("completion", "primaryCompletion")}
    lately = {name: {"date": "2020-12", "type": "ACTUAL"} for name in ended}
    trials = [
        trial(5, "XY-5", "Melanoma", 2, "2019-03-01", overallStatus="COMPLETED", **lately),
        trial(1, "Tiragolumab", "Non-Small Cell Lung Cancer", 2, "2018-03-01"),
        trial(2, "Tiragolumab", "Non-Small Cell Lung Cancer", 3, "2020-03-01"),
        trial(3, "Tiragolumab", "Cervical Cancer", 2, "2021-03-01"),
        trial(4, "XY-4", "Melanoma", 2, "2010-03-01", overallStatus="TERMINATED", **ended),
    ]
    path = tmp_path_factory.mktemp("registry") / "studies.json"
    path.write_text(json.dumps(trials), encoding="utf-8")
    return load_table(Settings(data=str(path)))


def test_everyday_diseases_find_their_mesh_terms(pharmaprojects):
    terms = {
        "NSCLC": "Carcinoma, Non-Small-Cell Lung",
        "Alzheimer's disease": "Alzheimer Disease",
        "Ulcerative colitis": "Colitis, Ulcerative",
        "r/r MM": "Multiple Myeloma",
        "IBD": "Inflammatory Bowel Diseases",
        "MASH": "Non-alcoholic Fatty Liver Disease",
        "Lupus Nephritis": "Lupus Nephritis",
        "Solid tumours": "Neoplasms",
    }
    assets = read("indication,phase\n" + "".join(f"{name},3\n" for name in terms), pharmaprojects)
    assert dict(assets.matches[["typed", "match"]].to_numpy()) == terms
    assert assets.rows["indication"].tolist() == list(terms.values())
    assert assets.rows["therapeutic_area"].notna().all()
    assert assets.rows[["target_class", "genetic_evidence"]].isna().all(axis=None)
    assert not assets.unmatched.any()


def test_drugs_and_everyday_targets_find_their_genes(pharmaprojects):
    text = "drug,target,indication,phase\nKeytruda,,NSCLC,3\nTrodelvy,,TNBC,3\nA-1,anti-TNF-α,RA,2\nA-2,KRAS G12C,CRC,1"
    assets = read(text, pharmaprojects)
    assert assets.rows["mechanism"].tolist() == ["PDCD1", "TACSTD2", "TNF", "KRAS"]
    assert assets.described["molecule"].tolist() == ["Keytruda", "Trodelvy", "A-1", "A-2"]
    assert not assets.unmatched.any()


def test_a_listed_pair_is_described_as_the_tables_own_project_is(pharmaprojects):
    own = Holdings.of(pharmaprojects).rows.iloc[::400].reset_index(drop=True)
    listed = read(own[["project_id", "mechanism", "indication", "phase"]].to_csv(index=False), pharmaprojects)
    pd.testing.assert_frame_equal(listed.rows, own, check_like=True)


def test_a_name_with_no_match_is_said_so_with_the_nearest_and_gets_the_base_rate(pharmaprojects):
    text = "drug,indication,phase\nSugar pill,Banana,3\npembrolizumb,NSCLC,3\nKeytruda,brest cancer,3\nKeytruda,AD,2"
    assets = read(text + "\nKeytruda,Melanoma,3", pharmaprojects)
    assert assets.unmatched_at == (0, 1, 2, 3)
    nearest = assets.matches.query("match == ''").set_index("typed")["nearest"].str.split("; ")
    assert (nearest["pembrolizumb"][0], nearest["brest cancer"][0]) == ("pembrolizumab", "Breast Neoplasms")
    assert nearest["AD"] == ["Alzheimer Disease", "Dermatitis, Atopic"]
    assert all(repr(name) in " ".join(assets.remarks) for name in nearest.index)


@pytest.mark.parametrize(
    "text",
    [
        "drug\ntiragolumab",
        "drug\nNCT00000001",
        "NCT number\nnct00000002",
        "drug,sponsor,indication,phase\nMTIG7192A,Roche,1L NSCLC,Ph3",
    ],
)
def test_a_name_or_a_trial_brings_the_projects_whole_history(registry, text):
    own = Holdings.of(registry).rows.query("phase == 'III'").reset_index(drop=True)
    assets = read(text, registry)
    pd.testing.assert_frame_equal(*(rows.drop(columns="project_id") for rows in (assets.rows, own)), check_like=True)
    assert assets.matches.query("kind == 'project'")["match"].tolist() == own["project_id"].tolist()


def test_a_choice_among_a_drugs_projects_is_said(registry):
    assert "furthest of 2 projects" in read("drug\ntiragolumab", registry).remarks[0]


def test_a_phase_or_a_disease_that_the_records_lack_starts_from_the_drugs_record(registry):
    assets = read("drug,indication,phase\ntiragolumab,Cervical cancer,3\ntiragolumab,Melanoma,2", registry)
    record = assets.rows[["project_trials", "molecule_trials", "phase_trials"]]
    assert record.to_numpy().tolist() == [[1, 3, 1], [0, 3, 1]]
    assert assets.rows["phase_start"].isna().all()


def test_an_idle_project_is_running_if_its_owner_lists_it_in_that_phase(registry):
    assets = read("id,drug,phase\nlooked up,XY-5,\nmine,XY-5,2", registry)
    assert assets.rows[["trial_running", "phase_trials"]].to_numpy().tolist() == [[False, 1], [True, 2]]
    assert "The records show no trial running" in " ".join(assets.remarks)


def test_an_asset_without_a_history_gets_the_base_rate_and_a_stopped_one_is_not_revived(registry):
    assets = read("drug,indication,phase\nSugar pill,Melanoma,3\n,Melanoma,3\nXY 4,,", registry)
    assert (len(assets), assets.unmatched_at) == (2, (0, 1))
    assert "The records have it as failed in phase II" in " ".join(assets.remarks)
    with pytest.raises(InputError, match="No match for the trial 'NCT00000009'"):
        read("drug\nNCT00000009", registry)
