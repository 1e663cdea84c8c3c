"""The paper's Tables 1 to 6 for this study, as Markdown and LaTeX."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from fewfit.analysis.outputs import has_kinds, reproduces_paper
from fewfit.analysis.store import write_table
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.files import write_text
from fewfit.report.study.methods import write_methods
from fewfit.report.study.reproduction import cells_grid, means_grid, reproduction
from fewfit.report.study.results import Results
from fewfit.report.study.winners import winners, winners_grid
from fewfit.report.text_table import ABSENT, Best, Field, Grid, latex, markdown, numbers, words
from fewfit.report.wording import ALC, ALC_64, Scale, count, fixed, share

MOST_ACROSS = 25


def write_readable(tables: Results) -> None:
    """Write the files of `readable_paths(study)`."""
    results = tables.folder
    grids = {
        "table1_classifiers": classifiers_grid(tables),
        "table2_datasets": datasets_grid(tables),
        "table3_alc": _by_dataset_grid(tables, "alc", ALC),
        "table4_alc64": _by_dataset_grid(tables, "alc_64", ALC_64),
        "table5_summary": _summary_grid(tables, ["rank", "alc", "final", "refused"]),
        "table6_summary64": _summary_grid(tables, ["rank_64", "alc_64", "at_64", "criterion"]),
    }
    if reproduces_paper(tables.study):
        cells = reproduction(tables)
        write_table(results, "reproduction", cells)
        grids["reproduction"] = means_grid(tables, cells)
        grids["reproduction_alc"] = cells_grid(cells, "alc")
        grids["reproduction_alc64"] = cells_grid(cells, "alc_64")
    if has_kinds(tables.study):
        write_table(results, "winners", winners(tables))
        grids["winners"] = winners_grid(tables)
    write_methods(tables)
    for name, grid in grids.items():
        write_text(Path(results, "tables", "readable", f"{name}.md"), markdown(grid))
        write_text(Path(results, "tables", "readable", f"{name}.tex"), latex(grid))


def classifiers_grid(results: Results) -> Grid:
    specs = sorted(
        results.study.classifiers,
        key=lambda spec: (spec.family is None, spec.family != "generative", not spec.linear),
    )
    methods = [
        f"{spec.early.name} up to {count(spec.switch_after or 0)} rows, then {spec.late.name}"
        if spec.early and spec.late
        else spec.description or Path(spec.estimator or spec.algorithm or "").name
        for spec in specs
    ]
    shapes = {True: "linear", False: "non-linear", None: ABSENT}
    fields = [
        words("Classifier", (spec.name for spec in specs)),
        words("Family", (spec.family or ABSENT for spec in specs)),
        words("Boundary", (shapes[spec.linear] for spec in specs)),
        words("Method", methods),
        words("Source", (spec.citation or ABSENT for spec in specs)),
    ]
    return Grid("The classifiers, by family.", fields)


def datasets_grid(results: Results) -> Grid:
    table = results.table("datasets")
    has_text = "text" in table and table["text"].any()
    fields = [
        words("Data set", table["dataset"]),
        words("Title", map(results.title, table["dataset"])),
        numbers("Rows", table["rows"], count),
        numbers("Numeric columns", table["numeric"], count),
        numbers("Nominal columns", table["nominal"], count),
        *([numbers("Text columns", table["text"], count)] if has_text else []),
        numbers("Classes", table["classes"], count),
        numbers("Majority (%)", 100 * table["majority"], fixed),
    ]
    return Grid("The data sets.", fields)


def _by_dataset_grid(results: Results, column: str, scale: Scale) -> Grid:
    """Classifiers go down the page, unless the data sets are too many to go across it."""
    table = results.rows("alc").pivot(index="classifier", columns="dataset", values=column)
    table = table.loc[results.classifiers, results.datasets]
    fields = [numbers(name, table[name], scale.cell, "high") for name in table]
    if len(results.datasets) > 1:
        fields.append(numbers("Mean", table.mean(axis=1), scale.cell, "high"))
    if len(fields) > max(MOST_ACROSS, len(table)):
        turned = zip(table.index, zip(*(field.cells for field in fields), strict=True), strict=True)
        down = words("Data set", (field.heading for field in fields))
        fields = [down, *(Field(name, list(cells), numeric=True) for name, cells in turned)]
    else:
        fields.insert(0, words("Classifier", table.index))
    caption = f"{scale.label} (%) of {results.scale.label} on each data set, the best in bold."
    return Grid(caption, fields, _notes(results, table.isna().to_numpy().any()))


def _summary_grid(results: Results, columns: list[str]) -> Grid:
    ranking = results.ranking(None).sort_values(columns[0], kind="stable")
    fields = ranking_fields(results, ranking, columns, averaged=True)
    caption = (
        f"{'The whole curve' if columns[0] == 'rank' else 'The curve up to 64 rows'}: means over "
        f"{counted(len(results.datasets), 'data set')}, the best in bold."
    )
    return Grid(caption, fields, _notes(results, ranking[columns].isna().to_numpy().any()))


def ranking_fields(
    results: Results, ranking: pd.DataFrame, columns: list[str], averaged: bool
) -> list[Field]:
    scale = results.scale
    rank, show_rank = ("Mean rank", fixed) if averaged else ("Rank", "{:g}".format)
    best: Best = "high" if scale.sign > 0 else "low"
    unit = " (%)" if scale.percent else ""
    known: dict[str, tuple[str, Callable[[float], str], Best]] = {
        "rank": (rank, show_rank, "low"),
        "rank_64": (f"{rank} to 64", show_rank, "low"),
        "alc": ("ALC (%)", ALC.cell, "high"),
        "alc_64": ("ALC_64 (%)", ALC.cell, "high"),
        "at_64": (f"{scale.title} at 64{unit}", scale.cell, best),
        "final": (f"Final {scale.label}{unit}", scale.cell, best),
        "criterion": ("Criterion (%)", ALC.cell, "high"),
        "refused": ("Refused", share, None),
    }
    fields = [words("Classifier", ranking.index)]
    for column in columns:
        heading, show, winner = known[column]
        fields.append(numbers(heading, ranking[column], show, winner))
    return fields


def ranking_notes(results: Results, dataset: str | None) -> list[str]:
    """What the ranking's own columns do not show."""
    if dataset is None:
        return caveats(results)
    shares = results.one_class(dataset).items()
    if not (some := [f"{share(part)} at {count(size)} labels" for size, part in shares if part]):
        return []
    return [f"Draws that held only one class: {joined(some)}."]


def caveats(results: Results) -> list[str]:
    """What a reader of means over the data sets must know."""
    notes = []
    if len({len(results.about(name)["classes"]) for name in results.datasets}) > 1:
        notes.append("ALC is not comparable between data sets with different numbers of classes.")
    rows = results.rows("alc")
    for column, scale in (("alc", ALC), ("alc_64", ALC_64)):
        lacking = list(rows["dataset"][rows[column].isna()].unique())
        if 0 < len(lacking) < len(results.datasets):
            names = joined(lacking, 4)
            notes.append(f"Means of {scale.label} leave out {names}, whose sizes do not allow it.")
    return notes


def _notes(results: Results, has_gaps: bool) -> tuple[str, ...]:
    notes = caveats(results)
    if has_gaps:
        notes.append(f"{ABSENT} marks a value that the sizes of the study do not allow.")
    return tuple(notes)
