"""Logs that hold both sides of their conversations."""

import json

import pytest
from helpers import write
from reading_helpers import INPUTS, NINE, rows_of

from benchmark.core.errors import InputError
from benchmark.data import logs
from benchmark.data.dataset import Dataset

ASKED = ["where is my parcel", "note: it is late", "cancel it"]


def queries(path, **options):
    return logs.queries(Dataset.described(path, **options))


def transcript(line, user, bot):
    turns = [turn for text in ASKED for turn in [(user, text), (bot, "One moment")]]
    return "".join(line.format(speaker=speaker, text=text) + "\n" for speaker, text in turns)


def test_the_samples_give_the_users_eight_turns():
    found = queries(INPUTS / "log_both_sides.csv")
    assert found == queries(INPUTS / "log_both_sides.txt")
    assert (len(found), found[-1]) == (8, "cancel my order")
    assert len(queries(INPUTS / "log_both_sides.csv", skip_speaker="none")) == 16


@pytest.mark.parametrize(
    "line",
    [
        "{speaker}: {text}",
        "[{speaker}] {text}",
        "10:00 <{speaker}> {text}",
        "12/01/25, 10:00 PM - {speaker}: {text}",
        "2025-01-01T10:00:00Z INFO s1 {speaker} - {text}",
        "2025-01-01 10:00:00\t{speaker}\t{text}",
    ],
)
@pytest.mark.parametrize("sides", [("USER", "BOT"), ("Customer", "Agent"), ("Ada", "Acme Bot")])
def test_a_transcript_gives_what_its_users_said(line, sides):
    assert queries(write("log.txt", transcript(line, *sides))) == ASKED


def test_the_further_lines_of_a_reply_are_no_queries():
    assert queries(write("log.txt", "User: hi\nBot: Choose:\n1. Pay\n2. Go\nUser: pay")) == [
        *("hi", "pay")
    ]


def test_json_lines_have_speakers_too():
    rows = [{"role": role, "text": role} for role in ("system", "user", "assistant")]
    assert queries(write("log.jsonl", "\n".join(map(json.dumps, rows)))) == ["user"]


@pytest.mark.parametrize(
    ("name", "header", "line", "sides"),
    [
        ("log.txt", "", "{speaker}: {text}", ("Kunde", "Acme")),
        ("log.csv", "sender,text\n", "{speaker},{text}", ("user", "Acme")),
        ("log.csv", "inbound,text\n", "{speaker},{text}", ("True", "False")),
        ("log.csv", "handled by,text\n", "{speaker},{text}", ("human", "bot")),
    ],
)
def test_sides_that_leave_a_doubt_are_asked_about(name, header, line, sides):
    path = write(name, header + transcript(line, *sides))
    with pytest.raises(InputError, match="--skip-speaker"):
        queries(path)
    assert queries(path, skip_speaker=sides[1]) == ASKED
    assert len(queries(path, skip_speaker="none")) == 6


def test_a_log_of_one_side_stays_whole():
    lines = ["agent: now please", *ASKED, "help"]
    assert queries(write("log.txt", "\n".join(lines))) == lines
    rows = "".join(f"u{number},{text}\n" for number, text in enumerate(lines))
    assert queries(write("log.csv", f"sender,text\n{rows}")) == lines


def test_a_labelled_log_loses_the_replies_and_training_data_asks(cli):
    rows = "".join(f"user,{text},{intent}\nbot,Done,{intent}\n" for text, intent in NINE)
    path = write("log.csv", f"role,text,intent\n{rows}")
    assert len(logs.labelled_rows(Dataset.described(path), [intent for _, intent in NINE])) == 9
    cli("audit", path).refuses("--skip-speaker bot")
    assert rows_of(path, skip_speaker="bot") == NINE
