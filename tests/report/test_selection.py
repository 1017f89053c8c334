"""An added method beside its rivals: the short table, its notes, and the choice of rows."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import read_csv, suite_file, write
from invented import invent
from scipy import stats

from benchmark import InputError, write_report
from benchmark.report.ending import ending
from benchmark.report.render import latex
from benchmark.report.render.markdown import markdown, plain
from benchmark.report.render.sheet_csv import sheet_csv
from benchmark.report.sources import gather

ON_TEST = {"msp": 40, "lof": 90, "gda": 60, "energy": 61, "adb": 62, "entropy": 63, "gen": 64}
ON_TEST |= {"max_logit": 65, "knn": 70, "knn(k=7)": 66}
ON_VALIDATION = ON_TEST | {"lof": 10, "gda": 80}
BEST_FIVE = {"gda", "max_logit", "gen", "entropy", "adb"}
NOTE = "Tuned & chosen on test."


def wobble(scorer, seed):
    return 3 * seed + float(np.random.default_rng([seed, *scorer.encode()]).random())


def extension(seeds=3, **keys):
    """Eight stored rows in two settings on five seeds, and two added ones in the first setting."""
    table = {"ranked": True, "metrics": "ood_f1", "baseline": "msp", "note": "All are old."}
    table["row_notes"] = {"text": NOTE, "cells": [{"scorer": "gda"}, {"scorer": "lof"}]}
    scorers = [name for name in ON_TEST if "knn" not in name]
    base = suite_file(
        "base", seeds=range(5), known_ratio=[0.5, 0.75], scorer=scorers, tables=[table]
    )
    content = {"extends": str(base), "cells": {"scorer": ["knn", "knn(k=7)"]}} | keys

    def figure(names, seed, means=ON_TEST):
        if "knn" in names["scorer"] and (names["known_ratio"] != "0.5" or seed >= seeds):
            return None
        return means[names["scorer"]] + wobble(names["scorer"], seed)

    path = write("mine.yaml", json.dumps(content))
    invent(path, figure, on_validation=lambda names, seed: figure(names, seed, ON_VALIDATION))
    return base, figure


def report(suite="mine", **choices):
    sheet = write_report(suite, figures=False, csv=True, **choices).tables[0]
    rows = [row.name for row in sheet.rows if row.name != "Reject everything"]
    return sheet, rows, read_csv("runs/report/tests.csv")


def pairs(tests):
    return {(line["row"], line["baseline"]) for line in tests}


def on_test(scorer, seeds=3):
    return np.array([ON_TEST[scorer] + wobble(scorer, seed) for seed in range(seeds)])


def test_added_rows_meet_the_best_rivals_on_validation_where_they_have_run():
    extension()
    sheet, rows, tests = report()
    assert set(rows) == {"knn", "knn(k=7)", *BEST_FIVE, "msp"}
    assert {line["column"] for line in tests} == {"demo-50%"}
    assert sheet.rows[rows.index("gda")].boxes[0].value == pytest.approx(on_test("gda").mean())
    assert pairs(tests) == {("knn", "gda"), ("knn(k=7)", "gda")}
    assert "against gda, the best" in sheet.short_caption

    raw = sorted(stats.ttest_rel(on_test(row), on_test("gda")).pvalue for row in rows[:2])
    corrected = sorted(float(line["p_holm"]) for line in tests)
    assert corrected == pytest.approx([2 * raw[0], max(2 * raw[0], raw[1])], rel=1e-4)


@pytest.mark.parametrize(
    ("choices", "shown", "tested"),
    [
        ({"rows": ["lof", "gen", "knn"]}, {"lof", "gen", "knn"}, {("knn", "gen")}),
        ({"rows": "knn"}, {"knn", *BEST_FIVE, "msp"}, {("knn", "gda")}),
        ({"rows": ["knn", "gen"], "baseline": "lof"}, {"knn", "gen", "lof"}, {("knn", "lof")}),
        (
            {"rows": ["knn", "gen (reference, saw OOD rows)"], "baseline": "knn"},
            {"knn", "gen"},
            {("gen", "knn"), ("knn", "gen")},
        ),
    ],
)
def test_rows_and_the_baseline_can_be_chosen(choices, shown, tested):
    extension()
    _, rows, tests = report(**choices)
    assert (set(rows), pairs(tests)) == (shown, tested)
    assert all(line["p"] == line["p_holm"] for line in tests)


def test_all_rows_bring_back_the_whole_table():
    extension()
    _, rows, tests = report(rows=["all"])
    assert set(rows) == set(ON_TEST)
    assert {line["baseline"] for line in tests if line["column"] != "Mean"} == {"msp"}


def test_a_table_with_no_added_row_can_be_cut_and_tests_its_best_against_its_second():
    invent(*extension())
    sheet, _, tests = report("base")
    (line,) = [line for line in tests if line["column"] == "Mean"]
    expected = stats.ttest_rel(on_test("lof", 5), on_test("max_logit", 5))
    assert (line["row"], line["baseline"]) == ("lof", "max_logit")
    assert float(line["p"]) == pytest.approx(expected.pvalue, rel=1e-4)
    assert "{:.2f} to {:.2f}".format(*expected.confidence_interval()) in sheet.footnote

    _, rows, tests = report("base", rows=["gen", "adb", "msp"])
    assert rows == ["gen", "adb", "msp"]
    assert pairs(tests) == {("gen", "msp"), ("adb", "msp"), ("gen", "adb")}


def test_a_choice_that_cannot_be_met_is_refused(cli):
    extension()
    cli("report", "mine", "--rows", "entrpy").refuses("did you mean 'entropy'")
    cli("report", "mine", "--baseline", "enrgy (reference)").refuses("did you mean 'energy'")
    cli("report", "--baseline", "msp").refuses("suite")
    invent(suite_file("bound", threshold=["native", "test_oracle"]), lambda names, seed: 50.0)
    cli("report", "bound", "--baseline", "test_oracle").refuses("upper bound")
    assert not Path("runs/report").exists()


def test_a_baseline_with_no_figures_is_refused():
    path = suite_file(scorer=["msp", "knn"])
    invent(path, lambda names, seed: 50.0 if names["scorer"] == "msp" else None)
    with pytest.raises(InputError, match="knn has no"):
        report(baseline="knn")


@pytest.mark.parametrize("form", [markdown, plain, latex.table, sheet_csv])
def test_a_note_goes_with_its_rows_into_every_form_and_leaves_with_them(form):
    extension()
    sheet = report()[0]
    assert {row.name for row in sheet.rows if row.boxes[-1].text == "a"} == {"gda"}
    assert "chosen on test" in form(sheet)
    assert "chosen on test" not in form(report(rows=["gen"])[0])


def test_a_note_that_fits_no_cell_is_refused(cli):
    table = {"row_notes": {"text": NOTE, "cells": {"scorer": "kn"}}}
    cli("run", suite_file(tables=[table]), "--dry-run").refuses("row_notes", "no cell")


def test_the_page_has_the_notes_and_a_suites_note_is_not_said_of_added_rows():
    extension()
    (sheet,) = write_report("mine", figures=False, html=True).tables
    assert "Tuned &amp; chosen" in Path("runs/report/report.html").read_text()
    assert "not added: All" in sheet.caption


@pytest.mark.parametrize(
    ("table", "shown", "tested"),
    [
        ({"baseline": "lof"}, {"knn", "knn(k=7)", *BEST_FIVE, "lof"}, {"lof"}),
        ({"rows": {"Ours": {"scorer": "knn"}, "G": {"scorer": "gda"}}}, {"Ours", "G"}, {"G"}),
        ({"rows": {"G": {"scorer": "gda"}}}, {"knn", "knn(k=7)", "G"}, {"G"}),
        ({"rows": ["scorer"], "baseline": "gen"}, set(ON_TEST), {"gen"}),
    ],
)
def test_an_extension_may_have_its_own_tables(table, shown, tested):
    extension(title="Ours", tables=[table])
    sheet, rows, tests = report()
    assert (set(rows), {line["baseline"] for line in tests}) == (shown, tested)
    assert (sheet.name, sheet.title, sheet.notes) == ("mine", "Ours", {"a": NOTE})


def test_a_run_ends_on_the_figure_the_rank_and_the_lead_of_what_it_added():
    extension()
    (source,) = gather(["mine"])
    table, advice, figure, lead = ending(source, {"knn"}, ["Advice."])
    assert "knn(k=7)" not in table
    assert advice == "Advice."
    assert f"{on_test('knn').mean():.2f}" in figure
    assert "2 of 9" in figure
    interval = stats.ttest_rel(on_test("knn"), on_test("gda")).confidence_interval()
    assert lead.startswith("knn leads gda")
    assert "{:.2f} to {:.2f}".format(*interval) in lead


def test_one_seed_without_stored_scores_says_why_it_has_no_interval():
    extension(seeds=1)
    assert "under two seeds" in ending(gather(["mine"])[0], {"knn"})[-1]
