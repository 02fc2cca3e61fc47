"""The guarantee: changing anything that became known after a date changes no forecast made for that date."""

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import Study
from analysis.data.events import Attempts
from analysis.data.history import as_of
from analysis.data.labels import phase_rows
from analysis.data.table import ProjectTable
from analysis.data.visibility import known

TODAY = pd.Timestamp("2022-12-31")
STAGES = np.array(["I", "II", "III", "filed"])
SEEDS = st.integers(0, 2**16)
DAYS = st.dates(pd.Timestamp("2012").date(), pd.Timestamp("2021").date()).map(pd.Timestamp)


def days(rng, n, most):
    return pd.to_timedelta(rng.integers(1, most, n), unit="D")


def world(seed, future, date, n):
    """A file of projects. All up to `date` is drawn from `seed`, and all after it from `future`."""
    past, later = np.random.default_rng(seed), np.random.default_rng([seed, future])

    def happening(after, most):
        planned = after + days(past, n, most)
        return planned.where(planned <= date, after.clip(lower=date) + days(later, n, 900))

    start = happening(pd.Series([pd.Timestamp("2004")] * n), 6500)
    file = pd.DataFrame({"project_id": [f"P{i}" for i in range(n)]})

    def fact(known_on, draw):
        return pd.Series(draw(past)).where(known_on <= date, draw(later))

    for name, values in {"indication": 6, "company": 9, "mechanism": 12, "molecule": n // 2}.items():
        file[name] = name + fact(start, lambda rng, values=values: rng.integers(values, size=n)).astype("str")
    file["quality"] = fact(start, lambda rng: rng.normal(size=n))
    granted = happening(start, 4000)
    file["orphan"], file["orphan_date"] = granted <= TODAY, granted.where(granted <= TODAY)
    file["cost"], file["value"] = later.uniform(1, 99, (2, n))

    alive, file["status"] = start <= TODAY, "ongoing"
    for number in (1, 2, 3):
        end = happening(start, 1200)
        passed = fact(end, lambda rng: rng.normal(size=n)) + file["quality"] > -0.3
        file[f"phase{number}_start"] = start.where(alive)
        file[f"phase{number}_result"] = fact(end, lambda rng: rng.normal(size=n)).where(alive)
        over = alive & (end <= TODAY)
        file.loc[alive, "phase"] = STAGES[number - 1 + (over & passed)[alive]]
        file.loc[over & ~passed, "status"] = "failed"
        file.loc[alive, "outcome_date"] = end.where(over)
        alive, start = over & passed, end
    return file.dropna(subset="phase")


@settings(max_examples=12)
@given(SEEDS, DAYS)
def test_a_model_is_handed_the_same_past_whatever_came_after(seed, date):
    one, other = (
        ProjectTable(phase_rows(world(seed, future, date, 50), "filing"), known_at=TODAY) for future in (1, 2)
    )
    assert one.fingerprint != other.fingerprint
    assert known(as_of(one, date)).fingerprint == known(as_of(other, date)).fingerprint


def test_and_it_makes_the_same_forecast(tmp_path, monkeypatch):
    date, forecasts = pd.Timestamp("2018-06-30"), []
    for future in (1, 2):
        monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path / str(future)))
        table = Study(world(0, future, date, 900), known_at=TODAY.date()).table
        forecasts.append(Study(as_of(table, date), jobs=1).forecast())
    assert forecasts[0].groupby("phase")["p_success"].std().max() > 0.05
    pd.testing.assert_frame_equal(*forecasts)


@settings(max_examples=12)
@given(SEEDS, DAYS)
def test_later_trials_change_nothing_either(seed, date):
    def table(future):
        trials = phase_rows(world(seed, future, date, 120), "filing")
        trials = trials.assign(project_id=trials["molecule"])  # so that a project has several trials in a phase
        events = Attempts(trials[["project_id", "phase", "status", "phase_start", "outcome_date", "quality"]])
        return ProjectTable(events.rows(), known_at=TODAY, events=events)

    assert known(as_of(table(1), date)).fingerprint == known(as_of(table(2), date)).fingerprint
