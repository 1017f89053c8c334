"""Telling a log's new rows from those that a detector has learned, which would flatter it."""

import logging
from collections.abc import Sequence

import numpy as np

from benchmark.core.errors import InputError
from benchmark.core.features import Array, unit_length
from benchmark.core.text import canonical
from benchmark.detector.detector import Detector
from benchmark.detector.fingerprints import matches
from benchmark.estimator.phrases import NEW
from benchmark.methods.bank import Bank
from benchmark.sources.corpus import Rows

log = logging.getLogger(__name__)

MOST_LEARNED = 0.25
"""Real traffic repeats some training phrases, but in at most this share of its distinct texts."""
FEW = 5
"""Fewer learned texts than this may be chance."""
SAME_FEATURES = 0.9999
COPY_DISTANCE = 0.2
"""8-bit weights put up to this much between a text and the stored features of its copy."""


def new_rows_to_measure(detector: Detector, rows: Rows, name: object) -> Array:
    """Whether each row is new to the detector. Raise if its figures would mostly show memory."""
    learned, is_ood = _was_learned(detector, rows, name), ~rows.among(detector.card.intents)
    taught, count = _distinct_texts(rows.take(is_ood), learned[is_ood])
    if taught > MOST_LEARNED * count and (taught >= FEW or 2 * taught > count):
        raise InputError(
            f"{name} learned from {taught} of the {count} out-of-domain rows in {rows.source}, "
            "and catches new ones far less often. Give queries that it has not seen or, to check "
            "a correction, use `predict`"
        )
    return ~learned


def rows_to_calibrate_on(detector: Detector, rows: Rows, name: object) -> Rows:
    """The rows that are new to the detector."""
    learned = _was_learned(detector, rows, name)
    if learned.any():
        log.info("%d row(s) are left out, since %s learned from them.", learned.sum(), name)
    return rows.take(~learned)


def _was_learned(detector: Detector, rows: Rows, name: object) -> Array:
    """Whether the detector learned from each row. Raise if too many are its training rows."""
    in_domain, learned = rows.among(detector.card.intents), np.zeros(len(rows), bool)
    learned[in_domain] = _was_trained_on(detector, rows.take(in_domain).texts)
    learned[~in_domain] = _was_taught(detector, rows.take(~in_domain).texts)
    trained, count = _distinct_texts(rows.take(in_domain), learned[in_domain])
    if trained >= FEW and trained > MOST_LEARNED * count:
        raise InputError(
            f"{trained} of the {count} different in-domain texts in {rows.source} are training "
            f"rows of {name}, which rejects new texts far more often than those. Give labelled "
            "queries that it was not trained on"
        )
    return learned


def _distinct_texts(rows: Rows, learned: Array) -> tuple[int, int]:
    """How many different texts were learned, and how many there are."""
    return len(set(map(canonical, rows.take(learned).texts))), len(set(map(canonical, rows.texts)))


def _was_taught(detector: Detector, texts: Sequence[str]) -> Array:
    """Whether each text is one of the detector's out-of-scope rows."""
    taught = detector.estimator.counterexamples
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
    if detector.estimator.phrases:
        found |= detector.estimator.phrases.labels_of(texts) != NEW
    if detector.fingerprints is not None:
        found |= matches(list(map(canonical, texts)), detector.fingerprints)
    return found


def _has_stored_features(detector: Detector, texts: Sequence[str]) -> Array:
    """Tell training rows by their features, where no sentences or fingerprints are stored."""
    state = detector.estimator.fitted.state
    banks = [value for value in state.values() if isinstance(value, Bank)]
    if "rows" in state:  # as `lof` keeps them
        banks.append(Bank(unit_length(state["rows"])))
    if not (banks and texts):
        return np.zeros(len(texts), bool)
    nearest = [banks[0].search(judged.outputs, 1)[0][:, 0] for judged in detector.judge_all(texts)]
    return np.concatenate(nearest) > SAME_FEATURES
