import re
from pathlib import Path

import pytest
from helpers import write_rows
from platform_exports import alexa
from reading_helpers import INPUTS, rows_of, write_json

from benchmark.data import logs
from benchmark.data.dataset import Dataset
from benchmark.data.split import carve
from benchmark.sources import placeholders
from benchmark.sources.made_up_values import kind_of
from benchmark.sources.options import ReadOptions
from benchmark.sources.source import Example, Reading


def fills(text, **values):
    reading = Reading(ReadOptions(), slot_values=values)
    rows = placeholders.filled([Example("file", 1, text, "intent")], reading)
    return [row.text for row in rows], " ".join(reading.notices)


@pytest.mark.parametrize(
    "written",
    [
        *("{city}", "{{city}}", "{{ city }}", "${city}", "@city", "@sys.geo-city:to", "{@city}"),
        *("<city>", "[city]", "%city%", "$city", "{fromCity}", "{CITY_NAME}", "{city name}"),
    ],
)
def test_each_way_of_writing_a_placeholder_is_filled_by_its_name(written):
    texts, notices = fills(f"fly to {written}, today")
    assert len(texts) == 8
    assert set(texts) < {f"fly to {city}, today" for city in kind_of("city").values}
    assert "made-up" in notices


def test_the_files_own_values_come_first():
    texts, notices = fills("one @drink", drink=["chai", "mate"])
    assert sorted(texts) == ["one chai", "one mate"]
    assert "the file's own values" in notices
    assert "made-up" not in notices


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("from_date", "date"),
        ("toCurrency", "currency"),
        ("amount_to_pay", "amount"),
        ("date_of_birth", "date"),
        ("customer_email_address", "email"),
        ("station_name", "city"),
        ("AMAZON.US_FIRST_NAME", "person"),
    ],
)
def test_a_name_goes_by_its_head(name, kind):
    assert kind_of(name) is kind_of(kind) is not None


@pytest.mark.parametrize("name", ["to", "file name", "phone model", "time zone", "ip address"])
def test_a_name_that_leaves_a_doubt_stands_in_as_words(name):
    assert fills(f"my {{{name.replace(' ', '_')}}}")[0] == [f"my {name}"]


def test_a_date_is_never_a_city():
    rows = [text for text, intent in rows_of(INPUTS / "slots_to_from.csv")]
    assert [text for text in rows for city in kind_of("city").values if city in text] == []


def test_a_phrase_in_another_language_gets_no_english_words():
    table = write_rows("d.csv", [("despiértame el {date} a las {time}", "aviso")])
    for path in (INPUTS / "spanish_slots", table):
        rows = Dataset.described(path).load().train
        for text, template in zip(rows.texts, rows.templates, strict=True):
            assert set(re.findall(r"[^\W\d]+", text)) < set(re.findall(r"\w+", template))
            assert re.search(r"\d", text)


def test_long_values_in_many_phrases_are_refused_early(cli):
    (content,) = alexa({"go": [f"to {{s}} {number}" for number in range(2000)]}).values()
    model = content["interactionModel"]["languageModel"]
    model["types"][0]["values"] = [{"name": {"value": letter * 9000}} for letter in "abcd"]
    cli("audit", write_json("d.json", content)).refuses("50,000,000 characters")


@pytest.mark.parametrize(
    "text",
    [
        *("write to info@example.com", "meet @ 5", "meet @5pm", "it costs $20", "100% of 5%"),
        *('/refund{"card": "gold"}', "format {0} and {}", "a <b>bold</b> [sic] claim", "a < b > c"),
        *("see example.com/@shop", "tweet this to @acme", "follow @ManCity", "ask @user"),
    ],
)
def test_ordinary_text_is_no_placeholder(text):
    assert fills(text) == ([text], "")


@pytest.fixture
def bot():
    frames = ["to {city}", "from {city}", "near {city}", "in {city}", "at {city}"]
    rows = [f"{verb} {frame},{verb}" for verb in ("fly", "eat") for frame in frames]
    Path("bot.csv").write_text("\n".join(["text,intent", *rows]))
    return "bot.csv"


def test_the_fills_of_one_phrase_stay_on_one_side_of_a_split(bot):
    kept, taken = carve(Dataset.described(bot).load().train, seed=0)
    assert (len(kept), len(taken)) == (64, 16)
    assert not set(kept.numbers) & set(taken.numbers)


def test_a_log_is_never_filled_and_neither_is_a_file_that_keeps_its_placeholders(bot):
    kept = Dataset.described(bot, keep_placeholders=True).load().train.texts
    assert kept[0] == "fly to {city}"
    assert logs.queries(Dataset.described(bot)) == kept
    assert logs.labelled_rows(Dataset.described(bot), ["fly", "eat"]).texts == kept
