"""Rasa's NLU training data, in YAML."""

import re
from collections.abc import Iterator

from benchmark.core.errors import InputError
from benchmark.core.yamlfile import Document
from benchmark.sources.formats._shapes import text_of, without_markup
from benchmark.sources.source import YAML_SUFFIXES, DataFile, Example, Format, some

_ENTITY = re.compile(r"\[([^\[\]]+)\](?:\([^)]*\)|\{[^}]*\}|\[\s*\{.*?\}\s*\])")


def example(source: DataFile, number: int, text: str, intent: str) -> Example:
    """An example of any of Rasa's formats."""
    return Example(str(source), number, without_markup(text, _ENTITY), intent)


def _recognises(source: DataFile) -> bool:
    return any(_has_nlu(document) for document in source.documents)


def _has_nlu(document: Document) -> bool:
    return isinstance(document.content, dict) and bool(document.content.get("nlu"))


def _read(source: DataFile) -> Iterator[Example]:
    for content, lines in filter(_has_nlu, source.documents):
        if not isinstance(content["nlu"], list):
            raise InputError(f"{source}, line {lines.of(['nlu'])}: expected a list under `nlu`")
        for index, block in enumerate(content["nlu"]):
            keys = ("nlu", index, "examples")
            line = lines.of(keys)
            if not isinstance(block, dict) or "intent" not in block:
                if not any(kind in block for kind in ("synonym", "regex", "lookup")):
                    source.reading.notice(f"{source}, line {line}: this is no intent, and not read")
                continue
            intent, listed = block["intent"], block.get("examples")
            is_misspelt = not listed and block.keys() - {"intent", "examples", "metadata"}
            if is_misspelt or not isinstance(intent, str) or isinstance(listed, dict):
                raise InputError(f"{source}, line {line}: an intent needs a name and `examples`")
            if isinstance(listed, list):
                found = [(lines.of([*keys, n]), text_of(item)) for n, item in enumerate(listed)]
            else:
                found = _listed_lines(listed or "", lines.style_of(keys), line, source)
            if not found:
                source.reading.notice(f"{source}, line {line}: {intent!r} has no examples")
            yield from (example(source, number, text, intent) for number, text in found)


def _listed_lines(
    block: str, style: str | None, line: int, source: DataFile
) -> list[tuple[int, str]]:
    """The examples in a text. Only under `|` does each stand on a known line of the file."""
    may_be_folded = style == ">" or (style != "|" and "\n" not in block)
    if may_be_folded and " - " in block:
        raise InputError(f"{source}, line {line}: write `examples: |`, to keep the lines apart")
    found, skipped = [], []
    for offset, text in enumerate(map(str.strip, block.split("\n")), 1):
        number = line + offset if style == "|" else line
        if text.startswith("-"):
            found.append((number, text[1:]))
        elif text and not text.startswith("#"):
            skipped.append(text)
    if skipped:
        source.reading.notice(
            f"{source}, line {line}: as in Rasa, lines with no dash are not read: {some(skipped)}"
        )
    return found


FORMAT = Format("Rasa YAML", YAML_SUFFIXES, _read, _recognises)
