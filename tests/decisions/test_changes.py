import base64
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from IPython.core.interactiveshell import InteractiveShell
from scipy import stats

from analysis import Study
from analysis.data.ctgov import Studies
from analysis.data.ctgov.api_json import read_studies
from analysis.data.export import write_table
from analysis.data.history import as_of
from analysis.data.holdings import Holdings
from analysis.data.registry import project_table
from analysis.data.simulator import simulate
from analysis.data.table import ProjectTable
from analysis.decisions.changes import bridge, matching, rescoring, scorecard
from analysis.errors import InputError, UnsupportedError
from analysis.exhibits import cells, page
from analysis.forecast.path import LaunchPath
from analysis.publish import notebooks
from analysis.publish.sources import Sources
from tests.data.ctgov import invented

pytestmark = pytest.mark.filterwarnings("ignore::analysis.errors.InputWarning")
WHOLE = simulate(n_projects=600).table
# So few projects that each phase gets a plain rate, and nothing is fitted.
TABLE = WHOLE.with_rows(WHOLE.rows[WHOLE.rows["project_id"].str.endswith("3")])
LUPUS = "Systemic lupus erythematosus"
LIST = pd.DataFrame(
    {
        "molecule": ["XY-1", "XY-2", "=XY-3", "XY-4", "XY-5", "XY-6"],
        "indication": LUPUS,
        "phase": ["I", "II", "II", "III", "II", "filed"],
        "status": "ongoing",
        "Peak sales ($M)": 500.0,
        "override_phase2": [None, 0.5, None, None, None, None],
    }
)
# What release 0.1.1 wrote for a list of five, the last without a name.
RELEASED = f"""\
project_id,phase,p_success,p_low,p_high,p_approval,p_approval_low,p_approval_high,p_benchmark,p_paper,molecule,\
company,indication,therapeutic_area,mechanism,product_type,method,caution,trained_on\r
XY-1 / {LUPUS},I,0.623792,0.362887,0.834174,0.160471,0.053056,0.311349,0.714286,0.418586,XY-1,,{LUPUS},Immunology,,,\
phasebook,,simulated data\r
XY-2 / {LUPUS},II,0.380912,0.139783,0.669907,0.233512,0.087532,0.418701,0.6,0.490479,XY-2,,{LUPUS},Immunology,,,\
phasebook,,simulated data\r
'=XY-3 / {LUPUS},II,0.380912,0.139783,0.669907,0.233512,0.087532,0.418701,0.6,0.490479,'=XY-3,,{LUPUS},Immunology,,,\
phasebook,,simulated data\r
XY-4 / {LUPUS},III,0.673811,0.524397,0.801591,0.613168,0.477202,0.729448,1.0,0.673811,XY-4,,{LUPUS},Immunology,,,\
plain rate,,simulated data\r
asset 5,I,0.620274,0.362643,0.826958,0.173335,0.068192,0.304375,0.714286,0.418586,,,{LUPUS},Immunology,,,\
phasebook,,simulated data\r
"""


@pytest.fixture
def listed(tmp_path):
    def study(assets, **settings):
        write_table(assets, path := tmp_path / f"list{len(list(tmp_path.iterdir()))}.csv")
        return Study(TABLE, assets=path, jobs=1, valuation_date="2025-01-01", **settings)

    return study


def edited(**rows):
    assets = LIST.copy()
    for name, changes in rows.items():
        for column, value in changes.items():
            assets.loc[LIST["molecule"].str.endswith(name[-1]), column] = value
    return assets


def steps(bridged):
    assert bridged["amount"].iloc[:-1].sum() == pytest.approx(bridged["amount"].iloc[-1], abs=1e-6)
    return bridged.set_index("step")["amount"].iloc[1:-1].to_dict()


@pytest.mark.parametrize("name", ["saved.csv", "saved.xlsx"])
def test_a_forecast_has_not_moved_from_its_own_file(listed, tmp_path, name):
    write_table(listed(LIST).workbook(), tmp_path / name)
    changes = listed(LIST, previous=tmp_path / name).changes()
    assert steps(changes.launches()) == steps(changes.value()) == {}
    assert set(changes.projects()["change"]) == {"same phase"}
    assert changes.remarks() == []
    assert changes.largest_moves().empty
    with pytest.raises(UnsupportedError, match="too few to tell"):
        changes.scores()


