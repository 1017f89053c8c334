"""The values that an export has for its slots, in the form that `placeholders` fills from."""

import re
from collections.abc import Iterable
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import Unreadable, as_cell
from benchmark.sources.formats._shapes import items
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import Reading

SlotValues = dict[str, list[str]]
_TYPE = re.compile(r"[\w./-]{1,60}")


def spellings(entries: Iterable[tuple[Any, Any]], place: object) -> list[str]:
    """An entity's words in order, from each value and its list of synonyms."""
    words = []
    for value, synonyms in entries:
        words += [as_cell(value), *(as_cell(synonym) for _, synonym in items(synonyms, place))]
    if any(isinstance(word, Unreadable) or len(word) > MAX_CHARACTERS for word in words):
        raise InputError(f"{place}: each value and synonym must be one short text")
    return sorted({word.strip() for word in words} - {""})


def placeholder(slot: str, entity: str, values: SlotValues, reading: Reading) -> str:
    """What stands for a slot with no words. A log is never filled, so there it is a value."""
    words = values.get(entity)
    if reading.is_log:
        return words[0] if words else slot
    return f"{{{entity}}}" if words else typed(slot, entity, reading)


def typed(slot: str, kind: str, reading: Reading) -> str:
    """A placeholder with no values. Its type, such as `sys.date`, may tell what to fill it with."""
    tells = reading.fills_placeholders and kind != slot and _TYPE.fullmatch(kind)
    return f"{{{slot}:{kind}}}" if tells else f"{{{slot}}}"
