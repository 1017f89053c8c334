"""Whatever a file of corrections holds, it takes effect, and it spoils nothing else."""

import numpy as np
import pytest
from helpers import demo_rows, write_rows

import benchmark
from benchmark import Detector

SEEDS = range(6)
OFF_TOPIC = [text for text, intent in demo_rows() if intent == "oos"]


def random_bot(random):
    """Three to six of the demo set's intents, with 7 to 20 phrases each."""
    rows = demo_rows(ood=False)
    intents = random.permutation(sorted({intent for _, intent in rows}))[: random.integers(3, 7)]
    size = random.integers(7, 21)
    return [row for intent in intents for row in [r for r in rows if r[1] == intent][:size]]


def some(random, rows, most):
    return [rows[place] for place in random.permutation(len(rows))[: random.integers(1, most + 1)]]


def exported(*sources, **how):
    data = [write_rows(f"{number}.csv", rows) for number, rows in enumerate(sources)]
    benchmark.export(data=data, only="encoder=Characters", out="detector", **how)
    return Detector.load("detector")


@pytest.mark.parametrize("seed", SEEDS)
def test_out_of_scope_rows_let_nothing_in_that_was_rejected_without_them(seed):
    random = np.random.default_rng(seed)
    bot = random_bot(random)
    refusals = [f"do not {text}" for text, _ in some(random, bot, 15)]
    corrections = [(text, "oos") for text in refusals + some(random, OFF_TOPIC, 5)]
    asked = [text for text, _ in demo_rows()]
    before, after = exported(bot), exported(bot, corrections)
    pairs = list(zip(before.predict(asked), after.predict(asked), strict=True))
    assert any(old["ood"] for old, _ in pairs)
    assert [old["text"] for old, new in pairs if old["ood"] and not new["ood"]] == []
    assert after.threshold == before.threshold


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("how", [{}, {"sentences": False}], ids=["with sentences", "without"])
def test_a_corrected_text_gets_its_latest_correction(seed, how):
    random = np.random.default_rng(seed)
    bot = random_bot(random)
    labels = sorted({"oos", *(intent for _, intent in bot)})
    texts = [text for text, _ in some(random, bot, 3)] + some(random, OFF_TOPIC, 3)
    texts += [f"do not {text}" for text, _ in some(random, bot, 3)]
    first, second = ({text: str(random.choice(labels)) for text in texts} for _ in range(2))
    second = dict(some(random, list(second.items()), len(second)))
    detector = exported(bot, first.items(), second.items(), **how)
    answers = {answer["text"]: answer["intent"] or "oos" for answer in detector.predict(texts)}
    assert answers == first | second
