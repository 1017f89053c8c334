import csv
import os
import re
from dataclasses import replace
from pathlib import Path

import pytest
from awkward import HOSTILE, leaderboard
from helpers import read_csv, suite_file
from invented import invent

from benchmark.report.render.markdown import markdown, plain
from benchmark.report.render.screen import screen
from benchmark.report.render.sheet import Box, Row, Sheet, plain_columns
from benchmark.report.render.sheet_csv import sheet_csv


def test_hostile_names_leave_markdown_intact(hostile_report):
    text = (hostile_report / "tables.md").read_text()
    lines = [line for line in text.splitlines() if line.startswith("|")]
    assert len(lines) == 2 + len(HOSTILE) + 1
    assert len({re.sub(r"\\.", "", line).count("|") for line in lines}) == 1
    assert "Banking-25% OOD F1" in lines[0]
    assert r"\<b\>x\</b\>" in lines[4]


def test_a_table_explains_the_marks_that_it_shows_and_no_others():
    text = markdown(leaderboard())
    assert r"**88.88** ± 10.00\* (77.77)" in text
    for said in ("In parentheses: the published", "Bold: our best", "significantly better than A"):
        assert said in text
    assert "Dagger" not in text
    assert "Bold" not in plain(leaderboard())


def test_a_name_that_looks_like_a_formula_stays_text_in_a_spreadsheet(hostile_report):
    assert "'=1+1" in {row["row"] for row in read_csv(hostile_report / "tests.csv")}
    cells = read_csv(hostile_report / "cells.csv")
    assert "'=1+1" in {row["scorer"] for row in cells}
    assert [row["scorer_spelled"] for row in cells[::2]] == [
        f"knn(k={k})" if k != 5 else "knn" for k in range(1, 7)
    ]


def test_one_table_as_csv_has_a_column_for_each_number():
    boxes = [Box("70.10", 70.1, spread="1.00", mark="†", published="72.0"), Box("-1.90")]
    sheet = Sheet("t", "T", "", "Method", plain_columns("F1", "Gap"), [Row("=1+1", boxes)])
    assert list(csv.reader(sheet_csv(sheet).splitlines())) == [
        ["Method", "F1", "F1 SD", "F1 test", "F1 published", "Gap"],
        ["'=1+1", "70.10", "1.00", "worse", "72.0", "-1.90"],
    ]


@pytest.mark.parametrize(("columns", "shows_sd"), [(80, False), (130, True)])
def test_the_quickstart_ends_on_one_screen(cli, monkeypatch, columns, shows_sd):
    def figure(names, seed):
        return 50 + seed + (9 + seed / 10) * (names["scorer"] == "energy")

    monkeypatch.setenv("COLUMNS", str(columns))
    invent("quickstart", figure)
    said = cli("report", "quickstart", "--latex", "--html", "--no-figures", "--summary")
    lines = (said.err + said.out).splitlines()
    assert len(lines) <= 23
    assert max(map(len, lines)) <= columns
    assert ("52.00 ± 1.58" in said.out) == shows_sd
    assert re.search(
        r"AUROC.*61\.20.*Recommended: .*energy.*runs/report: report.html", said.out, re.S
    )


def test_the_summary_is_of_the_suite_that_ran_last(cli):
    for name in ("first", "second"):
        invent(suite_file(name), lambda names, seed: 50.0)
    for earlier, later in [("first", "second"), ("second", "first")]:
        os.utime(Path(f"runs/results/suites/{earlier}.json"), (1, 1))
        os.utime(Path(f"runs/results/suites/{later}.json"), (2, 2))
        assert cli("report", "first", "second", "--no-figures", "--summary").out.startswith(later)


def test_a_big_table_is_cut_to_the_screen_and_says_so():
    sheet = replace(leaderboard(), title="Board\x1b[2J")
    text = screen(sheet, ["Done."], 80)
    assert max(map(len, text.splitlines())) <= 80
    for left_out in ("20 row(s)", "the SDs", "7 column(s)"):
        assert left_out in " ".join(text.split())
    assert "\x1b" not in text
