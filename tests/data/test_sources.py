"""A table from the cache is the one that would be read."""

import pytest

from analysis.data import reading, sources
from analysis.data.export import write_table
from analysis.data.simulator import simulate
from analysis.settings import Settings


@pytest.fixture
def file(tmp_path):
    write_table(simulate(seed=3, n_projects=400).projects, tmp_path / "table.csv")
    return tmp_path / "table.csv"


def load(file, **settings):
    return sources.load_table(Settings(data=str(file), **settings))


def test_a_file_is_read_once_for_any_question(file, monkeypatch):
    first = load(file)
    monkeypatch.delattr(reading, "read_table")
    again = load(file, seed=4, review_success=0.5)
    assert again.rows.equals(first.rows)
    assert again.source == first.source


def test_another_content_or_reading_gives_another_table(file):
    first = load(file)
    assert "company" in load(file, drop_columns=["company"]).withheld.keys() - first.withheld.keys()
    file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-50]))
    assert load(file).n_projects < first.n_projects


def test_the_key_names_every_setting_that_is_read(file, monkeypatch):
    read = set()

    def noting(settings, name):
        read.add(name)
        return object.__getattribute__(settings, name)

    settings = Settings(data=str(file), known_at="2030-01-01", snapshots={"2029": file})
    monkeypatch.setattr(Settings, "__getattribute__", noting)
    sources.load_table(settings)
    assert {"decimal", "keep_columns"} <= read & Settings.model_fields.keys() <= sources.READ_WITH
