"""The advice, the readable tables, the closing text and the page's HTML."""

import json
import re
from html.parser import HTMLParser

import pandas as pd
import pytest
from scipy.stats import spearmanr

from fewfit.analysis.store import read_table, write_table
from fewfit.report.answer import answer
from fewfit.report.figures.write import write_figures
from fewfit.report.outlook import label_sentences, switch_sentences
from fewfit.report.outputs import PUBLISHED, figure_paths, readable_paths
from fewfit.report.page.write import write_report
from fewfit.report.readable import caveats, write_readable
from fewfit.report.reproduction import agreement, reproduction
from fewfit.report.results import Results
from fewfit.report.rivals import paired_tests
from fewfit.report.terminal import closing_text
from fewfit.report.text_table import Grid, latex, markdown, numbers, words
from fewfit.report.wording import brief, fixed, listed, share
from simulated_results import AWKWARD, simulate

# W-VFI-N leads up to 16 rows, and the two forests from 64 on.
CURVES = {"W-VFI-N": (0.8, 0.5), "W-RF40": (0.97, 16), "W-RF10": (0.97, 16), "W-J48": (0.7, 30)}


def one_dataset(folder, config=(), **options):
    config = {"classifiers": list(CURVES)} | dict(config)
    return simulate(folder, config, **{"own": ["churn"], "curves": CURVES} | options)


@pytest.fixture(scope="module")
def churn(tmp_path_factory):
    return one_dataset(tmp_path_factory.mktemp("churn"), class_counts=[400, 200])


def markdown_rows(path):
    lines = [line for line in path.read_text().splitlines() if line.startswith("|")]
    header, _, *rows = [[cell.strip() for cell in line[1:-1].split(" | ")] for line in lines]
    return {row[0]: dict(zip(header, row, strict=True)) for row in rows}


class Page(HTMLParser):
    """The text of a page as a browser would read it, its tags, and its scripts."""

    def __init__(self, folder):
        super().__init__()
        self.text, self.tags, self.scripts = "", [], []
        write_report(folder)
        self.feed((folder / "report.html").read_text())
        self.data = json.loads(self.scripts[0])

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        if self.cdata_elem == "script":
            self.scripts.append(text)
        elif self.cdata_elem != "style":
            self.text += text


def test_the_answer_names_the_early_and_the_late_choice_and_admits_a_tie(churn):
    said = answer(Results(churn), "churn")
    assert re.fullmatch(r"With the 600 labelled rows in hand, use W-RF[14]0\.", said.lead)
    assert re.search(
        r"AUC on unseen rows is 95\.\d%.*cannot tell it from W-RF[14]0\.", said.context[0]
    )
    assert 'the positive class is "yes" (200 of 600 rows)' in said.context[1]
    assert re.fullmatch(r"With 2 to (8|16) labels, use W-VFI-N\.", said.budgets[0])
    assert re.search(r"use W-RF[14]0\. It cannot be told from W-RF[14]0\.", said.budgets[-1])
    assert said.switch[0].startswith("Switching pays: use W-VFI-N up to")


def test_a_metric_where_lower_is_better_gives_the_same_advice(tmp_path):
    results = Results(one_dataset(tmp_path, {"metrics": ["error"]}))
    said = answer(results, "churn")
    assert re.search(r"use W-RF[14]0\. .* its error .* is 4\.\d%", f"{said.lead} {said.context[0]}")
    assert "lower is better" in said.context[1]
    assert results.ranking("churn").index[-1] == "W-J48"


@pytest.mark.parametrize(
    ("counts", "opening"),
    [
        ([15, 15], "30 rows are too few to rank classifiers."),
        ([95, 5], 'With 5 rows of "yes", there are too few to rank classifiers.'),
    ],
)
def test_too_few_rows_are_not_ranked(tmp_path, counts, opening):
    one_dataset(tmp_path, class_counts=counts, sizes=(2, 4, 8, 16))
    said = answer(Results(tmp_path), "churn")
    assert said.lead.startswith(opening)
    assert said.budgets == said.switch == []
    assert opening in closing_text(tmp_path)


def test_nothing_is_praised_where_all_guess(tmp_path):
    one_dataset(tmp_path, curves=dict.fromkeys(CURVES, (0.5, 1)))
    said = answer(Results(tmp_path), "churn")
    assert "cannot be told from guessing" in said.lead
    assert said.budgets == [
        "With 2 to 512 labels, the choice varies, and cannot be told from guessing."
    ]


def replace_rows(folder, name, rows):
    """Results in which one table holds these rows."""
    results = Results(folder)
    common = {"dataset": "churn", "classifier": "W-RF40", "metric": results.metric, "rows": 150}
    write_table(folder, name, pd.DataFrame([common | row for row in rows]))
    return results


GAIN = {"size": 600, "gain": 0.025, "gain_low": 0.005, "gain_high": 0.05, "status": "ok"}


@pytest.mark.parametrize(
    ("metric", "row", "sentence"),
    [
        ("auc", GAIN, "450 more labels: about +2.5 points, between +0.5 and +5.0."),
        ("error", GAIN, "450 more labels: about -2.5 points, between -5.0 and -0.5."),
        ("log_loss", GAIN, "450 more labels: about -0.025, between -0.050 and -0.005."),
        (
            "auc",
            GAIN | {"status": "too irregular"},
            "There is no forecast: the curve of W-RF40 is too irregular to extend.",
        ),
    ],
)
def test_more_labels_are_put_as_a_buyer_needs_them(tmp_path, metric, row, sentence):
    one_dataset(tmp_path, {"metrics": [metric]})
    assert label_sentences(replace_rows(tmp_path, "forecast", [row]), "churn")[-1] == sentence


