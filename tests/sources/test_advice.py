"""A refusal's advice works: each test does what the message says, and gets the right reading."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import write
from reading_helpers import BIKES, INPUTS, NINE, rows_of, write_book

from benchmark.core.errors import InputError
from benchmark.data import logs
from benchmark.data.dataset import Dataset

CSV = "".join(f"{text},{intent}\n" for text, intent in NINE)
SPREAD = "".join(f"{intent},{','.join(texts)}\n" for intent, texts in BIKES.items())
BARS = "".join(f"{intent},{'|'.join(texts)}\n" for intent, texts in BIKES.items())
WRITTEN = {
    "spread.csv": f"intent,example,example 2,example 3\n{SPREAD}",
    "ragged.csv": f"intent,text\n{SPREAD}",
    "bars.csv": f"intent,text\n{BARS}",
    "unusual.csv": f"what they wrote,what it meant\n{CSV}",
}
FLAGS = {
    "no_header.csv": ["--no-header"],
    "intent_on_first_row.csv": ["--fill-down"],
    "column_per_intent.csv": ["--column-per-intent"],
    "sheet_per_topic.xlsx": ["--all-sheets"],
    "spanish_header.csv": ["--text-column", "--label-column"],
    "unusual.csv": ["--text-column", "--label-column"],
    "ragged.csv": ["--spread-texts"],
    "bars.csv": ["--split-cells"],
}


def sizes(said):
    return list(json.loads(said.out)["intents"].values())


@pytest.mark.parametrize(("name", "flags"), FLAGS.items())
def test_the_advice_gives_three_intents_of_three_rows(cli, name, flags):
    path = write(name, WRITTEN[name]) if name in WRITTEN else INPUTS / name
    said = cli("audit", path)
    said.refuses(name, *flags)
    advice = [word for flag in flags for word in said.advice(flag)]
    assert sizes(cli("audit", path, "--json", *advice)) == [3, 3, 3]


def test_further_columns_of_texts_are_read_or_left_out_as_the_user_says(cli):
    path = write("spread.csv", WRITTEN["spread.csv"])
    cli("audit", path).refuses("--text-column", "--spread-texts")
    assert rows_of(path, spread_texts=True) == NINE
    assert len(rows_of(path, text_column="example")) == 3


def test_cells_with_bars_may_be_one_text_each(cli):
    path = write("bars.csv", WRITTEN["bars.csv"])
    cli("audit", path).refuses("--split-cells none")
    assert len(rows_of(path, split_cells="none")) == 3


def test_a_layout_that_would_misread_the_file_is_refused(cli):
    path = write("d.csv", f"frase,sentido\n{CSV}")
    said = cli("audit", path, "--column-per-intent")
    said.refuses("--text-column frase --label-column sentido")
    assert rows_of(path, text_column="frase", label_column="sentido") == NINE


def test_a_column_of_notes_is_no_intent_unless_it_is_declared_one(cli):
    path = write("d.csv", "greet,Notes\nhi,ask legal\nhello,done\n")
    said = cli("audit", path, "--column-per-intent")
    advice = said.advice("--intent-label")
    assert sizes(cli("audit", path, "--json", "--column-per-intent", *advice)) == [2, 2]


def test_a_golden_intent_is_a_label():
    assert len(rows_of(INPUTS / "golden_intent_header.csv")) == 9


def test_a_workbook_under_another_suffix_is_told_so(cli):
    cli("audit", INPUTS / "workbook_named.csv").refuses("workbook", ".xlsx")
    assert len(rows_of(shutil.copyfile(INPUTS / "workbook_named.csv", "d.xlsx"))) == 9


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_read_once_it_is_named(cli, encoding):
    path = write("d.csv", f"text,intent\ncafé,repair\n{CSV}".encode(encoding))
    cli("audit", path).refuses("--encoding", encoding)
    assert ("café", "repair") in rows_of(path, encoding=encoding)


def test_queries_with_commas_in_a_csv_are_read_as_a_txt():
    path = write("log.csv", "hi, question\nwhere is my card\n")
    with pytest.raises(InputError, match=r"suffix \.txt"):
        logs.queries(Dataset.described(path))
    assert len(logs.queries(Dataset.described(path.rename(Path("log.txt"))))) == 2


def test_a_formula_that_was_never_computed_is_named(cli):
    cli("audit", INPUTS / "formulas_not_computed.xlsx").refuses("cell A", "never been computed")


def test_a_formula_or_an_error_counts_only_in_a_column_that_is_read(cli):
    rows = [["text", "intent", "length"], *([*row, "=LEN(A2)"] for row in NINE)]
    assert rows_of(write_book("d.xlsx", {"Rows": rows})) == NINE
    path = write_book("e.xlsx", {"Rows": [*rows, ["hi", "#N/A"]]})
    cli("audit", path, "--fill-down").refuses("cell B11", "#N/A")


def test_a_formula_that_is_stored_as_zero_is_named(cli):
    book = write_book("plain.xlsx", {"Rows": [["text", "intent"], *NINE, ["mend it", "=B2"]]})
    with zipfile.ZipFile(book) as plain, zipfile.ZipFile("d.xlsx", "w") as stored:
        for name in plain.namelist():
            stored.writestr(
                name, re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>0</v>", plain.read(name))
            )
    cli("audit", "d.xlsx").refuses("cell B11", "gives 0")


@pytest.mark.parametrize(
    "other_lines",
    ["", "WARNING:  Invalid HTTP request received.\n" * 5, '{"text": "cut sho{"text": "x"}\n'],
)
def test_a_server_s_log_gives_its_queries_whatever_else_it_holds(other_lines):
    path = write("log.txt", f'{other_lines}10:02 {{ "text": "hi" }}\n10:03 {{ "text": "bye" }}\n')
    assert logs.queries(Dataset.described(path)) == ["hi", "bye"]


def test_a_first_query_that_reads_like_a_header_is_kept():
    queries = ["question, comment", "hi, are you open", "my card"]
    assert logs.queries(Dataset.described(write("log.txt", "\n".join(queries)))) == queries
