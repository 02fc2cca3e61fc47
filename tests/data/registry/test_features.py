import pandas as pd
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from analysis.data.history import as_of
from analysis.data.registry.columns import COLUMNS, DESCRIBED
from analysis.data.visibility import known
from tests.data.registry.invented import derived, trial

CUTOFF = pd.Timestamp("2014-06-30")


def test_a_worked_example():
    table = derived(
        trial("betanib", "Gout", 1, "2010", "2011", enrollment=20, p_value=0.01, results_posted="2013"),
        trial("betanib", "Asthma", 2, "2011", "2015", status="TERMINATED", why_stopped="Futility", enrollment=50),
        trial("betanib", "Asthma", 2, "2011", "2012", status="TERMINATED", why_stopped="Funding, not safety"),
        trial("betanib", "Melanoma", 2, "2016", agency_class="OTHER", sponsor="A university"),
        trial("XY-101", "Gout", 2, "2011", sponsor="Borg"),
        trial("betanib", "Gout", 2, "2012-06", allocation="RANDOMIZED", enrollment=90, enrollment_type="ESTIMATED"),
    )
    row = table.rows.set_index(["project_id", "phase"]).loc["betanib | gout", "II"]
    expected = {
        "molecule_trials": (4, 4),
        "molecule_patients": (20, 70),
        "molecule_stops": (0, 2),
        "molecule_setbacks": (0, 1),
        "molecule_academic_trials": (0, 1),
        "molecule_indications": (2, 2),
        "project_positive": (0, 1),
        "company_running": (3, 1),
        "indication_rival_trials": (1, 1),
    }
    assert {name: (row[name], row[f"{name}_now"]) for name in expected} == expected
    assert row[["randomised", "trial_running", "planned_size", "mechanism"]].tolist() == [True, True, 90, "Kinase X"]
    assert not row["mechanism_validated"]  # gammastat was approved three years later
    assert set(table.rows) - set(DESCRIBED) == {
        *("project_id", "molecule", "phase", "status", "phase_start", "outcome_date", "review_status")
    }


def test_no_forecast_sees_the_dictionaries_or_a_trials_final_fields():
    table = derived(trial("betanib", "Gout", 1, "2010", "2011"), trial("XY-101", "Gout", 1, "2010"))
    leaks = {name for name, column in COLUMNS.items() if column.step}
    assert {"mechanism", "product_type", "in_dictionary", "final_size"} <= leaks <= set(table.rows)
    assert not leaks & set(known(table).rows)


def days(first, last):
    return st.dates(pd.Timestamp(first).date(), pd.Timestamp(last).date()).map(str)


def trials(start, posted, end):
    return st.builds(
        trial,
        drugs=st.sampled_from(["XY-101", "XY-101|betanib", "betanib", "ZZ-700|oldplatin", "GM-900", "alphamab"]),
        conditions=st.sampled_from(["Gout", "Gout|Asthma", "Healthy", "Lung Cancer", "NSCLC", "Melanoma"]),
        phase=st.sampled_from([1, "1/2", 2, "2/3", 3]),
        start=start,
        first_posted=posted,
        end=end,
        sponsor=st.sampled_from(["Acme", "Borg"]),
        agency_class=st.sampled_from(["INDUSTRY", "INDUSTRY", "OTHER"]),
        last_updated=st.just("2022-01-01"),
    )


EARLY, RECENT, LATE = days("2005", "2009"), days("2009", CUTOFF), days("2014-07-01", "2021")
ENDINGS = st.fixed_dictionaries(
    {
        "status": st.sampled_from(["COMPLETED", "TERMINATED", "UNKNOWN", "RECRUITING"]),
        "completion": LATE,
        "enrollment": st.integers(1, 500),
        "enrollment_type": st.sampled_from(["ACTUAL", "ESTIMATED"]),
        "why_stopped": st.sampled_from(["Futility", "Funding"]),
    }
)
RESULTS = st.fixed_dictionaries({"results_posted": LATE, "p_value": st.sampled_from([0.01, 0.5])})


@settings(max_examples=7, phases=[Phase.generate])  # an example takes a second, too long to shrink
@given(
    ended=st.lists(trials(EARLY, EARLY | RECENT, RECENT), min_size=2, max_size=6),
    running=st.lists(trials(RECENT, EARLY | RECENT, st.none()), min_size=2, max_size=5),
    data=st.data(),
)
def test_nothing_that_became_known_after_a_date_changes_the_rows_for_that_date(ended, running, data):
    def one_future():
        unknown = trials(LATE, EARLY | LATE, st.none()) | trials(EARLY, LATE, RECENT)
        return [
            trial("QQ-300", "Gout", 1, "2005", "2006"),
            *(past | data.draw(RESULTS) for past in ended),
            *(present | data.draw(ENDINGS) | data.draw(RESULTS) for present in running),
            *data.draw(st.lists(unknown, max_size=6)),
        ]

    one, other = (derived(*one_future()).events.until(CUTOFF).rows() for _ in range(2))
    pd.testing.assert_frame_equal(one, other)


def test_a_rebuilt_day_is_what_an_import_on_that_day_would_have_given():
    past = [trial("XY-101", "Gout", 1, "2008", "2009"), trial("betanib", "Gout", 2, "2008", "2009", enrollment=30)]
    running = trial("XY-101", "Gout", 2, "2010")
    ended = running | {"status": "TERMINATED", "completion": "2016", "last_updated": "2016", "enrollment": 7}
    rebuilt = as_of(derived(*past, ended, trial("betanib", "Gout", 3, "2017")), CUTOFF).rows
    pd.testing.assert_frame_equal(rebuilt, derived(*past, running, today=CUTOFF).rows[rebuilt.columns])
