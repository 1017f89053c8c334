"""Snips NLU's YAML: a document for each intent and each entity."""

import re
from collections.abc import Iterator

from benchmark.sources.formats._markup import without_markup
from benchmark.sources.formats._slots import SlotValues, placeholder, words_in
from benchmark.sources.source import YAML_SUFFIXES, DataFile, Example, Reading
from benchmark.sources.values import Node

_SLOT = re.compile(r"\[(?P<slot>[^\[\]:]+)(?::(?P<entity>[^\[\]]+))?\](?:\((?P<words>[^)]*)\))?")


def recognises(source: DataFile) -> bool:
    return any(map(_is_intent, source.documents))


def _is_intent(document: Node) -> bool:
    if "type" in document:
        return document["type"].text == "intent"
    return "name" in document and "utterances" in document


def values_in(file: DataFile) -> SlotValues:
    """The words of each entity that a file defines. Intents of other files may use them."""
    if file.suffix not in YAML_SUFFIXES or not file.mentions(b"entity"):
        return {}
    return {
        entity["name"].text: words_in(w for value in entity["values"] for w in value.one_or_many())
        for entity in file.documents
        if entity["type"].text == "entity"
    }


def read(source: DataFile) -> Iterator[Example]:
    source.reading.slot_values.update(values_in(source))
    for intent in source.documents:
        if intent["type"].text == "entity":
            continue
        if not (_is_intent(intent) and intent["name"] and intent["utterances"]):
            raise intent.error("expected an entity, or an intent's `name` and `utterances`")
        entities = {slot["name"].text: slot["entity"].text for slot in intent["slots"].objects()}
        for utterance in intent["utterances"]:
            text = _plain(utterance.text, entities, source.reading)
            yield Example(str(source), utterance.line, text, intent["name"].text)


def _plain(utterance: str, entities: dict[str, str], reading: Reading) -> str:
    """A slot that is written without words is a placeholder."""

    def words(slot: re.Match[str]) -> str:
        entity = slot["entity"] or entities.get(slot["slot"], slot["slot"])
        return slot["words"] or placeholder(slot["slot"], entity, reading.slot_values, reading)

    return without_markup(utterance, _SLOT, words)
