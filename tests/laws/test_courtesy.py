"""Dropping courtesy never makes two intents' phrases alike, and never takes words from inside a
sentence. All texts here are model-written.
"""

from hypothesis import given
from hypothesis import strategies as st

from benchmark.core.text import canonical
from benchmark.data.wording import tidier_for
from benchmark.sources.corpus import Rows

COURTESY = st.sampled_from(
    [
        *("hi", "hello there", "good morning", "good evening", "Dear team", "sorry", "please"),
        *("Please", "kindly", "thanks", "Thank You", "cheers", "goodbye", "have a nice day"),
    ]
)
REQUESTS = st.sampled_from(
    ["no", "routine", "scene on", "cancel my order", "can you start the usual scene upstairs"]
)
PAUSES = st.sampled_from([" ", ", ", "! ", "\n"])


@st.composite
def courteous(draw, request):
    opening = [draw(COURTESY) + draw(PAUSES) for _ in range(draw(st.integers(0, 2)))]
    closing = [draw(PAUSES) + draw(COURTESY) for _ in range(draw(st.integers(0, 2)))]
    return "".join([*opening, request, *closing])


@st.composite
def bots(draw):
    """Rows that differ by their courtesy alone, under any of three intents."""
    texts = courteous(draw(REQUESTS))
    rows = st.tuples(texts | COURTESY, st.sampled_from("abc"))
    return [(draw(texts), "a"), (draw(texts), "b"), *draw(st.lists(rows, max_size=4))]


def tidier_of(rows):
    return tidier_for(Rows.of(*zip(*rows, strict=True), "test"))


@given(bots())
def test_phrases_of_two_intents_that_differ_still_differ(rows):
    tidier = tidier_of(rows)
    read = [(canonical(text), canonical(tidier.tidied(text)), intent) for text, intent in rows]
    for text, tidied, intent in read:
        alike = {other for other, reading, label in read if reading == tidied and label != intent}
        assert alike <= {text}


@given(bots(), st.data())
def test_no_word_leaves_the_inside_of_a_sentence(rows, data):
    frame = data.draw(st.sampled_from(["play {} by the band", 'text her "{}"', "say “fine, {}”"]))
    sentence = frame.format(data.draw(COURTESY))
    text = data.draw(courteous(sentence))
    tidied = tidier_of(rows).tidied(text)
    assert sentence in tidied
    assert tidied in text


@given(bots(), st.data())
def test_the_order_of_the_rows_changes_no_tidier(rows, data):
    assert tidier_of(data.draw(st.permutations(rows))) == tidier_of(rows)
