"""Intents exported from Dialogflow CX as CSV."""

import re
from collections.abc import Iterable, Iterator, Sequence

from benchmark.sources import table
from benchmark.sources.columns import Line, find_header
from benchmark.sources.formats import delimited
from benchmark.sources.formats._markup import without_markup
from benchmark.sources.labels import label_key
from benchmark.sources.options import ReadOptions, folded
from benchmark.sources.source import DataFile, Example, Reading

_ANNOTATION = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)\[\s*@?[^\[\],]+,[^\[\]]*\]")
_ANNOTATION_START = re.compile(r"\)\[\s*@?[^\[\],]+$")
_ANNOTATION_END = re.compile(r"[^\[\],]*\]")
_NEGATIVE_INTENT = "Default Negative Intent"


def is_export(header: Line | None, texts: Iterable[str]) -> bool:
    """Whether a table has an export's header or, under an edited header, its annotations."""
    return _is_exported_header(header) or any(")[@" in text for text in texts)


def _is_exported_header(header: Line | None) -> bool:
    return header is not None and {"intent_display_name", "phrase"} <= set(map(folded, header[1]))


def examples_in(
    lines: list[Line], place: str, reading: Reading, *, delimited: bool = False
) -> Iterator[Example]:
    """The examples of an export's table, with their languages and without their annotations."""
    if _is_exported_header(find_header(lines, reading)):
        # An export names an intent on its first row alone.
        reading = reading.under(ReadOptions(fill_down=True))
    lines = [(number, _rejoined(cells)) for number, cells in lines]
    lines, languages = _without_languages(lines, reading)
    for example in table.from_lines(lines, place, reading, delimited=delimited):
        # Every agent has the negative intent, most often with no phrase.
        if example.text or label_key(example.label) != label_key(_NEGATIVE_INTENT):
            text = without_markup(example.text, _ANNOTATION)
            yield example._replace(text=text, language=languages.get(example.number, ""))


def _rejoined(cells: Sequence[str]) -> list[str]:
    """A row in which no annotation is cut in two by its own, unquoted comma."""
    groups: list[list[str]] = []
    for cell in cells:
        if groups and _ANNOTATION_START.search(groups[-1][-1]) and _ANNOTATION_END.match(cell):
            groups[-1].append(cell)
        else:
            groups.append([cell])
    return [", ".join(group) if len(group) > 1 else group[0] for group in groups]


def _without_languages(lines: list[Line], reading: Reading) -> tuple[list[Line], dict[int, str]]:
    """The rows with their languages taken out, and each row's. Only an intent's first has one."""
    start, header = find_header(lines, reading) or (0, [])
    names = list(map(folded, header))
    if "language" not in names:
        return lines, {}
    column, language, languages = names.index("language"), "", {}
    rows: list[Line] = []
    for number, cells in lines:
        if number > start and cells != header and column < len(cells):
            language = cells[column].strip() or language
            cells = [*cells[:column], "", *cells[column + 1 :]]
        rows.append((number, cells))
        languages[number] = language
    return rows, languages


def recognises(source: DataFile) -> bool:
    return is_export(delimited.header(source), [source.text])


def read(source: DataFile) -> Iterator[Example]:
    return examples_in(delimited.lines(source), str(source), source.reading, delimited=True)