def test_each_event_takes_its_projects_whole_move(listed):
    then = listed(LIST).forecast()
    assets = edited(xy1={"phase": "II"}, xy2={"status": "failed"}, xy5={"molecule": "XY-7"}, xy6={"phase": "approved"})
    study = listed(assets)
    changes, now = study.changes(then), study.forecast().set_index("molecule")
    for bridged, column in ((changes.launches(), "p_approval"), (changes.value(), "rnpv")):
        before = then.set_index("molecule")[column]
        assert steps(bridged) == pytest.approx(
            {
                "new": now[column]["XY-7"],
                "advanced": now[column]["XY-1"] - before["XY-1"],
                "approved": -before["XY-6"],
                "stopped": -before["XY-2"],
                "missing": -before["XY-5"],
            }
        )
    scores = changes.scores().set_index(["projects", "forecast"])
    passed, failed = then["p_success"][:2]
    assert scores["brier"]["all decided", "saved forecast"] == pytest.approx(((1 - passed) ** 2 + failed**2) / 2)
    assert scores["brier"]["overridden", "team's overrides"] == 0.5**2
    assert set(scores["verdict"].dropna()) == {"too few to tell"}


def test_inputs_are_told_apart(listed):
    then = listed(LIST).forecast()
    study = listed(edited(xy2={"override_phase2": 0.25}, xy4={"Peak sales ($M)": 900.0}))
    changes, moved = study.changes(then), study.forecast()["rnpv"] - then["rnpv"]
    assert steps(changes.launches()) == pytest.approx({"overrides": -then["p_approval"][1] / 2}, abs=1e-5)
    assert steps(changes.value()) == pytest.approx(
        {"overrides": moved[1], "sales, costs and timing": moved[3]}, rel=1e-4
    )
    assert changes.largest_moves()["molecule"].tolist() == ["XY-2"]


def test_the_model_is_told_from_the_features_where_only_one_has_changed(listed):
    then = listed(LIST).forecast()
    then = then.assign(p_approval=0.9 * then["p_approval"], rnpv=0.9 * then["rnpv"])
    sponsored = edited(xy1={"company": TABLE.rows["company"].mode()[0]})

    def causes(bridged):
        return bridged.set_index("step")["projects"].iloc[1:-1].to_dict()

    assert causes(listed(sponsored).changes(then).launches()) == {"features": 1, "date and settings": 5}
    relearned = listed(sponsored).changes(then.assign(model_id="another"))
    assert causes(relearned.launches()) == causes(relearned.value()) == {"model": 5, "features or model": 1}


def test_the_table_speaks_for_a_deleted_asset_only_with_news(listed):
    failed = TABLE.rows.query("status == 'failed' and phase == 'II'").dropna(subset="outcome_date").iloc[0]
    asset = {name: failed[name] for name in ("molecule", "indication", "phase")}
    then = listed(edited(xy5=asset)).forecast()
    for days, change in ((-1, "stopped"), (1, "missing")):
        projects = listed(LIST).changes(then.assign(as_of=failed["outcome_date"] + pd.Timedelta(days=days))).projects()
        assert projects.set_index("molecule")["change"][failed["molecule"]] == change


def test_a_drug_of_the_registry_is_followed_from_its_code_to_its_name(public_data):
    given = {"type": "DRUG", "name": "xyzumab", "otherNames": ["XY-1001"], "armGroupLabels": ["A"]}
    names = [given, given | {"name": "XY-1001", "otherNames": []}]
    trials = [invented.study(n, armsInterventionsModule={"interventions": [name]}) for n, name in enumerate(names)]
    table = project_table(Studies.of([read_studies(trials)]))
    known = matching.standing(table)
    then = known.assign(project_id="XY-1001 | gout", molecule="XY-1001")
    assert known["molecule"].str.lower().tolist() == ["xyzumab"]
    assert matching.partners(then, known).isna().all()
    assert matching.partners(matching.under_todays_names(then, table), known).tolist() == [0]


def test_values_in_other_units_are_not_bridged(listed):
    with pytest.raises(UnsupportedError, match="one unit"):
        listed(LIST).changes(listed(LIST).forecast().assign(money_unit="€M")).value()


