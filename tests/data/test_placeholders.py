from pathlib import Path

import pytest

from benchmark.data import logs, placeholders
from benchmark.data.dataset import Dataset
from benchmark.data.options import ReadOptions
from benchmark.data.source import Example, Reading
from benchmark.data.split import carve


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
    assert texts == [f"fly to {city}, today" for city in ("London", "New York", "Paris", "Tokyo")]
    assert "made-up" in notices


def test_the_files_own_values_come_first():
    texts, notices = fills("one @drink", drink=["chai", "mate"])
    assert texts == ["one chai", "one mate"]
    assert "the file's own values" in notices
    assert "made-up" not in notices


def test_a_name_of_no_known_kind_stands_in_for_itself_every_other_time():
    assert fills("my {tariffPlan}")[0] == ["my tariff plan", "my premium", "my Apollo"]


@pytest.mark.parametrize(
    "text",
    [
        *("write to info@example.com", "meet @ 5", "meet @5pm", "it costs $20", "100% of 5%"),
        *('/refund{"card": "gold"}', "format {0} and {}", "a <b>bold</b> [sic] claim", "a < b > c"),
        "see example.com/@shop",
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
    assert (len(kept), len(taken)) == (32, 8)
    assert not set(kept.numbers) & set(taken.numbers)


def test_a_log_is_never_filled_and_neither_is_a_file_that_keeps_its_placeholders(bot):
    kept = Dataset.described(bot, keep_placeholders=True).load().train.texts
    assert kept[0] == "fly to {city}"
    assert logs.queries(Dataset.described(bot)) == kept
    assert logs.labelled_rows(Dataset.described(bot), ["fly", "eat"]).texts == kept
