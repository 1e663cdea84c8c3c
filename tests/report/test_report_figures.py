import itertools
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from matplotlib import rc_context
from matplotlib.colors import to_rgb
from matplotlib.text import Text
from PIL import Image, ImageFilter

from fewfit.analysis.outputs import figure_names, figure_paths
from fewfit.errors import InputError
from fewfit.report.figures.canvas import add_axes, new_figure
from fewfit.report.figures.plot_curves import plot_curves
from fewfit.report.figures.point_figures import cliques
from fewfit.report.figures.point_labels import label_points
from fewfit.report.figures.saving import save
from fewfit.report.figures.write import draw_figure, write_figures
from fewfit.report.study.looks import COLOURS, look_of
from fewfit.report.study.results import Results
from fewfit.study.config import parse_study
from fewfit.study.registry import classifier_names
from simulated_results import AWKWARD, simulate

FOUR = ["adult", "mushroom", "crx", "tictactoe"]
PAIR = ["W-VFI-N", "SNB-M-M"]


@pytest.fixture(scope="module")
def crowded(tmp_path_factory):
    config = {"datasets": FOUR, "classifiers": ["default", "classic"]}
    return Results(simulate(tmp_path_factory.mktemp("crowded"), config, folds=2, repeats=1))


def text_boxes(figure):
    """The box of each text as it is drawn. Ticks outside the axes' limits never are."""
    boxes, draw = [], Text.draw

    def record(text, renderer):
        draw(text, renderer)
        if text.get_visible() and text.get_text():
            boxes.append((text.get_text(), text.get_window_extent(renderer)))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure.canvas.draw()
    return boxes


def assert_legible(figure):
    boxes = text_boxes(figure)
    pairs = itertools.combinations(boxes, 2)
    assert [(a, b) for (a, one), (b, other) in pairs if one.padded(-0.5).overlaps(other)] == []
    inside = [figure.bbox.contains(*box.p0) and figure.bbox.contains(*box.p1) for _, box in boxes]
    assert [text for (text, _), fits in zip(boxes, inside, strict=True) if not fits] == []
    return [text for text, _ in boxes]


@pytest.mark.parametrize(
    "name", ["curves/adult", "alc64_vs_final_auc", "four_panels", "critical_difference"]
)
@pytest.mark.slow
def test_all_35_classifiers_are_named_and_no_text_overlaps(crowded, name):
    words = {word for text in assert_legible(draw_figure(crowded, name)) for word in text.split()}
    assert len(crowded.classifiers) == 35
    assert set(crowded.classifiers) <= words


def test_the_reproduction_figure_sets_ours_against_the_published(crowded):
    figure = draw_figure(crowded, "reproduction")
    assert_legible(figure)
    line = next(line for line in figure.axes[0].lines if line.get_label() == "W-ADT")
    ours = crowded.ranking("adult")["alc"]["W-ADT"]
    assert line.get_xydata()[0] == pytest.approx([58.05, 100 * ours])


def test_the_switch_follows_one_curve_to_256_rows_and_then_the_other(crowded):
    figure = draw_figure(crowded, "switch")
    assert_legible(figure)
    lines = {line.get_label(): dict(line.get_xydata()) for line in figure.axes[0].lines}
    relay = lines["W-VFI-N up to 256 rows, then SNB-M-M"]
    assert relay == lines["W-VFI-N"] | {512: lines["SNB-M-M"][512]} != lines["W-VFI-N"]


@pytest.mark.parametrize("seed", range(2))
def test_labels_find_room_around_points_that_huddle_or_coincide(seed):
    random = np.random.default_rng(seed)
    points = random.normal(size=(35, 2)) * random.choice([0, 0.05, 1], size=(35, 1))
    figure = new_figure(7.5, 5.5)
    ax = add_axes(figure, 0.6, 0.4, 6.6, 4.8)
    ax.set(xlim=(-4, 4), ylim=(-4, 4))
    names = classifier_names()[:35]
    label_points(ax, points, names, [index < 4 for index in range(35)])
    assert set(names) <= set(assert_legible(figure))
    covered = [box.count_contains(ax.transData.transform(points)) for _, box in text_boxes(figure)]
    assert not any(covered)