@pytest.mark.parametrize("name", ["released.csv", "released.xlsx", "resaved.csv"])
def test_a_forecast_of_release_0_1_1_is_compared_and_scored(listed, tmp_path, name):
    rows = pd.read_csv(io.StringIO(RELEASED.replace("'", "")))
    (tmp_path / "released.csv").write_text(RELEASED, newline="")
    rates = pd.DataFrame(columns=["phase", "n", "method", "rate", "paper", "benchmark"])
    write_table({"Forecasts": rows, "Rates": rates}, tmp_path / "released.xlsx")
    (tmp_path / "resaved.csv").write_text("March\n" + rows.to_csv(index=False, sep=";", decimal=",") + "Total;;;;;1,4")
    assets = edited(xy1={"phase": "II"}, xy4={"status": "failed"}, xy5={"molecule": None, "phase": "I"}).head(5)
    sheets = listed(assets, previous=tmp_path / name).workbook()

    changes = sheets["Changes"].groupby("change")["project_id"].agg(sorted).to_dict()
    assert changes == {
        "advanced": [f"XY-1 / {LUPUS}"],
        "stopped": [f"XY-4 / {LUPUS}"],
        "same phase": [f"=XY-3 / {LUPUS}", f"XY-2 / {LUPUS}"],
        "cannot be matched": ["asset 5", "no. 4"],
    }
    assert sheets["Changes bridge"]["amount"].iloc[0] == pytest.approx(1.413998)
    assert steps(sheets["Changes bridge"])["stopped"] == -0.613168
    scored = sheets["Changes scored"]
    assert scored["brier"][:2].tolist() == pytest.approx([(0.376208**2 + 0.673811**2) / 2, (0.285714**2 + 1) / 2])
    assert "release 0.1.1" in " ".join(scored["remark"].dropna())


@pytest.fixture(scope="module")
def two_years_on():
    earlier = as_of(TABLE, TABLE.known_at - pd.DateOffset(years=2))
    return Study(earlier, jobs=1).forecast(), Study(TABLE, jobs=1)


def test_a_tables_projects_are_scored_by_the_phase_that_they_were_in(two_years_on):
    then, study = two_years_on
    changes = study.changes(then)
    known = then.merge(TABLE.rows[["project_id", "phase", "status"]]).query("status != 'ongoing'")
    saved = changes.scores().iloc[0]
    assert (saved["n"], saved["passed"]) == (len(known), (known["status"] == "succeeded").sum())
    assert saved["brier"] == pytest.approx(((known["p_success"] - (known["status"] == "succeeded")) ** 2).mean())
    assert {"advanced", "stopped"} <= steps(changes.launches()).keys()
    assert "missing" not in set(changes.projects()["change"])


def test_a_tables_history_parts_its_features_from_its_model(short_chains, monkeypatch):
    rows = WHOLE.rows.assign(signal=(WHOLE.rows["status"] == "succeeded") + np.arange(len(WHOLE.rows)) % 7 / 3)
    rows = rows[["project_id", "phase", "status", "phase_start", "outcome_date", "indication", "signal"]]
    earlier = ProjectTable(rows, WHOLE.source, WHOLE.known_at)
    monkeypatch.setattr(rescoring, "as_of", lambda *_: earlier)
    retyped = rows.assign(signal=rows["signal"].mask(rows["status"] == "ongoing", 3.0))
    study = Study(ProjectTable(retyped, WHOLE.source, WHOLE.known_at), jobs=1, phases="I", keep_columns="signal")
    as_it_was = LaunchPath(Holdings.of(earlier), study.pipeline.scorer, is_list=False)
    relearned = study.pipeline.describe(as_it_was.take(as_it_was.stage == 0))
    then = relearned.assign(p_approval=0.5 * relearned["p_approval"], model_id="another", as_of=earlier.known_at)
    total, now = relearned["p_approval"].sum(), study.forecast()["p_approval"].sum()
    assert abs(now - total) > 0.1
    assert steps(study.changes(then).launches()) == pytest.approx(
        {"features": now - total, "model": total / 2}, abs=1e-3
    )
    assert steps(study.changes(then.assign(inputs_id="lost")).launches()).keys() == {"features or model"}


def test_without_show_projects_nothing_describes_fewer_than_five(two_years_on, listed):
    then, study = two_years_on
    then = then.assign(project_id=["gone", *then["project_id"][1:]], molecule=["gone", *then["molecule"][1:]])
    hidden = Study(TABLE, jobs=1, show_projects=False).changes(
        then.assign(override_phase1=[0.5] + [None] * (len(then) - 1))
    )
    assert study.changes(then).launches()["projects"].min() < 5 <= hidden.launches()["projects"].min()
    assert "other" in steps(hidden.launches())
    assert set(hidden.scores()["projects"]) == {"all decided"}
    few = listed(edited(xy1={"phase": "II"}), show_projects=False).changes(listed(LIST).forecast())
    for describe in (hidden.projects, hidden.largest_moves, few.launches, few.value, few.scores):
        with pytest.raises(UnsupportedError):
            describe()


