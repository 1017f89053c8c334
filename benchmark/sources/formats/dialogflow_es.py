"""An agent exported from Dialogflow ES: `intents/NAME.json` and `NAME_usersays_en.json`."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._shapes import (
    is_negative,
    items,
    joined_text,
    name_in,
    objects,
    without_markup,
)
from benchmark.sources.formats._slots import SlotValues, placeholder, spellings
from benchmark.sources.source import FOLDER, DataFile, Example, Format

_PHRASES_FILE = re.compile(r"(?P<owner>.+)_usersays_(?P<language>[\w-]+)\.json", re.IGNORECASE)
_ENTRIES_FILE = re.compile(r".+_entries_[\w-]+\.json", re.IGNORECASE)
_TEMPLATE_SLOT = re.compile(r"@(?P<entity>[\w.-]+):(?P<slot>[\w-]+)")


def _intents_folder(folder: DataFile) -> DataFile:
    return folder.child("intents") or folder


def _recognises(folder: DataFile) -> bool:
    files = _intents_folder(folder).json_files()
    if folder.child("intents") and folder.child("agent.json"):
        return bool(files)
    return any(_PHRASES_FILE.fullmatch(file.name) for file in files)


def _read(folder: DataFile) -> Iterator[Example]:
    values_in = cache(lambda language: _values(folder, language))
    return examples_of(_intents(_intents_folder(folder), values_in), folder)


def _intents(folder: DataFile, values_in: Callable[[str], SlotValues]) -> Iterator[Intent]:
    for file in folder.json_files():
        if match := _PHRASES_FILE.fullmatch(file.name):
            settings = folder.child(f"{match['owner']}.json")
            if settings is None:
                raise InputError(f"{file}: its intent's file {match['owner']}.json is missing")
            phrases, language = file.content, match["language"]
        else:  # older agents keep the phrases in the intent's own file
            settings, phrases, language = file, file.value("userSays"), ""
        name = name_in(settings.content, "name", settings)
        ood = settings.value("fallbackIntent") is True
        numbered = objects(phrases, file)
        has_templates = any(phrase.get("isTemplate") for _, phrase in numbered)
        values = values_in(language) if has_templates else {}
        examples = [
            Example(str(file), n, _text(phrase, n, file, values), name, ood, language=language)
            for n, phrase in numbered
        ]
        if examples:
            folder.reading.files.append(str(file))
        listed = items(settings.value("contexts"), f"{settings} (contexts)")
        contexts = frozenset(as_cell(context).casefold() for _, context in listed)
        yield Intent(name, examples, values, contexts, is_negative(settings.value("priority")))


def _text(phrase: dict[str, Any], number: int, file: DataFile, values: SlotValues) -> str:
    def marked(slot: re.Match[str]) -> str:
        return placeholder(slot["slot"], slot["entity"], values, file.reading)

    text = joined_text(phrase.get("data"), f"{file}, row {number}")
    return without_markup(text, _TEMPLATE_SLOT, marked) if phrase.get("isTemplate") else text


def _values(agent: DataFile, language: str) -> SlotValues:
    """Return the words of each entity. A regular expression or a composite entity has none."""
    folder, values = agent.child("entities"), {}
    if folder is None:
        return {}
    for entity in folder.json_files():
        if _ENTRIES_FILE.fullmatch(entity.name) or entity.value("isRegexp"):
            continue
        listed = folder.child(f"{entity.name[: -len('.json')]}_entries_{language}.json")
        file, entries = (listed, listed.content) if listed else (entity, entity.value("entries"))
        pairs = [(entry.get("value"), entry.get("synonyms")) for _, entry in objects(entries, file)]
        words = [word for word in spellings(pairs, file) if "@" not in word]
        values[name_in(entity.content, "name", entity)] = words
    return values


FORMAT = Format("Dialogflow ES", (FOLDER,), _read, _recognises)
