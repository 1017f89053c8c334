"""The values that an export has for its slots, in the form that `placeholders` fills from."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from benchmark.core.errors import InputError
from benchmark.data.columns import Unreadable, as_cell
from benchmark.data.formats._shapes import items
from benchmark.data.limits import MAX_CHARACTERS
from benchmark.data.source import Reading, distinct

SlotValues = dict[str, list[str]]


def spellings(entries: Iterable[tuple[Any, Any]], place: object) -> list[str]:
    """An entity's words, from each value and its list of synonyms. The values come first."""
    rows = [[value, *(own for _, own in items(synonyms, place))] for value, synonyms in entries]
    words = [as_cell(word) for rank in zip_longest(*rows) for word in rank]
    if any(isinstance(word, Unreadable) or len(word) > MAX_CHARACTERS for word in words):
        raise InputError(f"{place}: each value and synonym must be one short text")
    return distinct(word.strip() for word in words if word.strip())


def placeholder(slot: str, entity: str, values: SlotValues, reading: Reading) -> str:
    """What stands for a slot with no words. A log is never filled, so there it is a value."""
    own = values.get(entity)
    if reading.is_log:
        return own[0] if own else slot
    return f"{{{entity if own else slot}}}"
