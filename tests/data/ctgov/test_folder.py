import json
from dataclasses import replace

import pandas as pd
import pytest

from analysis.data import ctgov
from analysis.data.ctgov import api_json, folder, store
from analysis.errors import InputError
from tests.commands import phasebook
from tests.data.ctgov.invented import study


@pytest.fixture(scope="module")
def two():
    return ctgov.Studies.of([api_json.read_studies([study(1), study(2)])], pd.Timestamp("2024-05-06"))


def test_a_snapshot_comes_back_whole(two, tmp_path):
    back = ctgov.read(folder.add(replace(two, filters=("some",)), tmp_path))
    assert (back.known_at, back.filters) == (two.known_at, ("some",))
    assert all(table.equals(two.tables()[name]) for name, table in back.tables().items())


def test_later_imports_keep_the_earlier_ones(two, tmp_path):
    edited = replace(two, conditions=two.conditions.head(1))
    for studies in (two, two, edited, replace(two, known_at=pd.Timestamp("2023-01-01"))):
        folder.add(studies, tmp_path)
    assert [path.name for path in folder.snapshots(tmp_path)] == ["2023-01-01", "2024-05-06", "2024-05-06.2"]
    assert len(ctgov.read(tmp_path).conditions) == 1
    assert len(ctgov.read(tmp_path / "2024-05-06").conditions) == 4


def test_a_failure_while_writing_leaves_the_folder_as_it_was(two, tmp_path, monkeypatch):
    folder.add(two, tmp_path)
    save = store.save_tables

    def fill_the_disk(tables, path):
        save(tables, path)
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(store, "save_tables", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        folder.add(replace(two, known_at=pd.Timestamp("2025-01-01")), tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["2024-05-06"]


def test_a_folder_takes_one_import_at_a_time_and_one_selection(two, tmp_path):
    folder.add(two, tmp_path)
    with folder.adding_to(tmp_path, ()), pytest.raises(InputError, match="Another import"):
        folder.adding_to(tmp_path, ()).__enter__()
    with pytest.raises(InputError, match="holds all drug trials, and this import is of gout trials"):
        folder.adding_to(tmp_path, ("gout trials",)).__enter__()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("snapshot.json", '{"format": 2}', "Upgrade Phasebook"),
        ("snapshot.json", "{", "Cannot read the snapshot"),
        ("snapshot.json", '{"format": 1, "rows": {}}', "do not have the rows"),
        ("arms.parquet", "", "Cannot read the snapshot"),
    ],
)
def test_a_damaged_or_newer_snapshot_is_refused(two, tmp_path, name, content, message):
    (folder.add(two, tmp_path) / name).write_text(content)
    with pytest.raises(InputError, match=message):
        ctgov.read(tmp_path)


def test_the_command_imports_files(tmp_path):
    (tmp_path / "all.json").write_text(json.dumps([study(1), study(2)]))
    done = phasebook(
        "import", "all.json", "--out", "trials", "--unfiltered", "-p", "known_at", "2023-02-03", cwd=tmp_path
    )
    assert "Wrote 2 studies as of 2023-02-03" in done.stdout
    assert ctgov.read(tmp_path / "trials").filters == ()
    assert "no such file" in phasebook("import", "al.json", "--out", "other", cwd=tmp_path, check=False).stderr
    assert not (tmp_path / "other").exists()
