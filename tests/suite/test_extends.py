"""A suite that adds its cells to another's tables."""

from pathlib import Path

import pytest
from helpers import demo_rows, suite_file, write

import benchmark
from benchmark import InputError, api
from benchmark.suite.loading import load, shipped

NAMES = """
import numpy as np
from benchmark import Scorer

class Names(Scorer):
    name = "names"
    takes_sparse = True

    def fit(self, train, validation):
        assert train.class_names[train.labels[0]] == FIRST[train.texts[0]]
        assert validation.class_names == train.class_names
        return {}

    def score(self, state, rows):
        return np.array([len(text) for text in rows.texts], float)
"""


def rows_of(suite, table=0):
    return suite.manifest.tables[table].arrange(suite.manifest.entries)


def test_three_lines_add_a_row_to_each_setting_of_the_leaderboard():
    path = write("mine.yaml", "extends: leaderboard\ncells:\n  scorer: knn(k=7)\n")
    base, job = load("leaderboard"), api.plan(path)
    grid = rows_of(job.suite)
    assert grid.rows == [*rows_of(base).rows, "knn(k=7)", "knn(k=7) / val_ind_f1"]
    assert len([row for row, _ in grid.cells if row == "knn(k=7)"]) == 9
    assert rows_of(job.suite, 1).rows[-1] == "knn(k=7)"
    assert {str(cell.scorer) for cell in job.cells} == {"knn(k=7)"}
    assert {cell.recipe.key for cell in job.cells} < {cell.recipe.key for cell in base.cells}
    assert job.options.with_reference


@pytest.mark.parametrize("name", ["clinc_full", "gda_table2", "hint3", "modern", "robustness"])
def test_an_extension_moves_no_cell_of_a_shipped_table(name):
    assert name in shipped()
    cells = "{encoder: char_tfidf(longest=4), loss: logistic, scorer: energy}"
    base, extended = load(name), load(write("mine.yaml", f"extends: {name}\ncells: {cells}"))
    for number in range(len(base.manifest.tables)):
        assert rows_of(base, number).cells.items() <= rows_of(extended, number).cells.items()
    assert "char_tfidf(longest=4) / logistic / energy" in rows_of(extended).rows


def test_the_added_cells_run_beside_the_stored_ones_and_can_read_the_intents_names(cli):

    tables = [{"rows": {"Energy": {"scorer": "energy"}}}]
    cli(
        "run",
        suite_file("base", tables=tables, encoder="char_tfidf", loss="logistic", scorer="energy"),
    )
    cli("report", "base", "--latex", "--no-figures")
    plugin = write("names.py", f"FIRST = {dict(demo_rows())!r}\n{NAMES}")
    path = write("mine.yaml", "extends: base.yaml\ncells: {scorer: names}\n")
    said = cli("run", path, "--plugin", plugin)
    assert said.code == 0
    assert list(benchmark.load_results("mine").scorer) == ["energy", "names"]
    assert "names" in cli("report", "mine", "--latex", "--no-figures").out
    assert said.out.splitlines()[-1].startswith("names trails Energy")
    assert Path("runs/report/tables/base.tex").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extends: leaderbord\ncells: {scorer: knn}", "line 1: extends: .*leaderboard"),
        ("extends: smoke\ncells:\n- {scorer: knn(k=9)}\n- {scorer: nope}", r"line 4: cells\[1\]"),
        ("extends: leaderboard\ncells: {scorer: knn, threshold: by_intents}", "already"),
        ("extends: mine.yaml\ncells: {scorer: knn}", "extends a suite itself"),
        ("extends: smoke\nseeds: 3\ncells: {scorer: knn}", "line 2: seeds"),
    ],
)
def test_a_faulty_extension_is_refused_at_its_line(text, cause):
    with pytest.raises(InputError, match=cause):
        load(write("mine.yaml", text))
