"""What the cards cost: CPU seconds to explain every on-going project, and how their page behaves in Chromium."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from analysis import Study
from analysis.data.simulator import simulate
from analysis.exhibits.cards import markup
from analysis.forecast.waterfalls import waterfalls
from benchmarks.tools import show


def in_python(n_projects: int, file: Path) -> dict[str, float]:
    study = Study(simulate(n_projects=n_projects).table, jobs=1)
    cards = study.cards
    _ = cards.forecast, cards.facts()  # the model and its tests, which other chapters need too
    start = time.process_time()
    cards.waterfalls = waterfalls(cards.path, study.pipeline.running.rows)
    file.write_text("<meta charset=utf-8>" + str(markup(cards, page_size=15, has_totals=False)), encoding="utf-8")
    return {"cards": len(cards.path), "CPU s": time.process_time() - start, "MB": file.stat().st_size / 1e6}


def in_chromium(file: Path) -> dict[str, float]:
    with sync_playwright() as playwright:
        page, seconds = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(), {}
        steps = {
            "open": lambda: page.goto(file.as_uri()),
            "sort": lambda: page.get_by_role("button", name="rNPV").click(),
            "search": lambda: page.get_by_role("searchbox").fill("cancer"),
            "card": lambda: (page.locator("tbody a").first.click(), page.wait_for_selector(".card-memo")),
        }
        for name, step in steps.items():
            start = time.perf_counter()
            step()
            seconds[f"{name}, s"] = time.perf_counter() - start
    return seconds


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "cards.html")
        show(
            [{"projects": n} | in_python(n, page) | in_chromium(page) for n in map(int, sys.argv[1:] or [8785, 88000])]
        )