def test_cliques_are_those_of_demsars_example():
    # Demšar (2006), Figure 1a: only the worst differs from the two best.
    assert cliques(np.array([1.93, 2.0, 2.89, 3.14]), 1.12) == [(0, 2), (2, 3)]
    assert cliques(np.array([1.0, 2.0, 3.0]), 0.5) == []
    assert cliques(np.array([1.0, 2.0, 3.0]), 5) == [(0, 2)]


def test_each_built_in_classifier_has_a_look_of_its_own():
    looks = {look_of(name) for name in classifier_names()}
    assert len(looks) == len(classifier_names())
    assert {look.colour for look in looks} == {*COLOURS, "#000000"}
    assert not looks & {look_of(f"mine{number}") for number in range(200)}


# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
PROTAN = [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]]
DEUTAN = [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]]


@pytest.mark.parametrize("eye", [PROTAN, DEUTAN])
def test_the_colours_stay_apart_for_colour_blind_readers(eye):
    def closest(colours):
        seen = (np.array([to_rgb(each) for each in colours]) ** 2.2 @ np.transpose(eye)).clip(0, 1)
        pairs = itertools.combinations(seen ** (1 / 2.2), 2)
        return min(np.linalg.norm(a - b) for a, b in pairs)

    assert closest(COLOURS) > 0.15 > closest(["tab:blue", "tab:orange", "tab:green", "tab:red"])


def test_which_figures_a_study_has(tmp_path):
    def names(**config):
        return figure_names(parse_study(config, tmp_path))

    assert names(datasets="wine") == ["curves/wine", "alc64_vs_final_auc"]
    assert names(datasets="bundled")[4:] == ["critical_difference"]
    extras = ["four_panels", "critical_difference", "reproduction", "switch"]
    assert names(datasets="paper")[18:] == extras
    assert names(datasets="adult", classifiers="FewFit")[2:] == []
    (tmp_path / "adult.csv").touch()
    assert names(datasets=[{"name": "adult", "path": "adult.csv", "target": "y"}])[2:] == []


@pytest.mark.parametrize("name", ["curves/adult", "critical_difference", "reproduction"])
def test_one_drawing_gives_the_picture_that_matplotlib_saves(crowded, tmp_path, name):
    def blurred(path):  # letters may stand a dot or two apart
        picture = Image.open(path).convert("RGB").filter(ImageFilter.BoxBlur(12))
        return np.asarray(picture, float)

    figure = draw_figure(crowded, name)
    with rc_context({"text.hinting": "no_hinting"}):  # as in a drawing for any resolution
        figure.savefig(tmp_path / "theirs.png")
    save(figure, tmp_path / "ours")
    ours, theirs = blurred(tmp_path / "ours.png"), blurred(tmp_path / "theirs.png")
    assert abs(ours - theirs).mean() < 0.05 * (255 - theirs).mean()
    assert b"/Type3" not in (tmp_path / "ours.pdf").read_bytes()


def test_letters_outside_the_cut_down_font_are_drawn_and_a_damaged_one_is_not_used(
    tmp_path, monkeypatch
):
    def picture(text):
        (figure := new_figure(2, 1)).text(0.1, 0.5, text)
        save(figure, tmp_path / "a")
        return (tmp_path / "a.png").read_bytes()

    monkeypatch.setenv("FEWFIT_CACHE", str(tmp_path))
    assert picture("a Жук") != picture("a Щит")
    sound = picture("a b")
    (font,) = tmp_path.glob("fonts/*")
    font.unlink()
    font.write_bytes(b"")
    assert picture("a b") == sound != picture("a c")


