"""The file that `forecast --out mine.html` writes, read in a browser with the network off."""

import io
import re
from urllib.parse import quote

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from analysis import Study
from analysis.cli import files
from analysis.data.export import write_table
from analysis.data.simulator import simulate
from analysis.errors import InputError
from analysis.settings import Settings

pytestmark = pytest.mark.usefixtures("short_chains")
MARKUP = """</script><img src=x onerror=alert(1)> "a" 'b' & $c$ <!-- 100% #1+2"""
NAMES = ["Alphamab", MARKUP, "علاج-٣", "阿尔法单抗", "Évolocumab", "Nameless"]
ASSETS = pd.DataFrame(
    {
        "id": ["A1", MARKUP, "A3", "A4", "A5", "A6"],
        "drug": NAMES,
        "company": ["Acme", "Acme", "Acme", "Beta & Sons", "Acme", "Acme"],
        "indication": ["Breast cancer", "Asthma", "Melanoma", "Gout", "Asthma", "Banana"],
        "phase": ["II", "I", "III", "II", "filed", "II"],
        "biomarker": ["yes", "no", "yes", "no", "no", "no"],
        "peak_sales ($M)": [1200, 500, 800, None, 300, 100],
        "override_phase3": [0.7, *[None] * 5],
        "override_reason": [MARKUP, *[None] * 5],
    }
)
PROJECTS = simulate(n_projects=3000).projects.assign(why_stopped=None)
PROJECTS.loc[PROJECTS["status"] == "failed", "why_stopped"] = "Did not work. " * 30


@pytest.fixture(scope="module")
def folder(tmp_path_factory, short_chains):
    folder = tmp_path_factory.mktemp("sent")
    write_table(PROJECTS, folder / "licensed.csv")
    write_table(ASSETS, folder / "list.xlsx")
    send(folder, "mine.html", send_precedents=True)
    return folder


def given(folder, **more):
    return {"data": str(folder / "licensed.csv"), "assets": folder / "list.xlsx", "tax_rate": 0.2, "jobs": 1} | more


def send(folder, name, **more):
    files.forecast(Settings(**given(folder, **more)), folder / name)
    return (folder / name).read_text(encoding="utf-8")


@pytest.fixture
def page(offline_page, folder):
    offline_page.goto((folder / "mine.html").as_uri())
    return offline_page


def open_card(page, project_id):
    page.goto(f"{page.url.partition('#')[0]}#asset={quote(project_id, safe='')}")
    return page.locator(".cards-open")


def number(locator):
    return float(re.sub(r"[^\d.-]", "", locator.inner_text().replace("−", "-")))


def test_search_card_and_back(page):
    rows, search = page.locator(".cards-finder tbody tr"), page.get_by_role("searchbox")
    for typed, found in {
        "evolo": 1,
        "ASTHMA acme": 2,
        "单抗": 1,
        "beta & sons": 1,
        "zzz": 0,
        "<img": 1,
        "breast": 1,
    }.items():
        search.fill(typed)
        expect(rows).to_have_count(found)
    rows.locator("td").nth(1).click()
    expect(page.locator(".cards-open h3")).to_have_text("Alphamab")
    assert page.url.endswith("#asset=A1")
    page.go_back()
    expect(search).to_have_value("breast")
    expect(rows.get_by_role("link")).to_be_focused()


def test_a_link_opens_a_card_with_the_forecast_and_its_reasons(page, folder):
    asset = Study(**given(folder)).portfolio.asset("Alphamab")
    card, row = open_card(page, "A1"), asset.forecast
    page.reload()
    headline = card.locator(".cards-headline")
    expect(headline).to_contain_text(f"base rate, n = {row.n_base:,}")
    shown = [float(text) / 100 for text in re.findall(r"([\d.]+)%", headline.inner_text())]
    assert shown == pytest.approx([row.p_success, 0.95, row.p_low, row.p_high, row.p_base], abs=0.0051)
    base, *steps, forecast = map(number, card.locator(".cards-waterfall .number").all())
    assert base + sum(steps) == pytest.approx(forecast, abs=0.3)
    expect(card.locator(".cards-waterfall")).to_contain_text("Biomarker: yes")
    expect(card.locator(".cards-precedents tbody tr td:first-child")).to_contain_text(
        list(asset.analogues()["molecule"])
    )
    expect(card).to_contain_text("Did not work.")
    expect(card).to_contain_text("Phase II: AUC")
    expect(card).to_contain_text("Simulated data")
    expect(open_card(page, "nobody")).to_contain_text("There is no project nobody")


def test_an_unmatched_asset_has_no_rank_no_waterfall_and_no_precedent(page):
    card = open_card(page, "A6")
    for words in ("No rank", "has no match", "No decided project shares"):
        expect(card).to_contain_text(words)
    expect(card.locator(".cards-waterfall")).to_have_count(0)


