import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pandas as pd
import pytest

from analysis import Study
from analysis.data import cohorts, periods
from analysis.data.labels import phase_rows
from analysis.data.pharmaprojects import SOURCE, load_pharmaprojects
from analysis.data.pharmaprojects.files import Release, fetch_files
from analysis.data.pharmaprojects.snapshots import read_exports
from analysis.errors import InputError

RELEASE = Release("owner", "repo", "abc", {"lists/one.tsv": hashlib.sha256(b"content").hexdigest()})


@pytest.fixture(scope="module")
def table(public_data):
    return load_pharmaprojects()


def test_rows_read_and_left_out_add_up_to_the_published_counts(table):
    export = read_exports(fetch_files())[-1]
    left_out = phase_rows(export.loc[table.left_out["row"] - 2], SOURCE.phase3_ends_at)
    rows = pd.concat([table.rows, left_out])
    counts = pd.crosstab(rows["status"], rows["phase"])[["I", "II", "III"]]
    assert counts.T.to_dict("list") == {
        "succeeded": [11870, 3597, 1816],
        "failed": [2900, 4743, 788],
        "ongoing": [2048, 3530, 993],
    }
    assert table.left_out["reason"].value_counts()["no indication"] == 164


def test_the_cohorts_have_the_known_sizes(table):
    first, second = (
        pd.crosstab(rows["fate"], rows["phase"])
        for rows in map(cohorts.cohort, table.snapshots, [table.snapshots[1], table], strict=True)
    )
    assert first.loc["partly_stopped"].sum() == 2486
    assert {"failed", "stopped_unphased"}.isdisjoint(first.index)
    assert second.loc[["succeeded", "failed"]].sum().tolist() == pytest.approx([700, 915, 140], abs=40)
    assert second.loc["moved_back"].tolist() == pytest.approx([90, 195, 71], abs=5)


def test_the_outcomes_of_the_last_period_are_of_projects_that_ran_in_it(table):
    rows = periods.decided_in(table, periods.recent_period(table))
    assert len(rows) == pytest.approx(2000, abs=50)
    assert not rows["project_id"].isin(["HMGCR / Hypercholesterolemia", "INSR / Diabetes Mellitus, Type 1"]).any()


def test_no_earlier_snapshot_sees_what_describes_2022(table):
    assert set(SOURCE.columns) <= set(table.rows)
    assert all(set(SOURCE.columns).isdisjoint(snapshot.rows) for snapshot in table.snapshots)


def test_bart_and_hist_score_what_is_known_of_this_data(table):
    study = Study(table, phases="III", repeats=3, jobs=1)
    aucs = study.baselines().query("metric == 'auc'").set_index("model")["mean"]
    assert aucs[["BART", "HIST"]].tolist() == pytest.approx([0.83, 0.72], abs=0.03)
    assert study.audit.excluded().empty


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server on loopback, and the file that it serves."""
    monkeypatch.delenv("PHASEBOOK_DATA_DIR", raising=False)
    monkeypatch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    served = tmp_path / "owner/repo/abc/data/lists/one.tsv"
    served.parent.mkdir(parents=True)
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as http:
        threading.Thread(target=http.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}", served
        http.shutdown()


def test_a_file_is_downloaded_once(server):
    address, served = server
    served.write_bytes(b"content")
    path = fetch_files(address, (RELEASE,))["one"]
    served.unlink()
    assert fetch_files(address, (RELEASE,))["one"].read_bytes() == path.read_bytes() == b"content"


@pytest.mark.parametrize("content", [None, b"altered"])
def test_a_failed_download_says_which_files_to_put_where(server, content):
    address, served = server
    if content:
        served.write_bytes(content)
    with pytest.raises(InputError, match=r"(?s)Save these files under .*cache.*one\.tsv\s+from http://127"):
        fetch_files(address, (RELEASE,))
