"""An app exported from Microsoft's LUIS as JSON."""

import re
from collections.abc import Iterator

from benchmark.sources.columns import as_cell
from benchmark.sources.formats import _luis_patterns
from benchmark.sources.formats._shapes import any_has, items, name_in, objects, text_of
from benchmark.sources.formats._slots import SlotValues, spellings
from benchmark.sources.source import DataFile, Example, Format

_POSITION = re.compile(r"[0-9]{1,5}")


def _recognises(source: DataFile) -> bool:
    if source.value("luis_schema_version") is not None:
        return True
    return any_has(source.value("intents"), "name") and any_has(
        source.value("utterances"), "intent"
    )


def _read(source: DataFile) -> Iterator[Example]:
    for number, row in objects(source.value("utterances"), source):
        yield Example(str(source), number, text_of(row), as_cell(row.get("intent")))
    place = f"{source} (patterns)"
    patterns = objects(source.value("patterns"), place)
    values = _labelled_words(source) | _lists(source) if patterns else {}
    source.reading.slot_values.update(values)
    for number, row in patterns:
        pattern = Example(place, number, as_cell(row.get("pattern")), as_cell(row.get("intent")))
        yield from _luis_patterns.phrases(pattern, values, source.reading)


def _lists(source: DataFile) -> SlotValues:
    """The words of each list entity, under its name and under each of its roles."""
    values: SlotValues = {}
    for number, entity in objects(source.value("closedLists"), f"{source} (closedLists)"):
        name = name_in(entity, "name", f"{source} (closedLists), row {number}")
        place = f"{source} ({name})"
        sublists = objects(entity.get("subLists"), place)
        entries = [(entry.get("canonicalForm"), entry.get("list")) for _, entry in sublists]
        words = spellings(entries, place)
        roles = [as_cell(role) for _, role in items(entity.get("roles"), place)]
        values |= dict.fromkeys([name, *roles], words)
    return values


def _labelled_words(source: DataFile) -> SlotValues:
    """What the utterances mark as each entity."""
    values: SlotValues = {}
    for number, row in objects(source.value("utterances"), source):
        for _, label in objects(row.get("entities"), f"{source}, row {number} (entities)"):
            first, last = as_cell(label.get("startPos")), as_cell(label.get("endPos"))
            if _POSITION.fullmatch(first) and _POSITION.fullmatch(last):
                words = text_of(row)[int(first) : int(last) + 1]
                values.setdefault(as_cell(label.get("entity")), []).append(words)
    return {entity: sorted(set(words) - {""}) for entity, words in values.items()}


FORMAT = Format("LUIS", (".json",), _read, _recognises)
