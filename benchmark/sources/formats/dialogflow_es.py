"""An agent exported from Dialogflow ES: `intents/NAME.json` and `NAME_usersays_en.json`."""

import re
from collections.abc import Iterator
from functools import cache

from benchmark.sources.formats._intents import Intent, examples_of, has_negative_priority
from benchmark.sources.formats._markup import joined_text, without_markup
from benchmark.sources.formats._slots import SlotValues, placeholder, with_synonyms
from benchmark.sources.source import DataFile, Example, Reading
from benchmark.sources.values import Node

_PHRASES_FILE = re.compile(r"(?P<owner>.+)_usersays_(?P<language>[\w-]+)\.json", re.IGNORECASE)
_ENTRIES_FILE = re.compile(r".+_entries_[\w-]+\.json", re.IGNORECASE)
_TEMPLATE_SLOT = re.compile(r"@(?P<entity>[\w.-]+):(?P<slot>[\w-]+)")


def recognises(agent: DataFile) -> bool:
    files = (agent.child("intents") or agent).json_files()
    if agent.child("intents") and agent.child("agent.json"):
        return bool(files)
    return any(_PHRASES_FILE.fullmatch(file.name) for file in files)


def read(agent: DataFile) -> Iterator[Example]:
    folder, reading, intents = agent.child("intents") or agent, agent.reading, []
    values_in = cache(lambda language: _values(agent.child("entities"), language))
    for file in folder.json_files():
        if match := _PHRASES_FILE.fullmatch(file.name):
            settings = folder.needed(f"{match['owner']}.json").root
            phrases, language = file.root, match["language"]
        else:  # older agents keep the phrases in the intent's own file
            settings, phrases, language = file.root, file.root["userSays"], ""
        name, ood = settings["name"].name, settings["fallbackIntent"].value is True
        values = values_in(language) if any(phrase["isTemplate"] for phrase in phrases) else {}
        examples = []
        for phrase in phrases.objects():
            text = _text(phrase, values, reading)
            examples.append(Example(str(file), phrase.number, text, name, ood, language=language))
        if examples:
            reading.files.append(str(file))
        contexts = frozenset(context.text.casefold() for context in settings["contexts"])
        intents.append(Intent(name, examples, values, contexts, has_negative_priority(settings)))
    return examples_of(intents, agent)


def _text(phrase: Node, values: SlotValues, reading: Reading) -> str:
    def marked(slot: re.Match[str]) -> str:
        return placeholder(slot["slot"], slot["entity"], values, reading)

    text = joined_text(phrase["data"])
    return without_markup(text, _TEMPLATE_SLOT, marked) if phrase["isTemplate"] else text


def _values(entities: DataFile | None, language: str) -> SlotValues:
    """The words of each entity. A regular expression or a composite entity has none."""
    if entities is None:
        return {}
    values = {}
    for file in entities.json_files():
        if not _ENTRIES_FILE.fullmatch(file.name) and not file.root["isRegexp"]:
            listed = entities.child(f"{file.name[: -len('.json')]}_entries_{language}.json")
            words = with_synonyms((listed.root if listed else file.root["entries"]).objects())
            values[file.root["name"].name] = [word for word in words if "@" not in word]
    return values
