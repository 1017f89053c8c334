"""The laws of reading: a later source wins, order is no matter, and held-out rows stay as given."""

from collections import Counter

import pytest
from helpers import demo_rows, write, write_rows
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmark.core.errors import InputError
from benchmark.data import logs
from benchmark.data.dataset import Dataset
from benchmark.data.split import three_parts
from benchmark.sources.corpus import OOD

PLAIN = [f"{verb} my {thing}" for verb in ("find", "mend", "sell") for thing in ("bike", "bell")]
MARKED = ["fly to {city}", "from {city} on {date}", "call {name}", "my {plan}", "tweet to @acme"]
INTENTS = ["hire", "repair", "travel"]
BASE = [(f"{intent} please", intent) for intent in INTENTS]


def tables(texts, labels, **sizes):
    row = st.tuples(st.sampled_from(texts), st.sampled_from(labels))
    return st.lists(row, min_size=1, max_size=8, **sizes)


def read(data, part="train", **options):
    rows = Dataset.described(data, **options).load().parts[part]
    return list(zip(rows.texts, rows.intents, strict=True))


def outcome(data):
    """The rows in any order, or None for a question."""
    try:
        return Counter(read(data))
    except InputError:
        return None


def saved(sources):
    return [write_rows(f"{number}.csv", rows) for number, rows in enumerate(sources)]


@given(
    sources=st.lists(tables(PLAIN, [*INTENTS, "oos"], unique_by=lambda row: row[0]), max_size=3),
    retyped=st.sampled_from([str, str.upper, "{}?".format]),
)
def test_a_text_has_the_label_that_the_last_source_gives_it(sources, retyped):
    expected = {text: label for rows in [BASE, *sources] for text, label in rows}
    last = [[(retyped(text), label) for text, label in rows] for rows in sources[-1:]]
    rows = read(saved([BASE, *sources[:-1], *last]))
    found = {(text.lower().rstrip("?"), intent or "oos") for text, intent in rows}
    assert found == set(expected.items())


SPELLINGS = ["pay_fine", "Pay Fine", "payFine", "payfine", "hire", "Hire", "None"]


@given(rows=tables(PLAIN + MARKED, SPELLINGS), data=st.data())
def test_the_order_of_rows_changes_no_reading(rows, data):
    shuffled = data.draw(st.permutations(rows))
    assert outcome(write_rows("a.csv", rows)) == outcome(write_rows("b.csv", shuffled))


@given(
    rows=tables(PLAIN + MARKED, [*SPELLINGS, "pay_fne"], unique_by=lambda row: row[0]),
    cut=st.integers(1, 7),
)
def test_the_order_of_files_that_share_no_text_changes_no_reading(rows, cut):
    files = saved([part for part in (BASE, rows[:cut], rows[cut:]) if part])
    assert outcome(files) == outcome(files[::-1])


@given(rows=tables(MARKED, INTENTS), others=tables(MARKED, ["oos"]))
def test_other_rows_do_not_change_what_fills_a_phrase(rows, others):
    beside = read(write_rows("b.csv", others + rows))
    assert [row for row in beside if row[1] != OOD] == read(write_rows("a.csv", rows))


@settings(max_examples=3)
@given(random=st.randoms(use_true_random=True))
def test_the_order_of_rows_changes_no_language(random):
    english = [text for text, _ in demo_rows()] * 4
    german = (f"ich möchte gerne das Buch Nummer {number} verlängern" for number in range(1000))
    rows = [(text, "ask") for pair in zip(english, german, strict=False) for text in pair]
    in_turn = Dataset.described(write_rows("a.csv", rows)).languages()
    random.shuffle(rows)
    assert Dataset.described(write_rows("b.csv", rows)).languages() == in_turn
    assert set(in_turn) == {"en", "de"}


LABEL = st.lists(st.sampled_from(["re", "sign", "Sign", "5", "-", "_", "/", "none"]), min_size=1)


@given(labels=st.lists(LABEL.map("".join), min_size=2, max_size=4, unique=True))
@example(labels=["re-sign", "resign"])
@example(labels=["re_sign", "reSign", "none"])
def test_a_label_comes_back_as_given_or_is_named(labels):
    dataset = Dataset.described(write_rows("d.csv", list(zip(PLAIN, labels, strict=False))))
    try:
        loaded = dataset.loaded()
    except InputError as question:
        told, changed = str(question), []
        assert any(repr(label) in told for label in labels)
    else:
        told = " ".join(loaded.reading.notices)
        pairs = zip(labels, loaded.corpus.train.intents, strict=True)
        changed = [label for label, intent in pairs if intent != label]
    assert [label for label in changed if repr(label) not in told] == []


@pytest.mark.parametrize("part", ["validation", "test"])
@given(rows=tables(PLAIN + MARKED, INTENTS), corrections=tables(PLAIN + MARKED, ["oos"]))
def test_rows_given_as_validation_test_or_log_stay_as_they_are(part, rows, corrections):
    write_rows("d/train.csv", BASE)
    log = write_rows(f"d/{part}.csv", rows)
    parted = [(*row, "train") for row in BASE] + [(*row, part) for row in rows]
    table = write("d.csv", "\n".join(map(",".join, [("text", "intent", "split"), *parted])))
    corrected = ["d", write_rows("corrections.csv", corrections)]
    assert read("d", part) == read(table, part) == read(corrected, part) == rows
    texts = [text for text, _ in rows]
    assert logs.queries(Dataset.described(log)) == texts
    assert logs.labelled_rows(Dataset.described(log), INTENTS).texts == texts


@given(seed=st.integers(0, 100))
def test_training_rows_that_are_held_out_keep_their_fills_and_their_mentions(seed):
    rows = [(f"{text} {n} to {{city}} @acme", "hire") for text in PLAIN for n in range(3)]
    parts = three_parts(Dataset.described(write_rows("d.csv", rows)).load(), seed)
    assert sum(map(len, parts)) == 8 * len(rows)
    for part in parts:
        assert len(part) == 8 * len(set(part.numbers)) > 0
        assert all("{" not in text and text.endswith("@acme") for text in part.texts)
