"""The rows that a user gave, as a detector learns from them."""

import numpy as np

from benchmark.core.text import canonical, copy_key
from benchmark.sources.corpus import OOD, Rows


def with_validation_rows(train: Rows, validation: Rows | None) -> Rows:
    """Both parts' rows, but for validation rows whose text has another label in training."""
    if validation is None:
        return train
    labelled = set(zip(map(copy_key, train.texts), train.intents, strict=True))
    trained = {key for key, _ in labelled}
    pairs = zip(map(copy_key, validation.texts), validation.intents, strict=True)
    agrees = [key not in trained or (key, intent) in labelled for key, intent in pairs]
    return train.joined(validation.take(np.array(agrees, bool)))


def counterexamples_in(given: Rows) -> Rows:
    """The distinct out-of-scope rows whose text does not also stand under an intent."""
    in_scope = set(map(copy_key, given.take(given.intents != OOD).texts))
    out_of_scope = given.take(given.intents == OOD)
    is_undisputed = [copy_key(text) not in in_scope for text in out_of_scope.texts]
    return out_of_scope.take(np.array(is_undisputed, bool)).distinct()


def new_rows(log: Rows, given: Rows) -> Rows:
    """A log without its copies of given rows, which say nothing of how new texts score."""
    seen = set(map(canonical, given.texts))
    return log.take(np.array([canonical(text) not in seen for text in log.texts], bool))
