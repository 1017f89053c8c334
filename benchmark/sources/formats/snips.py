"""Snips NLU's YAML: a document for each intent and each entity."""

import re
from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats._shapes import items, objects, without_markup
from benchmark.sources.formats._slots import SlotValues, placeholder, spellings
from benchmark.sources.source import YAML_SUFFIXES, DataFile, Example, Format, Reading

_SLOT = re.compile(r"\[(?P<slot>[^\[\]:]+)(?::(?P<entity>[^\[\]]+))?\](?:\((?P<words>[^)]*)\))?")


def _recognises(source: DataFile) -> bool:
    return any(_kind(content) == "intent" for content, _ in source.documents)


def _kind(content: Any) -> Any:
    if not isinstance(content, dict):
        return None
    return content.get("type", "intent" if {"name", "utterances"} <= {*content} else None)


def values_in(file: DataFile) -> SlotValues:
    """The words of each entity that a file defines, if it is one of Snips's."""
    if file.suffix not in YAML_SUFFIXES or not file.mentions(b"entity"):
        return {}
    values = {}
    for content, lines in file.documents:
        if _kind(content) == "entity":
            place = f"{file}, line {lines.of(['values'])}"
            listed = [value for _, value in items(content.get("values") or None, place)]
            entries = [(None, value if isinstance(value, list) else [value]) for value in listed]
            values[as_cell(content.get("name"))] = spellings(entries, place)
    return values


def _read(source: DataFile) -> Iterator[Example]:
    source.reading.slot_values.update(values_in(source))
    for content, lines in source.documents:
        place = f"{source}, line {lines.of(['utterances'])}"
        if _kind(content) == "entity":
            continue
        if _kind(content) != "intent" or not content.get("name") or not content.get("utterances"):
            raise InputError(f"{place}: expected an entity, or an intent's `name` and `utterances`")
        slots = objects(content.get("slots") or [], place)
        entities = {as_cell(slot.get("name")): as_cell(slot.get("entity")) for _, slot in slots}
        for number, utterance in items(content["utterances"], place):
            line = lines.of(["utterances", number - 1])
            text = _plain(as_cell(utterance), entities, source.reading)
            yield Example(str(source), line, text, as_cell(content["name"]))


def _plain(utterance: str, entities: dict[str, str], reading: Reading) -> str:
    """A slot that is written without words is a placeholder."""

    def words(slot: re.Match[str]) -> str:
        entity = slot["entity"] or entities.get(slot["slot"], slot["slot"])
        return slot["words"] or placeholder(slot["slot"], entity, reading.slot_values, reading)

    return without_markup(utterance, _SLOT, words)


FORMAT = Format("Snips YAML", YAML_SUFFIXES, _read, _recognises)
