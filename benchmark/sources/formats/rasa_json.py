"""Rasa's older JSON, with `common_examples` under `rasa_nlu_data`."""

from collections.abc import Iterator

from benchmark.sources.columns import as_cell
from benchmark.sources.formats import rasa
from benchmark.sources.formats._shapes import objects, text_of
from benchmark.sources.source import DataFile, Example, Format, some

_LISTS = ("common_examples", "intent_examples", "entity_examples")


def _recognises(source: DataFile) -> bool:
    return isinstance(source.value("rasa_nlu_data"), dict)


def _read(source: DataFile) -> Iterator[Example]:
    rows = [
        row
        for name in _LISTS
        for _, row in objects(source.value("rasa_nlu_data", name), f"{source} ({name})")
    ]
    entities_only = []
    for number, row in enumerate(rows, 1):
        if intent := as_cell(row.get("intent")):
            yield rasa.example(source, number, text_of(row), intent)
        else:
            entities_only.append(number)
    if entities_only:
        source.reading.notice(f"{source}: row(s) {some(entities_only)} have no intent: not read")


FORMAT = Format("Rasa JSON", (".json",), _read, _recognises)
