"""A paragraph of methods for a paper, and its BibTeX, from what the run recorded."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from fewfit.analysis.outputs import METHODS, WRITTEN_BY, streams
from fewfit.datasets.catalogue import groups
from fewfit.datasets.sheets.quoting import counted, joined
from fewfit.files import write_text
from fewfit.locations import RESOURCES
from fewfit.report.study.results import FLATTERED, Results
from fewfit.report.text_table import latex_text, markdown_text
from fewfit.report.wording import count, scale_of
from fewfit.specs import DISTRIBUTIONS, ClassifierSpec, Protocol

# A sentence, without its full stop, and the keys of the works that it cites.
Sentence = tuple[str, list[str]]
MOST_NAMED = 8
LIBRARIES = {"sklearn": "pedregosa2011", "river": "montiel2021"}  # and the work to cite for each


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
        *_texts(results),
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
    which = joined(names) if len(names) <= MOST_NAMED else counted(len(names), "data set")
    built_in = {spec.name for spec in results.study.datasets if spec.entry}
    for group, members in groups().items():
        if len(names) > MOST_NAMED and set(names) <= built_in & set(members):
            part = "the" if len(names) == len(members) else f"{len(names)} of the"
            which = f"{part} {len(members)} data sets of fewfit's group {group}"
    rows, classes = [each["rows"] for each in about], [len(each["classes"]) for each in about]
    said = [f"We used {which}, with {_span(rows)} rows and {_span(classes)} classes"]
    if chosen := [name for name in names if results.about(name).get("all_rows")]:
        said.append(f"{_on(results, chosen)} had chosen the rows to label by active learning")
    if results.study.leave_out:
        said.append(f"We left out {joined(results.study.leave_out)}")
    return [(text, []) for text in said]


def _texts(results: Results) -> list[Sentence]:
    names = [name for name in results.datasets if results.about(name).get("text")]
    if not names:
        return []
    said = [f"{_on(results, names)} read text columns by their words and runs of characters"]
    by_model = defaultdict(list)
    for name in names:
        if model := results.about(name).get("text_model"):
            revision = f", at revision {model['revision'][:7]}" if model["revision"] else ""
            by_model[model["name"] + revision].append(name)
    said += [
        f"{_on(results, some)} also embedded the texts with the sentence model {model}"
        for model, some in by_model.items()
    ]
    return [(text, []) for text in said]


def _on(results: Results, names: list[str]) -> str:
    """The start of a sentence that holds for these data sets."""
    return "We" if names == results.datasets else f"On {joined(names, MOST_NAMED)}, we"


def _classifiers(results: Results) -> list[Sentence]:
    study, said = results.study, []
    trained = _by_makers(study.trained)
    for makers, specs in trained.items():
        sources = joined([_source(results, maker) for maker in makers])
        said.append((f"We trained {_named(specs)}, from {sources}", _cited(specs)))
    if "river" in results.record["versions"] and not any("river" in each for each in trained):
        said.append((f"Our own code used {_source(results, 'river')}", [LIBRARIES["river"]]))
    for stored in _by_makers([s for s in study.classifiers if s.name in study.stored]).values():
        versions = {each["fewfit"] for each in results.record["stored_versions"].values()}
        source = f"stored baselines, made on the same splits by fewfit {joined(sorted(versions))}"
        said.append((f"The scores of {_named(stored)} came from {source}", _cited(stored)))
    if results.flatter_fewfit():
        said.append((FLATTERED, []))
    if chosen := [spec.name for spec in study.classifiers if spec.query not in (None, "random")]:
        said.append((f"A query strategy chose the training rows of {joined(chosen)}", []))
    if tuned := [spec.name for spec in study.classifiers if any(p.tune for p in spec.parts)]:
        said.append((f"We tuned {joined(tuned)} by cross-validation within each draw", []))
    return said


def _by_makers(specs: list[ClassifierSpec]) -> dict[tuple[str, ...], list[ClassifierSpec]]:
    """Each gets a sentence, so that no work is cited for another library's classifier."""
    grouped = defaultdict(list)
    for spec in specs:
        grouped[tuple(dict.fromkeys(map(_maker, spec.parts)))].append(spec)
    return grouped


def _maker(part: ClassifierSpec) -> str:
    """The package that a classifier comes from, or "" for a file of the user's."""
    reference = part.estimator or "fewfit"
    if reference.startswith("fewfit.classifiers.classic"):
        return "sklearn"
    return "" if ":" in reference else reference.partition(".")[0]


def _source(results: Results, maker: str) -> str:
    if maker == "fewfit":
        return "fewfit's own implementation"
    library = DISTRIBUTIONS.get(maker, maker)
    version = results.record["versions"].get(library)
    return f"{library} {version}" if version else "our own code"


def _named(specs: list[ClassifierSpec]) -> str:
    names = [spec.name for spec in specs]
    return joined(names) if len(names) <= MOST_NAMED else counted(len(names), "classifier")


def _cited(specs: list[ClassifierSpec]) -> list[str]:
    parts = [part for spec in specs for part in (spec, *spec.parts)]
    keys = [key for part in parts for key in keys_of(part.citation)]
    keys += [LIBRARIES.get(_maker(part), "") for part in parts]
    return sorted({*keys} & {*references()})


