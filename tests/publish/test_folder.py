"""The output folder: other people's files, interruptions, and two builds at once."""

import threading
from pathlib import Path

import pytest

from analysis.errors import InputError
from analysis.publish.folder import OutputFolder

FIRST = {"html/index.html": "first", "tables/a.csv": "a", "tables/old.csv": "old"}
SECOND = {"html/index.html": "second", "tables/a.csv": "A", "tables/new.csv": "new"}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def read(out):
    files = (path for path in out.rglob("*") if path.is_file() and ".phasebook" not in path.parts)
    return {path.relative_to(out).as_posix(): path.read_text(encoding="utf-8") for path in files}


def publish(out, files, tell=print):
    folder = OutputFolder(out, tell)
    with folder.locked():
        write(folder.draft, files)
        folder.publish()


def test_only_files_that_phasebook_wrote_are_removed(tmp_path):
    foreign = {"notes.txt": "mine", "html/mine.html": "mine", "tables/mine.csv": "mine"}
    write(tmp_path, foreign)
    publish(tmp_path, FIRST)
    publish(tmp_path, SECOND)
    assert read(tmp_path) == SECOND | foreign


@pytest.mark.parametrize("foreign", ["tables/new.csv", "tables/new.csv/inside.txt"])
def test_a_foreign_file_in_the_way_stops_the_build_before_anything_changes(tmp_path, foreign):
    publish(tmp_path, FIRST)
    write(tmp_path, {foreign: "mine"})
    with pytest.raises(InputError, match=r"new\.csv is in the way"):
        publish(tmp_path, SECOND)
    assert read(tmp_path) == FIRST | {foreign: "mine"}


def test_edits_to_phasebooks_files_are_moved_aside(tmp_path):
    publish(tmp_path, FIRST)
    write(tmp_path, {"tables/a.csv": "my a", "tables/old.csv": "my old"})
    publish(tmp_path, SECOND)
    assert read(tmp_path) == SECOND | {"tables/a.edited-1.csv": "my a", "tables/old.edited-1.csv": "my old"}


def test_out_must_be_a_folder(tmp_path):
    write(tmp_path, {"book": "mine"})
    with pytest.raises(InputError, match="needs a folder"):
        publish(tmp_path / "book", FIRST)


@pytest.mark.parametrize("renames", range(len(SECOND) + 1))
def test_the_next_run_finishes_a_move_that_was_cut_short(tmp_path, monkeypatch, renames):
    publish(tmp_path, FIRST)
    allowed, replace = iter(range(renames)), Path.replace

    def replace_until_killed(path, target):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        return replace(path, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace_until_killed)
        with pytest.raises(KeyboardInterrupt):
            publish(tmp_path, SECOND)
    with OutputFolder(tmp_path, print).locked():
        assert read(tmp_path) == SECOND


def test_a_second_build_waits_for_the_first(tmp_path):
    waiting = threading.Event()
    second = threading.Thread(target=publish, args=(tmp_path, SECOND, lambda message: waiting.set()))
    first = OutputFolder(tmp_path, print)
    with first.locked():
        write(first.draft, FIRST)
        second.start()
        assert waiting.wait(timeout=60)
        first.publish()
        assert read(tmp_path) == FIRST
    second.join()
    assert read(tmp_path) == SECOND