def test_two_jobs_write_the_listed_files_with_no_display(tmp_path):
    simulate(tmp_path, {"classifiers": PAIR}, own=["a"], title="$x^$")
    script = (
        "import sys, fewfit.analysis.outputs\n"
        "assert not {'numpy', 'pandas', 'matplotlib'} & set(sys.modules)\n"
        "import matplotlib\n"
        "before = dict.copy(matplotlib.rcParams)\n"
        "from fewfit.report.figures.write import write_figures\n"
        "write_figures(sys.argv[1], 0, 2)\n"
        "assert dict.copy(matplotlib.rcParams) == before\n"
        "assert not {'matplotlib.pyplot', 'scipy.special'} & set(sys.modules)\n"
    )
    environment = os.environ | {"MPLBACKEND": "TkAgg", "DISPLAY": ""}
    environment["PYTHONPATH"] = os.pathsep.join(sys.path)
    subprocess.run([sys.executable, "-c", script, tmp_path], env=environment, check=True)

    def written():
        return {str(path.relative_to(tmp_path)) for path in tmp_path.glob("figures/**/*.*")}

    study = Results(tmp_path).study
    assert written() == set(figure_paths(study, 0, 2)) != set(figure_paths(study))
    write_figures(tmp_path, 1, 2)
    assert written() == set(figure_paths(study))
    assert "<!-- $x^$ -->" in (tmp_path / "figures/curves/a.svg").read_text()


@pytest.mark.parametrize(
    ("title", "shown"), [(" ".join(AWKWARD[1:]),) * 2, ("顧客", "a"), ("W" * 300, "WWWWWWWWWW")]
)
def test_a_title_stays_text_and_fits(tmp_path, title, shown):
    results = Results(simulate(tmp_path, {"classifiers": PAIR}, own=["a"], title=title))
    figure = draw_figure(results, "curves/a")
    assert_legible(figure)
    assert figure.axes[0].get_title("left").startswith(shown)


def curves_table():
    rows = [
        ("d", f"{name}", metric, size, mean, mean - 0.01, mean + 0.01)
        for metric in ("error", "auc")
        for name, mean in [("_first", 0.3), ("$x^$", 0.2), ("W-RF40", 0.4)]
        for size in (2, 8, 64)
    ]
    columns = ["dataset", "classifier", "metric", "size", "mean", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def test_plot_curves_puts_the_best_first_in_the_metrics_direction():
    def legend(**options):
        figure = new_figure(8, 4)
        ax = plot_curves(curves_table(), ax=add_axes(figure, 0.7, 0.6, 5, 3), **options)
        assert_legible(figure)
        line = next(line for line in ax.lines if line.get_label() == "W-RF40")
        assert line.get_xydata().tolist() == [[2, 40], [8, 40], [64, 40]]
        assert line.get_color() == look_of("W-RF40").colour
        return [text.get_text() for text in ax.get_legend().get_texts()]

    assert legend() == ["$x^$", "_first", "W-RF40"]
    assert legend(metric="auc") == ["W-RF40", "_first", "$x^$"]


def test_an_overconfident_classifier_does_not_flatten_the_curves_of_log_loss():
    table = curves_table().query("metric == 'auc'").assign(metric="log_loss")
    others = [table[:3].assign(classifier=f"bad{n}", mean=10 + n, high=20) for n in range(2)]
    others += [table[:3].assign(classifier=f"good{n}") for n in range(2)]
    ax = plot_curves(pd.concat([table, *others]), ax=new_figure(8, 4).add_subplot())
    assert 0.31 < ax.get_ylim()[1] < 1


def test_plot_curves_opens_a_pyplot_figure_for_a_notebook_to_show():
    import matplotlib.pyplot as plt

    ax = plot_curves(curves_table())
    assert ax.figure is plt.gcf()
    plt.close(ax.figure)


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda table: table, {"metric": "AUC"}, 'Did you mean "auc"'),
        (lambda table: table.drop(columns="mean"), {}, "lacks mean"),
        (lambda table: table[:0], {}, "has no rows"),
        (lambda table: pd.concat([table, table.assign(dataset="e")]), {}, "d and e. Choose"),
    ],
)
def test_plot_curves_says_what_is_wrong(change, options, message):
    with pytest.raises(InputError, match=message):
        plot_curves(change(curves_table()), **options)
