"""Rasa's NLU training data, in YAML."""

import re
from collections.abc import Iterator

from benchmark.sources.formats._markup import without_markup
from benchmark.sources.source import DataFile, Example, Reading, some
from benchmark.sources.values import Node

_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^)]*\)|\{[^}]*\}|\[\s*\{.*?\}\s*\])")


def example(source: DataFile, number: int, text: str, intent: str) -> Example:
    """An example of any of Rasa's formats."""
    return Example(str(source), number, without_markup(text, _ENTITY), intent)


def recognises(source: DataFile) -> bool:
    return any(document["nlu"] for document in source.documents)


def read(source: DataFile) -> Iterator[Example]:
    for block in (block for document in source.documents for block in document["nlu"]):
        intent, listed = block["intent"].value, block["examples"]
        if "intent" not in block:
            if not any(kind in block for kind in ("synonym", "regex", "lookup")):
                source.reading.notice(f"{listed}: this is no intent, and not read")
            continue
        is_misspelt = not listed and {*block.keys} - {"intent", "examples", "metadata"}
        if is_misspelt or not isinstance(intent, str) or isinstance(listed.value, dict):
            raise listed.error("an intent needs a name and `examples`")
        if isinstance(listed.value, list):
            found = [(item.line, item.utterance) for item in listed]
        else:
            found = _dashed_lines(listed, source.reading)
        if not found:
            source.reading.notice(f"{listed}: {intent!r} has no examples")
        yield from (example(source, number, text, intent) for number, text in found)


def _dashed_lines(block: Node, reading: Reading) -> list[tuple[int, str]]:
    """The examples in a text. Only under `|` does each stand on a known line of the file."""
    style, line = block.lines and block.lines.style_of(block.path), block.line
    may_be_folded = style == ">" or (style != "|" and "\n" not in block.text)
    if may_be_folded and " - " in block.text:
        raise block.error("write `examples: |`, to keep the lines apart")
    found, skipped = [], []
    for offset, text in enumerate(map(str.strip, block.text.split("\n")), 1):
        if text.startswith("-"):
            found.append((line + offset if style == "|" else line, text[1:]))
        elif text and not text.startswith("#"):
            skipped.append(text)
    if skipped:
        reading.notice(f"{block}: as in Rasa, lines with no dash are not read: {some(skipped)}")
    return found