def test_each_outcome_for_a_target_has_its_sentence(tmp_path):
    replace_rows(one_dataset(tmp_path), "forecast", [GAIN])
    outcomes = {
        ("measured", 90, 60, 120): "90 labels, which you have (measured; between 60 and 120).",
        (
            "extrapolated",
            403,
            200,
            None,
        ): "about 250 more labels (extrapolated). In all, it takes at least 200, and",
        ("unlikely", None, 700, None): "is unlikely within 1,200 labels",
        ("out of reach", None, None, None): "90.0% is out of reach, even with 1,200 labels",
        ("too irregular", None, None, None): "the curve is too irregular to extend",
    }
    for values, expected in outcomes.items():
        row = dict(zip(["status", "size", "size_low", "size_high"], values, strict=True))
        results = replace_rows(tmp_path, "labels_needed", [row | {"target": 0.9, "limit": 1200}])
        assert expected in label_sentences(results, "churn")[-1]


def test_a_switch_without_a_clear_gain_is_not_advised(tmp_path):
    row = {"early": "A", "late": "B", "switch_after": 16, "single": "B", "status": "no clear gain"}
    row |= {"gain": 0.004, "low": -0.01, "high": 0.018}
    (sentence,) = switch_sentences(replace_rows(one_dataset(tmp_path), "switches", [row]), "churn")
    assert sentence.startswith("Switching brings no clear gain")
    assert "+0.4 points" in sentence and "between -1.0 and +1.8" in sentence


def test_across_data_sets_the_answer_names_the_first_and_who_is_level_with_it(tmp_path):
    one_dataset(tmp_path, own=list("abcdefgh"), curves=CURVES | {"W-VFI-N": (0.7, 0.5)})
    results = Results(tmp_path)
    said = answer(results, None)
    assert re.match(r"Across the 8 data sets, W-RF[14]0 ranks first", said.lead)
    assert re.match(r"These 8 data sets cannot tell it from W-RF[14]0\. ", said.context[0])
    assert said.budgets[0].startswith("With 2 to 8 labels, W-VFI-N is recommended most often")

    tests = paired_tests(results, None)
    own = tests[tests["size"].isna() & (tests["second"] == "W-J48")].sort_values("p_value")
    by_holm = (own["p_value"] * [3, 2, 1]).cummax()
    assert own["p_for_second"].tolist() == pytest.approx(by_holm.tolist(), rel=1e-9, abs=0)


def test_means_over_unlike_data_sets_come_with_a_warning(tmp_path):
    results = Results(one_dataset(tmp_path, own=["a", "b"], sizes=(2, 64)))
    assert caveats(results) == []
    alc = read_table(tmp_path, "alc")
    write_table(tmp_path, "alc", alc.assign(alc_64=alc["alc_64"].where(alc["dataset"] == "a")))
    results = Results(tmp_path)
    results.about("a").update(classes=["x", "y", "z"], class_counts=[200, 200, 200])
    classes, sizes = answer(results, None).warnings
    assert "different numbers of classes" in classes and "ALC_64 leave out b" in sizes


def test_the_closing_text_ranks_and_shows_refusals(churn):
    header, *rows = closing_text(churn).split("\n\n")[0].splitlines()
    alc = read_table(churn, "alc").sort_values("alc", ascending=False)
    assert [row.split()[0] for row in rows] == list(alc["classifier"])
    assert rows[0].split()[2] == f"{100 * alc['alc'].max():.2f}"
    assert header.endswith("Refused") and rows[-1].endswith(" 11%")  # one size in nine


def test_the_readable_tables_hold_the_stored_values_with_the_best_in_bold(tmp_path):
    config = {"datasets": ["breast", "crx", "wine"], "classifiers": [*CURVES, "W-NB-NS", "LDA"]}
    simulate(tmp_path, config | {"metrics": ["error", "auc"]}, curves=CURVES)
    before = set(tmp_path.rglob("*.*"))
    write_readable(tmp_path)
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
    assert [listed(list("abcd"[:n]), 2) for n in range(5)] == [
        *("", "a", "a and b", "a, b and c", "a, b and 2 others")
    ]
    ties = numbers("", [0.501, 0.499, 0.3], fixed, "high").cells
    assert [cell.bold for cell in ties] == [True, True, False]


def test_the_page_opens_with_the_answer_and_asks_the_network_for_nothing(churn):
    page = Page(churn)
    assert page.text.index("labelled rows in hand, use") < page.text.index("Learning curves")
    assert not [tag for tag, attributes in page.tags if "src" in attributes]
    links = [attributes["href"] for _, attributes in page.tags if "href" in attributes]
    targets = {f"#{attributes['id']}" for _, attributes in page.tags if "id" in attributes}
    assert set(links) - targets == {"data:,"}
    assert "one class (8)" in page.text and "needs <b>two</b> classes" in page.text
    stored = read_table(churn, "curves").query("classifier == 'W-RF40'")
    shown = page.data["views"]["data/churn"]["curves"]["auc"]["W-RF40"]
    assert shown["low"] == pytest.approx(list(100 * stored["low"]), abs=1e-3)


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
    assert len(page.scripts) == 3
    assert all(page.text.count(name) >= 3 for name in AWKWARD)
    assert page.data["views"]["data/churn"]["classes"] == AWKWARD
    assert page.text.index(leak) < page.text.index("What to use at each budget")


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
    write_readable(tmp_path)
    text = Page(tmp_path).text + closing_text(tmp_path)
    study = Results(tmp_path).study
    assert all((tmp_path / path).is_file() for path in figure_paths(study) + readable_paths(study))
    text += "".join(path.read_text() for path in tmp_path.glob("tables/readable/*"))
    assert not re.findall(r"\b(?:nan|inf|None)\b", text)
