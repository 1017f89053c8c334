"""Spreadsheets as colleagues lay them out."""

import csv
from itertools import zip_longest

import pytest
from helpers import write
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from reading_helpers import BIKES, NINE, notices_of, pairs, rows_of, write_book

from benchmark.data.dataset import Dataset


def write_table(rows, separator=","):
    if separator == "xlsx":
        return write_book("d.xlsx", {"Sheet": rows})
    with open("d.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return "d.csv"


def first_row_only(intents):
    rows = [["" if n else name, t] for name, ts in intents.items() for n, t in enumerate(ts)]
    return [["Intent", "Text"], *rows]


def own_row(intents):
    rows = [row for name, ts in intents.items() for row in [[name, ""], *(["", t] for t in ts)]]
    return [["Intent", "Text"], *rows]


def in_one_cell(intents, separator):
    return [["intent", "examples"], *([name, separator.join(ts)] for name, ts in intents.items())]


def spread(intents, *header):
    return [["intent", *header], *([name, *texts] for name, texts in intents.items())]


BY_POSITION = {"no_header": True, "text_column": "1", "label_column": "2"}
LAYOUTS = {
    "no header": (pairs, BY_POSITION),
    "first row only": (first_row_only, {"fill_down": True}),
    "own row": (own_row, {"fill_down": True}),
    "bars": (lambda bot: in_one_cell(bot, " | "), {"split_cells": "|"}),
    "line breaks": (lambda bot: in_one_cell(bot, "\n"), {"split_cells": "newline"}),
    "numbered": (lambda bot: spread(bot, "Q1", "Q2", "Q3"), {"spread_texts": True}),
    "nameless": (lambda bot: spread(bot, "Examples"), {"spread_texts": True}),
    "variations": (lambda bot: spread(bot, "Text", "Variation 1", "Alt 2"), {"spread_texts": True}),
    "any names": (lambda bot: spread(bot, "Formal", "Casual", "Terse"), {"spread_texts": True}),
    "column each": (lambda bot: [[*bot], *zip_longest(*bot.values())], {"column_per_intent": True}),
}
TEXT = st.text("xy '\"é票", min_size=1, max_size=6).map(str.strip).filter(bool)
NAMES = st.sampled_from(["yes", "no", "007", "a b"])
INTENTS = st.dictionaries(NAMES, st.lists(TEXT, min_size=1, max_size=3), min_size=2, max_size=3)


@pytest.mark.parametrize("layout", LAYOUTS)
@settings(max_examples=20, suppress_health_check=[HealthCheck.differing_executors])
@given(intents=INTENTS, separator=st.sampled_from([",", ";", "\t", "xlsx"]), titled=st.booleans())
def test_any_rows_survive_a_layout(layout, intents, separator, titled):
    arrange, options = LAYOUTS[layout]
    title = [["Our bot"], []] if titled else []
    path = write_table([*title, *arrange(intents), []], separator)
    assert rows_of(path, **options) == sorted(pairs(intents))


@pytest.mark.parametrize("separator", [",", "xlsx"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_without_its_option_a_layout_gets_a_message_that_names_it(cli, layout, separator):
    arrange, options = LAYOUTS[layout]
    flag = "--" + next(iter(options)).replace("_", "-")
    assert flag in cli("audit", write_table(arrange(BIKES), separator)).err


def test_with_no_header_the_label_is_the_column_that_repeats_or_else_it_asks(cli):
    assert rows_of(write_table([row[::-1] for row in NINE]), no_header=True) == NINE
    cli("audit", write_table([["a", "b"], ["c", "d"]]), "--no-header").refuses("--label-column 2")
    cli("audit", "d.csv", "--no-header", "--text-column", "3").refuses("not '3'")
    cli("audit", write_table([["text", "label"], *NINE]), "--no-header").refuses("is a header")


def test_a_spread_leaves_the_replies_out():
    table = [["Intent", "Example 1", "Example 2", "Response"], ["a", "x", "y", "reply"]]
    assert rows_of(write_table(table), spread_texts=True) == [("x", "a"), ("y", "a")]
    assert rows_of("d.csv", text_column=["Example 2", "Response"]) == [("reply", "a"), ("y", "a")]


def test_merged_cells(cli):
    def merge(book):
        for cells in ("A2:A4", "A5:A7", "A8:A10"):
            book["Sheet"].merge_cells(cells)

    write_book("d.xlsx", {"Sheet": first_row_only(BIKES)}, merge)
    cli("audit", "d.xlsx").refuses("row 3", "--fill-down")
    assert rows_of("d.xlsx", fill_down=True) == NINE


@pytest.mark.parametrize("header", [[], [["Utterances"]], [["Frage"]]])
def test_a_sheet_for_each_intent(cli, header):
    write_book("d.xlsx", {name: header + [[t] for t in texts] for name, texts in BIKES.items()})
    cli("audit", "d.xlsx").refuses("--all-sheets")
    assert rows_of("d.xlsx", all_sheets=True) == NINE


def test_sheets_may_be_chosen_or_be_the_parts():
    table = [["text", "intent"], *NINE]
    write_book("d.xlsx", {"About": [["notes"]], "Train": table, "Test": table[:2]})
    assert rows_of("d.xlsx", "test", all_sheets=True) == NINE[:1]
    assert "not ['About']" in notices_of("d.xlsx", all_sheets=True)
    assert Dataset(path="d.xlsx", sheet=["Train", "Test"]).loaded().reading.sheets == [
        "Train",
        "Test",
    ]


def test_excels_escaped_line_break_is_a_line_break():
    assert rows_of(write_table([["text", "label"], ["a_x000D_\nb", "c"]], "xlsx")) == [
        ("a\nb", "c")
    ]


@pytest.mark.parametrize(
    "header",
    [
        "Training Phrases,Intent Name",
        "userSays,intentName",
        "Sample utterance(s),Intent:",
        "Queries,Categories",
        "user_input,true_label",
        "Customer message (EN),Topic",
    ],
)
def test_ordinary_spellings_of_the_header(header):
    assert rows_of(write("d.csv", f"{header}\nhi,greet\n")) == [("hi", "greet")]


@pytest.mark.parametrize(
    "header", ["User says,Text,Intent", "Pattern,Message,Tag", "Text,Intent label,Category"]
)
def test_a_vague_name_beside_another_candidate_is_a_question(cli, header):
    cli("audit", write("d.csv", f"{header}\na,b,c\n")).refuses("could each be")


def test_a_plain_name_wins_and_the_other_column_is_named():
    path = write("d.csv", "utterance,pattern,intent,topic\nhi,h.*,greet,chat\n")
    assert rows_of(path) == [("hi", "greet")]
    assert "'pattern', 'topic' are not read" in notices_of(path)


def test_columns_of_replies_or_notes_are_left_out():
    write_table([["Intent", "Formal", "Casual", "Bot reply"], ["a", "x", "y", "reply"]])
    assert rows_of("d.csv", spread_texts=True) == [("x", "a"), ("y", "a")]


def test_an_intent_with_no_texts_under_it_is_named():
    path = write_table(own_row(BIKES | {"empty": []}))
    assert "'empty' have no texts" in notices_of(path, fill_down=True)


@pytest.mark.parametrize("separator", [";", "xlsx"])
def test_dialogflows_annotations_go_under_an_edited_header_too(separator):
    table = [["Intent", "Utterance"], ["buy", "a (red)[@sys.color, colour] one (soon)"]]
    assert rows_of(write_table(table, separator)) == [("a red one (soon)", "buy")]


def test_a_nameless_column_full_of_texts_is_asked_about(cli):
    path = write("d.csv", "intent,text,\nhire,one bike,a tandem\nmend,my chain,my bell\n")
    cli("audit", path).refuses("column 3", "--spread-texts")
    assert len(rows_of(path, spread_texts=True)) == 4
