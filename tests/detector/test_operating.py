"""What an operator sees of a server, and how its requests share the model."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from helpers import ROOT, demo_rows
from hypothesis import given
from hypothesis import strategies as st
from prometheus_client.parser import text_string_to_metric_families
from served import ask, running

from benchmark import Detector
from benchmark.detector import turns
from benchmark.detector.card import Card
from benchmark.detector.monitoring import Identity
from benchmark.detector.server import application

STORED = ROOT / "tests" / "stored"


def samples(port):
    families = text_string_to_metric_families(ask(port, "/metrics")[1]["detail"])
    return [sample for family in families for sample in family.samples]


def total(found, name, **labels):
    named = (sample for sample in found if sample.name == name)
    chosen = [sample for sample in named if labels.items() <= sample.labels.items()]
    assert chosen, name
    return sum(sample.value for sample in chosen)


def test_health_and_the_metrics_name_the_detector(exported):
    card = json.loads((exported / "detector.json").read_text())
    expected = {
        "digest": card["digest"],
        "encoder": "char_tfidf",
        "scorer": card["scorer"]["name"],
        "runtime": "torch",
    }
    with running(application(Detector.load(exported))) as port:
        assert ask(port, "/health")[1]["detector"] == expected
        assert total(samples(port), "benchmark_detector_info", **expected) == 1


def test_each_stored_detector_has_a_digest_of_its_own_and_it_is_the_cards():
    cards = sorted(STORED.glob("*/*/detector.json"))
    digests = {path: Identity.of(Card.read(path.parent)).digest for path in cards}
    assert len(set(digests.values())) == len(cards) > 1
    for path, digest in digests.items():
        assert json.loads(path.read_text()).get("digest", digest) == digest


def test_the_metrics_count_answers_and_rejections_and_hold_no_text(exported):
    detector, texts = Detector.load(exported), ["renew my books", "zebra quartz", "zebra jazz"]
    with running(application(detector)) as port:
        assert total(samples(port), "benchmark_rejections_total", nearest_intent="pay_fine") == 0
        ask(port, "/predict", {"texts": texts[:2]})
        ask(port, "/model/parse?zebra", {"text": texts[2]})
        ask(port, "/model/parse", {"text": '/zebra{"zebra": "zebra"}'})
        ask(port, "/zebra")
        found = samples(port)
    assert total(found, "benchmark_answers_total") == 3
    assert total(found, "benchmark_answers_total", nearest_intent="renew_loan") >= 1
    assert total(found, "benchmark_rejections_total") == 2
    assert total(found, "benchmark_max_false_rejects") == 0.05
    p_values = [answer["p_value"] for answer in detector.predict(texts)]
    assert total(found, "benchmark_p_value_sum") == pytest.approx(sum(p_values))
    for address in ("/predict", "/model/parse"):
        assert total(found, "benchmark_request_seconds_count", address=address) == 1
    assert total(found, "benchmark_open_requests") == 0
    assert "zebra" not in str(found)


def test_a_detector_without_p_values_is_counted_too():
    with running(application(Detector.load(STORED / "format1" / "tfidf"))) as port:
        assert ask(port, "/model/parse", {"text": "renew my books"})[0] == 200
        found = samples(port)
    assert total(found, "benchmark_answers_total") == 1
    assert total(found, "benchmark_p_value_count") == 0


def test_a_small_query_waits_for_one_turn_of_a_large_batch(exported, monkeypatch):
    judged, started, may_go_on = [], threading.Event(), threading.Event()
    judge = Detector.judge

    def held(detector, texts):
        started.set()
        may_go_on.wait(60)
        judged.append(list(texts))
        return judge(detector, texts)

    monkeypatch.setattr(Detector, "judge", held)
    batch = [text for text, _ in demo_rows()[:256]]
    with running(application(Detector.load(exported))) as port, ThreadPoolExecutor(2) as clients:
        large = clients.submit(ask, port, "/predict", {"texts": batch})
        assert started.wait(60)
        small = clients.submit(ask, port, "/predict", {"texts": ["small"]})
        while total(samples(port), "benchmark_open_requests") < 2 and not small.done():
            assert ask(port, "/health")[0] == 200
        may_go_on.set()
        assert [answer["text"] for answer in large.result()[1]["answers"]] == batch
    assert judged[:2] == [batch[: turns.TEXTS_A_TURN], ["small"]]


@given(st.lists(st.sampled_from(["", "hello", "x" * 900, "x" * 10_000]), max_size=256))
def test_each_turn_is_short_and_no_text_is_lost(texts):
    portions = list(turns.portions(texts))
    assert [text for portion in portions for text in portion] == texts
    for portion in portions:
        assert 1 <= len(portion) <= turns.TEXTS_A_TURN
        assert len(portion) == 1 or len("".join(portion)) <= turns.CHARACTERS_A_TURN
