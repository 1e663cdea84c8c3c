"""The page in headless Chromium."""

import re
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from matplotlib.image import imread

from fewfit.analysis.store import read_table
from fewfit.report.page.write import write_report
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices
from simulated_results import AWKWARD, finding, simulate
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
    write_report(Results(folder))
    address, faults = (folder / "report.html").as_uri(), []
    page = browser.new_page(viewport={"width": width, "height": 800}, offline=True)
    page.on("console", lambda said: said.type in ("error", "warning") and faults.append(said.text))
    page.on("pageerror", lambda error: faults.append(error))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    local = (address, "blob:")  # a picture is made in the page's own memory
    page.on("request", lambda sent: sent.url.startswith(local) or faults.append(sent.url))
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
            verdict = f"ahead of {better} of the others, clearly behind {2 - better},"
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


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """The default classifiers at 13 sizes, with faint curves close to FewFit's."""
    detail = '4 values: "Electronic check", "Mailed check", "Bank transfer (automatic)", "Card"'
    name = "Number of support calls in the last twelve months"
    return simulate(
        tmp_path_factory.mktemp("crowded"),
        {"classifiers": "default", "target_score": 0.9},
        own=["churn"],
        curves={"FewFit": (0.9, 3)},
        sizes=(*(2**power for power in range(1, 13)), 6000),
        noise=0.02,
        class_counts=[5000, 2000],
        readings=[{"name": name, "kind": "nominal", "detail": detail}],
        findings=[finding(False)],
    )


@pytest.fixture(scope="module")
def several(tmp_path_factory):
    folder = tmp_path_factory.mktemp("several")
    curves = CURVES | {"W-BN": (0.6, 30)}
    return simulate(folder, {"classifiers": list(curves)}, own=["a", "b", "c"], curves=curves)


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def settled(page, view):
    page.wait_for_selector(f"[id='{view}'][aria-busy=false]")


def test_the_whole_answer_is_on_a_laptops_first_screen(browser, crowded):
    with opened(browser, crowded, LAPTOP) as page:
        box = page.locator(".answer").bounding_box()
        assert page.locator(".answer h2").count() == 4 and box["y"] + box["height"] < 720


def test_the_table_of_ties_and_the_comparison_chart_agree_at_every_size(browser, crowded):
    with opened(browser, crowded, LAPTOP) as page:
        versus = page.locator("[data-chart=versus]")
        rows = page.get_by_role("table", name="The front runner at each size").locator("tbody tr")
        for choice, row in zip(choices(Results(crowded), "churn"), rows.all(), strict=True):
            versus.locator("select").first.select_option(choice.name)
            versus.locator("select").last.select_option(str(choice.size))
            plain = set(versus.locator(".ytick text:not(:has(tspan))").all_text_contents())
            cell = re.sub(r"^\d+ others", "", row.locator("td").last.text_content())
            assert set(re.split(", | and ", cell)) - {"–"} == plain


def test_pointing_at_a_bold_curve_gives_its_own_value(browser, crowded):
    with opened(browser, crowded, LAPTOP) as page:
        curves = page.locator("[data-chart=curves]")
        curves.scroll_into_view_if_needed()
        stars = curves.locator(".point[style*='fill: rgb(0, 0, 0)']").all()
        assert len(stars) == 13
        for star, size in zip(stars, Results(crowded).sizes("churn"), strict=True):
            page.mouse.move(*centre(star))
            curves.locator(".hovertext", has_text=re.compile(f"^FewFit{size:,} labels")).wait_for(
                timeout=5000
            )


