"""The Markdown of Rasa 1: a list of examples under each `## intent:name`."""

import re
from collections.abc import Iterator

from benchmark.sources.formats import rasa
from benchmark.sources.source import DataFile, Example

_INTENT = re.compile(r"##\s*intent\s*:(.*)")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)


def recognises(source: DataFile) -> bool:
    return any(_INTENT.match(line) for _, line in source.lines())


def read(source: DataFile) -> Iterator[Example]:
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), source.text)
    intent = None
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        if line.startswith("##"):
            heading = _INTENT.match(line)
            intent = heading[1].strip() if heading else None
        elif intent is not None and line.startswith(("-", "*", "+")):
            yield rasa.example(source, number, line[1:], intent)
        elif intent is not None and line:
            source.reading.notice(f"{source}, line {number}: this is no list item, and not read")
