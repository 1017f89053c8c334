"""Rows that a column parts, files that are pasted together, and several sources as one."""

import json

import pytest
from helpers import suite_file, write, write_rows
from reading_helpers import INPUTS, NINE, audit_of, rows_of, write_book, write_json

import benchmark
from benchmark.data import logs
from benchmark.data.dataset import Dataset

PARTED = [(*row, part) for row, part in zip(NINE, ["Train", "dev", "TEST"] * 3, strict=True)]
MORE = [("mend my bell", "Repair"), ("sing a song", "None")]


def as_csv(header, rows):
    return "".join(f"{','.join(row)}\n" for row in [header.split(","), *rows])


def part_sizes(data, **options):
    return [sum(counts.values()) for counts in audit_of(data, **options)["parts"].values()]


def test_a_partition_key_gives_the_parts():
    assert part_sizes(INPUTS / "partition_column.jsonl") == [3, 3, 3]


@pytest.mark.parametrize("name", ["split", "Set", "used for"])
def test_a_column_of_parts_gives_the_parts_whatever_its_name(name):
    path = write("d.csv", as_csv(f"text,intent,{name}", PARTED))
    book = write_book("d.xlsx", {"Rows": [["text", "intent", name], *PARTED]})
    assert rows_of(path, "test") == rows_of(book, "test", all_sheets=True) == NINE[2::3]


def test_a_split_column_with_an_unknown_part_is_refused(cli):
    path = write("d.csv", as_csv("text,intent,split", [*PARTED, ("hi", "repair", "holdout")]))
    cli("audit", path).refuses("'split'", "'holdout'")


def test_the_files_of_a_folder_may_each_name_their_own_part():
    for part in ("train", "test"):
        write(f"d/{part}.csv", as_csv("text,intent,split", [(*row, part) for row in NINE]))
    assert part_sizes("d") == [9, 9]


@pytest.mark.parametrize("name", ["en.{}.conll", "{}_data.conll", "Bikes-{}-v2.conll"])
def test_files_whose_names_differ_in_the_part_alone_are_parts(cli, name):
    for part in ("train", "valid", "test"):
        write(f"d/{name.format(part)}", (INPUTS / "bikes.conll").read_text())
    assert part_sizes("d") == [9, 9, 9]
    for part in ("train", "test"):
        write_rows(f"d/de.{part}.csv", NINE)
    cli("audit", "d").refuses("several data sets", "de.*.csv")


def test_the_test_file_of_rasas_own_split_does_not_train():
    for name in ("training_data", "test_data"):
        write(f"d/{name}.yml", f"nlu:\n- intent: go\n  examples: |\n    - {name}\n")
    assert rows_of("d") == [("training_data", "go")]


@pytest.mark.parametrize("header", ["text,intent", "\ufefftext,intent", "Utterance, Label"])
def test_a_repeated_header_is_no_row(header):
    path = write("d.csv", as_csv("text,intent", NINE[:4]) + as_csv(header, NINE[4:]))
    assert rows_of(path) == NINE


def test_a_second_header_in_another_order_is_refused(cli):
    swapped = as_csv("intent,text", [row[::-1] for row in NINE])
    cli("audit", write("d.csv", as_csv("text,intent", NINE) + swapped)).refuses("row 11", "--data")


def test_a_labelled_row_above_the_header_is_not_taken_for_a_title(cli):
    path = write("d.csv", "mend it,repair\n" + as_csv("text,intent", NINE))
    cli("audit", path).refuses("row 1", "above the header")


def test_a_row_without_a_label_is_not_taken_for_out_of_domain(cli):
    rows = [{"text": text, "label": intent} for text, intent in NINE] + [{"text": "hi"}]
    cli("audit", write_json("d.json", {"data": rows})).refuses("row 10", "label is empty")


def test_every_data_flag_is_read(cli):
    sources = ["--data", INPUTS / "rasa_project", "--data", write_rows("more.csv", MORE)]
    quick = ["--only", "encoder=Characters", "--max-false-rejects", "20%"]
    assert cli("export", *sources, *quick, "--out", "detector").code == 0
    trained = benchmark.Detector.load("detector").sentences.rows
    assert sorted(map(tuple, trained)) == sorted([*NINE, ("mend my bell", "repair")])


def test_each_source_may_have_its_own_options():
    spanish = {"path": INPUTS / "spanish_header.csv", "text_column": "frase"}
    spanish |= {"label_column": "intención", "ood_label": "averia"}
    report = benchmark.audit([spanish, "demo"])
    assert (report["rows"], report["ood_rows"]) == (389, 83)