def test_the_chosen_curves_and_the_zoom_outlast_a_resize_and_a_third_curve(browser, crowded):
    with opened(browser, crowded, LAPTOP) as page:
        curves = page.locator("[data-chart=curves]")
        canvas = curves.locator(".canvas")
        ranges = "(canvas) => [canvas.layout.xaxis.range, canvas.layout.yaxis.range]"
        for name in ("None", "FewFit", "W-BN"):
            curves.get_by_role("button", name=name, exact=True).click()
        whole, (x, y) = canvas.evaluate(ranges), centre(canvas)
        page.mouse.move(x - 200, y - 100)
        page.mouse.down()
        page.mouse.move(x + 100, y + 50, steps=5)
        page.mouse.up()
        page.wait_for_function("(canvas) => canvas.zoom.xaxis", arg=canvas.element_handle())
        zoomed = canvas.evaluate(ranges)
        assert zoomed[0] != whole[0] and zoomed[1] != whole[1]

        page.set_viewport_size({"width": 900, "height": 800})
        page.wait_for_function("(canvas) => canvas.layout.width < 900", arg=canvas.element_handle())
        curves.get_by_role("button", name="W-J48", exact=True).click()
        assert canvas.evaluate(ranges) == zoomed
        assert curves.locator("[aria-pressed=true]").count() == 3
        page.mouse.dblclick(*centre(canvas), delay=20)
        undone = "([canvas, left]) => canvas.layout.xaxis.range[0] === left"
        page.wait_for_function(undone, arg=[canvas.element_handle(), whole[0][0]], timeout=5000)


def test_the_picture_has_a_legend_and_a_click_puts_the_best_first(browser, crowded):
    with opened(browser, crowded, LAPTOP) as page:
        curves = page.locator("[data-chart=curves]")
        page.evaluate(
            """() => {
              const download = Plotly.downloadImage;
              Plotly.downloadImage = (figure, options) => {
                window.drawing = Plotly.toImage(figure, { ...options, format: "svg" });
                return download(figure, options);
              };
            }"""
        )
        with page.expect_download() as download:
            curves.get_by_role("button", name="Download as a picture").press("Enter")
        assert imread(download.value.path(), "png").shape[1] == 2200
        drawing = page.evaluate("drawing.then(decodeURIComponent)")
        legend = re.findall(r'class="legendtext"[^>]*>([^<]+)', drawing)
        assert sorted(legend) == sorted(Results(crowded).classifiers)

        ranking = page.get_by_role("table", name="Ranking")
        for heading in ("Classifier", "Rank", "Classifier", "ALC (%)"):
            ranking.get_by_role("button", name=heading, exact=True).click()
            assert heading == "Classifier" or ranking.locator("td").first.text_content() == "1"


def test_on_a_phone_nothing_is_cut_without_a_sign(browser, crowded):
    with opened(browser, crowded, PHONE) as page:
        assert page.locator(".lead").bounding_box()["y"] < 300
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
        cut = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).length"
        assert page.locator("nav, th, td").evaluate_all(cut) == 0
        assert all(centre(link)[0] < PHONE - 20 for link in page.locator("nav a").all())
        assert (
            page.locator(".frame[data-more*=sideways]").count()
            == page.locator(".scroll").evaluate_all(cut)
            > 0
        )
        assert page.get_by_role("table", name="How each column").bounding_box()["width"] < PHONE


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
def test_on_a4_everything_is_unfolded_and_keeps_its_heading(browser, crowded, tmp_path):
    with opened(browser, crowded, LAPTOP) as page:
        page.pdf(path=tmp_path / "page.pdf", format="A4")
        assert page.locator("details[open]").count() == 0
        sizes = page.get_by_role("table", name="Mean AUC", include_hidden=True)
        last_row = sizes.locator("tr").last.locator("th, td").all_text_contents()
        headings = set(page.locator("h2, h3, details:not(td > *) > summary").all_text_contents())
    command = ["pdftotext", "-layout", tmp_path / "page.pdf", "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    sheets = [
        [" ".join(line.split()) for line in sheet.splitlines() if line.strip()]
        for sheet in text.split("\f")[:-1]
    ]
    lines = [line for sheet in sheets for line in sheet]
    assert " ".join(last_row) in lines and "datasets:" in lines
    assert not {sheet[-1] for sheet in sheets} & headings
    charts = {
        "Learning curves": "Labelled rows",
        "Good early and good late": "ALC_64 (%)",
        "Time against quality": "Milliseconds",
        "One classifier against each of the others": "Difference in AUC",
        "ROC curve": "False positive rate",
    }
    for heading, axis in charts.items():
        (sheet,) = (sheet for sheet in sheets if heading in sheet)
        assert axis in " ".join(sheet[sheet.index(heading) :])
    # A table that runs over a page break starts the next sheet with its headings.
    names = tuple(f"{name} " for name in Results(crowded).classifiers)
    assert not [sheet[0] for sheet in sheets if sheet[0].startswith(names)]
    assert any(re.match("Classifier |Against |Labels ", sheet[0]) for sheet in sheets)


