"""Telling a detector's training sentences from new ones, without keeping the sentences."""

import hashlib
from collections.abc import Iterable, Sequence

import numpy as np

from benchmark.core.features import Array

SLOTS_PER_SENTENCE = 128
"""One in 128 of all other texts matches too, so a match can't confirm a guessed sentence."""


def fingerprints(keys: Iterable[str]) -> Array:
    """A few bits of each distinct key's hash, sorted."""
    distinct = set(keys)
    return np.sort(_slots(distinct, len(distinct)))


def matches(keys: Sequence[str], stored: Array) -> Array:
    """Whether each key has a fingerprint among the stored ones."""
    return np.isin(_slots(keys, len(stored)), stored)


def _slots(keys: Iterable[str], count: int) -> Array:
    digests = (hashlib.sha256(key.encode()).digest() for key in keys)
    slots = [int.from_bytes(digest[:8]) % (SLOTS_PER_SENTENCE * count) for digest in digests]
    return np.array(slots, np.uint32)
