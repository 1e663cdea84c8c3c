"""Which tables and figures a study has. The Snakefile calls this, so it stays light."""

import csv
from functools import cache

from fewfit.datasets.catalogue import groups
from fewfit.locations import RESOURCES
from fewfit.specs import Study

PUBLISHED = RESOURCES / "paper"
FIGURE_FORMATS = ("png", "svg", "pdf")
SIGNATURE = "Drawn by fewfit"
READABLE_FORMATS = ("md", "tex")
REPRODUCTION_TABLE, WINNERS_TABLE = "tables/reproduction.csv", "tables/winners.csv"
METHODS = tuple(
    f"tables/readable/{name}" for name in ("methods.md", "methods.tex", "references.bib")
)
WRITTEN_BY = "Written by fewfit from the record of the run"
FEWEST_TO_DIVIDE = 6  # data sets, into kinds

PAGE, RECORD, SCORES = "report.html", "tables/run.json", "tables/scores.parquet"
CLOSING = "closing.txt"  # what the terminal shows; it stays beside the staged results
# Each table that every study has, and the columns that it starts with.
TABLES = {
    "datasets": "dataset,rows,numeric,nominal,majority",
    "findings": "dataset,kind,voids,seen,effect,remedy",
    "curves": "dataset,classifier,metric,size,mean,std,low,high",
    "alc": "dataset,classifier,metric,alc,alc_64",
    "summary": "classifier,metric,mean_rank,alc",
    "best": "dataset,metric,size,classifier,mean,recommended",
    "comparisons": "dataset,metric,size,first,second,test",
    "friedman": "metric,datasets,classifiers,statistic",
    "qualities": "dataset,classifier,size,std,low_quantile",
    "forecast": "dataset,classifier,metric,size,mean,low,high,kind",
    "labels_needed": "dataset,classifier,metric,target,rows",
    "switches": "dataset,metric,early,late,switch_after",
    "savings": "dataset,classifier,metric,baseline,size,score,labels",
    "found": "dataset,classifier,size,found,std,at_random",
    "estimates": "dataset,classifier,labels,metric,mean,low,high",
    "familiar": "dataset,classifier,metric,mean,low,high",
    "wrong_labels": "dataset,classifier,wrong,low,high",
    "confusion": "dataset,classifier,size,actual,predicted,share",
    "roc": "dataset,classifier,size,false_positive_rate",
    "overfitting": "dataset,classifier,size,metric,train,test",
    "importance": "dataset,classifier,column,importance,low,high",
    "effects": "dataset,classifier,column,kind,value,label,rows,said,seen",
}
# Those that a prequential study has besides.
STREAM_TABLES = {
    "overall": "dataset,classifier,first_row,last_row,last_label",
    "timeline": "dataset,classifier,period,first_row,last_row,last_label",
}

PANELS = ("adult", "mushroom", "crx", "tictactoe")
# The paper's Figure 6.
SWITCH_DATASET, SWITCH_EARLY, SWITCH_LATE, SWITCH_AFTER = "adult", "W-VFI-N", "SNB-M-M", 256


def paper_datasets(study: Study) -> list[str]:
    """The study's data sets that are the paper's, and not a user's file of the same name."""
    paper = [] if study.protocol.is_prequential else groups()["paper"]
    return [spec.name for spec in study.datasets if spec.entry is not None and spec.name in paper]


def paper_classifiers(study: Study) -> list[str]:
    return [spec.name for spec in study.classifiers if spec.algorithm and spec.name in _published()]


def panel_datasets(study: Study) -> list[str]:
    present = paper_datasets(study)
    return [name for name in PANELS if name in present]


def reproduces_paper(study: Study) -> bool:
    return bool("auc" in study.metrics and paper_datasets(study) and paper_classifiers(study))


def has_kinds(study: Study) -> bool:
    return len(study.datasets) >= FEWEST_TO_DIVIDE and len(study.classifiers) > 1


def stream_tables(study: Study) -> list[str]:
    return [*STREAM_TABLES] * study.protocol.is_prequential


def streams(study: Study) -> list[str]:
    """The data sets that are run once, in their own order."""
    return [spec.name for spec in study.datasets if spec.is_timed and study.protocol.is_prequential]


def figure_names(study: Study, part: int = 0, parts: int = 1) -> list[str]:
    """Every `parts`-th figure from number `part` on, without its folder or format."""
    names = [f"curves/{spec.name}" for spec in study.datasets] + ["alc64_vs_final_auc"]
    names += [f"timeline/{name}" for name in streams(study)]
    if len(panel_datasets(study)) > 1:
        names.append("four_panels")
    if len(study.datasets) > 1 and len(study.classifiers) > 1:
        names.append("critical_difference")
    if reproduces_paper(study):
        names.append("reproduction")
    has_pair = {SWITCH_EARLY, SWITCH_LATE} <= set(paper_classifiers(study))
    if has_pair and SWITCH_DATASET in paper_datasets(study):
        names.append("switch")
    return names[part::parts]


def figure_paths(study: Study, part: int = 0, parts: int = 1) -> list[str]:
    """The files, relative to the results, that `write_figures` writes."""
    names = figure_names(study, part, parts)
    return [f"figures/{name}.{suffix}" for name in names for suffix in FIGURE_FORMATS]


def readable_names(study: Study) -> list[str]:
    names = ["table1_classifiers", "table2_datasets", "table3_alc", "table4_alc64"]
    names += ["table5_summary", "table6_summary64"]
    if reproduces_paper(study):
        names += ["reproduction", "reproduction_alc", "reproduction_alc64"]
    return names + ["winners"] * has_kinds(study)


def readable_paths(study: Study) -> list[str]:
    """The files, relative to the results, that `write_readable` writes."""
    names = readable_names(study)
    paths = [f"tables/readable/{name}.{suffix}" for name in names for suffix in READABLE_FORMATS]
    paths += [REPRODUCTION_TABLE] * reproduces_paper(study) + [WINNERS_TABLE] * has_kinds(study)
    return [*paths, *METHODS]


def result_paths(study: Study) -> list[str]:
    """All the files, relative to the results, that the stages of a study write."""
    tables = [f"tables/{name}.csv" for name in (*TABLES, *stream_tables(study))]
    return [RECORD, SCORES, *tables, *readable_paths(study), *figure_paths(study), PAGE]


@cache
def _published() -> frozenset[str]:
    with (PUBLISHED / "summary.csv").open(encoding="utf-8") as file:
        return frozenset(row["classifier"] for row in csv.DictReader(file))