@pytest.mark.parametrize("show_projects", [True, False])
def test_the_chapter_names_projects_only_where_it_may(two_years_on, tmp_path, monkeypatch, show_projects):
    write_table(two_years_on[0], tmp_path / "saved.csv")
    study, shown = Study(TABLE, jobs=1, previous=tmp_path / "saved.csv", show_projects=show_projects), []
    shell = InteractiveShell()
    monkeypatch.setattr(Study, "from_parameters", lambda _: study)
    monkeypatch.setattr(cells, "running", lambda: cells.RunningCells(shell))
    monkeypatch.setattr(page, "display", lambda bundle, **_: shown.append(bundle["text/html"]))
    for cell in notebooks.read(Sources.installed().find("changes")).cells:
        assert cell.cell_type != "code" or shell.run_cell(cell.source).success
    html = "".join(shown)
    files = b"".join(map(base64.b64decode, re.findall(r"base64,([^\"]+)", html))).decode()
    assert f"from {two_years_on[0]['p_approval'].sum():.2f} to {study.forecast()['p_approval'].sum():.2f}" in html
    assert "too few to tell" in html
    assert ("SIM-" in html, "SIM-" in files) == (show_projects, show_projects)


@given(st.lists(st.tuples(st.integers(0, 15), st.sampled_from(list(bridge.CAUSES)[:4])), unique=True))
def test_pooled_steps_each_hold_five_projects(moved):
    ends = [(project, step) for project in range(16) for step in ("then", "now")]
    lines = pd.DataFrame(ends + moved, columns=["project", "step"]).assign(amount=1.0)
    if 0 < len({project for project, _ in moved}) < 5:
        with pytest.raises(UnsupportedError):
            bridge.pooled(lines)
    else:
        pooled = bridge.totals(bridge.pooled(lines))
        assert (pooled["projects"].min() >= 5, pooled["amount"].sum()) == (True, len(lines))


@pytest.mark.parametrize(
    ("then", "now", "same"),
    [
        (("no. 1", None, "Gout"), ("no. 1", None, "Gout"), False),
        (("asset 1", None, "Gout"), ("asset 1", None, "Gout"), False),
        (("no. 1", "XY-1", "Gout"), ("no. 9", "xy-1", "Gout"), True),
        (("1", "XY-1", "Gout"), ("1", "XY-2", "Asthma"), False),
        (("1", "XY-1", "Gout"), ("1", "xymab", "Gout"), True),
        (("7", None, "Gout"), ("007", None, "Gout"), True),
    ],
)
def test_who_is_the_same_project(then, now, same):
    sides = (pd.DataFrame([side], columns=["project_id", "molecule", "indication"]) for side in (then, now))
    assert matching.partners(*sides).notna().item() == same


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("p_approval,", "chance,", "not a forecast by Phasebook"),
        ("0.160471", "16", "rows 2 have a chance that is not between"),
        ("0.160471", "", "rows 2 have a blank"),
        ("XY-4 /", "XY-2 /", "rows 3, 5 have the same project_id"),
        (",III,", ",IV,", "rows 5 have a phase other than"),
    ],
)
def test_a_damaged_forecast_is_refused(listed, tmp_path, old, new, message):
    (tmp_path / "saved.csv").write_text(RELEASED.replace(old, new), newline="")
    with pytest.raises(InputError, match=f"saved.csv: .*{message}"):
        listed(LIST).changes(tmp_path / "saved.csv")


def test_the_gain_of_single_projects_has_the_paired_t_interval():
    rng = np.random.default_rng(0)
    ours = pd.Series(rng.uniform(size=200))
    y, theirs = (rng.uniform(size=200) < ours).astype(float), pd.Series(0.5, ours.index)
    found = scorecard.gain(y, ours, theirs, pd.Series(range(200)))
    expected = stats.ttest_rel((theirs - y) ** 2, (ours - y) ** 2).confidence_interval()
    assert (found["low"], found["high"]) == pytest.approx(expected)
    assert (found["verdict"], scorecard.gain(y, theirs, ours, pd.Series(range(200)))["verdict"]) == ("better", "worse")


def test_the_interval_covers_the_true_gain_when_a_drugs_projects_share_their_fate():
    rng, covered = np.random.default_rng(1), []
    drugs = pd.Series(np.repeat(range(scorecard.FEWEST_DRUGS), 3))
    for _ in range(400):
        truth, luck = (pd.Series(values[drugs]) for values in rng.uniform(size=(2, scorecard.FEWEST_DRUGS)))
        found = scorecard.gain((luck < truth).astype(float), truth, truth * 0 + 0.5, drugs)
        covered.append(found.get("low", -1) <= 1 / 12 <= found.get("high", 1))  # the variance of a uniform chance
    assert 0.91 < np.mean(covered) < 0.98
