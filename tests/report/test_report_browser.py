"""The pages in Chromium, and what depends most on the browser in Firefox too."""

import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

import fewfit
from browsers import LAPTOP, PHONE, READY, Chromium, Firefox, opened
from fewfit.analysis.store import read_table
from fewfit.report.page.write import write_report
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices
from labelling_app import Server, chromium
from labelling_job import Job, patients
from simulated_results import AWKWARD, finding, simulate
from support import needs_chromium, needs_firefox

pytestmark = [pytest.mark.slow, needs_chromium]
needs_pdftotext = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
CURVES = {"W-VFI-N": (0.8, 0.5), "W-RF40": (0.97, 16), "W-J48": (0.7, 30), "W-BN": (0.6, 30)}
FITS = "document.documentElement.scrollWidth <= innerWidth"
LONG = [f"a_class_with_a_very_long_name_{letter}" for letter in "abcdefgh"]


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture(scope="module", params=["chromium", pytest.param("firefox", marks=needs_firefox)])
def either(request, browser, tmp_path_factory):
    if request.param == "chromium":
        yield Chromium(browser)
    else:
        yield (firefox := Firefox(tmp_path_factory.mktemp("firefox")))
        firefox.close()


def drawn(folder):
    write_report(Results(folder))
    return folder / "report.html"


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    """The default classifiers at 13 sizes."""
    detail = '4 values: "Electronic check", "Mailed check", "Bank transfer (automatic)", "Card"'
    name = "Number of support calls in the last twelve months"
    folder = simulate(
        tmp_path_factory.mktemp("crowded"),
        {"classifiers": "default", "target_score": 0.9, "metrics": ["auc", "error"]},
        own=["churn"],
        curves={"FewFit": (0.9, 3)},
        sizes=(*(2**power for power in range(1, 13)), 6000),
        noise=0.02,
        class_counts=[5000, 2000],
        readings=[{"name": name, "kind": "nominal", "detail": detail}],
        findings=[finding(False)],
    )
    return drawn(folder)


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """Enough data sets to be packed."""
    names, folder = [f"set-{number}" for number in range(21)], tmp_path_factory.mktemp("many")
    options = {"own": names, "curves": CURVES, "sizes": (2, 16, 128, 512), "classes": AWKWARD}
    return drawn(simulate(folder, {"classifiers": list(CURVES)}, target=AWKWARD[0], **options))


@pytest.fixture(scope="module")
def of_a_model(tmp_path_factory):
    random = np.random.default_rng(0)
    y = random.integers(8, size=240)
    frame = pd.DataFrame({"long_name_" * 9: y + random.normal(size=240), "y": np.array(LONG)[y]})
    return fewfit.fit(frame, target="y").explain(tmp_path_factory.mktemp("model") / "model.html")


def settled(page, view):
    page.wait_for_selector(f"[id='{view}'][aria-busy=false]")


def box_of(either, selector):
    return either.value(f"document.querySelector({selector!r}).getBoundingClientRect().toJSON()")


def printed(page, path):
    page.pdf(path=path, format="A4")
    command = ["pdftotext", "-layout", path, "-"]
    text = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    lines = (sheet.splitlines() for sheet in text.split("\f")[:-1])
    return [[" ".join(line.split()) for line in sheet if line.strip()] for sheet in lines]


def test_the_first_screen_is_whole_and_its_chart_answers_anywhere(either, crowded):
    either.open(crowded.as_uri(), LAPTOP)
    either.until(f"document.querySelector({READY!r})")
    assert box_of(either, ".glance")["bottom"] < 760 and len(either.texts(".figures b")) == 3
    names = either.texts(".picture .end .strong")
    assert len(names) == 3 and "FewFit" in names
    frame, line = box_of(either, ".picture .frame"), box_of(either, ".picture .series:not(.off)")
    assert line["width"] > 0.6 * frame["width"] and line["height"] > 0.5 * frame["height"]

    stored = read_table(crowded.parent, "curves").set_index(["classifier", "metric", "size"])[
        "mean"
    ]
    either.point(frame["left"] + 20, frame["top"] + 10)  # far from any curve
    assert f"FewFit 2 labels: {stored['FewFit', 'auc', 2]:.1%}" in " ".join(
        either.texts(".tip div")
    )
    either.click(".picture .switches summary")
    either.click(".picture [data-all=false]")
    either.click(".picture button[value=W-J48]")
    either.choose(".picture select", 2)
    either.value("scrollTo(0, 0)")
    frame = box_of(either, ".picture .option:not([hidden]) .frame")
    either.point(frame["right"] - 20, frame["top"] + 100)
    (told,) = either.texts(".tip div")
    assert told.startswith(f"W-J48 6,000 labels: {stored['W-J48', 'error', 6000]:.1%}")


