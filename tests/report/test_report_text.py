"""The readable tables, the closing text and the page's HTML."""

import json
import os
import re
import time

import pandas as pd
import pytest
from scipy.stats import spearmanr

import fewfit
from fewfit.analysis.outputs import PUBLISHED, figure_paths, readable_paths
from fewfit.analysis.store import read_table, write_table
from fewfit.datasets.sheets.quoting import joined
from fewfit.report.figures.write import write_figures
from fewfit.report.study.closing import closing_text
from fewfit.report.study.readable import caveats, ranking_notes, write_readable
from fewfit.report.study.reproduction import agreement, reproduction
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import paired_tests
from fewfit.report.text_table import Grid, latex, markdown, numbers, words
from fewfit.report.wording import brief, fixed, share
from simulated_results import AWKWARD, CURVES, Page, one_dataset, simulate


@pytest.fixture(scope="module")
def churn(tmp_path_factory):
    return one_dataset(tmp_path_factory.mktemp("churn"), class_counts=[400, 200])


def markdown_rows(path):
    lines = [line for line in path.read_text().splitlines() if line.startswith("|")]
    header, _, *rows = [[cell.strip() for cell in line[1:-1].split(" | ")] for line in lines]
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


def test_the_p_values_are_adjusted_over_one_classifiers_rivals(tmp_path):
    one_dataset(tmp_path, own=list("abcdefgh"), curves=CURVES | {"W-VFI-N": (0.7, 0.5)})
    tests = paired_tests(Results(tmp_path), None)
    own = tests[tests["size"].isna() & (tests["second"] == "W-J48")].sort_values("p_value")
    by_holm = (own["p_value"] * [3, 2, 1]).cummax()
    older = read_table(tmp_path, "comparisons").drop(columns=["p_for_first", "p_for_second"])
    write_table(tmp_path, "comparisons", older)
    pd.testing.assert_frame_equal(paired_tests(Results(tmp_path), None), tests)
    assert own["p_for_second"].tolist() == pytest.approx(by_holm.tolist(), rel=1e-9, abs=0)


def test_means_over_unlike_data_sets_come_with_a_warning(tmp_path):
    results = Results(one_dataset(tmp_path, own=["a", "b"], sizes=(2, 64)))
    assert caveats(results) == []
    alc = read_table(tmp_path, "alc")
    write_table(tmp_path, "alc", alc.assign(alc_64=alc["alc_64"].where(alc["dataset"] == "a")))
    results = Results(tmp_path)
    results.about("a").update(classes=["x", "y", "z"], class_counts=[200, 200, 200])
    classes, sizes = ranking_notes(results, None)
    assert "different numbers of classes" in classes and "ALC_64 leave out b" in sizes


def test_the_closing_text_ranks_and_shows_refusals(churn):
    header, *rows = closing_text(Results(churn)).split("\n\n")[0].splitlines()
    alc = read_table(churn, "alc").sort_values("alc", ascending=False)
    assert [row.split()[0] for row in rows] == list(alc["classifier"])
    assert rows[0].split()[2] == f"{100 * alc['alc'].max():.2f}"
    assert header.endswith("Refused") and rows[-1].endswith(" 11%")  # one size in nine


def test_the_readable_tables_hold_the_stored_values_with_the_best_in_bold(tmp_path):
    config = {"datasets": ["breast", "crx", "wine"], "classifiers": [*CURVES, "W-NB-NS", "LDA"]}
    simulate(tmp_path, config | {"metrics": ["error", "auc"]}, curves=CURVES)
    before = set(tmp_path.rglob("*.*"))
    write_readable(Results(tmp_path))
    results = Results(tmp_path)
    listed_paths = {tmp_path / path for path in readable_paths(results.study)}
    assert set(tmp_path.rglob("*.*")) - before == listed_paths

    table3 = markdown_rows(tmp_path / "tables/readable/table3_alc.md")
    for name, rows in read_table(tmp_path, "alc").query("metric == 'error'").groupby("dataset"):
        for classifier, alc in zip(rows["classifier"], rows["alc"], strict=True):
            bold = "**" * int(alc == rows["alc"].max())
            assert table3[classifier][name] == f"{bold}{100 * alc:.2f}{bold}"
    table5 = markdown_rows(tmp_path / "tables/readable/table5_summary.md")
    finals = [row["Final error (%)"] for row in table5.values()]
    assert min(finals, key=lambda text: float(text.strip("*"))).startswith("**")
    table1 = markdown_rows(tmp_path / "tables/readable/table1_classifiers.md")
    assert list(table1["W-J48"].values())[1:3] == ["discriminative", "non-linear"]

    cells = read_table(tmp_path, "reproduction").set_index(["dataset", "classifier"])
    assert len(cells) == 2 * 5  # neither wine nor LDA is in the paper
    assert cells["alc"]["crx", "W-RF40"] == results.ranking("crx", "auc")["alc"]["W-RF40"]
    assert cells["published_alc_64"].isna().tolist() == [False] * 4 + [True] + [False] * 5