def test_names_stay_text(page):
    expect(page.locator(".cards-finder tbody a")).to_have_text(NAMES)
    page.get_by_role("link", name="onerror").click()
    page.reload()
    expect(page.locator(".cards-open h3")).to_have_text(MARKUP)
    expect(open_card(page, "A1")).to_contain_text(f"reason: {MARKUP}")
    expect(page.locator("img")).to_have_count(0)


def test_the_sliders_give_what_python_gives_for_the_same_inputs(page, folder):
    def agrees(assets, delay=0):
        study = Study(**given(folder, assets=assets))
        forecast = study.forecast()
        profits = study.cards.projects()["present_profit"][0] * forecast["p_approval"][0]
        rnpv = forecast["rnpv"] - np.eye(len(assets))[0] * profits * (1 - 1.1**-delay)
        assert number(page.locator(".cards-totals .launches")) == pytest.approx(forecast["p_approval"].sum(), abs=0.006)
        assert number(page.locator(".cards-totals .rnpv")) == pytest.approx(rnpv.sum(), abs=0.51)
        assert number(card.locator(".rnpv")) == pytest.approx(rnpv[0], abs=0.51)

    card = open_card(page, "A1")
    agrees(ASSETS)
    card.get_by_label("Chance of passing phase II", exact=True).fill("85")
    card.get_by_label("Chance of passing review").fill("60")
    card.get_by_label("Peak sales").fill("150")
    moved = ASSETS.copy()
    moved.loc[0, ["override_phase2", "override_review", "peak_sales ($M)"]] = 0.85, 0.6, 1800
    agrees(moved)
    card.get_by_label("Delay").fill("4")
    agrees(moved, delay=2)
    expect(card).to_contain_text("no longer the forecast")
    card.get_by_role("button", name="Reset").click()
    agrees(ASSETS)


def test_the_keyboard_is_enough(page):
    page.keyboard.press("Tab")
    page.keyboard.type("melanoma\n")
    expect(page.locator(".cards-open h3")).to_be_focused()
    before = number(page.locator(".cards-open .rnpv"))
    page.keyboard.press("Tab")
    page.keyboard.press("End")
    assert number(page.locator(".cards-open .rnpv")) > before
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name=NAMES[2])).to_be_focused()
    page.get_by_role("searchbox").clear()
    page.get_by_role("button", name="Launch").press("Enter")
    expect(page.locator(".cards-finder tbody a").first).to_have_text(NAMES[2])
    expect(page.get_by_role("button", name="Launch")).to_be_focused()


def test_nothing_is_cut_off_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    for project_id in ("nobody", *ASSETS["id"]):
        expect(open_card(page, project_id)).not_to_be_empty()
        widest = "[document.documentElement, ...document.querySelectorAll('.cards-scroll')]"
        assert page.evaluate(f"{widest}.every(box => box.scrollWidth <= box.clientWidth)"), project_id


def test_the_dark_theme_is_light_on_dark_and_prints_black_on_white(page):
    def lightness():
        pixels = imread(io.BytesIO(page.screenshot()))[..., :3].mean(axis=2)
        return np.median(pixels), np.ptp(pixels)

    open_card(page, "A1")
    page.emulate_media(color_scheme="dark")
    paper, contrast = lightness()
    assert paper < 0.2 < 0.7 < contrast
    page.emulate_media(media="print", color_scheme="dark")
    assert min(lightness()) > 0.9


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_each_card_prints_on_one_page(page, paper):
    def pages():
        return len(re.findall(rb"/Type\s*/Page\b", page.pdf(format=paper)))

    assert pages() in (len(ASSETS) + 2, len(ASSETS) + 3)  # with the summary before them, and the assumptions after
    for project_id in ("A1", MARKUP):
        expect(open_card(page, project_id).locator("h3")).to_be_visible()
        assert pages() == 1


def test_a_sent_file_holds_no_row_of_a_private_table_unless_asked(folder):
    row = r"\bP\d{4}\b|SIM-\d|Fictional \d|Did not work"
    assert re.search(row, (folder / "mine.html").read_text(encoding="utf-8"))
    assert not re.search(row, send(folder, "plain.html"))
    assert not re.search(row, send(folder, "plain.html", send_precedents=True, show_projects=False))
    with pytest.raises(InputError, match="--assets"):
        send(folder, "whole.html", assets=None)


def test_a_long_list_is_under_two_megabytes(folder):
    running = PROJECTS.query("status == 'ongoing' and phase != 'preclinical'").head(1000)
    write_table(running, folder / "long.csv")
    assert len(send(folder, "long.html", assets=folder / "long.csv", send_precedents=True).encode()) < 2e6
