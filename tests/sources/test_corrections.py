"""A later source corrects an earlier one."""

import json

import pytest
from helpers import write_rows
from reading_helpers import INPUTS, NINE, audit_of, notices_of, rows_of

from benchmark.data import logs
from benchmark.data.dataset import Dataset
from benchmark.sources.corpus import OOD


def sources(*tables):
    return [write_rows(f"{number}.csv", rows) for number, rows in enumerate(tables)]


def test_the_later_source_wins_and_a_notice_says_so():
    data = sources(
        [*NINE, ("sing", "oos")],
        [("When do you open?", "oos"), ("my chain is broken", "Rent Bike"), ("sing", "repair")],
    )
    kept = [row for row in NINE if row[0] not in ("when do you open", "my chain is broken")]
    corrected = [("When do you open?", OOD), ("my chain is broken", "rent_bike")]
    assert rows_of(data) == sorted([*kept, *corrected, ("sing", "repair")])
    assert "open' is 'oos', not 'opening_hours'" in notices_of(data)


def test_symbols_tell_two_texts_apart():
    assert len(rows_of(sources([*NINE, ("learn C++", "repair")], [("learn C#", "oos")]))) == 11


def test_a_phrase_with_placeholders_is_corrected_whole():
    data = sources([*NINE, ("fix my {part}", "rent_bike")], [("fix my {part}", "repair")])
    assert {intent for text, intent in rows_of(data) if text.startswith("fix my")} == {"repair"}


def test_an_intent_that_loses_every_row_is_named():
    data = sources([*NINE, ("sing", "song")], [("sing", "oos")])
    assert "song" not in audit_of(data)["intents"]
    assert "'song' are gone" in notices_of(data)


def test_test_rows_and_logs_neither_correct_nor_are_corrected():
    write_rows("bot/train.csv", NINE)
    write_rows("bot/test.csv", [("sing", "repair")])
    [fixes] = sources([("sing", "oos")])
    assert rows_of(["bot", fixes], "test") == [("sing", "repair")]
    assert ("sing", OOD) in rows_of([fixes, "bot"])
    assert len(logs.labelled_rows(Dataset.described(["bot", fixes]), ["repair"])) == 2


@pytest.mark.parametrize("step", [1, -1])
def test_a_slip_for_another_sources_intent_is_asked_about_in_either_order(cli, step):
    data = sources(NINE, [("hire one", "rent_bike"), ("rent one", "rent_bke")])[::step]
    said = cli("audit", *data)
    said.refuses("1.csv, row 3", "'rent_bke'", "'rent_bike'")
    report = json.loads(cli("audit", *data, "--json", *said.advice("--intent-label")).out)
    assert report["intents"]["rent_bke"] == 1


@pytest.mark.parametrize("corrections", [1, 20])
def test_like_intents_of_one_bot_are_no_slip(corrections):
    bot = [(f"{verb} door {n}", f"{verb}_door") for verb in ("lock", "unlock") for n in range(5)]
    more = [(f"shut gate {n}", "lock_door") for n in range(corrections)]
    assert len(audit_of(sources(bot, more))["intents"]) == 2


@pytest.mark.parametrize("step", [1, -1])
def test_a_correction_may_use_the_name_of_the_bots_fallback(step):
    report = audit_of([INPUTS / "es_named_fallback", INPUTS / "es_named_fallback_fix.csv"][::step])
    assert (sorted(report["intents"]), report["ood_rows"]) == (["fault", "hire"], 4)
