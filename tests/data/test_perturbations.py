import pytest
from helpers import suite_file

import benchmark
from benchmark.data.split import Task


def texts(kind, seed=0):
    split = Task(dataset="demo", perturbation=kind).split(seed)
    return [rows.texts for rows in split.parts]


@pytest.mark.parametrize("kind", ["courtesy", "typos", "case"])
def test_only_test_rows_change_and_the_seed_decides_how(kind):
    (*kept, clean), (*same, changed) = texts("none"), texts(kind)
    assert same == kept
    assert sum(a != b for a, b in zip(clean, changed, strict=True)) > 0.8 * len(clean)
    assert texts(kind)[2] == changed != texts(kind, seed=1)[2]


def test_each_kind_keeps_what_is_asked():
    clean = texts("none")[2]
    assert all(a in b for a, b in zip(clean, texts("courtesy")[2], strict=True))
    assert [text.lower() for text in texts("case")[2]] == [text.lower() for text in clean]
    for text, mistyped in zip(clean, texts("typos")[2], strict=True):
        assert [word[0] for word in text.split()] == [word[0] for word in mistyped.split()]


def test_a_perturbed_cell_has_the_clean_threshold_and_a_column_of_its_own(cli):
    path = suite_file(encoder="char_tfidf", loss="logistic", perturbation=["none", "typos"])
    assert "demo, typos" in cli("run", path).out
    clean, mistyped = benchmark.load_results("mine").itertuples()
    assert clean.threshold_value == mistyped.threshold_value
    assert clean.validation_auroc == mistyped.validation_auroc
    assert clean.auroc != mistyped.auroc
    assert (
        list(benchmark.load_rows("mine", "perturbation=typos").text[-3:]) == texts("typos")[2][-3:]
    )
