"""Take a query's studies from the API page by page. Each page is kept on disk, so that an import can resume."""

import json
import shutil
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.atomic import writing
from analysis.data.ctgov import api_json, store
from analysis.data.ctgov.client import Client, RefusedError
from analysis.data.ctgov.records import IncompleteError, Studies
from analysis.errors import InputError
from analysis.workers import Listener

DRUG_TRIALS = (
    "AREA[StudyType]INTERVENTIONAL AND AREA[InterventionType](DRUG OR BIOLOGICAL OR GENETIC OR COMBINATION_PRODUCT)"
)
PAGE_SIZE = 1000  # the API's most
_PLAN, _MARK = "plan.json", "page.json"


@dataclass(frozen=True)
class Query:
    """The registry's drug trials, or those that match searches in its own syntax."""

    condition: str | None = None
    sponsor: str | None = None
    advanced: str | None = None

    @property
    def filters(self) -> tuple[str, ...]:
        searches = {"condition": self.condition, "sponsor": self.sponsor, "record": self.advanced}
        return tuple(f"trials whose {what} matches {text}" for what, text in searches.items() if text)

    @property
    def parameters(self) -> dict[str, str]:
        searches = {"query.cond": self.condition, "query.spons": self.sponsor}
        return {name: text for name, text in searches.items() if text} | {
            "filter.advanced": f"{DRUG_TRIALS} AND ({self.advanced})" if self.advanced else DRUG_TRIALS,
            "fields": ",".join(api_json.FIELDS),
            "pageSize": str(PAGE_SIZE),
            "countTotal": "true",
        }


class StaleError(InputError):
    """The pages in hand cannot be made into a whole snapshot."""


def fetch(client: Client, query: Query, scratch: Path, report: Listener) -> Studies:
    """All of the query's studies, from one day's data. `scratch` holds the pages, for the caller to remove."""
    try:
        return _fetch(client, query, scratch, report)
    except StaleError:  # to be expected once, as the registry is updated on every working day
        return _fetch(client, query, scratch, report)


def _fetch(client: Client, query: Query, scratch: Path, report: Listener) -> Studies:
    day, version = _version(client)
    _begin(
        scratch, {"format": store.FORMAT, "address": client.address, "version": [str(day), version]} | query.parameters
    )
    try:
        marks = _all_pages(client, query, scratch, report)
        if _version(client)[1] != version:
            raise StaleError("the registry was updated during the import")
        studies = Studies.of(
            (store.load_tables(scratch / str(page)) for page in range(len(marks))), None, query.filters
        )
        if len(studies) != marks[0]["total"]:
            raise StaleError(f"it announced {marks[0]['total']:,} studies and sent {len(studies):,}")
    except (StaleError, IncompleteError) as error:
        shutil.rmtree(scratch)
        raise type(error)(f"Cannot import from {client.address}: {error}.") from None
    return replace(studies, known_at=max(day, studies.known_at))


def _version(client: Client) -> tuple[pd.Timestamp, Any]:
    """The day of the registry's data, which is today unless it says, and all that it says of its version."""
    version = client.get("version")
    try:
        day = version.get("dataTimestamp", date.today().isoformat())[:10]
        return pd.to_datetime(day, format="%Y-%m-%d"), version
    except AttributeError, TypeError, ValueError:
        raise InputError(f"{client.address} does not give the date of its data as version 2 of the API does.") from None


def _begin(scratch: Path, plan: dict[str, Any]) -> None:
    """Pages that are there already are kept only if they are of the same query and of the same day's data."""
    text, path = json.dumps(plan), scratch / _PLAN
    if not (path.is_file() and path.read_text(encoding="utf-8") == text):
        shutil.rmtree(scratch, ignore_errors=True)
        with writing(path) as draft:
            draft.write_text(text, encoding="utf-8")


def _all_pages(client: Client, query: Query, scratch: Path, report: Listener) -> list[dict[str, Any]]:
    """Each page's mark: its number of `studies`, the `next` page's token, and on the first the `total`."""
    marks: list[dict[str, Any]] = []
    tokens: list[str | None] = [None]
    while not marks or tokens[-1]:
        page = scratch / str(len(marks))
        if not page.exists():
            _save_page(client, query, tokens[-1], page)
        marks.append(json.loads((page / _MARK).read_bytes()))
        if (token := marks[-1]["next"]) and token in tokens:
            raise StaleError("its pages run in a circle")
        tokens.append(token)
        report("Studies", sum(mark["studies"] for mark in marks), marks[0]["total"])
    return marks


def _save_page(client: Client, query: Query, token: str | None, page: Path) -> None:
    try:
        reply = client.get("studies", query.parameters | ({"pageToken": token} if token else {}))
    except RefusedError:
        if token:
            raise StaleError("it no longer accepts the token of the next page") from None
        raise
    try:
        if not (isinstance(reply, dict) and "studies" in reply and (token or isinstance(reply.get("totalCount"), int))):
            raise InputError("a page lacks `studies` or `totalCount`")
        tables = api_json.read_studies(api_json.studies_in(reply))
    except InputError as error:
        raise InputError(f"Cannot read the reply of {client.address}: {error}. The API may have changed.") from None
    mark = {"studies": len(reply["studies"]), "next": reply.get("nextPageToken"), "total": reply.get("totalCount")}
    with writing(page) as draft:
        store.save_tables(tables, draft)
        (draft / _MARK).write_text(json.dumps(mark), encoding="utf-8")
