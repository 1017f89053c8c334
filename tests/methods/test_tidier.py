"""Dropping courtesy, and rejecting fragments. All texts here are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmark.data.corpus import Rows
from benchmark.data.wording import tidier_for
from benchmark.methods.tidier import Tidier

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
        ("hi can you please cancel it thx", "can you cancel it"),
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
        (GERMAN, "Guten Tag, bitte Paket stornieren. Vielen Dank!", "Paket stornieren"),
        (CHINESE, "你好\N{FULLWIDTH COMMA}取消订单谢谢", "取消订单"),
    ],
)
def test_the_training_rows_languages_bring_their_own_courtesy(texts, text, expected):
    own = tidier_for(Rows.of(texts, ["a", "b", "c"], "test"))
    assert own.tidied(text) == expected
    assert tidier().tidied(text) != expected


def test_a_lone_function_word_or_mark_is_a_fragment_unless_it_is_a_training_phrase():
    texts = ["The", "can i", "...", "$", "why", "?", "refund", "\N{THUMBS UP SIGN}"]
    assert list(tidier().are_fragments(texts)) == [True] * 6 + [False] * 2
    trained = tidier(("Why?", "explain"), ("?", "help"))
    assert list(trained.are_fragments(texts)) == [True] * 4 + [False] * 4


def test_courtesy_stays_where_it_alone_tells_two_intents_apart():
    own = tidier(("sure", "affirm"), ("sure, thanks", "thank"))
    assert own.tidied("Sure thanks!") == "Sure thanks!"
    assert own.tidied("cancel it, thanks") == "cancel it"


PLAIN = tidier()


@given(st.text(st.sampled_from("hi thanks,.!\nplease é你"), max_size=40))
def test_tidying_only_shortens_and_never_empties_a_text(text):
    tidied = PLAIN.tidied(text)
    assert len(tidied) <= len(text)
    assert bool(tidied.strip()) == bool(text.strip())


def test_a_saved_tidier_is_the_same(tmp_path):
    own = tidier(("why", "explain"))
    own.save(tmp_path / "tidier.json")
    assert Tidier.load(tmp_path / "tidier.json") == own
    assert "sure" not in str(tidier(("sure", "affirm"), ("sure, thanks", "thank")).spared)
