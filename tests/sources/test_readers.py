import csv
import json
import os
from pathlib import Path

import pandas as pd
import pytest
from helpers import write, write_rows
from hypothesis import example, given
from hypothesis import strategies as st

from benchmark.core.errors import InputError
from benchmark.data.dataset import Dataset
from benchmark.sources.corpus import OOD
from benchmark.sources.labels import label_key

ROWS = [("book, a flight", "yes"), ("NA", "007"), ("null", "true"), ("None", "no"), ("café", "oos")]
READ = [*ROWS[:-1], ("café", OOD)]
CLEAN = 'text,intent\n"book, a flight",yes\nNA,007\nnull,true\nNone,no\ncafé,oos\n'
FRAME = pd.DataFrame(ROWS, columns=["text", "intent"])


def read(path, **options):
    rows = Dataset.named_by(path, **options).load().train
    return list(zip(rows.texts, rows.intents, strict=True))


def lines(pattern, header):
    return header + "".join(pattern.format(text=text, label=label) for text, label in ROWS)


SAVED_AS = {
    "clean.csv": CLEAN,
    "UPPER.CSV": CLEAN.replace("text,intent", "Utterance,LABEL"),
    "bom.csv": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "mac.csv": CLEAN.replace("\n", "\r"),
    "titled.csv": "Our intents, as of May\n\n" + CLEAN.replace("\nNA", "\n\n,\nNA") + ",\n",
    "repeated_header.csv": CLEAN.replace("\nNA", "\ntext,intent\nNA"),
    "trailing_comma.csv": CLEAN.replace("007", "007,"),
    "padded_notes.csv": lines('"{text}",{label},checked,,\n', "text,intent,notes\n"),
    "label_text.csv": lines('"{text}",3,{label}\n', "text,label,label_text\n"),
    "semicolons.csv": lines("{text};{label}\n", "sep=;\ntext;intent\n"),
    "reordered.csv": lines('  {label} , 1, "{text}"\n', " Intent , id, Text\n"),
    "plain.tsv": lines("{text}\t{label}\n", "text\tlabel\n"),
    "lines.jsonl": lines('{{"Label": "{label}", "sentence": "{text}"}}\n\n', ""),
    "mac.jsonl": FRAME.to_json(orient="records", lines=True).replace("\n", "\r"),
    "list.json": FRAME.to_json(orient="records"),
    "clinc.json": json.dumps({"train": ROWS[:-1], "oos_train": ROWS[-1:]}),
    "nlu.yml": lines("- intent: {label}\n  examples: |\n    - {text}\n", "version: '3.1'\nnlu:\n"),
}


@pytest.mark.parametrize("name", SAVED_AS)
def test_a_file_as_users_save_it_reads_like_a_clean_one(name):
    assert read(write(name, SAVED_AS[name])) == READ


def test_parquet_and_excel():
    FRAME.to_parquet("d.parquet")
    with pd.ExcelWriter("d.xlsx") as book:
        pd.DataFrame({"About": ["notes"]}).to_excel(book, sheet_name="About")
        FRAME.to_excel(book, sheet_name="Rows", startrow=2, startcol=1, index=False)
    assert read("d.parquet") == read("d.xlsx") == READ
    assert Dataset(path="d.xlsx").load().train.numbers[0] == 4


def test_a_workbook_with_two_sheets_of_data_asks_which():
    with pd.ExcelWriter("d.xlsx") as book:
        FRAME.to_excel(book, sheet_name="Old")
        FRAME[:2].to_excel(book, sheet_name="New")
    with pytest.raises(InputError, match="--sheet"):
        read("d.xlsx")
    assert read("d.xlsx", sheet="New") == READ[:2]


def test_numbers_as_labels_read_alike_in_every_format():
    frame = pd.DataFrame({"text": ["a", "b"], "label": [1, 2]})
    frame.to_parquet("d.parquet")
    frame.to_excel("d.xlsx")
    frame.to_json("d.jsonl", orient="records", lines=True)
    assert read("d.parquet") == read("d.xlsx") == read("d.jsonl") == [("a", "1"), ("b", "2")]


def test_one_table_in_two_formats_is_one_data_set():
    first, second = (Dataset(path=str(write(n, SAVED_AS[n]))) for n in ("clean.csv", "nlu.yml"))
    assert first.summary().digest == second.summary().digest


TEXT = st.text(st.sampled_from("ab ,;\t\"'\n|=é票"), min_size=1).map(str.strip).filter(bool)


def spelled_alike(rows):
    return len({label for _, label in rows}) == len({label_key(label) for _, label in rows})


