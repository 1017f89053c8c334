"""A bot of Botpress 12: `intents/NAME.json`, and its questions and answers in `qna/`."""

import re
from collections.abc import Iterator

from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._markup import without_markup
from benchmark.sources.source import DataFile, Example
from benchmark.sources.values import Node

_SLOT = re.compile(r"\[([^\[\]]+)\]\([\w. :-]+\)")


def _intent_files(folder: DataFile) -> list[DataFile]:
    is_bot = folder.child("intents") or folder.child("bot.config.json")
    return folder.json_files("intents") if is_bot else folder.json_files()


def recognises(folder: DataFile) -> bool:
    if folder.child("bot.config.json"):
        return bool(folder.json_files("intents") or folder.json_files("qna"))
    return any(
        file.mentions(b'"utterances"') and file.root["name"] and file.root["contexts"]
        for file in _intent_files(folder)
    )


def read(folder: DataFile) -> Iterator[Example]:
    questions = [
        _intent(f"__qna__{file.root['id'].name}", file.root["data"], "questions", file)
        for file in folder.json_files("qna")
    ]
    # Some versions keep a copy of each question's entry among the intents.
    copied = {question.name for question in questions}
    intents = [
        _intent(name, file.root, "utterances", file)
        for file in _intent_files(folder)
        if (name := file.root["name"].name) not in copied
    ]
    return examples_of(intents + questions, folder)


def _intent(name: str, entry: Node, key: str, file: DataFile) -> Intent:
    phrases = entry[key]
    if not isinstance(phrases.value, dict | list):
        raise phrases.error("expected a list, or a list for each language")
    file.reading.files.append(str(file))
    by_language = phrases.members() if isinstance(phrases.value, dict) else {"": phrases}
    examples = []
    for language, texts in by_language.items():
        place = f"{file} ({language or key})"
        examples += [
            Example(place, text.number, without_markup(text.text, _SLOT), name, language=language)
            for text in texts
            if text.value != ""  # the editor saves its empty last line
        ]
    contexts = frozenset(context.text for context in entry["contexts"])
    needed = frozenset() if "global" in contexts else contexts
    return Intent(name, examples, contexts=needed, switched_off=entry["enabled"].value is False)
