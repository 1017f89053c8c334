"""Refusing to measure or calibrate a detector on the sentences that it was trained on."""

from collections.abc import Sequence

import numpy as np

from benchmark.core.errors import InputError
from benchmark.core.features import Array, unit_length
from benchmark.core.text import canonical
from benchmark.data.corpus import Rows
from benchmark.detector.detector import Detector
from benchmark.detector.fingerprints import matches
from benchmark.methods.bank import Bank

MOST_TRAINED = 0.25
"""Real traffic repeats some training phrases, but in at most this share of its distinct texts."""
FEW = 5
SAME_FEATURES = 0.9999
COPY_DISTANCE = 0.2
"""8-bit weights put up to this much between a text and the stored features of its copy."""


def refuse_training_rows(detector: Detector, rows: Rows, name: object) -> None:
    """A detector is surer of those than of any new text, so its figures on them mean nothing."""
    in_domain = rows.take(rows.among(detector.intents)).texts
    texts = list({canonical(text): text for text in in_domain}.values())
    trained = int(_was_trained_on(detector, texts).sum()) if texts else 0
    if trained >= FEW and trained > MOST_TRAINED * len(texts):
        raise InputError(
            f"{trained} of the {len(texts)} different in-domain texts in {rows.source} are "
            f"training rows of {name}, which rejects new texts far more often than those. Give "
            "labelled queries that it was not trained on"
        )


def refuse_counterexamples(detector: Detector, rows: Rows, name: object) -> None:
    """A detector rejects the out-of-scope rows that taught it, so its recall on them is no rate."""
    texts, taught = (
        rows.take(~rows.among(detector.intents)).distinct().texts,
        detector.counterexamples,
    )
    if not (texts and taught):
        return
    distances = [taught.distances(judged.outputs) for judged in detector.judge_all(texts)]
    count = int((np.concatenate(distances) <= COPY_DISTANCE).sum())
    if count >= FEW and count > MOST_TRAINED * len(texts):
        raise InputError(
            f"{name} learned from {count} of the {len(texts)} out-of-domain rows in {rows.source}, "
            "and catches new ones far less often. Give queries that it has not seen or, to check "
            "a correction, use `predict`"
        )


def _was_trained_on(detector: Detector, texts: Sequence[str]) -> Array:
    keys = list(map(canonical, texts))
    if detector.sentences:
        trained = {canonical(text) for text, _ in detector.sentences.rows}
        return np.array([key in trained for key in keys])
    if detector.fingerprints is not None:
        return matches(keys, detector.fingerprints)
    return _has_stored_features(detector, texts)


def _has_stored_features(detector: Detector, texts: Sequence[str]) -> Array:
    """Tell training rows by their features, where no sentences or fingerprints are stored."""
    state = detector.fitted.state
    banks = [own for own in state.values() if isinstance(own, Bank)]
    if "rows" in state:  # `lof`, and `knn` of format 1
        banks.append(Bank(unit_length(state["rows"])))
    if not banks:
        return np.zeros(len(texts), bool)
    nearest = [banks[0].search(judged.outputs, 1)[0][:, 0] for judged in detector.judge_all(texts)]
    return np.concatenate(nearest) > SAME_FEATURES