def test_agreement_with_the_paper_is_measured_cell_by_cell(tmp_path):
    simulate(tmp_path, {"datasets": "paper", "classifiers": "paper"}, sizes=(2, 64), folds=2)
    published = pd.read_csv(PUBLISHED / "alc.csv")
    ours = published.assign(metric="auc", alc_64=published["alc_64"].fillna(0) / 100)
    ours["alc"] = published["alc"] / 100 + (published["classifier"] == "W-J48") * 0.115
    write_table(tmp_path, "alc", ours.sample(frac=1, random_state=0))
    cells = reproduction(Results(tmp_path))
    whole, early = agreement(cells, "alc"), agreement(cells, "alc_64")
    assert (whole.cells, whole.furthest, early.cells) == (391, "W-J48", 390)
    assert (whole.mean_distance, whole.furthest_distance) == pytest.approx((0.115 / 23, 0.115))
    assert (early.mean_distance, early.spearman) == pytest.approx((0, 1))
    means = [table.groupby("classifier")["alc"].mean() for table in (ours, published)]
    assert whole.spearman == pytest.approx(spearmanr(*means).statistic) != 1


def test_markdown_and_latex_escape_what_they_would_read_as_markup():
    names = words("a_b", ["$x^$ | <b>", "[1] 5% & \\ #{}~\nz"])
    grid = Grid("50%", [names, numbers("n", [1.001, float("nan")], fixed, "high")])
    assert r"| \$x^\$ \| &lt;b&gt;" in markdown(grid)
    assert r"\$x\textasciicircum{}\$ \textbar{} \textless{}b\textgreater{} & 1.00 \\" in latex(grid)
    assert r"{[}1{]} 5\% \& \textbackslash{} \#\{\}\textasciitilde{} z & -- \\" in latex(grid)
    assert r"\caption{50\%}" in latex(grid) and r"a\_b" in latex(grid)


def test_numbers_and_lists_in_words():
    assert [share(value) for value in (0, 0.001, 0.5, 0.999, 1)] == [
        "0%",
        "<1%",
        "50%",
        ">99%",
        "100%",
    ]
    assert [brief(value) for value in (0, 0.01234, 1.26, 1234.5)] == ["0", "0.012", "1.3", "1,234"]
    assert [joined(list("abcd"[:n]), 2) for n in range(5)] == [
        *("", "a", "a and b", "a, b and c", "a, b and 2 more")
    ]
    ties = numbers("", [0.501, 0.499, 0.3], fixed, "high").cells
    assert [cell.bold for cell in ties] == [True, True, False]


def test_the_page_opens_with_the_answer_and_asks_the_network_for_nothing(churn):
    page = Page(churn)
    assert page.text.index("labelled rows in hand, use") < page.text.index("Size by size")
    assert not [tag for tag, attributes in page.tags if "src" in attributes]
    links = [attributes["href"] for _, attributes in page.tags if "href" in attributes]
    targets = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert set(links) - targets == {"data:,"}
    assert "one class (8)" in page.text and "needs <b>two</b> classes" in page.text
    stored = read_table(churn, "curves").query("classifier == 'W-RF40'")
    drawn = next(each for _, each in page.tags if each.get("data-name") == "W-RF40")
    notes = [note for _, _, note in json.loads(drawn["data-points"])]
    rows = zip(
        stored["size"], 100 * stored["mean"], 100 * stored["low"], 100 * stored["high"], strict=True
    )
    assert notes == ["{} labels: {:.1f}% ({:.1f} to {:.1f}%)".format(*row) for row in rows]
    assert (
        time.strftime("%Y-%m-%d", time.localtime(int(os.environ["SOURCE_DATE_EPOCH"]))) in page.text
    )
    assert f"fewfit {fewfit.__version__}" in page.text


def test_the_users_text_stays_text_in_the_page(tmp_path):
    readings = [{"name": name, "kind": "nominal", "detail": name} for name in AWKWARD]
    leak = f'"{AWKWARD[0]}" may leak the target.'
    about = {"title": AWKWARD[0], "target": AWKWARD[4], "notes": [leak], "readings": readings}
    page = Page(
        one_dataset(
            tmp_path, {"mirror": "http://me:secret@localhost/uci"}, classes=AWKWARD, **about
        )
    )
    assert "mirror: http://localhost/uci" in page.text
    assert len(page.scripts) == 2
    assert all(page.text.count(name) >= 3 for name in AWKWARD)
    assert page.text.index(leak) < page.text.index("the choice is")


@pytest.mark.parametrize("datasets", [["adult"], ["adult", "crx"]], ids=len)
@pytest.mark.parametrize(
    ("config", "options"),
    [
        ({"classifiers": "W-J48"}, {"sizes": (2,), "folds": 1, "repeats": 1}),
        pytest.param({}, {"sizes": (20,)}, marks=pytest.mark.slow),
        pytest.param(
            {"metrics": ["log_loss", "recall"]}, {"sizes": (2, 5)}, marks=pytest.mark.slow
        ),
        pytest.param(
            {"target_score": 0.9}, {"sizes": (100, 400), "folds": 1}, marks=pytest.mark.slow
        ),
    ],
)
def test_everything_is_written_for_the_smallest_studies(tmp_path, datasets, config, options):
    study = {"datasets": datasets, "classifiers": ["W-VFI-N", "SNB-M-M"]}
    simulate(tmp_path, study | config, **options)
    write_figures(tmp_path)
    write_readable(Results(tmp_path))
    text = Page(tmp_path).text + closing_text(Results(tmp_path))
    study = Results(tmp_path).study
    assert all((tmp_path / path).is_file() for path in figure_paths(study) + readable_paths(study))
    text += "".join(path.read_text() for path in tmp_path.glob("tables/readable/*"))
    assert not re.findall(r"\b(?:nan|inf|None)\b", text)