def test_the_keyboard_keeps_the_menu_and_reaches_a_pairs_difference(browser, several):
    with opened(browser, several, LAPTOP) as page:
        for key in ("Tab", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
        settled(page, "data/b")
        assert page.evaluate("document.activeElement.id") == "view-menu"
        for _ in range(150):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.textContent") == "The differences as a table":
                break
        page.keyboard.press("Enter")
        row = page.get_by_role("table", name="The differences").get_by_role("row", name="W-J48")
        means = (
            read_table(several, "curves")
            .query("dataset == 'b' and size == 512")
            .set_index("classifier")["mean"]
        )
        assert f"+{100 * (means['W-RF40'] - means['W-J48']):.1f} points" in row.inner_text()
        # The scatter charts show columns of the tables above them, and the matrix is a table.
        bare = ".figure:visible:not(:has([data-chart=scatter], table, + .values))"
        assert page.locator(bare).count() == 0


def test_back_returns_to_the_view_and_the_place_and_an_unknown_address_is_said(browser, several):
    with opened(browser, several, LAPTOP) as page:
        page.evaluate("scrollTo(0, 1500)")
        page.select_option("#view-menu", "data/a")
        settled(page, "data/a")
        assert page.evaluate("scrollY") == 0
        page.get_by_role("link", name="Settings").click()
        page.wait_for_function("() => history.state?.top > 2000")
        page.select_option("#view-menu", "data/b")
        settled(page, "data/b")
        for view, place in [
            ("data/a", "scrollY > 2000"),
            ("data/a", "scrollY === 0"),
            ("all", "scrollY === 1500"),
        ]:
            page.go_back()
            settled(page, view)
            page.wait_for_function(f"() => {place}", timeout=5000)
            assert page.input_value("#view-menu") == view

        assert page.get_by_role("alert").count() == 0
        page.evaluate("location.hash = 'data/nowhere'")
        assert "no part called “#data/nowhere”" in page.get_by_role("alert").text_content()


def test_bold_means_different_in_both_charts_and_no_bar_is_clipped(browser, several):
    with opened(browser, several, LAPTOP) as page:
        ranks = page.locator("[data-chart=ranks]")
        assert ranks.locator(".ytick text:has(tspan)").all_text_contents() == ["W-BN"]
        assert (
            "W-BN"
            in page.locator("#all [data-chart=versus] .ytick text:has(tspan)").all_text_contents()
        )
        left, right = ranks.locator(".canvas").evaluate("(canvas) => canvas.layout.xaxis.range")
        half = read_table(several, "friedman")["critical_difference"][0] / 2
        assert left < 1 - half and right > 4 + half
        assert "The dotted line is" in page.locator("[id='all/versus']").text_content()


def test_a_large_study_unpacks_a_data_set_that_is_found_by_name_or_by_address(browser, tmp_path):
    names = [f"set-{number}" for number in range(24)]
    simulate(tmp_path, {"classifiers": list(CURVES)}, own=names, curves=CURVES)
    with opened(browser, tmp_path, LAPTOP) as page:
        assert page.locator(".view:not(:empty)").count() == 1
        assert page.get_by_role("table", name="Who wins where").locator("tbody tr").count() == 5
        search = page.get_by_label("Find a data set")
        for typed, name in ("SET-2", "set-2"), ("17", "set-17"):
            search.fill(typed)
            search.press("Enter")
            settled(page, f"data/{name}")
            assert page.locator(".view:visible h1").text_content() == name
        assert page.locator(".view:visible .chart:not(:has(.main-svg, table))").count() == 0
        page.goto(f"{page.url.partition('#')[0]}#data/set-5/ranking")
        page.reload()
        settled(page, "data/set-5")
        assert page.evaluate("scrollY") > 0 and not page.locator("#notice").is_visible()