def test_a_suite_runs_on_joined_sources_and_notices_a_change(cli):
    more = write_rows("more.csv", [("may i renew", "Renew Loan")])
    path = suite_file(encoder="tfidf", loss=None)
    assert cli("run", path, "--data", "demo", "--data", more).code == 0
    assert benchmark.load_rows("mine").text.notna().all()
    write_rows("more.csv", MORE)
    assert "has changed since" in cli("report", "mine", "--no-figures").err


def test_a_log_takes_the_last_part_of_each_source():
    write("d.csv", as_csv("text,intent,split", PARTED))
    dataset = Dataset.described(["d.csv", write_rows("more.csv", MORE)])
    rows = logs.labelled_rows(dataset, ["opening_hours", "rent_bike", "repair"])
    assert rows.texts == [text for text, _ in NINE[2::3] + MORE]


@pytest.mark.parametrize(
    "repeated",
    [
        ["--results", "a", "--results", "b"],
        ["--data", "demo", "--label-column", "intent", "--label-column", "text"],
        ["--set", "scorer=knn", "--set", "scorer=lof"],
        ["--set", "dataset=demo", "--data", "demo"],
    ],
)
def test_no_repeated_flag_is_dropped(cli, repeated):
    cli("run", "smoke", "--dry-run", *repeated).refuses(repeated[-2])


ANSWER = json.dumps({"text": "my card, please", "intent": None, "score": 1.5})
QUERIES = ["hi, question", "where is my card", "hello, I need help", "thanks, bye"]
LOGS = {
    "serve.txt": (f"Serving at http://127.0.0.1:8000/\n{ANSWER}\n", ["my card, please"]),
    "stamped.log": (f"12:00 {ANSWER}\nwarning: cut\n12:01 {ANSWER}\n", ["my card, please"] * 2),
    "commas.txt": ((INPUTS / "queries_with_commas.txt").read_text(), QUERIES),
    "all_commas.txt": ("hi, question\nthanks, bye\n", ["hi, question", "thanks, bye"]),
    "long.csv": (f"text\nhi\n{'x' * 200_000}\n", ["hi", "x" * 10_000]),
    "half.jsonl": ('{"text": "a\\ud83d"}\n', ["a\ufffd"]),
    "half.txt": (b"a\xed\xa0\xbd\n", ["a\ufffd"]),
}


@pytest.mark.parametrize("name", LOGS)
def test_a_log_gives_all_its_queries(name):
    content, expected = LOGS[name]
    assert logs.queries(Dataset.described(write(name, content))) == expected


@pytest.mark.parametrize(
    "cells", [["test", "", ""], ["dev", "test", "test"], ["train", "test", ""]]
)
def test_a_column_of_notes_that_names_a_part_parts_nothing(cells):
    rows = [(*row, cell) for row, cell in zip(NINE, cells * 3, strict=True)]
    assert rows_of(write("d.csv", as_csv("text,intent,note", rows))) == NINE


@pytest.mark.parametrize(
    ("first", "flags"),
    [
        (as_csv("id,text,intent", [("1", *row) for row in NINE]), []),
        (as_csv("text,intent", NINE).replace(",", ";"), []),
        (as_csv("hello there,repair", NINE), ["--no-header"]),
    ],
)
def test_the_header_of_an_appended_file_of_another_shape_is_named(cli, first, flags):
    path = write("d.csv", first + as_csv("text,intent", MORE))
    cli("audit", path, *flags).refuses("row 11", "header")


def test_a_usual_header_under_one_that_was_named_is_no_row():
    path = write("d.csv", as_csv("frase,clase", NINE[:4]) + as_csv("text,intent", NINE[4:]))
    assert rows_of(path, text_column="frase", label_column="clase") == NINE


def test_a_joined_source_keeps_its_own_language_and_its_cells_whole():
    utterances = [
        {"text": text, "intent": "repair", "language": language}
        for text, language in [("fix it", "en"), ("arreglalo", "es")]
    ]
    clu = write_json("clu.json", {"assets": {"utterances": utterances}})
    barred = [(f"{text} | please", intent) for text, intent in NINE]
    table = write("d.csv", as_csv("text,intent", barred))
    sources = [{"path": str(clu), "language": "en"}, {"path": str(table), "split_cells": "none"}]
    assert rows_of(sources) == sorted([*barred, ("fix it", "repair")])


def test_advice_on_one_of_several_sources_says_how_to_give_it_its_own_options(cli):
    sources = [write("a.csv", as_csv("hello there,repair", NINE)), write_rows("b.csv", MORE)]
    cli("audit", *sources).refuses("--no-header", "`joined`")
