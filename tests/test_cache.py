"""The cache's key covers all that could change a result, and damage is a miss."""

from dataclasses import replace

import pytest

from analysis import Study, cache
from analysis.data.simulator import simulate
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
