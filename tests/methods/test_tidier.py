"""Dropping courtesy, and rejecting fragments. All texts here are model-written."""

import json
from itertools import compress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.data.wording import tidier_for
from benchmark.methods.tidier import Tidier, phrase_key
from benchmark.sources.corpus import Rows

GERMAN = [
    "ich möchte meine Bestellung stornieren",
    "wann kommt mein Paket an",
    "wo ist die Rechnung",
]
CHINESE = ["我想取消我的订单", "我的包裹什么时候到", "请把发票发给我"]


def tidier(*pairs):
    pairs = [("cancel my order", "cancel"), ("where is my parcel", "track"), *pairs]
    return tidier_for(Rows.of(*zip(*pairs, strict=True), "test"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cancel my order, thanks", "cancel my order"),
        ("Hello there, good morning. cancel my order. Thank you so much!", "cancel my order"),
        ("hi can you please cancel it thx", "can you please cancel it"),
        ("hello there cancel my order please", "cancel my order"),
        ('please play "Hello, Goodbye", thanks', 'play "Hello, Goodbye"'),
        ("Dear team,\nwhere is it?\nKind regards", "where is it"),
        ("hello there is a problem", "there is a problem"),
        ("thank you so much!", "thank you so much"),
        ("good morning", "good morning"),
        ("hello Max", "hello Max"),
        ("history of thanksgiving", "history of thanksgiving"),
        ("hi-fi speakers for the morning", "hi-fi speakers for the morning"),
        ("?", "?"),
        ("oh wow, thanks!", "oh wow, thanks"),
        ("I want to thank you", "I want to thank you"),
        ("why thank you", "why thank you"),
        ("who should I thank", "who should I thank"),
        ("how do you say thank you", "how do you say thank you"),
        ("Sorry, what?", "Sorry, what"),
        ("hi fi speakers", "hi fi speakers"),
        ("no thanks", "no"),
        ("who are you please", "who are you"),
        ("\N{WAVING HAND SIGN} Hi, cancel it. Thanks, Kim", "cancel it"),
        ("thanks can you cancel it thanks bye", "can you cancel it"),
    ],
)
def test_courtesy_is_dropped_unless_it_is_the_whole_text(text, expected):
    assert tidier().tidied(text) == expected


@pytest.mark.parametrize(
    ("texts", "text", "expected"),
    [
        (GERMAN, "Guten Tag, bitte storniere das. Vielen Dank!", "storniere das"),
        (CHINESE, "你好\N{FULLWIDTH COMMA}取消订单谢谢", "取消订单"),
    ],
)
def test_the_training_rows_languages_bring_their_own_courtesy(texts, text, expected):
    made = tidier_for(Rows.of(texts, ["a", "b", "c"], "test"))
    assert made.tidied(text) == expected
    assert tidier().tidied(text) != expected


def test_a_lone_function_word_or_mark_is_a_fragment_unless_it_is_a_training_phrase():
    texts = ["The", "can i", "...", "$", "why", "?", "refund", "\N{THUMBS UP SIGN}"]
    assert list(tidier().are_fragments(texts)) == [True] * 6 + [False] * 2
    trained = tidier(("Why?", "explain"), ("?", "help"))
    assert list(trained.are_fragments(texts)) == [True] * 4 + [False] * 4


@pytest.mark.parametrize(
    "text",
    [
        "play Please Please Me",
        "Please Please Me by the Beatles",
        "play thank you",
        "put on some Dido Thank You",
        "play the song thank you",
        "hey jude on repeat",
        "hello kitty lunch box",
        "Good Morning Vietnam showtimes",
        "good morning routine on",
        "good evening in french",
        'text my mother "got it, thanks"',
        "reply with “see you, bye”",
        "how do you say please",
        "what is the german for thank you",
        "send the whole team our thanks",
        "tell her to have a nice day",
        "treat the parcel kindly this time",
    ],
)
def test_courtesy_that_belongs_to_the_sentence_stays(text):
    assert tidier().tidied(text) == text


