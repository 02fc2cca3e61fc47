"""Files that could be read wrongly without a word. Each gives the right value, or a question."""

import datetime as dt

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.data.reading import read_table
from analysis.data.reading.sheet import read_sheet
from analysis.data.reading.text_files import decode
from analysis.errors import InputError
from analysis.settings import Settings

HEADER, ROW = ["Disease", "Phase", "Status"], ["Gout", "II", "Failed"]


def read(source, **settings):
    return read_sheet(source, Settings(**settings))


def with_column(header, values, **settings):
    return read(pd.DataFrame(dict(zip(HEADER, ROW, strict=True)) | {header: values}), **settings)


def values_of(sheet, name):
    return [None if pd.isna(value) else value for value in sheet.listed[name]]


@pytest.fixture
def text_file(tmp_path):
    def write(*lines, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes("\n".join(lines).encode(encoding))
        return tmp_path / name

    return write


@pytest.fixture
def workbook(tmp_path):
    """A workbook of these rows, in which a pair is a value and its format."""

    def write(*rows, edit=lambda sheet: None):
        sheet = openpyxl.Workbook().active
        for number, row in enumerate(rows, start=1):
            for column, cell in enumerate(row, start=1):
                value, shown = cell if isinstance(cell, tuple) else (cell, None)
                written = sheet.cell(number, column, value)
                written.number_format = shown or written.number_format
        edit(sheet)
        sheet.parent.save(tmp_path / "table.xlsx")
        return tmp_path / "table.xlsx"

    return write


@pytest.mark.parametrize("tick", ["x", "✓", "Yes", "1", "TRUE"])
@pytest.mark.parametrize("blank", ["", "-", "None"])
def test_a_tick_beside_blanks_is_yes_and_no(tick, blank):
    assert values_of(with_column("Orphan", [tick, blank, blank]), "orphan") == [True, False, False]


def test_blanks_stay_blank_where_the_column_can_say_no():
    assert values_of(with_column("Orphan", ["yes", "no", ""]), "orphan") == [True, False, None]


@pytest.mark.parametrize("absent", ["None", ""])
def test_having_no_designation_is_a_value(absent):
    assert values_of(with_column("Designation", ["Fast Track", absent]), "designation") == ["Fast Track", "None"]


def test_na_is_a_region_unless_the_file_writes_its_missing_numbers_so():
    regions = dict(zip(HEADER, ROW, strict=True)) | {"Region": ["NA", "EU", "APAC"]}
    assert values_of(read(pd.DataFrame(regions)), "region") == ["NA", "EU", "APAC"]
    assert values_of(read(pd.DataFrame(regions | {"Age": ["3", "NA", "5"]})), "region") == [None, "EU", "APAC"]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0\ufeff")), st.sampled_from([None, "cp1250"]))
def test_valid_utf8_is_never_misread(text, encoding):
    assert decode(f"TNF-α,{text}".encode(), encoding) == (f"TNF-α,{text}", [])


def test_another_encoding_is_named_until_it_is_given(text_file):
    path = text_file("Company,Disease,Phase,Status", "Polfa Łódź,Gout,II,Failed", "A,Gout,3,Active", encoding="cp1250")
    assert "read as cp1252" in read_table(path, Settings()).source.remarks[0]
    assert values_of(read(path, encoding="cp1250"), "company")[0] == "Polfa Łódź"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16-le"])
def test_an_encoding_can_be_named(text_file, encoding):
    path = text_file("Disease,Phase,Status", "Sjögren,II,Failed", encoding=encoding)
    assert values_of(read(path, encoding=encoding), "indication") == ["Sjögren"]


@pytest.mark.parametrize("placeholder", ["1900-01-01", "1899-12-30", "1970-01-01", "9999-12-31", "0000-00-00", "0"])
def test_a_placeholder_date_is_blank_and_its_row_is_named(placeholder):
    sheet = with_column("phase1_start", ["2015-03-25", placeholder])
    assert values_of(sheet, "phase1_start") == [pd.Timestamp("2015-03-25"), None]
    assert f"'{placeholder}' (row 3)" in sheet.remarks[0]


@pytest.mark.parametrize("closed", ['Gout,I,Failed,5" wide', "Gout,I,Failed,fine"])
@pytest.mark.parametrize("between", ["Gout,I,Failed,ok", "Gout,I,Failed"])
def test_a_stray_quote_loses_no_rows(text_file, between, closed):
    with pytest.raises(InputError, match='a stray " in row 2'):
        read(text_file("Disease,Phase,Status,Comment", 'Gout,I,Failed,"best', between, closed))


def test_prose_over_several_lines_is_one_cell(text_file):
    prose = '"Dosed on days 1, 2, 3, 8 and 9.\n\nThen stopped, as planned."'
    assert len(read(text_file("Disease,Phase,Status,Comment", f"Gout,I,Failed,{prose}", "Gout,I,Failed,")).listed) == 2


def test_a_hidden_sheet_is_read_only_if_named_and_the_report_names_the_sheet(workbook):
    def hide_a_better_one(sheet):
        old = sheet.parent.create_sheet("Old", 0)
        for row in (["Drug", "Company", *HEADER], ["A", "B", "Acne", "I", "Failed"]):
            old.append(row)
        old.sheet_state, sheet.title, sheet.parent.active = "hidden", "Now", sheet

    path = workbook(HEADER, ROW, edit=hide_a_better_one)
    assert (values_of(read(path), "indication"), read(path).remarks) == (
        ["Gout"],
        ["The sheet 'Now' was read, one of 2."],
    )
    assert values_of(read(path, sheet="old"), "indication") == ["Acne"]
    with pytest.raises(InputError, match=r"gives the indication\. The sheet 'Now'"):
        read(workbook(["Use", "Ph.", "State"], ROW, edit=hide_a_better_one))


@pytest.mark.parametrize(
    ("header", "values", "question"),
    [
        ("phase1_start", ["14-11-30", "15-03-25"], "date_order year-first"),
        ("phase1_start", ["03/25/2015", "01.02.2015"], r"'01.02.2015' \(row 3\)"),
        ("Peak Sales", ["$450M", "$9,500.0", "$12,000"], r"and not '\$9,500.0' \(row 3\), '\$12,000'"),
        ("Status", [1, 0], "no known status: '1'"),
        ("Status", ["1", "Failed"], "no known status: '1'"),
    ],
)
def test_what_could_mean_two_things_is_a_question(header, values, question):
    with pytest.raises(InputError, match=question):
        with_column(header, values)


def test_the_answers_to_those_questions_are_taken():
    assert values_of(with_column("phase1_start", ["14-11-30"], date_order="year-first"), "phase1_start") == [
        pd.Timestamp("2014-11-30")
    ]
    sales = with_column("Peak Sales", ["$1.2bn", "$9,500", "$12,000"], money_unit="$M")
    assert values_of(sales, "peak_sales") == [1200, 9500, 12000]
    codes = with_column("Status", [1, 0], status_values={1: "succeeded", 0: "failed"})
    assert values_of(codes, "status") == ["succeeded", "failed"]


@pytest.mark.parametrize(
    ("cells", "question"),
    [
        ([(450, '"$"#,##0'), (450, "[$€-407]#,##0"), (450, "[$¥-411]#,##0")], r"mixes currencies: \$ and ¥ and €"),
        ([(0.45, "0%"), 45], r"mixes percentages with other numbers: '45' \(row 3\)"),
    ],
)
def test_a_cells_format_is_its_unit(workbook, cells, question):
    with pytest.raises(InputError, match=question):
        read(workbook([*HEADER, "Share"], *([*ROW, cell] for cell in cells)))


def test_one_format_gives_the_unit_and_keeps_the_value(workbook):
    sheet = read(workbook([*HEADER, "Cost", "Share"], [*ROW, (12_345_000, '[$€-407]0.0,,"M"'), (0.1234, "0%")]))
    assert (values_of(sheet, "cost"), values_of(sheet, "share")) == ([12.345], [0.1234])
    assert sheet.declared["cost"].unit == "€M"


def test_ranges_among_numbers_are_blank_and_named():
    sheet = with_column("Patients", ["450", ">1000", "100-200", "~300"])
    assert values_of(sheet, "patients") == [450, None, None, None]
    assert "'>1000' (row 3), '100-200' (row 4), '~300' (row 5)" in sheet.remarks[0]


@pytest.mark.parametrize(
    ("header", "name", "millions", "unit"),
    [
        ("Cost ($M)", "cost", 20, "$M"),
        ("Value, EUR bn", "value", 20_000, "€M"),
        ("Phase II Cost (£000)", "phase2_cost", 0.02, "£M"),
        ("peak_sales_usd_m", "peak_sales", 20, "$M"),
        ("Cost \uff08$M\uff09", "cost", 20, "$M"),
    ],
)
def test_a_header_gives_the_unit(header, name, millions, unit):
    sheet = with_column(header, ["20"])
    assert (values_of(sheet, name), sheet.declared[name].unit) == ([millions], unit)


def test_a_phase_above_a_header_belongs_to_it(workbook):
    rows = [None, None, None, "Phase III", None, None], [*HEADER, "Cost", "Result", "Sites"], [*ROW, 5, "Good", 3]
    sheet = read(workbook(*rows, edit=lambda sheet: sheet.merge_cells("D1:E1")))
    assert sheet.columns["name"].tolist()[3:] == ["phase3_cost", "phase3_result", "sites"]


def test_phases_below_a_header_belong_to_it(workbook):
    def merge(sheet):
        for cells in ("A1:A2", "B1:B2", "C1:C2", "D1:E1"):
            sheet.merge_cells(cells)

    days = [dt.datetime(2010, 2, 1), dt.datetime(2012, 3, 1)]
    sheet = read(workbook([*HEADER, "Start date"], [None] * 3 + ["Phase I", "Phase II"], [*ROW, *days], edit=merge))
    assert sheet.listed.iloc[0][["phase1_start", "phase2_start"]].tolist() == days


def test_a_number_that_is_formatted_as_an_impossible_date_does_not_crash(workbook):
    sheet = read(workbook([*HEADER, "Size"], [*ROW, 100], [*ROW, (-(10**12), "yyyy-mm-dd")]))
    assert values_of(sheet, "size") == [100, None]


def test_a_stray_cell_in_the_far_corner_costs_nothing(workbook):
    sheet = read(workbook(HEADER, ROW, edit=lambda sheet: sheet.cell(1_048_576, 16_384, "x")))
    assert (len(sheet.listed), sheet.left_out["row"].tolist()) == (1, [1_048_576])


def test_ordinary_files_read(text_file):
    assert len(read(text_file("Disease,Phase,Status,Summary", "Gout,I,Failed," + "x y " * 100_000)).listed) == 1
    shares = read(text_file("Disease,Phase,Status,Share (%),Share ($)", "Gout,I,Failed,2,3"))
    assert shares.columns["name"].tolist()[3:] == ["share_pct", "share_usd"]
    noted = read(
        text_file("Disease,Phase,Status", "Gout,I,Failed", "", "Source: a vendor, 2024, all, rights, reserved")
    )
    assert (len(noted.listed), noted.left_out["row"].tolist()) == (1, [4])


def test_what_a_vendor_calls_xls_is_read_or_named_for_what_it_is(text_file):
    assert len(read(text_file("Disease\tPhase\tStatus", "Gout\tI\tFailed", name="export.xls")).listed) == 1
    with pytest.raises(InputError, match=r"web page.*save it as \.xlsx"):
        read(text_file("<table><tr><td>Disease</td></tr></table>", name="export.xls"))
