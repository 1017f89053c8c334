"""Telling a log's new rows from those that a detector has learned, of which it is surer."""

import logging
from collections.abc import Sequence

import numpy as np

from benchmark.core.errors import InputError
from benchmark.core.features import Array, unit_length
from benchmark.core.text import canonical
from benchmark.data.corpus import Rows
from benchmark.detector.detector import Detector
from benchmark.detector.fingerprints import matches
from benchmark.detector.phrases import NEW
from benchmark.methods.bank import Bank

log = logging.getLogger(__name__)

MOST_TRAINED = 0.25
"""Real traffic repeats some training phrases, but in at most this share of its distinct texts."""
FEW = 5
SAME_FEATURES = 0.9999
COPY_DISTANCE = 0.2
"""8-bit weights put up to this much between a text and the stored features of its copy."""


def check_can_measure(detector: Detector, rows: Rows, name: object) -> None:
    """Refuse a log on which the detector's figures would mostly show its memory."""
    refuse_training_rows(detector, rows, name)
    texts = rows.take(~rows.among(detector.card.intents)).distinct().texts
    count = int(_was_taught(detector, texts).sum())
    if count > MOST_TRAINED * len(texts) and (count >= FEW or 2 * count > len(texts)):
        raise InputError(
            f"{name} learned from {count} of the {len(texts)} out-of-domain rows in {rows.source}, "
            "and catches new ones far less often. Give queries that it has not seen or, to check "
            "a correction, use `predict`"
        )


def refuse_training_rows(detector: Detector, rows: Rows, name: object) -> None:
    """Refuse a log with more training rows than real traffic has."""
    texts = rows.take(rows.among(detector.card.intents)).distinct().texts
    trained = int(_was_trained_on(detector, texts).sum())
    if trained >= FEW and trained > MOST_TRAINED * len(texts):
        raise InputError(
            f"{trained} of the {len(texts)} different in-domain texts in {rows.source} are "
            f"training rows of {name}, which rejects new texts far more often than those. Give "
            "labelled queries that it was not trained on"
        )


def new_rows(detector: Detector, rows: Rows) -> Rows:
    """The rows whose texts the detector has not learned."""
    in_domain = rows.among(detector.card.intents)
    learned = np.zeros(len(rows), bool)
    learned[in_domain] = _was_trained_on(detector, rows.take(in_domain).texts)
    learned[~in_domain] = _was_taught(detector, rows.take(~in_domain).texts)
    if learned.any():
        log.info("%d row(s) are left out, since the detector learned from them.", learned.sum())
    return rows.take(~learned)


def _was_taught(detector: Detector, texts: Sequence[str]) -> Array:
    """Whether each text is one of the detector's out-of-scope rows."""
    taught = detector.counterexamples
    if not (texts and taught):
        return np.zeros(len(texts), bool)
    distances = [taught.distances(judged.outputs) for judged in detector.judge_all(texts)]
    return np.asarray((np.concatenate(distances) <= COPY_DISTANCE) | _was_given(detector, texts))


def _was_trained_on(detector: Detector, texts: Sequence[str]) -> Array:
    found = _was_given(detector, texts)
    if detector.sentences:
        trained = {canonical(text) for text, _ in detector.sentences.rows}
        found |= np.array([canonical(text) in trained for text in texts], bool)
    elif detector.fingerprints is None:
        found |= _has_stored_features(detector, texts)
    return found


def _was_given(detector: Detector, texts: Sequence[str]) -> Array:
    """Whether the detector has a hash or a fingerprint of each text."""
    found = np.zeros(len(texts), bool)
    if detector.phrases:
        found |= detector.phrases.labels_of(texts) != NEW
    if detector.fingerprints is not None:
        found |= matches(list(map(canonical, texts)), detector.fingerprints)
    return found


def _has_stored_features(detector: Detector, texts: Sequence[str]) -> Array:
    """Tell training rows by their features, where no sentences or fingerprints are stored."""
    state = detector.fitted.state
    banks = [value for value in state.values() if isinstance(value, Bank)]
    if "rows" in state:  # `lof`, and `knn` of format 1
        banks.append(Bank(unit_length(state["rows"])))
    if not (banks and texts):
        return np.zeros(len(texts), bool)
    nearest = [banks[0].search(judged.outputs, 1)[0][:, 0] for judged in detector.judge_all(texts)]
    return np.concatenate(nearest) > SAME_FEATURES
