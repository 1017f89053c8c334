"""Files as bots keep them, and what the user is told about each."""

import json

import pytest
from helpers import demo_rows, suite_file, write, write_rows
from reading_helpers import INPUTS, NINE, audit_of, rows_of

from benchmark.cli import reading
from benchmark.sources.options import ReadOptions
from benchmark.suite.loading import load

FORMATS = {
    "rasa_project": "Rasa YAML",
    "luis_export.json": "LUIS",
    "rasa_legacy.json": "Rasa JSON",
    "intents_tag_patterns.json": "lists by intent",
    "snips.yaml": "Snips YAML",
    "fasttext.txt": "fastText",
    "pattern_column.csv": "CSV",
}
LAYOUTS = {
    "no_header.csv": {"no_header": True},
    "intent_on_first_row.csv": {"fill_down": True},
    "column_per_intent.csv": {"column_per_intent": True},
    "sheet_per_topic.xlsx": {"all_sheets": True},
    "several_in_cell_bars.csv": {"split_cells": "|"},
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_bots_file_is_read_with_no_option(name):
    assert rows_of(INPUTS / name) == NINE
    assert audit_of(INPUTS / name)["format"] == FORMATS[name]


@pytest.mark.parametrize(("name", "options"), LAYOUTS.items())
def test_a_layout_is_read_with_its_option(name, options):
    assert rows_of(INPUTS / name, **options) == NINE


def test_a_suite_takes_the_options_beside_the_path():
    options = {"no_header": True, "text_column": 1, "label_column": 2, "ood_label": ["repair"]}
    suite = load(suite_file(dataset={"path": str(INPUTS / "no_header.csv"), **options}))
    assert suite.cells[0].recipe.task.dataset.load().intents == ["opening_hours", "rent_bike"]


def test_every_option_has_a_flag(cli):
    shown = cli("audit", "--help").out
    assert [name for name in ReadOptions.model_fields if reading.flag(name) not in shown] == []


def test_rasas_out_of_scope_subintents_are_ood():
    report = audit_of(INPUTS / "rasa_out_of_scope_subintents.yml")
    assert (len(report["intents"]), report["ood_rows"]) == (3, 20)


def test_a_none_intent_is_ood():
    report = audit_of(INPUTS / "none_intent.csv")
    assert len(report["intents"]) == 3
    assert "'None' mark out-of-domain" in report["notices"][0]


def test_replies_are_never_taken_for_the_texts(cli):
    path = INPUTS / "patterns_beside_message.csv"
    cli("audit", path).refuses("'Training Phrase' and 'Message'", "--text-column")
    assert rows_of(path, text_column="training phrase") == NINE


def test_dialogflow_cx_loses_its_markup():
    expected = [("fix my chain", "repair"), ("hire a red bike", "rent_bike")]
    assert rows_of(INPUTS / "dialogflow_cx_markup.csv") == expected


@pytest.mark.parametrize(
    "name", ["emoji", "emoji_one_row", "one_word_replies", "thai", "thai_with_latin"]
)
def test_every_row_is_kept_whatever_its_script(name):
    path = INPUTS / f"{name}.csv"
    assert len(rows_of(path)) == len(path.read_text(encoding="utf-8").splitlines()) - 1


def test_ood_rows_may_stand_in_the_test_file_alone():
    parts = audit_of(INPUTS / "ood_only_in_test")["parts"]
    assert ["(out of scope)" in counts for counts in parts.values()] == [False, True]


def test_the_audit_as_json(cli):
    report = json.loads(cli("audit", INPUTS / "pattern_column.csv", "--json").out)
    assert (report["rows"], report["ood_rows"]) == (9, 0)
    assert report["intents"] == {"opening_hours": 3, "rent_bike": 3, "repair": 3}
    assert report["columns"] == {"text": ["Pattern"], "label": ["Intent"]}
    assert ["'Response' are not read" in notice for notice in report["notices"]] == [True]


def test_run_says_once_what_the_audit_says(cli):
    lines = (f'"{text}",{label},x\n' for text, label in demo_rows())
    path = write("d.csv", "text,intent,note\n" + "".join(lines))
    told = cli("audit", path).err.splitlines()
    assert all(fact in told[0] for fact in ("d.csv as CSV", "text: 'text'", "label: 'intent'"))
    assert "'note' are not read" in told[1]
    said = cli("run", "quickstart", "--data", path, "--dry-run").err
    assert [said.count(line) for line in told] == [1] * len(told)


def test_ood_label_given_twice_counts_twice(cli):
    path = write_rows("d.csv", [*NINE, ("eh", "None"), ("hm", "chat")])
    said = cli("audit", path, "--json", "--ood-label", "None", "--ood-label", "chat")
    assert json.loads(said.out)["ood_rows"] == 2
    cli("audit", path, "--ood-label", "None", "--ood-label", "chatt").refuses("mean 'chat'")


def test_the_audit_names_the_intents_that_are_worded_alike(cli):
    twins = [("cancel my order", "cancel"), ("cancel the card", "cancel"), ("stop it", "cancel")]
    twins += [("cancel my orders", "stop"), ("cancel this card", "stop"), ("halt", "stop")]
    hardest = audit_of(write_rows("d.csv", NINE + twins))["hardest_pairs"][0]
    assert hardest["intents"] == ["cancel", "stop"]
    assert hardest["confused"] >= 66
    assert all(text.startswith("cancel") for text in hardest["examples"])
    assert "\n  cancel and stop: " in cli("audit", "d.csv").out


def test_a_finding_in_a_project_names_its_files(cli):
    for name in ("a", "b"):
        write(f"bot/{name}.yml", f"nlu:\n- intent: {name}\n  examples: |\n    - hi\n")
    said = cli("audit", "bot").out.replace("\\", "/")
    assert all(f"{name} at bot/{name}.yml row 4" in said for name in ("a", "b"))
