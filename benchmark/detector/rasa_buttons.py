"""The payload of a Rasa button, `/intent@confidence{"entity": "value"}`, read as Rasa 3.6 does."""

import re
from collections.abc import Collection

from pydantic import BaseModel, JsonValue, TypeAdapter, ValidationError

_PAYLOAD = re.compile(r"/([^@{]+)(?:@([.0-9]+))?(\{.+\})?")
_ONE_WORD = re.compile(r"[^\s/]+")
_JSON_OBJECT = TypeAdapter(dict[str, JsonValue])


class Entity(BaseModel):
    """One value of a payload. Its span is that of the whole JSON object."""

    entity: str
    value: JsonValue
    start: int
    end: int


def read(text: str, known_intents: Collection[str]) -> tuple[str, float, list[Entity]] | None:
    """A payload's intent, confidence and entities, or None for any other text.

    Rasa takes the intents in its domain, which a server does not see. A button's intent often has
    no examples, so any one word counts here. What follows a payload is ignored.
    """
    found = _PAYLOAD.match(text.strip())
    if not found:
        return None
    intent = found[1].strip()
    if intent not in known_intents and not _ONE_WORD.fullmatch(intent):
        return None
    return intent, _confidence(found[2]), _entities(found[3], *found.span(3))


def _confidence(written: str | None) -> float:
    try:
        return 1.0 if written is None else min(float(written), 1.0)
    except ValueError:
        return 0.0


def _entities(written: str | None, start: int, end: int) -> list[Entity]:
    """A list gives an entity for each item, and malformed JSON gives none."""
    try:
        values = _JSON_OBJECT.validate_json(written or "{}")
        return [
            Entity(entity=name, value=value, start=start, end=end)
            for name, given in values.items()
            for value in (given if isinstance(given, list) else [given])
        ]
    except ValidationError:
        return []