@pytest.mark.parametrize(
    ("text", "without_small_talk", "with_small_talk"),
    [
        ("no, goodbye", "no", "no, goodbye"),
        ("it works now, thanks", "it works now", "it works now, thanks"),
        ("thanks, problem solved", "problem solved", "thanks, problem solved"),
        ("hello, anyone there", "anyone there", "hello, anyone there"),
        ("No, thank you!", "No", "No"),
        ("refund, thanks", "refund", "refund"),
        ("hi, where is my parcel", "where is my parcel", "where is my parcel"),
    ],
)
def test_courtesy_stays_beside_small_talk_where_it_is_an_intent(
    text, without_small_talk, with_small_talk
):
    assert tidier().tidied(text) == without_small_talk
    assert tidier(("Thanks!", "thank")).tidied(text) == with_small_talk


def test_a_phrase_that_tells_two_intents_apart_stays_in_every_text():
    made = tidier(("good morning, run the scene", "wake"), ("good evening, run the scene", "rest"))
    assert made.tidied("good evening, start it up, thanks") == "good evening, start it up"


def test_a_polite_no_with_its_own_intent_costs_no_other_courtesy():
    made = tidier(("no", "deny"), ("no thanks", "leave"))
    assert [made.tidied(text) for text in ("no thanks", "stop it, thanks")] == [
        "no thanks",
        "stop it",
    ]


def test_a_text_is_foreign_if_most_of_its_letters_and_emoji_are_new():
    made = tidier(("👍", "affirm"), ("ขอคืนเงิน", "refund"), ("คืนเงินได้ไหม", "refund"), ("ሰላም", "hi"))
    known = ["👍", "👍🏽👍!", "คืนเงิน", "ሰላም", "plain words"]
    new = ["🍕", "👍🍕🚗", "‼️", "1️⃣", "อากาศดี", "ሰላም ነህ"]
    assert not made.are_foreign(known).any()
    assert made.are_foreign(new).all()


PLAIN = tidier()


@given(st.text(st.sampled_from("hi thanks,.!\nplease é你"), max_size=40))
def test_tidying_only_shortens_and_never_empties_a_text(text):
    tidied = PLAIN.tidied(text)
    assert len(tidied) <= len(text)
    assert bool(tidied.strip()) == bool(text.strip())


def test_a_saved_tidier_reads_alike_and_holds_no_rare_word(tmp_path):
    made = tidier(("why", "explain"), ("thanks", "thank"), ("👍", "affirm"), ("王芳", "name"))
    made.save(tmp_path / "tidier.json")
    loaded = Tidier.load(tmp_path / "tidier.json")
    texts = [
        "why",
        "how",
        "it works now, thanks",
        "no, thanks",
        "hi, stop it now",
        "👍",
        "王芳",
        "王",
    ]
    assert list(map(loaded.tidied, texts)) == list(map(made.tidied, texts))
    assert list(compress(texts, loaded.are_fragments(texts))) == ["how"]
    assert list(compress(texts, loaded.are_foreign(texts))) == ["王"]
    assert set(loaded.spared) == {phrase_key("why"), phrase_key("王芳")}
    saved = json.dumps(json.loads((tmp_path / "tidier.json").read_bytes()), ensure_ascii=False)
    assert not {"王", "芳"} & set(saved)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("hi can you please cancel it thx", "can you cancel it"),
        ("play Please Please Me", "play Me"),
        ("good morning routine on", "routine on"),
        ("no, goodbye", "no"),
        ('text her "got there, thanks"', 'text her "got there'),
    ],
)
def test_a_tidier_of_format_3_keeps_its_old_rules(text, expected):
    stored = Tidier.load(Path(__file__).parents[1] / "stored/format3/taught/tidier.json")
    assert stored.tidied(text) == expected
    assert not stored.are_foreign(["🍕"]).any()
