"""Writing a study's figures."""

from pathlib import Path

from matplotlib.figure import Figure

from fewfit.analysis.outputs import figure_names
from fewfit.report.figures.curve_figures import dataset_figure, panels_figure, switch_figure
from fewfit.report.figures.point_figures import (
    critical_difference_figure,
    early_late_figure,
    reproduction_figure,
)
from fewfit.report.figures.saving import save
from fewfit.report.figures.timeline import timeline_figure
from fewfit.report.study.results import Results

STUDY_FIGURES = {
    "alc64_vs_final_auc": early_late_figure,
    "four_panels": panels_figure,
    "critical_difference": critical_difference_figure,
    "reproduction": reproduction_figure,
    "switch": switch_figure,
}


def write_figures(results: Path, part: int = 0, parts: int = 1) -> None:
    """Write the files of `figure_paths(study, part, parts)`."""
    tables = Results(results)
    for name in figure_names(tables.study, part, parts):
        save(draw_figure(tables, name), Path(results, "figures", name))


def draw_figure(results: Results, name: str) -> Figure:
    if name in STUDY_FIGURES:
        return STUDY_FIGURES[name](results)
    folder, _, dataset = name.partition("/")
    return (timeline_figure if folder == "timeline" else dataset_figure)(results, dataset)
