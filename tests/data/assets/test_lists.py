"""A list of assets, read beside a table of one's own."""

import io

import pandas as pd
import pytest

from analysis.data.assets import read_assets, read_list
from analysis.data.reading import read_table
from analysis.errors import InputError, InputWarning
from analysis.settings import Settings

TABLE = """drug,disease,area,company,phase,status,orphan,phase1_result,phase2_cost
A,Gout,Joints,Acme,I,failed,no,Bad,
B,Crohn's disease,Gut,Borg Pharma,II,active,yes,Good,30
C,Gout,Joints,Acme,approved,succeeded,yes,Good,45
"""


def frame(text):
    return pd.read_csv(io.StringIO(text), dtype=str, keep_default_na=False)


def read(text, **settings):
    settings = Settings(**settings)
    return read_list(frame(text), settings, read_table(frame(TABLE), settings))[1]


def test_assets_keep_their_order_and_names_and_take_the_tables_types_and_parents():
    assets = read("id,drug,disease,company,phase,orphan\nz,Zedomab,gout,ACME,3,1\na,Aximab,Gout,New,1,0")
    assert assets.described[["project_id", "molecule"]].to_numpy().tolist() == [["z", "Zedomab"], ["a", "Aximab"]]
    first = assets.rows.iloc[0]
    assert first[["phase", "company", "therapeutic_area", "orphan"]].tolist() == ["III", "Acme", "Joints", True]
    assert assets.rows["status"].tolist() == ["ongoing"] * 2


@pytest.mark.parametrize("ends_at", ["filing", "approval"])
def test_a_filed_asset_is_under_review(ends_at):
    assets = read("disease,phase,start date\nGout,NDA,2024-05-01\nGout,Ph2,2023-02-01", phase3_ends_at=ends_at)
    assert assets.rows["phase"].tolist() == ["filed", "II"]
    assert assets.rows["phase_start"].iloc[1] == pd.Timestamp("2023-02-01")
    assert ends_at == "approval" or assets.rows["phase_start"].iloc[0] == pd.Timestamp("2024-05-01")


def test_every_decision_input_is_read_and_none_reaches_a_model():
    given = {
        "Cost ($M)": ("12", "cost", 12),
        "Value": ("$1.2bn", "value", 1200),
        "Must fund": ("x", "must_fund", True),
        "Readout date": ("Q3 2031", "readout_date", pd.Timestamp("2031-07-01")),
        "Override phase I": ("0.7", "override_phase1", 0.7),
        "Phase II override (%)": ("45", "override_phase2", 0.45),
        "Override Phase 3": ("60%", "override_phase3", 0.6),
        "Override review": ("1", "override_review", 1),
        "Override reason": ("Biomarker; see memo", "override_reason", "Biomarker; see memo"),
        "Phase I cost ($k)": ("500", "phase1_cost", 0.5),
        "Phase II cost ($)": ("20600000", "phase2_cost", 20.6),
        "phase3_cost": ("150M", "phase3_cost", 150),
        "Review cost (USD m)": ("4", "review_cost", 4),
        "Phase I years": ("1", "phase1_years", 1),
        "Phase II (years)": ("2", "phase2_years", 2),
        "phase3_years": ("2.5", "phase3_years", 2.5),
        "Review years": ("1", "review_years", 1),
        "Peak sales ($bn)": ("0.8", "peak_sales", 800),
        "Ramp (years)": ("4", "ramp_years", 4),
        "Sales years": ("11", "sales_years", 11),
        "Margin": ("55%", "margin", 0.55),
        "Erosion": ("1", "erosion", 1),
    }
    cells = {"Disease": "Gout", "Phase": "I"} | {header: cell for header, (cell, _, _) in given.items()}
    assets = read(pd.DataFrame([cells]).to_csv(index=False))
    assert assets.inputs.iloc[0].to_dict() == {name: value for _, name, value in given.values()}
    assert assets.rows.filter(assets.inputs.columns).isna().all(axis=None)
    assert (assets.unit, assets.remarks) == ("$M", ())


@pytest.mark.parametrize(
    ("header", "cell", "message"),
    [
        ("override_phase2", "45", r"not between 0 and 1, written as 0.4 or 40%: '45' \(row 2\)"),
        ("cost", "-5", "not an amount of 0 or more"),
        ("cost", "10-20", "bounds or ranges"),
        ("peak_sales", "blockbuster", "should hold numbers"),
        ("phase2_years", "300", "from 0 to 50"),
        ("must_fund", "maybe", "more than yes and no"),
        ("readout_date", "soon", "not dates"),
    ],
)
def test_a_decision_input_that_cannot_be_is_refused(header, cell, message):
    with pytest.raises(InputError, match=message):
        read(f"disease,phase,{header}\nGout,II,{cell}")


def test_money_is_converted_where_its_unit_is_known_and_has_none_where_it_is_not():
    text = "disease,phase,cost\nGout,II,20600000"
    assert read(text).unit == ""
    assert "money_unit" in read(text).remarks[0]
    in_euros = read(text, money_unit="€")
    assert (in_euros.inputs["cost"].item(), in_euros.unit) == (20.6, "€M")
    assert read("disease,phase,cost,value\nGout,II,$5M,€90M").unit == ""


def test_rows_and_columns_that_are_not_used_are_named():
    text = "disease,phase,status,orfan\nGout,1,active,yes\nGout,2,failed,no\nGout,,,no\nGout,Launched,,"
    with pytest.warns(InputWarning) as caught:
        assert len(read_assets(frame(text), Settings(), read_table(frame(TABLE), Settings()))) == 1
    said = " ".join(str(warning.message) for warning in caught)
    assert "or under review): rows 3, 5." in said
    assert "Not scored (no phase): row 4" in said
    assert "'orfan' is not used" in said


def test_two_assets_cannot_share_an_identifier():
    with pytest.raises(InputError, match="'a' is the identifier in rows 2, 3"):
        read("id,disease,phase\na,Gout,I\na,Gout,II")


def test_names_match_by_spelling_and_one_that_does_not_gets_the_base_rate_unless_its_area_is_known():
    assets = read("disease,area,company,phase\nCrohn disease,,Borg Inc.,2\nGoutt,,Acme,2\nLupus,Joints,Acme,2")
    assert assets.rows.iloc[0][["indication", "company"]].tolist() == ["Crohn's disease", "Borg Pharma"]
    assert assets.unmatched_at == (1,)
    assert "No match for the indication 'Goutt'. Nearest: Gout." in assets.remarks


def test_a_total_or_a_row_of_units_is_no_asset():
    assets = read("drug,disease,phase,cost,margin\n,,,$,%\nA,Gout,2,5,0.6\nB,Gout,3,7,0.7\nTotal,,,12,1.3")
    assert assets.inputs["cost"].tolist() == [5, 7]


def test_plans_for_a_phase_that_is_over_reach_no_model():
    assets = read("disease,phase,phase2_cost,override_phase1\nGout,3,0,0.5\nGout,3,30,")
    assert assets.rows["phase2_cost"].isna().tolist() == [True, False]
    assert "override_phase1 is not used where that phase is over: rows 2." in assets.remarks
