import ast
import re
import shlex

import pandas as pd
import pytest

from analysis.cli import arguments
from analysis.data.export import write_table
from analysis.data.simulator import simulate
from analysis.exhibits import provenance
from analysis.settings import Settings
from tests.commands import phasebook


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my files")
    projects = simulate(n_projects=700, giveaways=True).projects.rename(columns={"indication": "Use"})
    projects.loc[[3, 4, 9], "Use"] = None
    write_table(projects, folder / "export.csv")
    (folder / "study.yml").write_text("data: export.csv\ncolumns:\n  indication: Use\njobs: 1\n", encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run models -p repeets 25", "Did you mean 'repeats'"),
        ("run models -p phases IV", "Setting 'phases' cannot be 'IV'"),
        ("run modles", "Did you mean 'models'"),
        ("build --data export.csv", "no column gives the indication"),
        ("build --data nothing.csv", "nothing.csv: there is no such file"),
        ("build -p project P0", "'P0' is not in the table"),
        ("build -p portfolio Nuerology", "Did you mean 'Neurology'"),
        ("build -p what_if '{orfan: yes}'", "Did you mean 'orphan'"),
        ("forecast -f study.yml --out export.csv", "one of the files to be read"),
        ("example export.csv", "never overwrites"),
    ],
)
def test_a_mistake_is_one_message_before_any_work(folder, command, message):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert message in phasebook(*shlex.split(command), cwd=folder, check=False).stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_check_accounts_for_every_row_and_writes_settings_that_read_the_same(folder, tmp_path):
    report = phasebook("check", "export.csv", "-f", "study.yml", "--write", tmp_path / "new.yml", cwd=folder).stdout
    assert "700 rows read, 697 used, 3 left out" in report
    assert "no indication (3): rows 5-6, 11" in report
    assert "reason_for_stopping" in report.partition("Suspect columns")[2]
    assert "Phase III is too small" in report
    assert report.startswith(phasebook("check", folder / "export.csv", "-f", "new.yml", cwd=tmp_path).stdout)


def test_a_name_that_the_output_cannot_encode_is_escaped(tmp_path):
    write_table(simulate(n_projects=300).projects.rename(columns={"competitors": "競合"}), tmp_path / "export.csv")
    assert r"\u7af6\u5408" in phasebook("check", "export.csv", cwd=tmp_path, PYTHONIOENCODING="ascii").stdout


def test_forecast_scores_a_short_list_into_a_workbook_or_a_csv(folder, tmp_path):
    (tmp_path / "list.csv").write_text(
        "ID;Disease;Company;Phase\n007;Gout;=Evil();Ph2\n8;Asthma;New;3\n9;Gout;;", encoding="utf-8"
    )
    options = ["forecast", "-f", folder / "study.yml", "--assets", "list.csv", "--out"]
    assert "Not scored (no phase): row 4" in phasebook(*options, "out.csv", cwd=tmp_path).stderr
    phasebook(*options, "out.xlsx", cwd=tmp_path)
    text = pd.read_csv(tmp_path / "out.csv", dtype={"project_id": str})
    sheets = pd.read_excel(tmp_path / "out.xlsx", sheet_name=None, engine="calamine", dtype={"project_id": str})
    assert text["project_id"].tolist() == ["007", "8"]
    assert (text["company"][0], sheets["Forecasts"]["company"][0]) == ("'=Evil()", "=Evil()")
    pd.testing.assert_frame_equal(text.filter(regex="^p_"), sheets["Forecasts"].filter(regex="^p_"))
    assert sheets["About"]["value"].str.contains("Simulated data").any()


def test_a_forecast_that_is_repeated_imports_no_model_and_one_that_differs_is_made_afresh(folder, tmp_path):
    def forecast(phase):
        (tmp_path / "list.csv").write_text(f"ID,Disease,Phase\nA,Gout,{phase}\nB,Gout,", encoding="utf-8")
        options = ["forecast", "-f", folder / "study.yml", "--assets", "list.csv", "--out", "out.csv"]
        told = phasebook(*options, cwd=tmp_path, PYTHONPROFILEIMPORTTIME="1").stderr
        assert "Not scored (no phase): row 3" in told
        return pd.read_csv(tmp_path / "out.csv")["phase"].item(), "sklearn" in told

    assert [forecast(2), forecast(2), forecast(3)] == [("II", True), ("II", False), ("III", True)]


