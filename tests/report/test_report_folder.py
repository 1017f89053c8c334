import json
import re
from pathlib import Path

import pytest
from helpers import suite_file, write
from invented import invent

from benchmark.core.files import content_hash
from benchmark.report.sources import gather

OUT = Path("runs/report")


@pytest.fixture
def report(cli):
    """Writes a report, and returns the files that its folder then holds."""
    invent(suite_file(), lambda names, seed: 50.0)

    def files_after(*arguments):
        assert cli("report", *arguments).code == 0
        return {path.relative_to(OUT).as_posix() for path in OUT.rglob("*") if path.is_file()}

    return files_after


def test_a_narrower_report_deletes_no_file_of_a_wider_one(report):
    wider = report("mine", "gda_supervised", "--latex", "--csv", "--html")
    assert {"claims.md", "gaps.md", "figures.md", "tables/ours/gda_supervised.tex"} <= wider
    assert report("mine", "--no-figures") == wider


def test_a_report_on_another_store_leaves_the_files_of_this_one(report):
    before = report("mine", "--latex", "--no-figures")
    invent(suite_file("other"), lambda names, seed: 50.0, results="elsewhere")
    assert report("--results", "elsewhere", "--no-figures") == before


def test_the_files_of_a_suite_that_has_changed_are_removed_and_no_others(report):
    report("mine", "uninl_k", "--latex", "--csv", "--html")
    invent(suite_file(seeds=[0, 1]), lambda names, seed: 50.0)
    left = report("mine", "--no-figures")
    assert "tables/uninl_k.tex" in left
    assert not left & {"tables/mine.tex", "report.html", "cells.csv", "figures/mine_roc.png"}


def test_what_the_user_wrote_or_edited_stays(report):
    report("mine", "--latex", "--csv", "--no-figures")
    kept = {"cells.csv", "tables/mine_by_hand.tex", "notes.md", "bootstrap.md"}
    for name in kept:
        write(OUT / name, "Mine")
    invent(suite_file(seeds=[0, 1]), lambda names, seed: 50.0)
    assert "tests.csv" not in report("mine", "--no-figures")
    assert {(OUT / name).read_text() for name in kept} == {"Mine"}


@pytest.mark.parametrize("name", ["report.tex", "tables/mine.tex", "tables.md", "cells.csv"])
@pytest.mark.parametrize("is_edited", [False, True])
def test_a_file_of_ones_own_is_never_replaced(cli, report, name, is_edited):
    if is_edited:
        report("mine", "--latex", "--csv", "--no-figures")
    write(OUT / name, "Mine")
    before = content_hash(OUT)
    cli("report", "mine", "--latex", "--csv", "--html", "--no-figures").refuses(name, "Move")
    assert content_hash(OUT) == before
    (OUT / name).unlink()
    assert name in report("mine", "--latex", "--csv", "--no-figures")


def test_a_link_inside_the_folder_is_not_followed(cli, report):
    report("mine", "--no-figures")
    (OUT / "tables").symlink_to(write("elsewhere/kept.txt", "").parent.absolute())
    cli("report", "mine", "--latex", "--no-figures").refuses("tables", "link")
    assert [path.name for path in Path("elsewhere").iterdir()] == ["kept.txt"]


@pytest.mark.parametrize("damage", ["{", "[1]", '{"cells.csv": 3}'])
def test_a_damaged_list_removes_nothing(report, damage):
    report("mine", "--no-figures", "--csv")
    write(OUT / ".report.json", damage)
    assert "cells.csv" in report("mine", "--no-figures")


def test_nothing_outside_the_folder_is_removed(report):
    report("mine", "--no-figures", "--csv")
    listed = json.loads((OUT / ".report.json").read_text())
    outside = (OUT / "cells.csv").rename("runs/cells.csv")
    write(OUT / ".report.json", json.dumps(listed | {"../cells.csv": listed["cells.csv"]}))
    invent(suite_file(seeds=[0, 1]), lambda names, seed: 50.0)
    report("mine", "--no-figures")
    assert outside.exists()


def test_a_report_comes_with_the_references_of_all_its_suites(report):
    invent(suite_file("other", scorer="lof"), lambda names, seed: 50.0)
    report("mine", "other", "--no-figures")
    mine, other = (set(source.manifest.references) for source in gather(["mine", "other"]))
    keys = re.findall(r"^@\w+\{(\w+),", (OUT / "references.bib").read_text(), re.MULTILINE)
    assert other - mine
    assert keys == sorted(mine | other)


def test_your_own_bibliography_is_never_replaced(cli):
    invent(suite_file(scorer="lof"), lambda names, seed: 50.0)
    yours = write(OUT / "references.bib", "Mine")
    assert "references.bib is your own" in cli("report", "mine", "--no-figures").err
    assert yours.read_text() == "Mine"
