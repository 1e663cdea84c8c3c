"""Who wins where, and the paragraph of methods."""

import re

import pytest
from scipy.stats import ttest_rel

from fewfit.analysis.store import read_table
from fewfit.report.study.answer import answer
from fewfit.report.study.methods import keys_of, references
from fewfit.report.study.readable import write_readable
from fewfit.report.study.results import Results
from fewfit.report.study.winners import winners_grid
from fewfit.study.registry import classifier_names, classifier_spec
from simulated_results import finding, simulate

CURVES = {"W-RF40": (0.9, 16), "W-J48": (0.88, 16), "SNB-M-M": (0.7, 30)}
NAMES = [*"abcdef", "g_h"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    config = {"classifiers": list(CURVES)}
    return simulate(tmp_path_factory.mktemp("seven"), config, own=NAMES, curves=CURVES)


def test_each_kind_is_ranked_on_its_own_data_sets(folder):
    results = Results(folder)
    for name in "abc":
        results.about(name).update(class_counts=[500, 50], nominal=9)
    write_readable(results)
    areas = read_table(folder, "alc").pivot(index="dataset", columns="classifier", values="alc")
    found = read_table(folder, "winners").set_index(["kind", "classifier"]).sort_index()
    for kind, names in ("10 times or more", [*"abc"]), ("mixed", NAMES[3:]), ("2", NAMES):
        ranks, rows = areas.loc[names].rank(axis=1, ascending=False), found.loc[kind]
        assert rows["mean_rank"].to_dict() == pytest.approx(ranks.mean().to_dict())
        assert rows["wins"].to_dict() == (ranks == 1).sum().to_dict()
        assert set(rows["datasets"]) == {len(names)}

    row = [cell.text for cell in winners_grid(results).rows[0]]
    ends = ttest_rel(areas[row[2]], areas[row[5]]).confidence_interval()
    shown = map(float, re.findall(r"[-+][\d.]+", row[6].replace("−", "-"))[1:])
    assert list(shown) == pytest.approx([100 * end for end in ends], abs=0.05)


def test_one_voided_set_among_many_is_named_but_spoils_no_comparison(folder):
    results = Results(folder)
    results.about("a")["findings"] = [finding(True)]
    said = answer(results, None)
    assert "a cannot be trusted" in said.warnings[0] and "On the others alone" in said.warnings[0]
    assert "clearly ahead" in said.classifier[1]


def test_it_is_said_where_fewfit_has_learnt_from_the_data_sets(tmp_path):
    for names, is_said in (["sonar", "wine"], True), (["wdbc", "wine"], False):
        simulate(tmp_path, {"classifiers": ["FewFit", "W-J48"], "datasets": names})
        cautions = " ".join(answer(Results(tmp_path), None).cautions)
        assert ("may flatter it" in cautions) == is_said


def test_the_methods_tell_this_run_and_cite_only_what_it_used(folder):
    write_readable(Results(folder))
    text, markdown, bibtex = (
        (folder / "tables/readable" / name).read_text()
        for name in ("methods.tex", "methods.md", "references.bib")
    )
    assert r"f and g\_h, with 600 rows and 2 classes" in text and "10 random draws" in text
    cited = {key for keys in re.findall(r"\\cite\{(.*?)\}", text) for key in keys.split(",")}
    assert cited == set(re.findall(r"^@\w+\{(\w+),", bibtex, re.M))
    assert cited == set(re.findall(r"@(\w+)", markdown))
    assert {"breiman2001", "quinlan1993", "boulle2005", "boulle2007", "demsar2006"} <= cited
    assert not {"hand2001", "freund1999", "pedregosa2011"} & cited


def test_every_built_in_citation_has_its_entry():
    cited = {key for name in classifier_names() for key in keys_of(classifier_spec(name).citation)}
    assert {"lecessie1992", "demiroz1997", "langley1992"} <= cited <= set(references())
