"""The values that an export has for its slots, in the form that `placeholders` fills from."""

import re
from collections.abc import Iterable

from benchmark.sources.formats._markup import without_markup
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import Reading
from benchmark.sources.values import Node, Unreadable

SlotValues = dict[str, list[str]]
_TYPE = re.compile(r"[\w./-]{1,60}")
_BRACED_SLOT = re.compile(r"\{([^{}]+)\}")


def words_in(values: Iterable[Node]) -> list[str]:
    """An entity's values, sorted and each once."""
    words = set()
    for value in values:
        if isinstance(value.text, Unreadable) or len(value.text) > MAX_CHARACTERS:
            raise value.error("each value and synonym must be one short text")
        words.add(value.text.strip())
    return sorted(words - {""})


def with_synonyms(
    entries: Iterable[Node], value: str = "value", synonyms: str = "synonyms"
) -> list[str]:
    """An entity's values, from objects that each hold one and a list of its synonyms."""
    return words_in(word for entry in entries for word in (entry[value], *entry[synonyms]))


def placeholder(slot: str, entity: str, values: SlotValues, reading: Reading) -> str:
    """What stands for a slot with no words. A log is never filled, so there it is a value."""
    words = values.get(entity)
    if reading.is_log:
        return words[0] if words else slot
    return f"{{{entity}}}" if words else _with_type(slot, entity, reading)


def with_types(text: str, slot_types: dict[str, str], types: SlotValues, reading: Reading) -> str:
    """A phrase of Lex or Alexa, in which each `{slot}` whose type has no values names that type."""

    def marked(slot: re.Match[str]) -> str:
        kind = slot_types.get(slot[1], "")
        return slot[0] if types.get(kind) else _with_type(slot[1], kind, reading)

    return without_markup(text, _BRACED_SLOT, marked)


def _with_type(slot: str, kind: str, reading: Reading) -> str:
    """A placeholder with no values. Its type, such as `sys.date`, may tell what to fill it with."""
    will_be_filled = not reading.is_log and not reading.options.keep_placeholders
    is_of_use = will_be_filled and kind != slot and _TYPE.fullmatch(kind)
    return f"{{{slot}:{kind}}}" if is_of_use else f"{{{slot}}}"