def _prequential(results: Results) -> list[Sentence]:
    protocol, timed = results.study.protocol, streams(results.study)
    late = f", {counted(protocol.delay, 'row')} late" * bool(protocol.delay)
    said = ["The score at a size is that of the rows from that many labels until the next size"]
    if timed:
        said.append(f"We ran {joined(timed, MOST_NAMED)} once, in the order of time")
    if len(timed) < len(results.datasets):
        folds = f"{protocol.folds} folds of shuffled orders, with the seed {protocol.seed}"
        said.append(f"We ran {'the others' if timed else 'each data set'} in {folds}")
        if protocol.repeats > 1:
            said.append("A fold pooled the predictions of several orders at the small sizes")
    if grouped := [name for name in results.datasets if results.about(name)["grouped"]]:
        said.append(f"{_on(results, grouped)} used only the first row of each group")
    if protocol.max_size or isinstance(protocol.sizes, list):
        largest = max(results.about(name)["sizes"][-1] for name in results.datasets)
        said.append(f"The largest size was {count(largest)}")
    return [
        (f"Each model predicted each row in turn, and then learnt its label{late}", ["dawid1984"]),
        *((text, []) for text in said),
        ("We set accuracy beside that of repeating the last label", ["zliobaite2015"]),
    ]


def _protocol(results: Results) -> list[Sentence]:
    protocol = results.study.protocol
    if protocol.is_prequential:
        return _prequential(results)
    about = [*map(results.about, results.datasets)]
    datasets_of = defaultdict(list)
    for name in results.datasets:
        for text in _testing(results.about(name), protocol):
            datasets_of[text].append(name)
    sizes = sorted({size for each in about for size in each["sizes"]})
    shown = joined([*map(count, sizes)])
    if protocol.sizes in ("powers", "powers+full") and len(sizes) > 3:
        doubled = [size for size in sizes if not size & (size - 1)]
        shown = joined([*map(count, doubled)])
        shown = f"2, 4, 8 and so on up to {count(doubled[-1])}" if len(doubled) > 3 else shown
        fullest = [
            name for name in results.datasets if results.about(name)["sizes"][-1] not in doubled
        ]
        where = "" if fullest == results.datasets else f" on {joined(fullest, MOST_NAMED)}"
        shown += f", and{where} also the largest size that was allowed" * bool(fullest)
    draws = counted(protocol.repeats, f"{protocol.draws} draw")
    said = [
        *(f"{_on(results, names)} {text}" for text, names in datasets_of.items()),
        f"From each training set we took {draws} of each size"
        + ", without regard to class" * (protocol.draws == "random")
        + f", with the seed {protocol.seed}, and all classifiers were tested on the same rows",
        f"The sizes were {shown}" + ", as far as each data set allowed" * (len(about) > 1),
    ]
    return [(text, []) for text in said]


def _testing(about: dict[str, Any], protocol: Protocol) -> list[str]:
    """What we did to choose one data set's test rows."""
    protocol = Protocol(**about["protocol"]) if "protocol" in about else protocol
    tested, folds = f"{100 * protocol.test_fraction:g}% of the rows", protocol.folds
    if about["timed"]:
        periods = f"each of {folds} periods in the later half of the rows"
        part = periods if protocol.resampling == "kfold" else f"the latest {tested}"
        said = [f"tested forward in time, on {part}, and trained only on earlier rows"]
    elif about["grouped"]:
        said = [
            {
                "kfold": f"cross-validated in {folds} folds of whole groups, balanced by class",
                "holdout": f"held out random groups with about {tested} for testing",
                "monte-carlo": f"held out random groups with about {tested}, {folds} times over",
                "leave-one-out": "left out each group in turn, with one of each class it lacked",
            }[protocol.resampling]
        ]
    else:
        said = [
            {
                "kfold": f"cut the rows into {folds} stratified folds for cross-validation",
                "holdout": f"held out a stratified {tested} for testing",
                "monte-carlo": f"held out a stratified {tested} for testing, {folds} times over",
                "leave-one-out": "left out each row in turn, with one row of each other class",
            }[protocol.resampling]
        ]
    if about["grouped"]:
        said.append("never trained on a row of a group that was tested")
    if max(map(sum, about["test_counts"])) == protocol.max_test:
        said.append(
            f"tested each fit on a stratified sample of at most {count(protocol.max_test)} rows"
        )
    return said


def _measures(results: Results) -> list[Sentence]:
    metrics = results.study.metrics
    said: list[Sentence] = [(f"We measured {joined([scale_of(m).label for m in metrics])}", [])]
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
    said: list[Sentence] = []
    protocol, once = results.study.protocol, streams(results.study)
    if once != results.datasets:
        which = "a data set in shuffled orders" if once else "one data set"
        own = "whose variance has fewfit's own correction for the rows that the fits share"
        said.append((f"On {which}, we compared classifiers by paired t-tests, {own}", []))
    if protocol.resampling == "monte-carlo":
        overlap = "For the overlap of the test sets, it includes Nadeau and Bengio's term"
        said.append((overlap, ["nadeau2003"]))
    if not results.rows("friedman").empty:
        across = "Across data sets, we used paired t-tests, and Friedman's and Nemenyi's on ranks"
        said.append((across, ["demsar2006"]))
    if said and len(results.classifiers) > 2:
        said.append(
            ("We adjusted the t-tests for multiple comparisons by Holm's method", ["holm1979"])
        )
    return said
