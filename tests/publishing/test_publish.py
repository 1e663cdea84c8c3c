"""Replacing a folder's study: all at once, with nothing lost, and only fewfit's own files."""

import errno
import json
import os
import shutil
import sys
from itertools import count
from pathlib import Path

import pytest

from fewfit.analysis.checksums import PATH
from fewfit.analysis.store import read_table, write_table
from fewfit.cli import main
from fewfit.errors import InputError
from fewfit.jobs import present
from fewfit.publishing.contents import CONFIG_HEADER, Contents
from fewfit.publishing.publish import publish
from folders import everything, shown
from simulated_results import simulate
from support import ROOT

RELEASED = ROOT / "tests" / "stored" / "format-1" / "results"


def stage(folder, config, **about):
    simulate(folder, {"classifiers": ["W-VFI", "W-RF10"]} | config, sizes=(4, 16, 64), **about)
    record = json.loads((folder / "tables/run.json").read_text())
    record["fingerprints"] = {
        "study": folder.name,
        "protocol": {},
        "datasets": {name: {"file": name} for name in record["datasets"]},
        "classifiers": {spec["name"]: {} for spec in record["study"]["classifiers"]},
    }
    (folder / "tables/run.json").write_text(json.dumps(record))
    present.figures(folder)
    present.report(folder)
    for path in folder / "report.html", *folder.glob("figures/**/*.??g"):
        os.truncate(path, 2048)  # which makes the many copies quick
    return folder


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    return stage(tmp_path_factory.mktemp("first"), {"datasets": ["wine"]})


@pytest.fixture(scope="module")
def second(tmp_path_factory):
    return stage(tmp_path_factory.mktemp("second"), {}, own=["churn"])


def config(name):
    return f"{CONFIG_HEADER}datasets: [{name}]\n"


@pytest.fixture
def results(first, tmp_path):
    assert publish(first, tmp_path / "results", [], config("wine")) == ""
    return tmp_path / "results"


def stopped_at(step, work):
    """Do the work in a child that dies at that change to the disk. Tell whether it died."""
    if not (child := os.fork()):
        changes = count(1)

        def watch(event, _):
            if event in ("os.rename", "os.remove", "os.symlink") and next(changes) == step:
                os._exit(9)

        try:
            sys.addaudithook(watch)
            work()
        finally:
            os._exit(0 if sys.exc_info()[0] is None else 1)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, 9)
    return status == 9


@pytest.mark.slow
def test_a_kill_at_any_step_leaves_one_whole_study(results, second, tmp_path):
    old, folder = shown(results), tmp_path / "moved here"
    publish(second, tmp_path / "fresh", [], config("churn"))
    new, found = shown(tmp_path / "fresh"), []
    for step in count(1):
        shutil.copytree(results, tmp_path / "trial")
        died = stopped_at(step, lambda: publish(second, tmp_path / "trial", [], config("churn")))
        (tmp_path / "trial").rename(folder)
        shutil.rmtree(folder / "cache")
        found.append([old, new].index(shown(folder)))

        publish(second, folder, [], config("churn"))
        assert shown(folder) == new and shown(min(folder.glob("earlier/[!.]*"))) == old
        assert not any(path.is_symlink() for path in folder.rglob("[!.]*"))
        shutil.rmtree(folder)
        if not died:
            break
    assert found == sorted(found) and min(found.count(0), found.count(1)) > 50


@pytest.mark.parametrize("links_made", [0, 1, 9])
@pytest.mark.parametrize("cause", [errno.EPERM, errno.EIO, errno.EINVAL])
def test_a_file_system_without_links(cause, links_made, results, second, monkeypatch):
    attempts, link = count(), os.symlink

    def refuse(*arguments):
        if next(attempts) >= links_made:
            raise OSError(cause, os.strerror(cause))
        link(*arguments)

    monkeypatch.setattr(os, "symlink", refuse)
    publish(second, results, [], None)
    assert {name: each for name, each in shown(results).items() if name != PATH} == shown(second)
    assert not any(path.is_symlink() for path in results.rglob("*"))
    assert not (results / ".fewfit-switch").exists()


def test_figures_may_be_a_link_to_another_folder(results, second, tmp_path):
    (results / "figures").rename(tmp_path / "paper")
    (results / "figures").symlink_to(tmp_path / "paper")
    publish(second, results, [], None)
    assert sorted(path.name for path in tmp_path.glob("paper/curves/*")) == [
        "churn.pdf",
        "churn.png",
        "churn.svg",
    ]
    assert (tmp_path / "paper/curves/churn.svg").read_text().startswith("<?xml")


def test_another_study_is_kept_whole_and_the_users_files_stay(results, second):
    mine = {"tables/notes.csv": b"a,b", "figures/curves/mine.png": b"mine"}
    old = shown(results)
    for name, content in mine.items():
        (results / name).write_bytes(content)
    said = publish(second, results, [], None)
    (kept,) = results.glob("earlier/*-wine")
    assert str(kept) in said and shown(kept) == old
    assert shown(results).keys() - {PATH} == {*shown(second), *mine}
    assert main(["report", str(kept)]) == 0