def test_a_data_set_is_found_at_once_and_has_its_own_title(either, many):
    either.open(many.as_uri(), LAPTOP)
    either.until(f"document.querySelector({READY!r})")
    assert either.value("document.querySelectorAll('.view:not(:empty)').length") == 1
    either.value("scrollTo(0, 900)")
    either.type("#view-search", "17")
    assert either.value("scrollY") == 900
    either.type("#view-search", "\n")
    either.until("document.getElementById('data/set-17').ariaBusy === 'false'")
    assert either.texts("h1") == ["set-17"] and either.value("document.title") == "fewfit: set-17"
    assert either.value("[location.hash, scrollY]") == ["#data/set-17", 0]
    either.click(".view:not([hidden]) .unfold")
    rows = either.texts(".view:not([hidden]) .matrix tbody th")
    assert all(name in row for name, row in zip(AWKWARD, rows, strict=True))
    assert len(either.texts(".versus tbody tr")) == 3


def test_a_models_page_and_the_app_are_drawn_and_share_their_colours(either, of_a_model, tmp_path):
    either.open(of_a_model.as_uri(), PHONE)
    assert either.value(FITS) and box_of(either, ".picture rect")["width"] > 20
    swatch = either.value("getComputedStyle(document.querySelector('.swatch')).backgroundColor")
    patients(40).drop(columns="state").to_csv(tmp_path / "t.csv", index=False)
    with Server(tmp_path, "t.csv", "--target", "state", "--classes", "ill,well") as server:
        either.open(server.address, LAPTOP)
        either.until("document.querySelector('#choices .choice')")
        first = "getComputedStyle(document.querySelector('#choices .choice')).borderLeftColor"
        assert either.value(first) == swatch
        either.open("about:blank", LAPTOP)


def test_the_differences_are_those_of_the_stored_table_and_agree_with_the_ties(browser, crowded):
    stored = read_table(crowded.parent, "comparisons").query(
        "test == 'student' and metric == 'auc'"
    )
    with opened(browser, crowded, LAPTOP) as page:
        page.get_by_role("button", name="Unfold it all").click()
        versus = page.locator(".versus")
        for choice in choices(Results(crowded.parent), "churn")[::3]:
            versus.locator("select").first.select_option(choice.name)
            versus.locator("select").last.select_option(str(choice.size))
            rows = versus.locator("tbody tr").evaluate_all(
                "all => all.map(({cells}) => [cells[0].firstChild, ...cells].map(e => "
                "e.textContent))"
            )
            assert {row[0] for row in rows if row[3] == "no clear gap"} == {*choice.rivals.tied}
            assert not re.search(r"\b0\b", versus.locator(".standing").text_content())
            pairs = stored[stored["size"] == choice.size].set_index(["first", "second"])
            for name, _, gap, _, _, adjusted in rows:
                is_first = (choice.name, name) in pairs.index
                pair = pairs.loc[(choice.name, name)[:: 1 if is_first else -1]]
                p_value = pair["p_for_first" if is_first else "p_for_second"]
                assert adjusted == ("<0.001" if p_value < 0.001 else f"{p_value:.3f}")
                expected = round(100 * pair["difference"], 1) * (1 if is_first else -1)
                assert float(gap.split()[0].replace("−", "-")) == expected

        ranking = page.get_by_role("table", name="Ranking")
        for heading in ("Classifier", "Rank", "Classifier", "ALC (%)"):
            ranking.get_by_role("button", name=heading, exact=True).click()
            assert heading == "Classifier" or ranking.locator("td").first.text_content() == "1"


