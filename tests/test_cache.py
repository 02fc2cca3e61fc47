"""The cache's key covers all that could change a result, and damage is a miss."""

import os
from dataclasses import replace

import pytest

from analysis import Study, cache
from analysis.data.simulator import simulate
from analysis.errors import InputWarning
from analysis.experiment import Experiment
from analysis.validation import units
from analysis.validation.workbench import Recipe

TABLE = simulate(n_projects=300).table


def key(table=TABLE, **settings):
    study = Study(table, **settings)
    split, recipe = study.comparison.splits(1)[0], Recipe(study.comparison.bart)
    return repr(study.experiment.key(units.fit_split, split, recipe))


@pytest.mark.parametrize(
    "setting",
    [
        {"seed": 1},
        {"validation_share": 0.2},
        {"bart_engine": "pymc"},
        {"drop_columns": "route"},
        {"column_known": {"route": "export"}},
    ],
)
def test_a_setting_that_matters_changes_the_key(setting):
    assert key(**setting) != key()


def test_the_key_follows_the_datas_content_and_nothing_incidental():
    rows = TABLE.rows.copy()
    rows.loc[7, "competitors"] += 1
    assert key(replace(TABLE, rows=rows)) != key()
    assert key(replace(TABLE, snapshots=(TABLE,))) != key()
    assert key(replace(TABLE, rows=TABLE.rows[::-1]), jobs=1, repeats=25, models="RF") == key()


def test_code_and_library_versions_change_the_fingerprint(tmp_path, monkeypatch):
    fingerprint = cache.code_fingerprint.__wrapped__
    (tmp_path / "exhibits").mkdir()
    seen = [fingerprint(tmp_path)]
    (tmp_path / "exhibits" / "style.py").write_text("blue = 1")
    assert fingerprint(tmp_path) == seen[0]
    (tmp_path / "model.py").write_text("trees = 1")
    seen.append(fingerprint(tmp_path))
    monkeypatch.setattr(cache, "version", lambda name: "99")
    assert len({*seen, fingerprint(tmp_path)}) == 3


def test_another_fingerprint_misses(tmp_path, monkeypatch):
    store = cache.Cache(tmp_path)
    assert [store.fetch("key", lambda n=n: n) for n in (1, 2)] == [1, 1]
    monkeypatch.setattr(cache, "code_fingerprint", lambda: "other")
    assert store.fetch("key", lambda: 3) == 3


@pytest.mark.parametrize("damage", [lambda b: b"", lambda b: b[:-3], lambda b: b[:20] + bytes([b[20] ^ 1]) + b[21:]])
def test_a_damaged_file_is_computed_again(tmp_path, damage):
    store = cache.Cache(tmp_path)
    store["key"] = list(range(100))
    (path,) = store.folder.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert store.fetch("key", lambda: "fresh") == store["key"] == "fresh"


def add_column(rows):
    rows["mine"] = rows["status"] == "succeeded"


def set_cells(rows):
    rows.loc[:, "competitors"] = 0.0


def write_to_buffer(rows):
    rows["competitors"].array[:] = 0.0


@pytest.mark.parametrize("edit", [add_column, set_cells, write_to_buffer])
def test_no_edit_to_a_frame_changes_what_a_key_means(edit):
    given = TABLE.rows
    study = Study(TABLE.with_rows(given))
    fingerprint, before = study.table.fingerprint, study.table.rows.copy()
    for rows in (given, study.table.rows, study.experiment.table.rows, study.table.ongoing(), study.table.decided("I")):
        edit(rows)
    assert study.table.rows.equals(before)
    assert replace(study.table).fingerprint == fingerprint


def seed_of(experiment):
    return experiment.settings.seed


def test_a_cached_function_sees_only_the_settings_in_its_key(tmp_path):
    one, two = (Experiment(TABLE, Study(TABLE, seed=seed).settings, cache.Cache(tmp_path)) for seed in (1, 2))
    assert [experiment.cached(seed_of, uses=["seed"]) for experiment in (one, two)] == [1, 2]
    with pytest.raises(AttributeError, match="seed"):
        one.cached(seed_of)


def test_the_least_recently_used_results_go_first(tmp_path):
    store = cache.Cache(tmp_path, max_bytes=10_000)
    for number in range(30):
        store[number] = os.urandom(1000)
        for path in store.folder.iterdir():  # a second passes, whatever the file system's clock can tell apart
            os.utime(path, (path.stat().st_mtime - 1,) * 2)
        assert store[0]
    assert sum(path.stat().st_size for path in store.folder.iterdir()) <= 10_000
    assert [store.fetch(number, bytes) != b"" for number in (0, 29, 25, 1)] == [True, True, True, False]


def test_work_goes_on_without_a_cache_that_cannot_be_written(tmp_path):
    (tmp_path / "taken").touch()
    with pytest.warns(InputWarning, match="Cannot write to the cache.*PHASEBOOK_CACHE_DIR"):
        assert cache.Cache(tmp_path / "taken").fetch("key", lambda: 5) == 5
