"""This study's values beside those that the paper published."""

from dataclasses import dataclass

import pandas as pd

from fewfit.analysis.outputs import PUBLISHED, paper_classifiers, paper_datasets
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.report.study.results import Results
from fewfit.report.text_table import Cell, Field, Grid, numbers, words
from fewfit.report.wording import ALC, ALC_64, fixed, signed
from fewfit.specs import Protocol

MEASURES = {"alc": ALC, "alc_64": ALC_64}
PAPER = "Salperwyck and Lemaire (2011)"


@dataclass(frozen=True)
class Agreement:
    cells: int
    mean_distance: float  # the mean absolute difference, cell by cell
    furthest: str  # the classifier whose mean is furthest from the published one
    furthest_distance: float
    spearman: float | None  # of the classifiers' means


def reproduction(results: Results) -> pd.DataFrame:
    """One row for each of the paper's data sets and classifiers that the study has."""
    ours = results.rows("alc", metric="auc")
    shared = ours["dataset"].isin(paper_datasets(results.study))
    shared &= ours["classifier"].isin(paper_classifiers(results.study))
    cells = ours.loc[shared, ["dataset", "classifier"]]
    published = pd.read_csv(PUBLISHED / "alc.csv", index_col=["dataset", "classifier"]) / 100
    published = published.reindex(pd.MultiIndex.from_frame(cells)).round(4)
    for measure in MEASURES:
        cells[measure] = ours[measure]
        cells[f"published_{measure}"] = published[measure].to_numpy()
        cells[f"difference_{measure}"] = cells[measure] - cells[f"published_{measure}"]
    return cells.reset_index(drop=True)


def classifier_means(cells: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Our mean and the published one, over the cells that both have."""
    columns = [measure, f"published_{measure}", f"difference_{measure}"]
    means = cells.dropna(subset=columns).groupby("classifier")[columns].mean()
    return means.set_axis(["ours", "published", "difference"], axis=1)


def agreement(cells: pd.DataFrame, measure: str) -> Agreement | None:
    differences = cells[f"difference_{measure}"].dropna()
    if differences.empty:
        return None
    means = classifier_means(cells, measure)
    distances = means["difference"].abs()
    can_correlate = len(means) > 2 and (means.nunique() > 1)[["ours", "published"]].all()
    spearman = means["ours"].rank().corr(means["published"].rank()) if can_correlate else None
    return Agreement(
        len(differences), differences.abs().mean(), distances.idxmax(), distances.max(), spearman
    )


def protocol_changes(results: Results) -> list[str]:
    ours, papers = vars(results.study.protocol), vars(Protocol())
    return [key for key in papers if key != "seed" and ours[key] != papers[key]]


def headlines(results: Results, cells: pd.DataFrame) -> list[str]:
    sentences = []
    for measure, scale in MEASURES.items():
        if found := agreement(cells, measure):
            sentence = (
                f"{scale.label}: over {counted(found.cells, 'cell')}, the mean absolute difference "
                f"from the paper is {scale.cell(found.mean_distance)} points. The classifier whose "
                f"mean is furthest off is {found.furthest}, by "
                f"{scale.cell(found.furthest_distance)} points."
            )
            if found.spearman is not None:
                sentence += f" The means have a Spearman correlation of {fixed(found.spearman, 3)}."
            sentences.append(sentence)
    if changed := protocol_changes(results):
        sentences.append(
            f"This study's protocol differs from the paper's in {joined(changed)}, so some "
            "difference is to be expected."
        )
    return sentences


def means_grid(results: Results, cells: pd.DataFrame) -> Grid:
    order = cells.groupby("classifier")["published_alc"].mean().sort_values(ascending=False).index
    fields = [words("Classifier", order)]
    for measure, scale in MEASURES.items():
        means = classifier_means(cells, measure).reindex(order)
        fields += [
            numbers(f"{scale.label} here", means["ours"], scale.cell, "high"),
            numbers("Published", means["published"], scale.cell, "high"),
            numbers("Difference", 100 * means["difference"], signed),
        ]
    datasets = counted(cells["dataset"].nunique(), "data set")
    caption = f"Mean ALC and ALC_64 (%) on {datasets}, here and in {PAPER}."
    return Grid(caption, fields, tuple(headlines(results, cells)))


def cells_grid(cells: pd.DataFrame, measure: str) -> Grid:
    scale = MEASURES[measure]
    fields = [words("Classifier", cells["classifier"].unique())]
    for dataset, rows in cells.groupby("dataset", sort=False):
        ours = numbers("", rows[measure], scale.number).cells
        published = numbers("", rows[f"published_{measure}"], scale.number).cells
        pairs = [Cell(f"{a.text} ({b.text})") for a, b in zip(ours, published, strict=True)]
        fields.append(Field(dataset, pairs, numeric=True))
    return Grid(f"{scale.label} (%) here, and in brackets in {PAPER}.", fields)
