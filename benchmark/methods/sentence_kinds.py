"""Sentences that an encoder takes for a request, though they refuse it or only ask about it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import regex

from benchmark.core.features import Array
from benchmark.methods.courtesy import one_of


@dataclass(frozen=True)
class SentenceKinds:
    """Regular expressions for each kind. `data/wording.yaml` has them."""

    refusals: Sequence[str] = ()
    negations: Sequence[str] = ()
    state_questions: Sequence[str] = ()
    orders: Sequence[str] = ()

    def are_refusals(self, texts: Sequence[str]) -> Array:
        """For each text, whether it is a negated order or wish, like `do not cancel my order`."""
        return _matches(texts, self.refusals)

    def are_negated(self, texts: Sequence[str]) -> Array:
        """For each training row, whether it is a refusal, or says no in another way."""
        return _matches(texts, [*self.refusals, *self.negations])

    def are_state_questions(self, texts: Sequence[str]) -> Array:
        """For each text, whether it asks how things stand, like `is the door locked`."""
        return _matches(texts, self.state_questions)

    def are_orders(self, texts: Sequence[str]) -> Array:
        """For each training row, whether it tells the bot to change something's state."""
        return _matches(texts, self.orders)


def _matches(texts: Sequence[str], patterns: Sequence[str]) -> Array:
    pattern = regex.compile(one_of(patterns), regex.IGNORECASE)  # the library caches it
    return np.array([bool(pattern.search(text)) for text in texts], bool)
