"""The JSON that Snips NLU makes of its YAML."""

from collections.abc import Iterator

from benchmark.core.errors import InputError
from benchmark.sources.formats._shapes import any_has, joined_text, objects
from benchmark.sources.source import DataFile, Example, Format


def _recognises(source: DataFile) -> bool:
    intents = source.value("intents")
    return isinstance(intents, dict) and any(
        any_has(source.value("intents", name, "utterances"), "data") for name in intents
    )


def _read(source: DataFile) -> Iterator[Example]:
    for name, intent in source.value("intents").items():
        place = f"{source} ({name})"
        if not isinstance(intent, dict):
            raise InputError(f"{place}: expected an object with `utterances`")
        for number, utterance in objects(intent.get("utterances"), place):
            text = joined_text(utterance.get("data"), f"{place}, row {number}")
            yield Example(place, number, text, name)


FORMAT = Format("Snips JSON", (".json",), _read, _recognises)
