"""The four tables that lead a report, and the verdicts above them."""

import re
from pathlib import Path

import pytest
from helpers import read_csv, suite_file
from invented import invent

import benchmark
from benchmark.report.render import latex
from benchmark.report.render.markdown import markdown, plain
from benchmark.report.render.sheet_csv import sheet_csv

FOUR = ["uninl_table1", "uninl_table2", "gda_table2_paper", "uninl_table4"]
NOISE = [0, 0.2, -0.2, 0.1, -0.1]


def sheets(**how):
    return {sheet.name: sheet for sheet in benchmark.write_report(figures=False, **how).tables}


def kncl_gains(gain):
    """KNCL is that much above CE, which is a point above SCL."""

    def figure(names, seed):
        lead = {"kncl": gain + NOISE[seed], "scl": -1}.get(names["loss"].partition("(")[0], 0)
        return 60 + seed + lead

    return figure


def test_a_bare_report_has_the_four_tables_in_their_papers_layouts():
    found = sheets(latex=True, csv=True)
    assert list(found) == ["verdicts", *FOUR]
    shapes = [(len(found[name].rows), len(found[name].columns)) for name in FOUR]
    assert shapes == [(12, 10), (5, 12), (7, 14), (6, 2)]
    assert found["uninl_table1"].groups == [("CLINC-Full", 4), ("CLINC-Small", 4), ("", 2)]
    for name in FOUR:
        for folder in ("tables", "tables/ours"):
            source = Path("runs/report", folder, f"{name}.tex").read_text()
            assert source.count(r"\toprule") == 1
            assert "Departures: " in source
    assert "GRU" in Path("runs/report/tables/clinc_full.tex").read_text()
    assert not Path("runs/report/tables/leaderboard.tex").exists()
    assert [line["n"] != "0" for line in read_csv("runs/report/comparison.csv")] == [True] * 244


def test_your_run_fills_its_half_and_its_stars_test_kncl_against_ce_and_scl():
    invent("clinc_full", kncl_gains(3))
    sheet = sheets()["uninl_table1"]
    yours = {row.name: row.boxes[3] for row in sheet.rows}
    assert [name for name, box in yours.items() if box.mark == "*"] == [
        f"{scorer} / KNCL" for scorer in ("MSP", "LOF", "GDA", "KNN")
    ]
    assert (yours["KNN / KNCL"].text, yours["KNN / KNCL"].published) == ("65.00", "76.53")
    assert "CLINC-Full: your results, 5 seeds" in sheet.footnote
    assert "CLINC-Small: the reference" in sheet.footnote


def test_a_run_with_holes_stands_beside_the_reference():
    invent("clinc_full", lambda names, seed: 1.0 if names["scorer"] == "knn" else None)
    found = sheets()
    assert "your results" not in found["uninl_table1"].footnote
    assert found["clinc_full_yours"].rows[9].boxes[0].text == "1.00"
    assert set(benchmark.load_results("clinc_full").source) == {"yours"}


def test_a_verdict_and_the_summary_say_where_they_count_your_run():
    invent("clinc_full", kncl_gains(3))
    report = benchmark.write_report(figures=False)
    verdicts = [row.boxes[0].text for row in report.supplement.verdicts[0].rows]
    assert "clinc_full from your" in verdicts[0]
    assert "your" not in verdicts[4]
    assert "clinc_full from your" in report.supplement.summary[-1]


def test_borrowed_records_are_not_called_yours(cli):
    assert cli("run", "clinc_small", "--with-reference").code == 0
    assert "your" not in sheets()["uninl_table1"].footnote


def test_a_suite_of_yours_with_a_shipped_name_displaces_nothing():
    invent(suite_file("timing"), lambda names, seed: 50.0)
    assert sheets().keys() >= {*FOUR, "timing"}


@pytest.mark.parametrize(("seeds", "counts"), [(1, False), (5, True)])
def test_all_of_bert_fills_table_2_and_its_verdict_once_it_is_finished(seeds, counts):
    sheets(latex=True)
    invent("uninl_bert_full", kncl_gains(30), seeds=seeds)
    found = sheets()
    assert ("your results" in found["uninl_table2"].footnote) == counts
    assert ("uninl_bert_full" in found["verdicts"].rows[4].boxes[0].text) == counts
    assert Path("runs/report/tables/uninl_table2.tex").exists() != counts


def latex_of_ours(sheet):
    return latex.table(sheet.ours_alone())


@pytest.mark.parametrize("form", [markdown, plain, latex.table, latex_of_ours, sheet_csv])
def test_every_form_gives_each_rows_threshold_rule_and_whether_it_saw_ood_rows(form):
    invent("gda_table2", lambda names, seed: 50.0, seeds=1)
    text = form(sheets(results="runs/results")["gda_table2_paper"])
    found = re.findall("native|val_ood_f1|saw OOD|no OOD", text.replace("\\", ""))
    assert found[:14] == ["native", "no OOD"] * 5 + ["val_ood_f1", "saw OOD"] * 2


@pytest.mark.slow
def test_the_smoke_suite_fills_all_four_but_never_in_the_references_place():
    benchmark.run_suite("smoke", seeds=1)
    found = sheets(results="runs/results")
    for name in FOUR:
        assert all(any(box.value is not None for box in row.boxes) for row in found[name].rows)
        assert not found[name].has_published
    assert "your results" not in sheets()["uninl_table1"].footnote
