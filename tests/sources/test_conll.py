import pytest
from helpers import write
from hypothesis import given
from hypothesis import strategies as st
from reading_helpers import HIRE, INPUTS, audit_of, pairs, rows_of

from benchmark.data import logs
from benchmark.data.dataset import Dataset

STYLES = {
    "xsid": "# id = 1\n# text-en = other\n# text = {text}\n# intent = {intent}\n{four}\n",
    "colons": "# Text: {text}\r\n# Intent: {intent}\r\n# slots: 0:1:a\r\n{four}\r\n",
    "columns alone": "{four}\n\n",
    "words and tags": "# intent = {intent}\n{two}\n",
}
WORDS = st.lists(st.text("a1#=:é票", min_size=1, max_size=3), min_size=1, max_size=4)
SENTENCES = st.lists(st.tuples(WORDS, st.sampled_from(["a/b", "Go", "票"])), min_size=1, max_size=4)


@given(style=st.sampled_from(list(STYLES)), sentences=SENTENCES)
def test_any_sentences_survive(style, sentences):
    written = [
        STYLES[style].format(
            text=" ".join(words),
            intent=intent,
            four="".join(f"{n}\t{word}\t{intent}\tO\n" for n, word in enumerate(words, 1)),
            two="".join(f"{word}\tB-a\n" for word in words),
        )
        for words, intent in sentences
    ]
    expected = sorted((" ".join(words), intent) for words, intent in sentences)
    assert rows_of(write("d.conll", "".join(written))) == expected


@pytest.mark.parametrize("name", ["d.conll", "D.CONLLU", "d.txt", "d.tsv"])
def test_the_sample_is_read_under_each_suffix(name):
    path = write(name, (INPUTS / "bikes.conll").read_text())
    assert rows_of(path) == sorted(pairs(HIRE))
    assert audit_of(path)["format"] == "CoNLL"


def test_the_comment_keeps_the_spacing_that_tokens_lose():
    path = write("d.conll", "# text = 你好?\n# intent = a\n1\t你\ta\tO\n2\t好\ta\tO\n3\t?\ta\tO\n")
    assert rows_of(path) == [("你好?", "a")]


def test_a_word_may_start_with_a_hash():
    assert rows_of(INPUTS / "hashtag.conll") == [
        ("play #1 hits", "play"),
        ("show #love posts", "tag"),
    ]
    path = write("d.conll", "# id = 1\n# by hand\n# intent = a\n#love NN O\n# SYM O\nit NN O\n")
    assert rows_of(path) == [("#love # it", "a")]


def test_a_log_needs_no_intents():
    assert logs.queries(Dataset.described(write("d.conll", "hi O\nyou O\n"))) == ["hi you"]


@pytest.mark.parametrize(
    ("text", "causes"),
    [
        ("# intent = a\nhi\tO\n\nho\tO\n", ["line 4", "no intent"]),
        ("hi NNP B-NP O\n", ["line 1", "no intent"]),
        ("1\thi\ta\tO\n2\tho\tb\tO\n", ["line 1", "no intent"]),
        ("# intent = a\n\nhi\tO\n", ["line 1", "nor tokens"]),
        ("# intent = a\nhi\tO\n# intent = b\nho\tO\n", ["line 3", "second"]),
        ("1\thi\ta\tO\n1\tho\ta\tO\n", ["line 2", "blank line"]),
        ("1\thi\ta\tO\n\n2\tho\ta\tO\n", ["line 3", "blank line"]),
    ],
)
def test_a_malformed_sentence_is_refused_with_its_line(cli, text, causes):
    cli("audit", write("d.conll", text)).refuses("d.conll", *causes)
