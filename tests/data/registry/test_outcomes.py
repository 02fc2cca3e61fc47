import pandas as pd
import pytest

from analysis.data.history import as_of
from analysis.description.derivation import Derivation
from tests.data.registry.invented import derived, fates, trial

FIRST = trial("XY-101", "Gout", 1, "2010", "2011")


def on(table, day):
    return table.events.until(pd.Timestamp(day)).outcomes()["status"].tolist()


@pytest.mark.parametrize(("phase", "days"), [(1, 360), (2, 540), (3, 900)])
def test_a_project_fails_on_the_day_that_its_quiet_time_is_up(phase, days):
    table = derived(trial("XY-101", "Gout", phase, "2010", "2012-03-01"))
    day = pd.Timestamp("2012-03-01") + pd.Timedelta(days=days)
    assert table.rows["outcome_date"].item() == day
    assert (on(table, day - pd.Timedelta(days=1)), on(table, day)) == (["ongoing"], ["failed"])


def test_a_later_phase_revives_a_project_from_the_day_that_it_is_posted():
    table = derived(FIRST, trial("XY-101", "Gout", 2, "2014", first_posted="2016-05-01"))
    assert (on(table, "2016-04-30"), on(table, "2016-05-01")) == (["failed"], ["succeeded", "ongoing"])
    assert table.events.outcomes()["decided_by"][0] == "NCT00000002"


@pytest.mark.parametrize(
    "other",
    [
        trial("XY-101", "Gout", 4, "2012"),
        trial("XY-101", "Gout", 2, "2012", status="WITHDRAWN"),
        trial("XY-101", "Gout", 2, "2012", status="NOT_YET_RECRUITING"),
        trial("XY-101", "Gout", 2, "2012", agency_class="OTHER"),
        trial("XY-101", "Gout", 2, "2012", purpose="DIAGNOSTIC"),
        trial("XY-101", "Gout", 3, "2012", title="A roll-over study of XY-101"),
        trial("XY-101", "Asthma", 2, "2012"),
    ],
)
def test_these_trials_pass_no_phase(other):
    assert fates(derived(FIRST, other))["XY-101 | gout"] == "I failed"


def test_a_stale_record_ends_when_it_was_due_to():
    table = derived(trial("XY-101", "Gout", 1, "2010", "2013", status="UNKNOWN", last_verified="2011"))
    assert table.rows["outcome_date"].item() == pd.Timestamp("2013-12-31") + pd.Timedelta(days=360)


@pytest.mark.parametrize(
    ("rule", "gout", "asthma"), [("by history", "I", "II"), ("earlier", "I", "I"), ("later", "II", "II")]
)
def test_a_combined_phase(rule, gout, asthma):
    trials = trial("XY-101", "Gout", "1/2", "2018"), trial("XY-101", "Asthma", "1/2", "2020")
    found = fates(derived(*trials, combined_phases=rule))
    assert found == {"XY-101 | gout": f"{gout} ongoing", "XY-101 | asthma": f"{asthma} ongoing"}


def test_an_all_comer_trial_is_one_project_that_any_disease_passes():
    trials = trial("XY-101", "Healthy", 1, "2010", "2011"), trial("XY-101", "Gout|Asthma", 2, "2012")
    later = {"XY-101 | gout": "II ongoing", "XY-101 | asthma": "II ongoing"}
    assert fates(derived(*trials)) == later | {"XY-101 | no stated disease": "I succeeded"}
    assert fates(derived(*trials, all_comers="left out")) == later


def test_a_narrower_disease_passes_a_wider_one():
    table = derived(trial("XY-101", "Lung Cancer", 2, "2010", "2011"), trial("XY-101", "NSCLC", 3, "2012"))
    assert table.rows["status"].tolist() == ["succeeded", "ongoing"]


def test_a_skipped_phase_has_no_row_unless_asked_for():
    trials = FIRST, trial("XY-101", "Gout", 3, "2012")
    assert fates(derived(*trials)) == {"XY-101 | gout": "I succeeded, III ongoing"}
    assert fates(derived(*trials, skipped_phases="passed")) == {
        "XY-101 | gout": "I succeeded, II succeeded, III ongoing"
    }


def test_phase_three_passes_only_in_an_approved_indication():
    trials = [
        trial("alphamab", "Melanoma|NSCLC", 3, "2010", "2013"),
        trial("alphamab", "Breast Cancer", 3, "2015", "2018"),
    ]
    rows = derived(*trials).rows.set_index("indication")
    assert rows["status"].to_dict() == {
        "breast carcinoma": "succeeded",
        "melanoma": "succeeded",
        "non-small cell lung cancer": "failed",
    }
    # No earlier than the drug's first approval, nor than a year after the trial.
    assert rows["outcome_date"][["melanoma", "breast carcinoma"]].dt.year.tolist() == [2016, 2019]


def test_trials_after_approval_and_copies_make_no_project():
    table = derived(
        FIRST,
        trial("gammastat", "Gout", 3, "2017"),
        trial("oldplatin", "Melanoma", 2, "2017"),
        trial("ZZ-700", "Breast Cancer", 3, "2017", control="venerumab", sponsor="Borg"),
    )
    assert list(fates(table)) == ["XY-101 | gout"]


def test_silence_after_the_list_of_approvals_ends_is_no_failure():
    ended = trial("XY-101", "Gout", 3, "2020", "2023")
    assert fates(derived(ended, today="2030-01-01")) == {"XY-101 | gout": "III ongoing"}
    assert fates(derived(ended | {"status": "TERMINATED"}, today="2030-01-01")) == {"XY-101 | gout": "III failed"}


def test_a_project_lists_its_trials_as_they_stood():
    stopped = trial("XY-101", "Gout", 2, "2012", "2015", status="TERMINATED", why_stopped="Lack of efficacy")
    table = derived(FIRST, stopped, trial("betanib", "Gout", 1, "2010", "2011"))
    now, then = (view.events.trials("XY-101 | gout").iloc[-1] for view in (table, as_of(table, "2014-01-01")))
    assert now["link"] == "https://clinicaltrials.gov/study/NCT00000002"
    assert (now["status"], now["why_stopped"], then["status"]) == ("terminated", "Lack of efficacy", "running")
    assert then[["end", "why_stopped", "primary_completion"]].isna().all()


def test_the_chapter_counts_every_study_and_moves_with_a_rule():
    table = derived(FIRST, trial("betanib", "Gout", 2, "2012"), trial("betanib", "Gout", 4, "2012"))
    derivation = Derivation(table)
    assert derivation.studies()["studies"].tolist() == [2, 1]
    first = derivation.sensitivity().query("phase == 'I'").set_index("variant")["rate"]
    assert (first["As set"], first["Skipped phases passed"]) == (0, 0.5)
