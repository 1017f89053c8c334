"""The interaction model of an Alexa skill. Its file is named after its locale, as `en-GB.json`."""

import re
from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats import _amazon
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._shapes import any_has, items, name_in, objects, without_markup
from benchmark.sources.formats._slots import SlotValues, spellings
from benchmark.sources.source import DataFile, Example, Format, at

_LOCALE = re.compile(r"([a-z]{2}[-_][a-z]{2})\.json", re.IGNORECASE)
_LITERAL = re.compile(r"\{([^{}|]+)\|[^{}|]+\}")


def _model(source: DataFile) -> Any:
    """The console saves the whole model, or only what it holds."""
    if source.value("invocationName") or any_has(source.value("types"), "values"):
        return source.content
    return source.value("interactionModel", "languageModel") or source.value("languageModel")


def _recognises(source: DataFile) -> bool:
    return source.value("interactionModel") is not None or bool(at(_model(source), "intents"))


def _read(source: DataFile) -> Iterator[Example]:
    model = _model(source)
    if not at(model, "intents"):
        raise InputError(f"{source}: expected `interactionModel.languageModel.intents`")
    types = dict(_types(model, source))
    intents = [
        _intent(name_in(intent, "name", f"{source}, intent {number}"), intent, types, source)
        for number, intent in objects(model["intents"], f"{source} (intents)")
    ]
    return examples_of(intents, source)


def _types(model: Any, source: DataFile) -> Iterator[tuple[str, list[str]]]:
    for number, kind in objects(model.get("types"), f"{source} (types)"):
        name = name_in(kind, "name", f"{source}, type {number}")
        place = f"{source} ({name})"
        values = [value.get("name") for _, value in objects(kind.get("values"), place)]
        entries = [(at(value, "value"), at(value, "synonyms")) for value in values]
        yield name, spellings(entries, place)


def _intent(name: str, intent: dict[str, Any], types: SlotValues, source: DataFile) -> Intent:
    place, locale = f"{source} ({name})", _LOCALE.fullmatch(source.name)
    slots = [slot for _, slot in objects(intent.get("slots"), place)]
    slot_types = {as_cell(slot.get("name")): as_cell(slot.get("type")) for slot in slots}
    if any(slot.get("samples") for slot in slots):
        source.reading.notice(f"{place}: its slots' samples answer a prompt, and are not read")
    examples = []
    for number, sample in items(intent.get("samples"), place):
        text = without_markup(as_cell(sample), _LITERAL)
        text = _amazon.phrase(text, slot_types, types, source.reading)
        examples.append(Example(place, number, text, name, language=locale[1] if locale else ""))
    return Intent(name, examples, _amazon.slot_values(slot_types, types))


FORMAT = Format("Alexa", (".json",), _read, _recognises)
