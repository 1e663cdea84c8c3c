"""The answer's sentences: what they say, and that they agree with each other and the charts."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from claims import check_claims
from fewfit.analysis.store import read_scores, read_table, write_table
from fewfit.metrics.definitions import METRICS
from fewfit.protocol.description import describe
from fewfit.protocol.splits import make_splits
from fewfit.remedies import option
from fewfit.report.page.data import view_data
from fewfit.report.page.tables import budget_grid
from fewfit.report.study.answer import RANDOM_SAMPLE, answer
from fewfit.report.study.closing import closing_text
from fewfit.report.study.outlook import switch_sentence, trusted_gains
from fewfit.report.study.results import Results
from fewfit.report.study.rivals import choices
from fewfit.report.wording import MEANINGS, method_of
from fewfit.specs import ClassifierSpec, Protocol
from fewfit.study.config import parse_study
from simulated_results import CURVES, SIZES, Page, finding, one_dataset, simulate
from support import random_table

LEADING = [name for name, metric in METRICS.items() if metric.can_lead]
ALONE = {"W-RF40": (0.97, 16), "W-J48": (0.7, 30)}


def said_of(folder, dataset="churn"):
    return answer(Results(folder), dataset)


def text_of(said):
    return " ".join([*said.warnings, said.lead, *(" ".join(part) for part in said.parts.values())])


def both_texts(folder):
    """The page's and the terminal's."""
    return [" ".join(text.split()) for text in (Page(folder).text, closing_text(Results(folder)))]


def test_with_many_classes_the_answer_starts_with_the_rows_that_are_right(tmp_path):
    one_dataset(tmp_path, classes=["a", "b", "c"])
    results, said = Results(tmp_path), said_of(tmp_path)
    last, scores = choices(results, "churn")[-1], read_scores(tmp_path)
    own = scores[(scores["classifier"] == last.name) & (scores["size"] == last.size)]
    assert said.score[0].startswith(f"It gets about {own['accuracy'].mean():.1%} of the rows right")
    assert said.score[1].startswith("Its AUC is")


def test_the_answer_explains_the_choice_its_score_and_its_rows(tmp_path):
    one_dataset(tmp_path, class_counts=[400, 200], sizes=(2, 8, 64, 515))
    said = said_of(tmp_path)
    assert re.fullmatch(r"With the 600 labelled rows in hand, use W-RF[14]0\.", said.lead)
    assert re.match(r"W-RF[14]0 is a random forest: ", said.classifier[0])
    assert "clearly ahead of 2. It cannot be told from the other one" in said.classifier[1]
    assert len(set(re.findall(r"W-[\w-]+", text_of(said)))) == 1  # no coded rival is named
    assert re.match(r"Its AUC is 95\.\d%", said.score[0])
    assert re.search(r'picks out the "yes" about 9[56] times in 100', said.score[1])
    assert (
        said.score[2] == "It learnt from 515 of the 600 rows: the rest were kept back to test it."
    )
    assert said.cautions == [RANDOM_SAMPLE]
    for text in both_texts(tmp_path):
        for sentence in [said.lead, *(each for part in said.parts.values() for each in part)]:
            assert text.count(sentence) == 1


def test_a_metric_where_lower_is_better_gives_the_same_advice(tmp_path):
    text = text_of(said_of(one_dataset(tmp_path, {"metrics": ["error"]})))
    assert re.search(r"use W-RF[14]0\. .* clearly ahead of 2\. .* Its error is 4\.\d%", text)
    assert "lower is better" in text and "a perfect classifier 0%" in text


def test_every_built_in_classifier_and_leading_metric_has_plain_words(tmp_path):
    study = parse_study({"datasets": "wine", "classifiers": ["default", "classic"]}, tmp_path)
    assert not [spec.name for spec in study.classifiers if "added to" in method_of(spec)]
    assert set(MEANINGS) == set(LEADING)
    own = ClassifierSpec("Mine", estimator="/home/me/centroid.py:Centroid")
    assert method_of(own).endswith("added to this study: centroid.py:Centroid.")
    assert method_of(replace(own, description="Nearest mean")).endswith(": Nearest mean.")


@pytest.mark.parametrize(
    ("about", "opening"),
    [
        ({"class_counts": [15, 15]}, "30 rows are too few to rank classifiers."),
        ({"class_counts": [95, 5]}, 'With 5 rows of "yes", there are too few to rank'),
        ({"groups": 12}, "12 groups of rows are too few to rank classifiers."),
        ({"groups": 60, "class_counts": [550, 50]}, 'With about 5 groups of "yes", there are'),
    ],
)
@pytest.mark.slow
def test_too_few_rows_or_groups_are_not_ranked(tmp_path, about, opening):
    one_dataset(tmp_path, sizes=(2, 4, 8, 16), **about)
    assert said_of(tmp_path).lead.startswith(opening)
    for text in both_texts(tmp_path):
        assert opening in text and not re.search("clearly ahead|[Ss]witching", text)


def test_a_choice_that_may_be_guessing_is_not_praised_for_beating_worse_ones(tmp_path):
    simulate(
        tmp_path,
        {"classifiers": list(ALONE)},
        own=["churn"],
        curves={"W-RF40": (0.5, 1), "W-J48": (0.1, 1)},
    )
    assert choices(Results(tmp_path), "churn")[-1].rivals.worse == ["W-J48"]
    for text in both_texts(tmp_path):
        assert "W-RF40, is not clearly better than guessing" in text and "ahead" not in text
    assert "guessing" in Page(tmp_path).data["views"]["data/churn"]["doubt"]


def test_a_rival_with_the_same_score_is_not_said_to_measure_better(tmp_path):
    for top, is_said in (0.9, False), (0.901, True):
        curves = {"W-RF40": (top, 4), "FewFit": (0.9, 4)}
        simulate(tmp_path, {"classifiers": list(curves)}, own=["churn"], curves=curves, noise=0)
        said = said_of(tmp_path)
        assert "use FewFit" in said.lead and ("A rival measured better" in text_of(said)) == is_said


def with_rows(folder, name, rows):
    """Results in which one table holds these rows."""
    common = {"dataset": "churn", "classifier": "W-RF40", "rows": 600}
    common["metric"] = Results(folder).metric
    write_table(folder, name, pd.DataFrame([common | row for row in rows]))
    return folder


def gain(size, *values, status="ok"):
    named = dict(zip(["gain", "gain_low", "gain_high"], values, strict=True))
    return {"size": size, "mean": 0.9, "status": status} | named


@pytest.mark.parametrize(
    ("metric", "rows", "sentence"),
    [
        (
            "auc",
            [gain(1200, 0.025, -0.001, 0.04)],
            "600 more labels: about 2.5 points better (from 0.1 worse to 4.0 better).",
        ),
        (
            "error",
            [gain(1200, 0.025, 0.005, 0.04)],
            "600 more labels: about 2.5 points better (from 0.5 better to 4.0 better).",
        ),
        (
            "log_loss",
            [gain(1200, 0.025, 0, 0.04)],
            "600 more labels: about 0.025 better (from no change to 0.040 better).",
        ),
        (
            "auc",
            [gain(1200, 0, 0, 0.001), gain(2400, 0.0001, 0, 0.002)],
            "600 to 1,800 more labels: no gain expected (from no change to 0.2 better).",
        ),
        (
            "auc",
            [gain(size, 0.0001, -0.0002, 0.0003) for size in (1200, 2400, 4800)],
            "Nothing: by the forecast, even 4,200 more labels would not change the score.",
        ),
        (
            "auc",
            [gain(1200, 0.1, 0, 0.2, status="too short")],
            "There is no forecast: the study tried too few different numbers of labels.",
        ),
    ],
)
def test_more_labels_are_put_as_a_buyer_needs_them(tmp_path, metric, rows, sentence):
    one_dataset(tmp_path, {"metrics": [metric], "classifiers": list(ALONE)})
    labels = said_of(with_rows(tmp_path, "forecast", rows)).labels
    assert [each for each in labels if "This is a forecast" not in each] == [sentence]


def test_no_gain_takes_the_score_past_perfect(tmp_path):
    one_dataset(tmp_path, {"classifiers": ["W-RF40"]}, curves={"W-RF40": (0.99, 1e-6)}, noise=0)
    labels = said_of(with_rows(tmp_path, "forecast", [gain(1200, 0.005, 0, 0.03)])).labels
    assert labels[-1].endswith("0.5 points better (from no change to 1.0 better).")


def need(status, *sizes, **more):
    named = dict(zip(["size", "size_low", "size_high"], sizes, strict=True))
    return {"status": status, "target": 0.9, "limit": 4800} | named | more


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        (
            need("measured", 90, 60, 120, verdict="reached"),
            "is reached: 120 labels, which you have, are enough.",
        ),
        (need("measured", 90, 60, 120, verdict="cannot tell yet"), "cannot tell yet"),
        (
            need("measured", 13, 8, 900, verdict="cannot tell yet"),
            "Up to 300 more labels should settle it.",
        ),
        (
            need("extrapolated", 850, 700, None, verdict="not reached"),
            "about 250 more labels (at least 100, and perhaps more than 4,200).",
        ),
        (
            need("unlikely", None, 700, None, verdict="not reached"),
            "is unlikely even with 4,200 more",
        ),
        (
            need("out of reach", None, None, None, verdict="not reached"),
            "is out of reach, even with 4,200",
        ),
        (need("too irregular", None, None, None, verdict="not reached"), "is not met by the rows"),
        # Tables from before the column `verdict`.
        (need("measured", 90, 60, 120), "is reached: 120 labels, which you have"),
        (
            need("measured", 13, 8, None),
            "cannot tell yet, as the true score may be on either side of it. To settle it, label",
        ),
        (
            need("extrapolated", 850, 700, 1000, target=0.999),
            "about 250 more labels (at least 100, and at most 400).",
        ),
    ],
)
@pytest.mark.slow
def test_a_target_is_called_reached_only_where_the_interval_says_so(tmp_path, row, expected):
    one_dataset(tmp_path, {"classifiers": list(ALONE)})
    text = text_of(said_of(with_rows(tmp_path, "labels_needed", [row])))
    assert expected in text
    assert ("reached" in text) == ("which you have" in text) == ("is reached" in expected)


def test_a_forecast_that_starts_away_from_the_measured_score_is_drawn_as_it_is_said(tmp_path):
    config = {"classifiers": ["W-RF40"], "target_score": 0.8}
    small = {"class_counts": [44, 16], "sizes": (2, 4, 8, 16, 32, 52), "noise": 0.2}
    one_dataset(tmp_path, config, curves={"W-RF40": (0.56, 4)}, **small)
    forecast = read_table(tmp_path, "forecast").set_index("size")
    assert forecast["mean"][60] - forecast["mean"][52] > 2 * forecast["gain"][120] > 0

    page = Page(tmp_path)
    (drawn,) = re.findall(r'"420 more: ([^"]+)"', page.html)
    assert f"420 more labels: about {drawn}" in page.text
    assert f"the forecast starts from {100 * forecast['mean'][60]:.1f}% with all 60" in page.text


def test_switching_is_advised_only_where_it_pays(tmp_path):
    results = Results(one_dataset(tmp_path))
    by_size = choices(results, "churn")
    assert switch_sentence(results, "churn", by_size).startswith("Switching pays: W-VFI-N up to")
    row = {"early": "A", "late": "B", "switch_after": 16, "status": "no clear gain"}
    with_rows(tmp_path, "switches", [row | {"gain": -0.001, "low": -0.01, "high": 0.008}])
    text = Page(tmp_path).text
    assert "brings no clear gain" in text and len(re.findall(r"\b[Uu]se W-", text)) == 1


@pytest.mark.parametrize(
    ("advice", "remedy"), [("flags", "--group 'a b'"), ("keys", 'group: "a b"')]
)
def test_a_finding_that_voids_the_score_comes_first_and_nothing_is_claimed(
    tmp_path, advice, remedy
):
    config = {"classifiers": list(ALONE), "target_score": 0.7, "advice": advice}
    one_dataset(tmp_path, config)
    assert all("clearly ahead" in text and "reached" in text for text in both_texts(tmp_path))

    findings = [finding(False), finding(True, f"Give {option('group', 'a b')}.")]
    one_dataset(tmp_path, config, findings=findings)
    for text in both_texts(tmp_path):
        warning = text.index(f"Warning: Half of the rows are copies. It matters. Give {remedy}.")
        assert warning < text.index("W-RF40") and "AUC" not in text.partition("Its score is not")[0]
        assert "Its score is not given" in text and "AUC is" not in text
        assert 'What to beware of The class "yse" has one row.' in text.replace("of:", "of")
        assert not re.search("clearly ahead|reached|`", text)
    assert Page(tmp_path).data["views"]["data/churn"]["doubt"]


def test_notes_show_no_backticks_but_the_users_own(tmp_path):
    notes = [
        'Left out "a`b`". List it under `nominal`.',
        f"Likely leak. Add {option('drop', 'x')}.",
    ]
    one_dataset(tmp_path, {"advice": "flags"}, notes=notes)
    assert said_of(tmp_path).warnings == ["Likely leak. Add --drop x."]
    assert 'Left out "a`b`". List it under nominal.' in Page(tmp_path).text


def test_across_data_sets_the_answer_names_the_first_and_each_voided_set(tmp_path):
    one_dataset(tmp_path, own=list("abcdefgh"), curves=CURVES | {"W-VFI-N": (0.7, 0.5)})
    results = Results(tmp_path)
    said = answer(results, None)
    assert re.fullmatch(r"Across the 8 data sets, .*, W-RF[14]0 (ranks|shares) first.*", said.lead)
    assert "clearly ahead of 2. It cannot be told from the other one" in said.classifier[1]
    assert not said.warnings and "most often" not in closing_text(Results(tmp_path))

    results = Results(tmp_path)
    results.about("b")["findings"] = [finding(True)]
    results.about("c")["findings"] = [finding(False)]
    results.about("d")["notes"] = ["Some columns leak the target."]
    said = answer(results, None)
    assert said.warnings[0].startswith("The scores on b and d cannot be trusted")
    assert "beware of for c." in said.cautions[0] and "clearly ahead" not in text_of(said)


def test_the_share_of_one_class_draws_is_recorded_and_shown_by_size(tmp_path):
    table = random_table(200)
    table = replace(table, y=(np.arange(200) < 20).astype(table.y.dtype))
    splits = make_splits(table, Protocol(sizes=[2, 8, 128]))
    shares = describe(table, splits)["one_class"]
    for size, share in zip(splits.sizes, shares, strict=True):
        draws = [table.y[splits.draw(split)] for split in splits if split.size == size]
        assert share == pytest.approx(np.mean([len(set(draw)) == 1 for draw in draws]))
    assert shares[0] > shares[1] > shares[2] == 0

    config = {"classifiers": ["W-NB-NS"]}  # which refuses nothing
    one_dataset(tmp_path, config, sizes=(2, 8, 128), one_class=[1.0, 0.4, 0.0])
    assert all(
        "class: 100% at 2 labels and 40% at 8 labels." in text for text in both_texts(tmp_path)
    )
    one_dataset(tmp_path, config, own=["a", "b"], sizes=(2, 8), one_class=[1.0, 0.4])
    assert re.search(r"Draws of one class.*At 8\s+a100%40%", Page(tmp_path).text, re.S)
    assert "In 40% of the tries with 8 labels" in said_of(tmp_path, "a").cautions[0]


def random_study(folder, seed):
    """Close rivals and much noise, from hopeless to perfect, and from few rows to many."""
    random = np.random.default_rng(seed)
    names = ["FewFit", "W-RF40", "W-VFI-N", "W-J48", "W-BN", "W-Log100"][seed % 2 :]
    top = random.choice([0.5, 0.6, 0.8, 0.9, 1.05])
    curves = {name: (top + random.normal(0, 0.04), random.uniform(1, 20)) for name in names}
    rows = int(random.choice([40, 150, 600, 6000]))
    config = {"classifiers": names, "metrics": [["auc", "error", "log_loss"][seed % 3]]}
    config["target_score"] = round(
        random.uniform(0.6, 0.95) if seed % 3 == 0 else random.uniform(0.1, 0.4), 2
    )
    sizes = [size for size in SIZES if size < 0.85 * rows]
    options = {"class_counts": [rows // 2] * 2, "noise": random.choice([0.003, 0.02, 0.06])}
    return simulate(folder, config, own=["churn"], curves=curves, sizes=sizes, seed=seed, **options)


def ties_in_the_chart(data, names, name, size):
    pairs = data["pairs"][str(size)]
    return {
        names[pairs[other][at]]
        for own, other in (("first", "second"), ("second", "first"))
        for at, position in enumerate(pairs[own])
        if names[position] == name and not pairs[f"clear_p_for_{own}"][at]
    }


@pytest.mark.parametrize(
    "seed", [*range(12), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(12, 45))]
)
@pytest.mark.slow
def test_the_sentences_agree_with_each_other_and_with_the_charts_at_every_size(tmp_path, seed):
    results = Results(random_study(tmp_path, seed))
    data, by_size = view_data(results, "churn"), choices(results, "churn")
    said, grid = answer(results, "churn"), budget_grid(results, "churn")
    text, last = text_of(said), by_size[-1]
    check_claims(results)

    for choice, row in zip(by_size, grid.rows, strict=True):
        ties = ties_in_the_chart(data, results.classifiers, choice.name, choice.size)
        assert row[3].text == choice.name and not choice.rivals.better
        if " use " not in said.lead:
            assert len(row) == 6
        elif choice.beats_chance:
            assert set(re.findall(r"FewFit|W-[\w-]+", row[6].more or row[6].text)) == ties
        else:
            assert "guessing" in row[6].text

    tied, rivals = len(ties), len(results.classifiers) - 1
    if " use " not in said.lead:
        assert "ahead" not in text and "be told from" not in text
    elif tied == rivals:
        assert "ahead" not in text and f"cannot be told from the {rivals} other" in text
    else:
        assert re.search(f"clearly ahead of (the )?{rivals - tied}\\b", text)
        assert ("cannot be told" in text) == (tied > 0)

    assert set(re.findall(r"FewFit|W-[\w-]+", text)) == {last.name}
    switch = switch_sentence(results, "churn", by_size)
    assert not re.search(
        r"[ (][-+]\d|\b0\.0+ (points|better|worse)|\bnan\b|\bNone\b", text + switch
    )
    assert ("pays:" in switch) <= (read_table(tmp_path, "switches")["status"][0] == "gain")
    sentences = re.split(r"(?<=\.) ", text)
    assert len(sentences) == len(set(sentences))

    drawn = trusted_gains(results, "churn", last.name).set_index("size")["gain"]
    for more, amount in re.findall(r"([\d,]+) more labels: about ([\d.]+)", text):
        size = results.about("churn")["rows"] + int(more.replace(",", ""))
        assert results.scale.number(drawn[size]) == amount
    if "is reached:" in text:
        target = results.study.target_score
        assert all(results.scale.sign * (end - target) >= 0 for end in (last.low, last.high))
