"""Intents exported from Dialogflow CX as CSV."""

import re
from collections.abc import Iterable, Iterator

from benchmark.data import table
from benchmark.data.columns import Line, find_header
from benchmark.data.formats import delimited
from benchmark.data.formats._shapes import without_markup
from benchmark.data.labels import label_key
from benchmark.data.options import folded
from benchmark.data.source import DataFile, Example, Format

_ANNOTATION = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)\[\s*@?[^\[\],]+,[^\[\]]*\]")
_NEGATIVE_INTENT = "Default Negative Intent"


def is_export(header: Line | None, texts: Iterable[str]) -> bool:
    """Whether a table has an export's header or, under an edited header, its annotations."""
    if header and {"intent_display_name", "phrase"} <= set(map(folded, header[1])):
        return True
    return any(")[@" in text for text in texts)


def unmarked(examples: Iterable[Example], lines: list[Line], source: DataFile) -> Iterator[Example]:
    """The examples of an export's table, with their languages and without their annotations."""
    languages = _languages(lines, source)
    for example in examples:
        # Every agent has the negative intent, most often with no phrase.
        if example.text or label_key(example.label) != label_key(_NEGATIVE_INTENT):
            text = without_markup(example.text, _ANNOTATION)
            yield example._replace(text=text, language=languages.get(example.number, ""))


def _languages(lines: list[Line], source: DataFile) -> dict[int, str]:
    """Each row's language. It is written on the first row of an intent alone."""
    start, header = find_header(lines, source.reading) or (0, [])
    names = list(map(folded, header))
    if "language" not in names:
        return {}
    column, language, languages = names.index("language"), "", {}
    for number, cells in lines:
        if number > start and cells != header and column < len(cells):
            language = cells[column].strip() or language
        languages[number] = language
    return languages


def _recognises(source: DataFile) -> bool:
    return is_export(delimited.header(source), [source.text])


def _read(source: DataFile) -> Iterator[Example]:
    lines = delimited.lines(source)
    examples = table.from_lines(lines, str(source), source.reading, delimited=True)
    return unmarked(examples, lines, source)


FORMAT = Format("Dialogflow CX", delimited.SUFFIXES, _read, _recognises)