@given(st.lists(st.tuples(TEXT, TEXT), min_size=1, max_size=6).filter(spelled_alike))
@example([("a,b\nb", "b")])
@example([("a,c\nb", "b")])
def test_any_rows_survive_a_csv_file_unless_one_reads_as_several(rows):
    """Such a file is, byte for byte, one with two stray quotes."""
    lines = [[line.split(",") for line in ",".join(row).split("\n")] for row in rows]
    labels = {label for _, label in rows}
    if any(sum(len(x) == 2 and x[1].strip() in labels for x in row) > 1 for row in lines):
        with pytest.raises(InputError, match="stray quotes"):
            read(write_rows("d.csv", rows))
    else:
        assert read(write_rows("d.csv", rows), split_cells="none") == rows
    objects = (json.dumps({"text": text, "label": label}) for text, label in rows)
    assert read(write("d.jsonl", "\n".join(objects)), split_cells="none") == rows


def test_rasa_markup_and_other_blocks_are_not_data():
    rasa = """
nlu:
- intent: fly
  examples: |
    - fly to [Paris](city)
    - from [Rome]{"entity": "city", "role": "origin"} today
- synonym: savings
  examples: |
    - pink pig
- regex: code
  examples: |
    - \\d{5}
- lookup: city
  examples: |
    - Oslo
- intent: greet
  examples:
  - text: |
      hello
    metadata: {mood: warm}
"""
    expected = [("fly to Paris", "fly"), ("from Rome today", "fly"), ("hello", "greet")]
    assert read(write("nlu.yml", rasa)) == expected
    assert Dataset(path="nlu.yml").load().train.numbers.tolist() == [5, 6, 18]


def test_a_textoir_folder_keeps_its_parts_and_quoted_line_breaks():
    for part in ("train", "dev", "test"):
        write(f"d/{part}.tsv", f'text\tlabel\n"{part}\nrow"\ta\n')
    parts = Dataset(path="d").load().parts
    assert [rows.texts for rows in parts.values()] == [["train\nrow"], ["dev\nrow"], ["test\nrow"]]


def test_a_hub_data_set_gives_its_class_names_and_leaves_progress_bars_on(tmp_path, monkeypatch):
    import datasets

    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "hf")
    label = datasets.ClassLabel(names=["oos", "book"])
    features = datasets.Features({"text": datasets.Value("string"), "intent": label})
    rows = datasets.Dataset.from_dict({"text": ["a", "b"], "intent": [1, 0]}, features)
    for part in ("train", "test"):
        rows.to_parquet(f"copy/data/{part}-00000-of-00001.parquet")
    assert read("hf://copy") == [("a", "book"), ("b", OOD)]
    assert list(Dataset(hub="copy").load().parts) == ["train", "test"]
    assert not datasets.are_progress_bars_disabled()


def test_reading_a_table_leaves_the_limit_of_the_csv_module_as_it_was():
    assert read(write("d.csv", f"text,intent,notes\nhi,a,{'x' * 200_000}\nbye,b,\n"))
    assert csv.field_size_limit() == 131_072


def test_options_name_the_columns_the_ood_label_and_the_encoding():
    path = write("d.csv", "Frage;Thema\nGrüß dich;hallo\nnix;Sonst\nx;oos\n".encode("cp1252"))
    names = {"text_column": "frage", "label_column": "thema", "ood_label": "sonst"}
    expected = [("Grüß dich", "hallo"), ("nix", OOD), ("x", OOD)]
    assert read(path, encoding="cp1252", **names) == expected


BAD = [
    ("d.csv", "text,intent\nok,a\ncafé,b".encode("cp1252"), ["line 3", "UTF-8", "--encoding"]),
    ("d.csv", CLEAN.encode("utf-16"), ["--encoding"]),
    ("d.csv", "", ["is empty"]),
    ("d.csv", "text,intent\n", ["no labelled rows"]),
    ("d.csv", "hello,greet\nbye,leave\n", ["no header row", "--text-column"]),
    ("d.csv", "text,intent,category\na,b,c\n", ["'intent' and 'category'", "--label-column"]),
    ("d.csv", "text,intent\nok,a\n\nhello,\n", ["row 4", "label is empty"]),
    ("d.csv", "text,intent\n ,a\n", ["row 2", "text is empty"]),
    ("d.csv", "text,intent\nhello, world,greet\n", ["row 2", "3 fields"]),
    ("d.csv", "text,intent,notes\nok,a,\nhello, world,a,\n", ["row 3", "4 fields"]),
    ("d.csv", "intent,text,notes\na,hello, world,\na,ok,\n", ["row 2", "4 fields"]),
    ("d.csv", 'text,intent\nok,a\n"hi,a\nlost,b\nthe 12",a\n', ["row 3", "stray quotes"]),
    ("d.csv", 'id;text;label\n1;"hi;a\n2;the 12";a\n', ["row 2", "stray quotes"]),
    ("d.csv", "text,intent,label_text\na,b,c\n", ["'intent' and 'label_text'"]),
    ("d.json", '{"train": [["a", "b"]], "val": [], "dev": []}', ["val and dev"]),
    ("d.csv", 'text,intent\nok,a\n"open,b\nok,c\n', ["row 3", "quote"]),
    ("d.csv", f"text,intent\n{'x' * 10_001},a\n", ["row 2", "10,000"]),
    ("d.csv", f"text,intent\n{'x' * 200_000},a\n", ["row 2", "10,000"]),
    ("d.jsonl", '{"text": "a", "label": "b"}\n{oops\n', ["line 2", "not JSON"]),
    ("d.jsonl", '{"text": "a", "label": "b"}\n{"text": "c"}\n', ["row 2", "label is empty"]),
    ("d.jsonl", '{"text": "a", "label": ["b", "c"]}\n', ["row 1", "several values"]),
    ("d.json", '{"assets": {"utterances": [3]}}', ["(assets, utterances, row 1)", "object"]),
    ("d.yml", "name: a\nutterances: [x]\nslots: y\n", ["line 3", "a list"]),
    ("d.json", '{"a": 1}', ["expected a list"]),
    ("d.yml", "nlu: [\n", ["line 2"]),
    ("d.yml", "nlu:\n- intent: a\n  example: |\n    - x\n", ["line 2", "`examples`"]),
    ("d.yml", "nlu:\n- intent: a\n  examples: >\n    - x\n    - y\n", ["line 3", "examples: |"]),
    ("d.parquet", "text,intent", ["Parquet"]),
    ("d.xlsx", "text,intent", ["workbook"]),
    ("d.docx", "x", [".csv"]),
]


