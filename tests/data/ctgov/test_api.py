import json
import os
import subprocess
import sys
import threading
from itertools import pairwise

import pytest
import yaml

from analysis.data import ctgov
from analysis.data.ctgov import api_json, client, folder, records
from analysis.data.ctgov.client import Client
from analysis.data.ctgov.paging import DRUG_TRIALS, Query, fetch
from analysis.errors import InputError
from tests.commands import phasebook
from tests.data.ctgov.invented import study
from tests.data.ctgov.server import Registry

IDS = [f"NCT0000000{number}" for number in range(1, 6)]


@pytest.fixture
def registry(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Registry([study(number) for number in range(1, 6)], page_size=3) as server:
        yield server


@pytest.fixture
def take(registry, tmp_path):
    def run(query=None, report=lambda *_: None, **options):
        with Client(registry.address, **{"pause": 0} | options) as api:
            return fetch(api, query or Query(), tmp_path / "pages", report)

    return run


def status(code, **headers):
    return lambda reply, page: reply.send(b"No", code, headers)


def changed(change):
    return lambda reply, page: reply.send(page | change)


def silence(reply, page):
    reply.server.closing.wait(30)


def ids(studies):
    return studies.studies["nct_id"].tolist()


def test_pages_are_followed_and_dated_by_the_registry(take):
    progress = []
    studies = take(report=lambda *step: progress.append(step[1:]))
    assert (ids(studies), f"{studies.known_at:%F}", studies.filters) == (IDS, "2024-05-06", ())
    assert progress == [(3, 5), (5, 5)]


def test_the_fields_that_are_asked_for_are_all_that_is_read(take, registry):
    whole = ctgov.Studies.of([api_json.read_studies(registry.studies)]).tables()
    assert all(len(table) and table.equals(whole[name]) for name, table in take().tables().items())


def test_an_empty_page_is_not_the_end(take, registry):
    registry.faults[2] = lambda reply, page: reply.send(
        {"studies": [], "nextPageToken": reply.query["pageToken"].replace("-", "-0")}
    )
    assert ids(take()) == IDS


@pytest.mark.parametrize(
    "fault",
    [
        pytest.param(status(429), id="429"),
        pytest.param(status(500), id="500"),
        pytest.param(status(503, **{"Retry-After": "Wed, 21 Oct 2015 07:28:00 GMT"}), id="503"),
        pytest.param(silence, id="time-out"),
        pytest.param(lambda reply, page: None, id="closed at once"),
        pytest.param(lambda reply, page: reply.send(b'{"studies": [', headers={"Content-Length": 99}), id="cut"),
        pytest.param(lambda reply, page: reply.send(b"<html>Maintenance</html>"), id="a web page"),
    ],
)
def test_a_passing_fault_is_retried(take, registry, fault):
    registry.faults, registry.page_size = {1: fault}, 5
    assert ids(take(timeout=1)) == IDS
    assert registry.requests[0] == registry.requests[1]


def test_requests_keep_their_distance_and_obey_retry_after(take, registry):
    registry.faults[1] = status(429, **{"Retry-After": "1"})
    take(pause=0.2)
    gaps = [later - earlier for earlier, later in pairwise(registry.times)]
    assert gaps[1] >= 1
    assert sum(gaps[2:]) >= 0.2 * (len(gaps[2:]) - 1) > 0


def test_a_lasting_fault_ends_the_import_and_the_next_goes_on(take, registry):
    registry.faults = dict.fromkeys(range(2, 2 + client.ATTEMPTS), status(502))
    with pytest.raises(InputError, match="answered 502"):
        take()
    assert ids(take()) == IDS
    assert sum("pageToken" not in query for query, _ in registry.requests) == 1


@pytest.mark.parametrize(("code", "message"), [(400, "refused the query: No"), (403, "403"), (302, "302")])
def test_a_refusal_is_not_retried(take, registry, code, message):
    registry.faults[1] = status(code, Location=f"{registry.address}/studies")
    with pytest.raises(InputError, match=message):
        take()
    assert len(registry.requests) == 1


@pytest.mark.parametrize("change", ["day", "query"])
def test_pages_of_another_day_or_query_are_not_resumed(take, registry, change):
    registry.faults[2] = status(403)
    with pytest.raises(InputError):
        take()
    registry.studies = registry.studies[1:]
    registry.day = "2024-05-07" if change == "day" else registry.day
    assert ids(take(Query(condition="gout" if change == "query" else None))) == IDS[1:]


@pytest.mark.parametrize("page", [1, 2])
def test_an_update_during_the_import_starts_it_again(take, registry, page):
    def update(reply, old_page):
        registry.day, registry.studies = "2024-05-07", registry.studies[::-1]
        reply.send(old_page)

    registry.faults[page] = update
    studies = take()
    assert (ids(studies), f"{studies.known_at:%F}") == (IDS, "2024-05-07")


def test_fewer_studies_than_announced_are_no_snapshot(take, registry):
    registry.faults = dict.fromkeys([1, 2], changed({"nextPageToken": None}))
    with pytest.raises(InputError, match="announced 5 studies and sent 3"):
        take()


def test_pages_in_a_circle_end(take, registry):
    registry.faults = dict.fromkeys([2, 4], lambda r, page: r.send(page | {"nextPageToken": r.query["pageToken"]}))
    with pytest.raises(InputError, match="circle"):
        take()


@pytest.mark.parametrize(
    ("modules", "message"),
    [
        ({"designModule": {"phases": "PHASE2"}}, "NCT00000001, `protocolSection.designModule.phases`"),
        ({"designModule": {"phases": ["PHASE2B"]}}, "NCT00000001, the phase 'PHASE2B'"),
        ({"statusModule": {"overallStatus": "PAUSED"}}, "the status 'PAUSED'"),
        ({"statusModule": {"startDateStruct": "2020"}}, "startDateStruct.date"),
        ({"statusModule": {"startDateStruct": {"date": "03/04/2020"}}}, "'03/04/2020' is not a date"),
        ({"conditionsModule": {"conditions": [{"name": "Gout"}]}}, "conditionsModule.conditions"),
        ({"conditionsModule": {"conditions": None, "diseases": ["Gout"]}}, "no study gives its conditions"),
        ({"identificationModule": {"nctId": None}}, "is not an NCT number"),
    ],
)
def test_a_changed_schema_is_named(take, registry, modules, message):
    registry.studies = [study(1, **modules)]
    with pytest.raises(InputError, match=message):
        take()


@pytest.mark.parametrize("page", [[], {"results": []}, {"studies": []}, {"studies": [{"id": 1}], "totalCount": 1}])
def test_a_changed_page_is_named(take, registry, page):
    registry.faults[1] = lambda reply, _: reply.send(page)
    with pytest.raises(InputError, match="The API may have changed"):
        take()


def test_a_search_without_results_says_so(take, registry):
    registry.studies = []
    with pytest.raises(InputError, match="there are no studies"):
        take()


def test_only_the_query_is_sent(take, registry, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login someone password invented")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    studies = take(Query(condition="gout & pain", advanced="AREA[Phase]PHASE2 OR AREA[Phase]PHASE3"))
    query, headers = registry.requests[0]
    assert query.keys() == {"query.cond", "filter.advanced", "fields", "pageSize", "countTotal"}
    assert query["query.cond"] == "gout & pain"
    assert query["filter.advanced"] == f"{DRUG_TRIALS} AND (AREA[Phase]PHASE2 OR AREA[Phase]PHASE3)"
    assert headers.keys() == {"Host", "User-Agent", "Accept", "Accept-Encoding", "Connection"}
    assert studies.filters[0] == "trials whose condition matches gout & pain"


def test_a_killed_import_is_no_snapshot_and_resumes(registry, tmp_path):
    waiting = threading.Event()
    registry.faults[2] = lambda reply, page: (waiting.set(), silence(reply, page))
    command = ["import", "--out", "trials", "--api", registry.address, "--pause", "0"]
    program = [sys.executable, "-c", "from analysis.cli import main; main()", *command]
    with subprocess.Popen(program, cwd=tmp_path, env=os.environ, stderr=subprocess.DEVNULL) as running:
        waiting.wait(60)
        running.kill()
    with pytest.raises(InputError, match="did not finish"):
        ctgov.read(tmp_path / "trials")

    registry.faults[3] = status(503)
    done = phasebook(*command, cwd=tmp_path)
    assert "Wrote 5 studies as of 2024-05-06" in done.stdout
    assert "it answered 503" in done.stderr
    assert ["pageToken" in query for query, _ in registry.requests] == [False, True, True, True]
    assert ids(ctgov.read(tmp_path / "trials")) == IDS
    assert not (tmp_path / "trials" / folder.UNFINISHED).exists()


def test_real_records_come_through(take, registry, registry_samples):
    registry.studies = [json.loads(path.read_bytes()) for path in sorted(registry_samples.glob("NCT*.json"))]
    whole = ctgov.Studies.of([api_json.read_studies(registry.studies)]).tables()
    taken = take().tables()
    assert all(table.equals(whole[name]) for name, table in taken.items())
    assert taken["interventions"]["name"].tolist() == [
        given["name"]
        for record in registry.studies
        for given in record["protocolSection"]["armsInterventionsModule"]["interventions"]
    ]


def test_fields_parameters_and_terms_are_the_specifications(registry_samples):
    specification = yaml.safe_load((registry_samples / "openapi-2.0.3.yaml").read_bytes())
    schemas = specification["components"]["schemas"]
    for field in api_json.FIELDS:
        schema = schemas["Study"]
        for key in field.split("."):
            assert key in schema["properties"], field
            child = schema["properties"][key]
            schema = schemas.get(child.get("items", child).get("$ref", "").rpartition("/")[2])
    allowed = {parameter["name"] for parameter in specification["paths"]["/studies"]["get"]["parameters"]}
    assert Query("a", "b", "c").parameters.keys() <= allowed
    assert set(records.STATUSES) == set(schemas["Status"]["enum"])
    assert set(records.PHASES) >= set(schemas["Phase"]["enum"])
    assert "dataTimestamp" in schemas["Version"]["properties"]
