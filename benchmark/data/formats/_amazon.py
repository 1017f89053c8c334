"""What Lex and Alexa share: phrases with `{slot}`, whose values belong to the slot's type."""

import re

from benchmark.data.formats._shapes import without_markup
from benchmark.data.formats._slots import SlotValues
from benchmark.data.source import Reading

_SLOT = re.compile(r"\{([^{}]+)\}")
_TELLING_TYPE = re.compile(
    r"AMAZON\.(\w+_)?(Date|Time|Duration|Number|City|Country|Color|Language|Currency"
    r"|(First|Last)_?Name|PhoneNumber|EmailAddress)",
    re.IGNORECASE,
)


def slot_values(slot_types: dict[str, str], type_values: SlotValues) -> SlotValues:
    """The values of one intent's slots. Another intent may give the same name another type."""
    return {slot: type_values.get(kind, []) for slot, kind in slot_types.items()}


def phrase(text: str, slot_types: dict[str, str], type_values: SlotValues, reading: Reading) -> str:
    """A phrase in which a built-in type names its slot, if that tells what to fill it with."""

    def renamed(slot: re.Match[str]) -> str:
        kind = slot_types.get(slot[1], "")
        is_telling = _TELLING_TYPE.fullmatch(kind) and not type_values.get(kind)
        return f"{{{kind}}}" if is_telling else slot[0]

    return without_markup(text, _SLOT, renamed) if reading.fills_placeholders else text
