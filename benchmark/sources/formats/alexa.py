"""The interaction model of an Alexa skill. Its file is named after its locale, as `en-GB.json`."""

import re
from collections.abc import Iterator

from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._markup import without_markup
from benchmark.sources.formats._slots import SlotValues, with_synonyms, with_types
from benchmark.sources.source import DataFile, Example
from benchmark.sources.values import Node

_LOCALE = re.compile(r"([a-z]{2}[-_][a-z]{2})\.json", re.IGNORECASE)
_LITERAL = re.compile(r"\{([^{}|]+)\|[^{}|]+\}")


def _model(root: Node) -> Node:
    """The console saves the whole model, or only what it holds."""
    if root["invocationName"] or root["types"].any_has("values"):
        return root
    return root["interactionModel"]["languageModel"] or root["languageModel"]


def recognises(source: DataFile) -> bool:
    return "interactionModel" in source.root or bool(_model(source.root)["intents"])


def read(source: DataFile) -> Iterator[Example]:
    model = _model(source.root)
    if not model["intents"]:
        raise source.error("expected `interactionModel.languageModel.intents`")
    types = {
        kind["name"].name: with_synonyms(value["name"] for value in kind["values"].objects())
        for kind in model["types"].objects()
    }
    return examples_of((_intent(intent, types, source) for intent in model["intents"]), source)


def _intent(intent: Node, types: SlotValues, source: DataFile) -> Intent:
    name, locale = intent["name"].name, _LOCALE.fullmatch(source.name)
    place, language = f"{source} ({name})", locale[1] if locale else ""
    slot_types = {slot["name"].text: slot["type"].text for slot in intent["slots"].objects()}
    if any(slot["samples"] for slot in intent["slots"]):
        source.reading.notice(f"{place}: its slots' samples answer a prompt, and are not read")
    examples = []
    for sample in intent["samples"]:
        text = with_types(without_markup(sample.text, _LITERAL), slot_types, types, source.reading)
        examples.append(Example(place, sample.number, text, name, language=language))
    return Intent(name, examples, {slot: types.get(kind, []) for slot, kind in slot_types.items()})