def test_a_study_that_only_grows_is_not_kept(results, tmp_path):
    more = {"datasets": ["wine"], "classifiers": ["W-VFI", "W-RF10", "W-BN"]}
    grown = stage(tmp_path / "grown", more | {"metrics": ["f1", "auc"]})
    assert publish(grown, results, [], None) == "" and not (results / "earlier").exists()


def test_an_edited_result_and_an_edited_config_are_kept(results, first):
    for name in "tables/readable/table3_alc.tex", "study.yaml":
        (results / name).write_text((results / name).read_text() + "# my remark")
    assert "earlier" in publish(first, results, [], config("wine"))
    (kept,) = results.glob("earlier/*")
    assert (kept / "tables/readable/table3_alc.tex").read_text().endswith("my remark")
    assert (kept / "edited-study.yaml").read_text().endswith("my remark")
    assert (kept / "study.yaml").read_text() == config("wine")


def test_every_result_is_refused_where_the_user_has_a_file_of_that_name(results, first, tmp_path):
    for name in shown(results):
        for folder in tmp_path / "new", shutil.copytree(results, tmp_path / "used"):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text("dataset,mine\n1,2\n")
            before = shown(folder)
            with pytest.raises(InputError, match=f"{name} is your own file"):
                publish(first, folder, [], config("wine"))
            assert shown(folder) == before
            shutil.rmtree(folder)


def test_an_empty_file_is_replaced_but_never_an_input(results, second, tmp_path):
    (results / "report.html").write_text("")
    (tmp_path / "link.csv").symlink_to(results / "tables/summary.csv")
    with pytest.raises(InputError, match=r"summary\.csv is an input"):
        publish(second, results, [tmp_path / "link.csv"], None)
    publish(second, results, [], None)
    assert (results / "report.html").read_bytes() == (second / "report.html").read_bytes()


def test_every_result_is_known_by_its_content_too(results):
    (results / PATH).unlink()
    assert all(map(Contents(results).is_ours, shown(results)))
    shutil.rmtree(results / "tables")
    assert all(map(Contents(results).is_ours, shown(results)))


def test_a_table_saved_by_a_spreadsheet_is_kept_and_made_again(results, first):
    path = results / "tables/alc.csv"
    path.write_text(path.read_text().replace(",", ";"), encoding="utf-8-sig")
    assert "earlier" in publish(first, results, [], None)
    assert path.read_bytes() == (first / "tables/alc.csv").read_bytes()


def test_unsigned_figures_are_known_beside_fewfits_page(results, first):
    from matplotlib.figure import Figure

    shutil.rmtree(results / "tables")
    Figure().savefig(results / "figures/curves/wine.png")
    assert "earlier" in publish(first, results, [], None)


def test_a_plain_matplotlib_figure_is_fewfits_only_in_a_study_that_has_it(tmp_path, second):
    from matplotlib.figure import Figure

    results = shutil.copytree(RELEASED, tmp_path / "results")
    (results / "figures/curves").mkdir(parents=True)
    for name in "wine.png", "wine.svg", "churn.png":
        Figure().savefig(results / "figures/curves" / name)
    with pytest.raises(InputError, match=r"churn\.png is your own file"):
        publish(second, results, [], None)
    (results / "figures/curves/churn.png").unlink()
    old = shown(results)
    publish(second, results, [], None)
    assert shown(*results.glob("earlier/*")) == old


@pytest.mark.parametrize("command", ["report", "fit"])
def test_a_table_from_another_study_is_refused(command, results, second, capsys):
    for table in sorted(second.glob("tables/*.*")):
        path = results / "tables" / table.name
        own = path.read_bytes()
        if own != table.read_bytes():
            shutil.copyfile(table, path)
            before = everything(results)
            assert main([command, str(results)]) == 1
            assert f"{path} does not belong" in capsys.readouterr().err
            assert everything(results) == before
            path.write_bytes(own)


def test_python_warns_of_such_a_table_but_not_of_other_line_ends(results, second, recwarn):
    path = results / "tables/alc.csv"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(read_table(results, "alc")) == 2 and not recwarn
    shutil.copy(second / "tables/alc.csv", path)
    with pytest.warns(UserWarning, match=r"alc\.csv is from another study"):
        read_table(results, "alc")


def test_a_page_from_another_study_is_remarked_on_kept_and_drawn_again(results, second, capsys):
    shutil.copy(second / "report.html", results)
    assert main(["report", str(results)]) == 0
    assert "report.html does not belong" in capsys.readouterr().err
    assert "churn" not in Path(results, "report.html").read_text()
    assert "churn" in next(results.glob("earlier/*/report.html")).read_text()


def test_a_mix_shows_in_results_that_have_no_checksums(tmp_path, capsys):
    results = shutil.copytree(RELEASED, tmp_path / "results")
    curves = read_table(results, "curves")
    write_table(results, "curves", curves.assign(mean=curves["mean"] - 0.01))
    assert main(["report", str(results)]) == 1
    assert "curves.csv does not belong" in capsys.readouterr().err