def test_on_a_phone_in_the_dark_nothing_is_cut_without_a_sign(browser, crowded):
    with opened(browser, crowded, PHONE, color_scheme="dark") as page:
        assert page.locator(".figures").bounding_box()["y"] < 400
        colours = page.evaluate(
            """[getComputedStyle(document.body).backgroundColor,
                getComputedStyle(document.querySelector("[data-name=FewFit] .stroke")).stroke]"""
        )
        paper, line = (int(re.findall(r"\d+", each)[0]) for each in colours)
        assert paper < 40 and line > 200
        page.evaluate("document.querySelectorAll('details').forEach((each) => (each.open = true))")
        cut = "(all) => all.filter((each) => each.scrollWidth > each.clientWidth + 1).length"
        wide = page.locator(".scroll").evaluate_all(cut)
        page.locator(".scroll[data-more]").nth(wide - 1).wait_for()
        assert wide > 0 and page.locator("nav, th, td").evaluate_all(cut) == 0
        page.evaluate("scrollTo(0, 5000)")
        up = page.get_by_role("link", name="Back to the top")
        assert 0 < up.bounding_box()["y"] < 800
        up.click()
        page.wait_for_function("() => scrollY === 0")


@needs_pdftotext
def test_one_table_is_printed_on_six_sheets_and_what_is_unfolded_is_whole(
    browser, crowded, tmp_path
):
    with opened(browser, crowded, LAPTOP) as page:
        sheets = printed(page, tmp_path / "folded.pdf")
        assert len(sheets) <= 6 and "Labelled rows" in sheets[0]
        page.get_by_role("button", name="Unfold it all").click()
        sizes = page.get_by_role("table", name="Mean AUC").locator("tr").last
        last_row = [text.split()[0] for text in sizes.locator("th, td").all_text_contents()]
        headings = set(page.locator("h2, h3").all_text_contents())
        sheets = printed(page, tmp_path / "unfolded.pdf")
    assert " ".join(last_row) in [line for sheet in sheets for line in sheet]
    assert not {sheet[-1] for sheet in sheets} & headings


@needs_pdftotext
def test_eight_long_classes_are_whole_on_a_phone_and_on_paper(browser, of_a_model, tmp_path):
    with opened(browser, of_a_model, PHONE) as page:
        matrix = page.locator(".matrix")
        assert matrix.bounding_box()["width"] < PHONE and page.locator("button").count() == 0
        counts = " ".join(matrix.locator("tbody tr").last.locator("td").all_text_contents())
        assert any(counts in line for sheet in printed(page, tmp_path / "a.pdf") for line in sheet)


def test_on_a_phone_a_jobs_verdict_and_its_latest_round_are_in_view(browser, tmp_path, capsys):
    job = Job(tmp_path, capsys, patients(400))
    for _ in range(2):
        job.save(job.next("--count", 50, "--target-score", 0.6))
    job.next()
    with opened(browser, job.labels / "progress.html", PHONE) as page:
        assert page.locator(".good .lead").text_content() == "You can stop"
        latest = page.locator("circle").last.bounding_box()
        assert latest["x"] < PHONE - 10 and latest["y"] < 800


def test_back_returns_to_the_view_and_the_place_and_an_unknown_address_is_said(browser, many):
    with opened(browser, many, LAPTOP) as page:
        page.evaluate("scrollTo(0, 1500)")
        page.select_option("#view-menu", "data/set-0")
        settled(page, "data/set-0")
        assert page.evaluate("scrollY") == 0
        page.get_by_role("link", name="Settings").click()
        page.wait_for_function("() => history.state?.top > 1000")
        page.focus("#view-menu")
        page.keyboard.press("ArrowDown")
        settled(page, "data/set-1")
        assert page.evaluate("document.activeElement.id") == "view-menu"
        for view, place in [
            ("data/set-0", "scrollY > 1000"),
            ("data/set-0", "scrollY === 0"),
            ("all", "scrollY === 1500"),
        ]:
            page.go_back()
            settled(page, view)
            page.wait_for_function(f"() => {place}", timeout=5000)
            assert page.input_value("#view-menu") == view

        assert page.get_by_role("alert").count() == 0
        page.evaluate("location.hash = 'data/nowhere'")
        assert "no part called “#data/nowhere”" in page.get_by_role("alert").text_content()
        page.evaluate("location.hash = 'data/set-5/ranking'")
        settled(page, "data/set-5")
        assert page.get_by_role("table", name="Ranking").is_visible() and page.evaluate("scrollY")
