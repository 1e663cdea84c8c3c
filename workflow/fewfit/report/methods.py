"""A paragraph of methods for a paper, and its BibTeX, from what the run recorded."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from pathlib import Path

from fewfit.datasets.catalogue import groups
from fewfit.files import write_text
from fewfit.locations import RESOURCES
from fewfit.report.outputs import METHODS, WRITTEN_BY, streams
from fewfit.report.results import FLATTERED, Results
from fewfit.report.text_table import latex_text, markdown_text
from fewfit.report.wording import count, counted, listed, scale_of, share
from fewfit.specs import ClassifierSpec

# A sentence, without its full stop, and the keys of the works that it cites.
Sentence = tuple[str, list[str]]
MOST_NAMED = 8


def write_methods(results: Results) -> None:
    said = sentences(results)
    cited = dict.fromkeys(key for _, keys in said for key in keys)
    in_markdown = _paragraph(said, markdown_text, lambda keys: f" [@{'; @'.join(keys)}]")
    in_latex = _paragraph(said, latex_text, lambda keys: f"~\\cite{{{','.join(keys)}}}")
    texts = (
        f"<!-- {WRITTEN_BY} -->\n\n{in_markdown}\n",
        f"% {WRITTEN_BY}\n{in_latex}\n",
        "\n\n".join([f"% {WRITTEN_BY}", *(references()[key] for key in cited)]) + "\n",
    )
    for path, text in zip(METHODS, texts, strict=True):
        write_text(Path(results.folder, path), text)


def sentences(results: Results) -> list[Sentence]:
    version = results.record["versions"].get("fewfit", "")
    return [
        (
            f"We measured learning curves with fewfit {version}, a Snakemake workflow",
            ["molder2021"],
        ),
        ("It follows the design of Salperwyck and Lemaire", ["salperwyck2011"]),
        *_data(results),
        *_classifiers(results),
        *_protocol(results),
        *_measures(results),
        *_tests(results),
    ]


@cache
def references() -> dict[str, str]:
    text = (RESOURCES / "references.bib").read_text(encoding="utf-8")
    return {re.split("[{,]", entry)[1]: entry for entry in text.strip().split("\n\n")}


def keys_of(citation: str) -> list[str]:
    """ "Langley et al. 1992; Boullé 2005, 2006" cites langley1992, boulle2005 and boulle2006."""
    keys = []
    for work in unicodedata.normalize("NFKD", citation).encode("ascii", "ignore").split(b";"):
        author = re.split(r",| and | et al|\d", work.decode())[0].replace(" ", "").lower()
        keys += [author + year for year in re.findall(r"\d{4}", work.decode())]
    return keys


def _paragraph(
    said: list[Sentence], escape: Callable[[str], str], cite: Callable[[list[str]], str]
) -> str:
    return "\n".join(f"{escape(text)}{cite(keys) if keys else ''}." for text, keys in said)


def _span(values: list[int]) -> str:
    return " to ".join(dict.fromkeys([count(min(values)), count(max(values))]))


def _data(results: Results) -> list[Sentence]:
    names, about = results.datasets, [*map(results.about, results.datasets)]
    which = listed(names) if len(names) <= MOST_NAMED else counted(len(names), "data set")
    built_in = {spec.name for spec in results.study.datasets if spec.entry}
    for group, members in groups().items():
        if len(names) > MOST_NAMED and set(names) <= built_in & set(members):
            part = "the" if len(names) == len(members) else f"{len(names)} of the"
            which = f"{part} {len(members)} data sets of fewfit's group {group}"
    rows, classes = [each["rows"] for each in about], [len(each["classes"]) for each in about]
    said = [f"We used {which}, with {_span(rows)} rows and {_span(classes)} classes"]
    if results.study.leave_out:
        said.append(f"We left out {listed(results.study.leave_out)}")
    return [(text, []) for text in said]


def _classifiers(results: Results) -> list[Sentence]:
    study, said = results.study, []
    if study.trained:
        said.append((f"We trained {_named(study.trained)}", _cited(study.trained)))
    if stored := [spec for spec in study.classifiers if spec.name in study.stored]:
        versions = {each["fewfit"] for each in results.record["stored_versions"].values()}
        source = f"stored baselines, made on the same splits by fewfit {listed(sorted(versions))}"
        said.append((f"The scores of {_named(stored)} came from {source}", _cited(stored)))
    if results.flatter_fewfit:
        said.append((FLATTERED, []))
    if chosen := [spec.name for spec in study.classifiers if spec.query not in (None, "random")]:
        said.append((f"A query strategy chose the training rows of {listed(chosen)}", []))
    if tuned := [spec.name for spec in study.classifiers if spec.tune]:
        said.append((f"We tuned {listed(tuned)} by cross-validation within each draw", []))
    return said


def _named(specs: list[ClassifierSpec]) -> str:
    names = [spec.name for spec in specs]
    return listed(names) if len(names) <= MOST_NAMED else counted(len(names), "classifier")


def _cited(specs: list[ClassifierSpec]) -> list[str]:
    parts = [part for spec in specs for part in (spec, *spec.parts)]
    keys = [key for part in parts for key in keys_of(part.citation)]
    libraries = ("sklearn.", "fewfit.classifiers.classic")
    keys += ["pedregosa2011" for part in parts if (part.estimator or "").startswith(libraries)]
    return sorted({*keys} & {*references()})


def _prequential(results: Results) -> list[Sentence]:
    protocol, timed = results.study.protocol, streams(results.study)
    late = f", {counted(protocol.delay, 'row')} late" * bool(protocol.delay)
    said: list[Sentence] = [
        (f"Each model predicted every row, and then learnt its label{late}", ["dawid1984"]),
        ("The score at a size is that of the rows from that many labels until the next size", []),
    ]
    if timed:
        said.append((f"We ran {listed(timed, MOST_NAMED)} once, in the order of time", []))
    if len(timed) < len(results.datasets):
        folds = f"{protocol.folds} folds of shuffled orders, with the seed {protocol.seed}"
        said.append((f"We ran {'the others' if timed else 'each data set'} in {folds}", []))
        said.append(("A fold pooled the predictions of several orders at the small sizes", []))
    return [*said, ("We set accuracy beside that of repeating the last label", ["zliobaite2015"])]


def _protocol(results: Results) -> list[Sentence]:
    if results.study.protocol.is_prequential:
        return _prequential(results)
    protocol, about = results.study.protocol, [*map(results.about, results.datasets)]
    tested = f"{share(protocol.test_fraction)} of the rows"
    cut = {
        "kfold": f"We cut the rows into {protocol.folds} folds for cross-validation",
        "holdout": f"We held out {tested} for testing",
        "monte-carlo": f"We held out {tested} for testing, in {protocol.folds} random folds",
        "leave-one-out": "We tested by leave-one-out cross-validation",
    }[protocol.resampling]
    sizes = sorted({size for each in about for size in each["sizes"]})
    shown = listed([*map(count, sizes)])
    if protocol.sizes in ("powers", "powers+full") and len(sizes) > 3:
        doubled = [size for size in sizes if not size & (size - 1)]
        shown = f"2, 4, 8 and so on up to {count(doubled[-1])}"
        shown += ", and also the largest size that was allowed" * (doubled != sizes)
    said = [
        cut,
        *["Rows of one group stayed in one fold"] * any(each["grouped"] for each in about),
        *["Where rows had times, training rows came first"] * any(each["timed"] for each in about),
        f"From each training fold we took {counted(protocol.repeats, f'{protocol.draws} draw')} "
        f"of each size, with the seed {protocol.seed}, and all classifiers saw the same folds",
        f"The sizes were {shown}" + ", as far as each data set allowed" * (len(about) > 1),
    ]
    if protocol.max_test:
        said.append(f"Each fit was tested on at most {count(protocol.max_test)} rows")
    return [(text, []) for text in said]


def _measures(results: Results) -> list[Sentence]:
    metrics = results.study.metrics
    said: list[Sentence] = [(f"We measured {listed([scale_of(m).label for m in metrics])}", [])]
    if "auc" in metrics and any(len(results.about(n)["classes"]) > 2 for n in results.datasets):
        said.append(("With more than two classes, AUC is the mean over their pairs", ["hand2001"]))
    if results.rows("alc")["alc"].notna().any():
        area = "ALC is the area under the curve over the logarithm of the size"
        said.append((f"{area}, scaled from 0 for chance to 1 for a perfect classifier", []))
    if len(results.refusals):
        said.append(("A draw that a classifier could not learn from was scored as a guess", []))
    return said


def _tests(results: Results) -> list[Sentence]:
    if len(results.classifiers) == 1:
        return []
    within = "On one data set, we compared classifiers by paired t-tests"
    said = [(f"{within} that allow for overlapping training sets", ["nadeau2003"])]
    if streams(results.study) == results.datasets:
        said = []
        if len(results.datasets) == 1:
            return []
    if not results.rows("friedman").empty:
        across = "Across data sets, we used paired t-tests, and Friedman's and Nemenyi's on ranks"
        said.append((across, ["demsar2006"]))
    return [*said, ("We adjusted the t-tests for each classifier's number of rivals", ["holm1979"])]
