"""The registry's API on loopback, as its specification describes it, with faults on demand."""

import json
import threading
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

PAGING = {"countTotal", "pageSize", "pageToken"}
PARAMETERS = PAGING | {"format", "fields", "filter.advanced", "query.cond", "query.spons"}


class Registry(ThreadingHTTPServer):
    """Serves `studies`, a sequence of records, whatever the search.

    `faults` maps the number of a request for studies, from 1, to a function of the `Reply` and the right page.
    """

    def __init__(self, studies, page_size=1000):
        super().__init__(("127.0.0.1", 0), Reply)
        self.studies, self.page_size, self.day = studies, page_size, "2024-05-06"
        self.address = f"http://127.0.0.1:{self.server_port}/api/v2"
        self.faults, self.requests, self.times = {}, [], []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def page(self, query):
        """A token is good only for the query and the day that it was given for."""
        search = zlib.crc32(repr((self.day, sorted(item for item in query.items() if item[0] not in PAGING))).encode())
        given, start = map(int, query.get("pageToken", f"{search}-0").split("-"))
        if given != search or query.keys() - PARAMETERS:
            return None
        end = start + min(int(query.get("pageSize", 10)), self.page_size)
        fields = _tree(query["fields"].split(",")) if "fields" in query else {}
        page = {"studies": [_only(fields, study) for study in self.studies[start:end]]}
        if query.get("countTotal") == "true" and "pageToken" not in query:
            page["totalCount"] = len(self.studies)
        return page | ({"nextPageToken": f"{search}-{end}"} if end < len(self.studies) else {})


class Reply(BaseHTTPRequestHandler):
    def do_GET(self):
        registry, url = self.server, urlsplit(self.path)
        registry.times.append(time.monotonic())
        if url.path == "/api/v2/version":
            return self.send({"apiVersion": "2.0.3", "dataTimestamp": f"{registry.day}T09:00:05"})
        if url.path != "/api/v2/studies":
            return self.send(b"Not found", 404)
        self.query = dict(parse_qsl(url.query))
        registry.requests.append((self.query, dict(self.headers)))
        if (page := registry.page(self.query)) is None:
            return self.send(b"Incorrect parameters", 400)
        return registry.faults.get(len(registry.requests), Reply.send)(self, page)

    def send(self, content, status=200, headers=None):
        body = content if isinstance(content, bytes) else json.dumps(content).encode()
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _tree(paths):
    tree = {}
    for path in paths:
        branch = tree
        for key in path.split("."):
            branch = branch.setdefault(key, {})
    return tree


def _only(fields, value):
    if fields and isinstance(value, list):
        return [_only(fields, item) for item in value]
    if fields and isinstance(value, dict):
        return {key: _only(fields[key], item) for key, item in value.items() if key in fields}
    return value
