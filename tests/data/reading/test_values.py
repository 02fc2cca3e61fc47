"""Phases, statuses, dates, numbers and categories as people type them."""

import datetime as dt

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analysis.data.reading.sheet import read_sheet
from analysis.errors import InputError
from analysis.settings import Settings


def listed(columns, **settings):
    frame = pd.DataFrame({"indication": "Gout", "phase": "I", "status": "failed"} | columns).dropna(
        axis="columns", how="all"
    )
    return read_sheet(frame, Settings(**settings)).listed


def column(name, values, **settings):
    return listed({name: values}, **settings)[name].tolist()


@pytest.mark.parametrize(
    ("phase", "status", "meaning"),
    [
        (2, "Active", "II ongoing"),
        ("PHASE2", "Suspended", "II failed"),
        ("Phase IIIa", "No Development Reported", "III failed"),
        ("I/II", "Completed", "II ongoing"),
        ("PHASE2|PHASE3", "Active, not recruiting", "III ongoing"),
        ("NDA/BLA", "Active", "filed ongoing"),
        ("Pre-registration", "Withdrawn", "filed failed"),
        ("Registered", "Discontinued", "approved succeeded"),
        ("Withdrawn", "Inactive", "approved succeeded"),
        ("Phase III", "Launched", "approved succeeded"),
        ("Discontinued", "Inactive", "unknown failed"),
        ("Pre-clinical", "Active", "preclinical ongoing"),
        ("Abandoned - Phase II", None, "II failed"),
        (None, "Phase 3 (Terminated)", "III failed"),
        (None, "Phase I Clinical Trial", "I ongoing"),
    ],
)
def test_phases_and_statuses(phase, status, meaning):
    assert " ".join(listed({"phase": [phase], "status": [status]}).iloc[0][["phase", "status"]]) == meaning


def test_an_unknown_value_comes_with_the_lines_that_map_it():
    with pytest.raises(InputError, match=r"(?s)'Paused' \(row 3\).*status_values:\n  \"Paused\": skip"):
        column("status", ["Active", "Paused"])
    assert column("status", ["Active", "Paused"], status_values={"paused": "failed"}) == ["ongoing", "failed"]
    assert column("status", ["Active", "Paused"], status_values={"Paused": "skip"}) == ["ongoing"]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"status": ["Withdrawn"]}, "'Withdrawn' stands beside a phase"),
        ({"status": ["Launched"]}, "contradict each other in rows 2"),
        ({"phase": ["12"]}, "no known phase"),
        ({"outcome_date": ["01/02/2020", "03/04/2020"]}, "-p date_order day-first"),
        ({"outcome_date": ["13/02/2020", "02/13/2020"]}, "mixes day-first dates"),
        ({"outcome_date": ["2020-02-30"]}, r"not dates: '2020-02-30' \(row 2\)"),
        ({"cost": ["1,234", "2,500"]}, "-p decimal point"),
        ({"cost": ["$1", "€2"]}, "mixes currencies"),
        ({"cost": ["45%", "30"]}, "mixes percentages"),
        ({"cost": [*"23456", "lots"]}, r"but also 'lots' \(row 7\)"),
    ],
)
def test_what_is_ambiguous_is_never_guessed(columns, message):
    with pytest.raises(InputError, match=message):
        listed(columns)


@given(
    st.dates(dt.date(1970, 1, 2), dt.date(2025, 12, 31)),
    st.sampled_from(
        [
            "%Y-%m-%d",
            "%Y/%m/%d",
            "%d.%m.%Y",
            "%m/%d/%Y",
            "%d/%m/%y",
            "%d-%b-%y",
            "%B %d, %Y",
            "%Y%m%d",
            "%Y-%m-%dT08:30:00Z",
            "%A, %d %B %Y",
        ]
    ),
)
def test_any_day_in_any_spelling(day, spelling):
    days = [day, dt.date(1999, 5, 25)]  # the second settles the order
    assert column("outcome_date", [d.strftime(spelling) for d in days]) == list(map(pd.Timestamp, days))


@pytest.mark.parametrize(
    "text",
    ["2020", 2020.0, "Q1 2020", "2020-Q1", "1Q20", "H1 2020", "Jan 2020", "2020-01", "01/2020", 43831, "43831.5"],
)
def test_periods_and_serials(text):
    assert column("outcome_date", [text]) == [pd.Timestamp("2020-01-01")]


def test_a_setting_settles_the_order_and_a_year_may_follow_a_day_within_it():
    assert column("outcome_date", ["01/02/2020"], date_order="month-first") == [pd.Timestamp("2020-01-02")]
    assert listed({"phase1_start": ["2020-05-04"], "outcome_date": ["2020"]})["outcome_date"].item() == pd.Timestamp(
        "2020-05-04"
    )


@given(st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=5), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_in_any_convention(cents, marks):
    texts = [f"{amount / 100:,.2f}".translate(str.maketrans(",.", marks)) for amount in cents]
    assert column("profit", texts) == [amount / 100 for amount in cents]


@pytest.mark.parametrize(
    ("text", "amount"), [("-1,001.00", -1001), ("1 010,12", 1010.12), ("-2019.05", -2019.05), ("$2019.05", 2019.05)]
)
def test_an_amount_is_no_date_though_its_digits_could_be_one(text, amount):
    assert column("profit", [text]) == [amount]


def test_a_date_is_no_amount_nor_an_amount_a_date():
    assert "visited" not in listed({"visited": ["25 03 2015"]})
    with pytest.raises(InputError, match="not dates"):
        column("outcome_date", ["1,001.00"])


def test_magnitudes_come_out_in_millions():
    assert column("profit", ["$15M", "$1.2bn", "500k", "(2.5M)", "0"]) == [15, 1200, 0.5, -2.5, 0]


def test_categories_hold_several_values_and_codes_stay_text():
    assert column("company", ["Acme;Beta, Inc.", "ACME\nacme", ["Acme", "Zed"]]) == [
        "Acme; Beta, Inc.",
        "Acme",
        "Acme; Zed",
    ]
    assert column("market", ["Crohn's", "Crohn's", "crohn’s"]) == ["Crohn's"] * 3
    assert column("site", ["007", "12"]) == ["007", "12"]


def test_a_feature_cannot_take_a_name_that_the_analyses_use():
    assert listed({"Fate": ["a", "b"]})["own_fate"].tolist() == ["a", "b"]
