"""An app exported from Microsoft's LUIS as JSON."""

import re
from collections.abc import Iterator

from benchmark.sources.formats import _luis_patterns
from benchmark.sources.formats._slots import SlotValues, with_synonyms
from benchmark.sources.source import DataFile, Example
from benchmark.sources.values import Node

_POSITION = re.compile(r"[0-9]{1,5}")


def recognises(source: DataFile) -> bool:
    app = source.root
    has_its_lists = app["intents"].any_has("name") and app["utterances"].any_has("intent")
    return "luis_schema_version" in app or has_its_lists


def read(source: DataFile) -> Iterator[Example]:
    app = source.root
    for row in app["utterances"].objects():
        yield Example(str(source), row.number, row.utterance, row["intent"].text)
    values = _values(app) if app["patterns"] else {}
    source.reading.slot_values.update(values)
    for row in app["patterns"].objects():
        pattern = Example(
            f"{source} (patterns)", row.number, row["pattern"].text, row["intent"].text
        )
        yield from _luis_patterns.phrases(pattern, values, source.reading)


def _values(app: Node) -> SlotValues:
    """The words that utterances mark as each entity, or its list, which its roles share."""
    marked: dict[str, set[str]] = {}
    for row in app["utterances"]:
        for label in row["entities"].objects():
            first, last = label["startPos"].text, label["endPos"].text
            if _POSITION.fullmatch(first) and _POSITION.fullmatch(last):
                words = row.utterance[int(first) : int(last) + 1]
                marked.setdefault(label["entity"].text, set()).add(words)
    values = {entity: sorted(words - {""}) for entity, words in marked.items()}
    for entity in app["closedLists"]:
        names = [entity["name"].name, *(role.text for role in entity["roles"])]
        listed = with_synonyms(entity["subLists"].objects(), "canonicalForm", "list")
        values |= dict.fromkeys(names, listed)
    return values
