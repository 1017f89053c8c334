"""A bot of Botpress 12: `intents/NAME.json`, and its questions and answers in `qna/`."""

import re
from collections.abc import Iterator
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._shapes import items, name_in, without_markup
from benchmark.sources.source import FOLDER, DataFile, Example, Format, at

_SLOT = re.compile(r"\[([^\[\]]+)\]\([\w. :-]+\)")


def _intent_files(folder: DataFile) -> list[DataFile]:
    is_bot = folder.child("intents") or folder.child("bot.config.json")
    return folder.json_files("intents") if is_bot else folder.json_files()


def _recognises(folder: DataFile) -> bool:
    if folder.child("bot.config.json"):
        return bool(folder.json_files("intents") or folder.json_files("qna"))
    return any(
        file.mentions(b'"utterances"') and file.value("name") and file.value("contexts")
        for file in _intent_files(folder)
    )


def _read(folder: DataFile) -> Iterator[Example]:
    questions = list(map(_question, folder.json_files("qna")))
    # Some versions keep a copy of each question's entry among the intents.
    copied = {question.name for question in questions}
    intents = [
        _intent(name, file.content, "utterances", file)
        for file in _intent_files(folder)
        if (name := name_in(file.content, "name", file)) not in copied
    ]
    return examples_of(intents + questions, folder)


def _question(file: DataFile) -> Intent:
    name = f"__qna__{name_in(file.content, 'id', file)}"
    return _intent(name, file.value("data"), "questions", file)


def _intent(name: str, entry: Any, key: str, file: DataFile) -> Intent:
    phrases = at(entry, key)
    if not isinstance(phrases, dict | list):
        raise InputError(f"{file}: expected `{key}`, as a list or as a list for each language")
    file.reading.files.append(str(file))
    examples = []
    for language, texts in (phrases if isinstance(phrases, dict) else {"": phrases}).items():
        place = f"{file} ({language or key})"
        examples += [
            Example(place, number, without_markup(as_cell(text), _SLOT), name, language=language)
            for number, text in items(texts, place)
            if text != ""  # the editor saves its empty last line
        ]
    contexts = frozenset(as_cell(context) for _, context in items(entry.get("contexts"), file))
    needed = frozenset() if "global" in contexts else contexts
    return Intent(name, examples, contexts=needed, switched_off=entry.get("enabled") is False)


FORMAT = Format("Botpress", (FOLDER,), _read, _recognises)
