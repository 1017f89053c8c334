"""Whether a detector works at all: it should reject built-in texts that no bot is for."""

from benchmark.core import paths, yamlfile
from benchmark.detector.detector import Detector


def self_checked(detector: Detector) -> Detector:
    """The same detector, whose card says how many of those texts it rejects."""
    off_topic = yamlfile.load(paths.DATA / "off_topic.yaml")
    counts = {
        kind: (int(detector.rejects(texts).sum()), len(texts)) for kind, texts in off_topic.items()
    }
    return detector.with_card(self_check=counts)
