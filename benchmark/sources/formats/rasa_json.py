"""Rasa's older JSON, with `common_examples` under `rasa_nlu_data`."""

from collections.abc import Iterator

from benchmark.sources.formats import rasa
from benchmark.sources.source import DataFile, Example, some

_LISTS = ("common_examples", "intent_examples", "entity_examples")


def recognises(source: DataFile) -> bool:
    return isinstance(source.root["rasa_nlu_data"].value, dict)


def read(source: DataFile) -> Iterator[Example]:
    rows = (row for name in _LISTS for row in source.root["rasa_nlu_data"][name].objects())
    entities_only = []
    for number, row in enumerate(rows, 1):
        if intent := row["intent"].text:
            yield rasa.example(source, number, row.utterance, intent)
        else:
            entities_only.append(number)
    if entities_only:
        source.notice(f"row(s) {some(entities_only)} have no intent: not read")