def test_chapters_lists_parameters_and_defaults(tmp_path):
    listing = phasebook("chapters", cwd=tmp_path).stdout
    assert all(word in listing for word in ["leakage", "explore", *Settings.model_fields])


def test_a_pages_rerun_command_gives_its_settings_back():
    settings = Settings(repeats=25, phases="II", project="007", what_if={"route": ["Oral"]}, show_projects=False)
    flag, data, *words = shlex.split(provenance.options(settings))
    again = arguments.read_settings(None, list(zip(words[1::3], words[2::3], strict=True)), data=data)
    assert (flag, again.model_dump()) == ("--data", settings.model_dump())


def test_a_forks_own_parameters_keep_their_types():
    declared = {"code": ast.Constant("x"), "size": ast.Constant(1)}
    pairs = [("code", "007"), ("size", "[1, 2]"), ("seed", "3")]
    assert arguments.split_own(pairs, declared) == ([("seed", "3")], {"code": "007", "size": [1, 2]})


def test_check_shows_roles_and_matches_and_its_settings_move_with_their_files(tmp_path):
    (first := tmp_path / "first").mkdir()
    write_table(simulate(n_projects=300).projects, first / "export.csv")
    (first / "list.csv").write_text("ID,Drug,Disease,Phase,Cost ($k)\n1,Zedomab,Asthmaa,2,500", encoding="utf-8")
    phasebook("check", "export.csv", "--assets", "list.csv", "--write", "study.yml", cwd=first)
    report = phasebook("check", "-f", first.rename(tmp_path / "moved") / "study.yml", cwd=tmp_path).stdout
    assert re.search(r"phase2_result .* feature +at the end of phase II", report)
    assert re.search(r"Cost \(\$k\) .* \$M .* decision input", report)
    assert re.search(r"Zedomab .* base rate, no rank", report)
    assert "No match for the indication 'Asthmaa'. Nearest: Asthma." in report


@pytest.mark.parametrize(
    ("default", "typed", "value"),
    [
        ("None", "2024-01-31", "2024-01-31"),
        ("None", "010", "010"),
        ("5", "010", 10),
        ("None", "12:30", "12:30"),
        ("0.5", "1e-3", 0.001),
        ("False", "yes", True),
        ("None", "[Bracket] Bio", "[Bracket] Bio"),
        ("[]", "[010, 2, 2024-01-31]", ["010", 2, "2024-01-31"]),
    ],
)
def test_a_forks_parameter_is_never_taken_for_a_date_or_an_octal(default, typed, value):
    assert arguments.split_own([("x", typed)], {"x": ast.parse(default, mode="eval").body})[1] == {"x": value}


def test_a_name_may_begin_with_a_bracket():
    assert arguments.read_settings(None, [("portfolio", "[Bracket] Bio")]).portfolio == "[Bracket] Bio"
    assert arguments.read_settings(None, [("portfolio", "[A, B]")]).portfolio == ("A", "B")


def test_a_rerun_keeps_the_books_data_and_how_it_is_read_unless_it_names_data():
    kept = {"data": "/a/export.csv", "decimal": "comma", "show_projects": False}
    book = Settings(**kept, repeats=25).model_dump(mode="json") | {"a_retired_setting": 1}
    assert arguments.kept_from(book, Settings(project="X")) == kept
    assert arguments.kept_from(book, Settings(decimal="point", show_projects=True)) == {"data": "/a/export.csv"}
    assert arguments.kept_from(book, Settings(data="simulated")) == {}
    assert arguments.kept_from(book, Settings(data="/a/export.csv")) == {"show_projects": False}
    assert arguments.kept_from(book, Settings(), own=["data"]) == {"show_projects": False}
