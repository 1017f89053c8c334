"""The JSON that Snips NLU makes of its YAML."""

from collections.abc import Iterator

from benchmark.sources.formats._markup import joined_text
from benchmark.sources.source import DataFile, Example


def recognises(source: DataFile) -> bool:
    intents = source.root["intents"]
    return any(intents[name]["utterances"].any_has("data") for name in intents.keys)


def read(source: DataFile) -> Iterator[Example]:
    for name, intent in source.root["intents"].members().items():
        if not isinstance(intent.value, dict):
            raise intent.error("expected an object with `utterances`")
        for row in intent["utterances"].objects():
            yield Example(f"{source} ({name})", row.number, joined_text(row["data"]), name)
