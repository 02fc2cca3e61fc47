"""Fixtures for all tests."""

import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from playwright.sync_api import sync_playwright

from analysis.bart import IMPORTANCE, INFERENCE

settings.register_profile(
    "seeded", derandomize=True, max_examples=30, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def require():
    """Skip a test whose need is not met, except in CI, where every need must be."""

    def check(available, reason):
        if not available:
            (pytest.fail if os.environ.get("PHASEBOOK_NO_SKIPS") else pytest.skip)(reason)
        return available

    return check


@pytest.fixture(scope="session")
def public_data(require):
    """The folder that holds the public Pharmaprojects files."""
    return Path(require(os.environ.get("PHASEBOOK_DATA_DIR"), "PHASEBOOK_DATA_DIR does not name the public data"))


@pytest.fixture(scope="session", autouse=True)
def cache_dir(tmp_path_factory):
    """Tests never touch the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("cache")
        patch.setenv("PHASEBOOK_CACHE_DIR", str(folder))
        yield folder


@pytest.fixture(scope="module")
def short_chains(tmp_path_factory):
    """Forecasts from shorter chains, in a cache of their own, for tests that do not judge the sampler."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PHASEBOOK_CACHE_DIR", str(tmp_path_factory.mktemp("cache")))
        patch.setitem(INFERENCE, "thin", 1)
        patch.setitem(IMPORTANCE, "n_chains", 3)
        yield


@pytest.fixture(scope="module")
def browser(require):
    chromium = require(shutil.which("chromium"), "chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def offline_page(browser):
    """A page with the network off. Afterwards it fails on any error, or any request to the network."""
    page, faults = browser.new_page(offline=True), []

    def note_failure(request):
        # Leaving a page cancels what it still had under way, such as its icon. A missing file has another error.
        if request.failure != "net::ERR_ABORTED":
            faults.append(f"{request.url}: {request.failure}")

    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:", "blob:")) or faults.append(request.url)
    )
    page.on("requestfailed", note_failure)
    for event in ("pageerror", "dialog"):
        page.on(event, faults.append)
    yield page
    page.close()
    assert faults == []