@pytest.mark.parametrize(("name", "content", "causes"), BAD, ids=[str(case[2]) for case in BAD])
def test_bad_data_names_the_file_the_row_and_the_cause(cli, name, content, causes):
    cli("run", "quickstart", "--data", write(name, content)).refuses(name, *causes)


def test_a_huge_file_is_refused_before_it_is_read(cli):
    os.truncate(write("d.csv", CLEAN), 501 * 10**6)
    cli("audit", "d.csv").refuses("501 MB", "500 MB")


def test_missing_files_and_folders(cli):
    cli("audit", "nowhere.csv").refuses("nowhere.csv: no such file")
    Path("empty").mkdir()
    cli("audit", "empty").refuses("no train file")


def test_the_audit_finds_each_kind_of_fault_with_its_rows(cli):
    write_rows(
        "d/train.csv",
        [("Book a flight", "book"), ("hi", "greet"), ("Hi", "greet"), ("yo", "Greet")],
    )
    write_rows("d/test.csv", [("hey", "greet"), ("book  a FLIGHT", "cancel")])
    said = cli("audit", "d")
    for finding in [
        "book has under 5",
        "rows: train row 2",
        "a 5% budget needs 19",
        *("Duplicates: 1", "'hi': train rows 3, 4"),
        *("Conflicting labels: 1", "book at train row 2", "cancel at test row 3"),
        *("Overlap between splits: 1", "train row 2, test row 3"),
        *("one intent: 1\n  greet: 'greet', 'Greet'", "OOD: 1\n  cancel"),
    ]:
        assert finding in said.out
    assert ["greet", "3", "1"] in [line.split() for line in said.out.splitlines()]


def test_the_demo_set_is_clean(cli):
    assert cli("audit", "demo").out.count(": none") == 6


@pytest.mark.parametrize("first", ['"Yesterday" by them', '"hello there'])
def test_in_a_tsv_without_quoting_a_quote_is_a_character(first):
    rows = [(first, "a"), ("plain", "b"), ('the 12"', "c")]
    assert read(write("d.tsv", "text\tlabel\n" + "".join(f"{t}\t{x}\n" for t, x in rows))) == rows


def test_a_no_break_space_is_a_space():
    assert read(write("d.csv", "text,label\na\u00a0b,c\u00a0d\n")) == [("a b", "c d")]


def test_an_ood_label_that_no_row_has_is_refused(cli):
    cli("audit", "demo", "--ood-label", "ooss").refuses("did you mean 'oos'")


@pytest.mark.parametrize("name", ["test_set.csv", "test.xls", "validation.csv.gz"])
def test_a_file_that_a_folder_passes_over_is_named(cli, name):
    write("d/train.csv", CLEAN)
    write(f"d/{name}", CLEAN)
    assert f"{name} is not read" in cli("audit", "d").err


def test_a_list_or_sheet_that_is_passed_over_is_named(cli):
    write("d.json", json.dumps({"Train": ROWS, "TEST": ROWS[:1], "eval": ROWS}))
    assert "eval is not read" in cli("audit", "d.json").err
    assert list(Dataset(path="d.json").load().parts) == ["train", "test"]
    with pd.ExcelWriter("d.xlsx") as book:
        FRAME.to_excel(book, sheet_name="Billing")
        FRAME.rename(columns={"text": "Frage"}).to_excel(book, sheet_name="Cards")
        pd.DataFrame().to_excel(book, sheet_name="Sheet3")
    assert "not ['Cards']" in cli("audit", "d.xlsx").err
