"""What Lex and Alexa share: phrases with `{slot}`, whose values belong to the slot's type."""

import re

from benchmark.sources.formats._shapes import without_markup
from benchmark.sources.formats._slots import SlotValues, typed
from benchmark.sources.source import Reading

_SLOT = re.compile(r"\{([^{}]+)\}")


def slot_values(slot_types: dict[str, str], type_values: SlotValues) -> SlotValues:
    """The values of one intent's slots. Another intent may give the same name another type."""
    return {slot: type_values.get(kind, []) for slot, kind in slot_types.items()}


def phrase(text: str, slot_types: dict[str, str], type_values: SlotValues, reading: Reading) -> str:
    """A phrase in which each slot that has no values names its type."""

    def with_type(slot: re.Match[str]) -> str:
        kind = slot_types.get(slot[1], "")
        return slot[0] if type_values.get(kind) else typed(slot[1], kind, reading)

    return without_markup(text, _SLOT, with_type)
