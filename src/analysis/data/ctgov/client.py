"""Ask the registry's API: one request at a time, at a polite pace, and again after a fault that may pass."""

import time
from collections.abc import Mapping
from importlib.metadata import version
from typing import Any, Self

import requests
import stamina

from analysis.errors import InputError

ADDRESS = "https://clinicaltrials.gov/api/v2"
ATTEMPTS = 8
LONGEST_WAIT = 300  # seconds, whatever `Retry-After` asks for
_PASSING = (408, 429, 500, 502, 503, 504)


class RefusedError(InputError):
    """The API says that the request itself is wrong, so that sending it again cannot help."""


class Client:
    """`pause` is the least time between two requests, and `timeout` the longest silence, both in seconds."""

    def __init__(self, address: str = ADDRESS, pause: float = 1, timeout: float = 60) -> None:
        self.address, self._pause, self._timeout = address.rstrip("/"), pause, timeout
        self._next_request = 0.0
        self._session = requests.Session()
        self._session.headers["User-Agent"] = f"phasebook/{version('phasebook')}"
        self._session.auth = lambda request: request  # or a password from ~/.netrc would be sent

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._session.close()

    def get(self, path: str, parameters: Mapping[str, str] | None = None) -> Any:
        """The reply's JSON."""
        waits = {"wait_initial": self._pause, "wait_jitter": self._pause, "wait_max": 60}
        retrying = stamina.retry(on=_backoff, attempts=ATTEMPTS, timeout=None, **waits)
        try:
            return retrying(self._get)(f"{self.address}/{path}", parameters)
        except requests.RequestException as error:
            if error.response is not None and error.response.status_code == 400:
                raise RefusedError(f"{self.address} refused the query: {error.response.text[:300].strip()}") from None
            raise InputError(f"Cannot import from {self.address}: {describe(error)}.") from None

    def _get(self, url: str, parameters: Mapping[str, str] | None) -> Any:
        time.sleep(max(0, self._next_request - time.monotonic()))
        self._next_request = time.monotonic() + self._pause
        reply = self._session.get(url, params=parameters, timeout=self._timeout, allow_redirects=False)
        if reply.status_code != 200:
            raise requests.HTTPError(response=reply)
        return reply.json()


def describe(error: BaseException) -> str:
    """A failed request in a few words, without its long address."""
    match error:
        case requests.HTTPError(response=requests.Response() as reply):
            return f"it answered {reply.status_code} {reply.reason}"
        case requests.JSONDecodeError():
            return "its reply is not whole JSON"
        case requests.Timeout():
            return "it did not answer in time"
        case requests.exceptions.SSLError():
            return "its certificate is not trusted. Behind a company's proxy, name the proxy's in REQUESTS_CA_BUNDLE"
        case requests.ConnectionError() | requests.exceptions.ChunkedEncodingError():
            return "the connection failed or was cut"
    return str(error)


def _backoff(error: BaseException) -> bool | float:
    """Whether to try again, or after how many seconds if the server says."""
    match error:
        case requests.HTTPError(response=requests.Response() as reply):
            asked = reply.headers.get("Retry-After", "")
            return reply.status_code in _PASSING and (not asked.isdecimal() or float(min(int(asked), LONGEST_WAIT)))
        case requests.exceptions.SSLError():
            return False
    cut = requests.exceptions.ChunkedEncodingError, requests.exceptions.ContentDecodingError
    return isinstance(error, (requests.ConnectionError, requests.Timeout, requests.JSONDecodeError, *cut))
