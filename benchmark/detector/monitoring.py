"""What an operator sees of a server: which detector it runs, and its counts and times."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info
from pydantic import BaseModel

from benchmark.core.spec import content_key
from benchmark.detector.card import Card
from benchmark.detector.detector import Prediction

P_VALUE_BOUNDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


class Identity(BaseModel):
    """The `digest` in a detector's `detector.json`, and what kind of detector it is."""

    digest: str
    encoder: str
    scorer: str
    runtime: str

    @classmethod
    def of(cls, card: Card) -> "Identity":
        """The parts' options are left out, since one may be a path on the exporting machine."""
        return cls(
            digest=content_key(card.model_dump(mode="json", exclude_unset=True)),
            encoder=card.encoder["name"],
            scorer=card.scorer["name"],
            runtime=card.runtime,
        )


class Monitor:
    """A served detector's metrics, for Prometheus. No label comes from what a client sends."""

    def __init__(self, card: Card) -> None:
        self.registry = registry = CollectorRegistry()
        loaded = Info("benchmark_detector", "The detector that is loaded", registry=registry)
        loaded.info(Identity.of(card).model_dump())
        budget = Gauge(
            "benchmark_max_false_rejects",
            "The share of in-domain texts that the threshold may reject",
            registry=registry,
        )
        budget.set(card.max_false_rejects)
        self._answers = Counter(
            "benchmark_answers", "Texts answered", ["nearest_intent"], registry=registry
        )
        self._rejections = Counter(
            "benchmark_rejections", "Texts rejected", ["nearest_intent"], registry=registry
        )
        self._p_values = Histogram(
            "benchmark_p_value", "The answers' p-values", buckets=P_VALUE_BOUNDS, registry=registry
        )
        self._seconds = Histogram(
            "benchmark_request_seconds",
            "A request's time at the model, and waiting for it",
            ["address"],
            registry=registry,
        )
        self._open = Gauge(
            "benchmark_open_requests", "Requests at the model, or waiting for it", registry=registry
        )
        for intent in card.intents:  # start each at 0, or `rate` would miss its first count
            self._answers.labels(intent)
            self._rejections.labels(intent)

    @contextmanager
    def timing(self, address: str) -> Iterator[None]:
        with self._open.track_inprogress(), self._seconds.labels(address).time():
            yield

    def count(self, answers: Sequence[Prediction]) -> None:
        for answer in answers:
            self._answers.labels(answer["nearest_intent"]).inc()
            if answer["ood"]:
                self._rejections.labels(answer["nearest_intent"]).inc()
            if answer["p_value"] is not None:
                self._p_values.observe(answer["p_value"])
