"""fastText's lines: a text, and anywhere in it a word that starts with `__label__`."""

import re
from collections.abc import Iterator

from benchmark.sources.formats import delimited
from benchmark.sources.source import DataFile, Example

# fastText's own scripts put a comma after the label.
_LABEL = re.compile(r"(?<!\S)__label__([^\s,]*)(?:,| , )?")


def recognises(source: DataFile) -> bool:
    if source.options.no_header or not _LABEL.search(source.text, 0, 100_000):
        return False
    return delimited.header(source) is None


def read(source: DataFile) -> Iterator[Example]:
    for number, line in source.lines():
        labels = set(_LABEL.findall(line))
        if len(labels) != 1:
            raise source.error(f"expected one __label__, not {len(labels)}", number)
        words = [piece.strip() for piece in _LABEL.split(line)[::2]]
        yield Example(str(source), number, " ".join(words), labels.pop())
