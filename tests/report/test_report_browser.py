"""The page in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest

from fewfit.analysis.store import read_table
from fewfit.report.page.write import write_report
from simulated_results import AWKWARD, simulate
from support import needs_chromium

pytestmark = [pytest.mark.slow, needs_chromium]
LAPTOP, PHONE = 1280, 375
CURVES = {"W-VFI-N": (0.8, 0.5), "W-RF40": (0.97, 16), "W-J48": (0.7, 30)}


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@contextmanager
def opened(browser, folder, width):
    """The page, fully drawn. It must log no error, open no dialog and fetch nothing."""
    write_report(folder)
    address, faults = (folder / "report.html").as_uri(), []
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url != address and faults.append(request.url))
    page.goto(address)
    page.wait_for_selector(".view[aria-busy=false]")
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert faults == []
    page.close()


def test_curves_hover_and_toggle_tables_sort_and_menus_choose(browser, tmp_path):
    config = {"classifiers": list(CURVES), "metrics": ["auc", "error"], "target_score": 0.9}
    simulate(tmp_path, config, own=["churn"], curves=CURVES)
    with opened(browser, tmp_path, LAPTOP) as page:
        assert page.locator(".chart").count() == 8
        assert page.locator(".chart:not(:has(.main-svg, table))").count() == 0

        curves = page.locator("[data-chart=curves]")
        assert curves.locator(".point").count() == 3 * 9
        curves.get_by_role("button", name="W-VFI-N").click()
        curves.get_by_role("button", name="W-J48").click()
        assert curves.locator(".point").count() == 9
        curves.locator("select").select_option("error")
        curves.locator(".point").nth(3).hover(force=True)
        stored = read_table(tmp_path, "curves").set_index(["classifier", "metric", "size"])
        expected = f"W-RF4016 labels: error {100 * stored['mean']['W-RF40', 'error', 16]:.1f}%"
        assert curves.locator(".hovertext").text_content().startswith(expected)
        curves.get_by_role("button", name="All").click()
        assert curves.locator(".point").count() == 3 * 9

        ranking = page.get_by_role("table", name="Ranking")
        for order in (["W-RF40", "W-VFI-N", "W-J48"], ["W-J48", "W-VFI-N", "W-RF40"]):
            ranking.get_by_role("button", name="Final AUC").click()
            assert ranking.locator("tbody th").all_text_contents() == order

        versus = page.locator("[data-chart=versus]")
        versus.locator("select").last.select_option("512")
        for name, better in [("W-RF40", 2), ("W-VFI-N", 1), ("W-J48", 0)]:
            versus.locator("select").first.select_option(name)
            verdict = f"better than {better} of the others, clearly worse than {2 - better},"
            assert verdict in versus.locator(".verdict").text_content()


def test_views_switch_on_a_phone_and_names_stay_text(browser, tmp_path):
    config = {"datasets": ["adult", "crx"], "classifiers": "default"}
    about = {"classes": AWKWARD, "target": AWKWARD[0], "title": "x" * 200}
    simulate(tmp_path, config, own=["mine"], **about)
    with opened(browser, tmp_path, PHONE) as page:
        assert page.locator("h1:visible").text_content() == "24 classifiers on 3 data sets"
        assert page.locator("[data-chart=ranks] .point").count() == 24
        assert page.locator("#all [data-chart=reproduction] .point").count() == 2 * 23
        page.select_option("#view-menu", "data/mine")
        page.wait_for_selector("[id='data/mine'][aria-busy=false]")
        assert page.locator("h1:visible").text_content() == "x" * 200
        assert page.locator(".matrix tbody th").all_text_contents() == AWKWARD
        assert page.locator(".matrix td").all_text_contents()[:3] == ["80.0%", "20.0%", "0.0%"]
