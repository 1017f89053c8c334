"""Whether a detector works at all: it is asked texts that no bot is for. They set nothing."""

from dataclasses import replace
from functools import cache

from benchmark.core import paths, yamlfile
from benchmark.detector.detector import Detector


def self_checked(detector: Detector) -> Detector:
    """The same detector, whose card says how many of those texts it rejects."""
    counts = {}
    for kind, texts in _off_topic_texts().items():
        rejected = sum(answer["ood"] for answer in detector.predict(texts))
        counts[kind] = (rejected, len(texts))
    return replace(detector, card=detector.card.model_copy(update={"self_check": counts}))


@cache
def _off_topic_texts() -> dict[str, list[str]]:
    return dict(yamlfile.load(paths.DATA / "off_topic.yaml"))
