"""A corpus of NLP.js: a `locale`, `data` and `entities`, at the top or in each of `domains`."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import as_cell
from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._shapes import any_has, items, members, name_in, objects
from benchmark.sources.formats._slots import SlotValues, spellings
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import DataFile, Example, Format, at, distinct

_PARTS = {"utterances": "train", "tests": "test"}
_CHOICES = re.compile(r"\[([^\[\]]*)\]")
_MOST_WAYS = 32


def _recognises(source: DataFile) -> bool:
    if any_has(source.value("domains"), "data"):
        return any_has(source.value("domains"), "locale")
    is_named = source.value("locale") or source.value("name")
    return bool(is_named) and all(
        any_has(source.value("data"), k) for k in ("intent", "utterances")
    )


def _read(source: DataFile) -> Iterator[Example]:
    shared = _values(source.content, str(source))
    intents = list(_intents(source.content, shared, str(source)))
    for number, domain in objects(source.value("domains"), f"{source} (domains)"):
        place = f"{source}, domain {number}"
        intents += _intents(domain, shared | _values(domain, place), place)
    return examples_of(intents, source)


def _intents(corpus: dict[str, Any], values: SlotValues, place: str) -> Iterator[Intent]:
    language = as_cell(corpus.get("locale"))
    for number, entry in objects(corpus.get("data"), f"{place} (data)"):
        name = name_in(entry, "intent", f"{place}, intent {number}")
        if not entry.keys() & _PARTS:
            raise InputError(f"{place} ({name}): expected `utterances`")
        examples = []
        for key, part in _PARTS.items():
            where = f"{place} ({name}, {key})"
            for row, text in items(entry.get(key), where):
                written = Example(where, row, as_cell(text), name, part=part, language=language)
                examples += _ways(written)
        yield Intent(name, examples, values)


def _ways(written: Example) -> list[Example]:
    """Each way to say `[hire|rent] a [bike|cycle]`. Past a limit, the choices take turns."""
    pieces = _CHOICES.split(written.text)
    if len(pieces) == 1 or len(written.text) > MAX_CHARACTERS:
        return [written]
    choices = [piece.split("|") if place % 2 else [piece] for place, piece in enumerate(pieces)]
    ways: Iterable[Iterable[str]] = product(*choices)
    if math.prod(map(len, choices)) > _MOST_WAYS:
        ways = ([words[turn % len(words)] for words in choices] for turn in range(_MOST_WAYS))
    texts = distinct(filter(None, (" ".join("".join(way).split()) for way in ways)))
    return [written._replace(text=text, template=written.text) for text in texts or [""]]


def _values(corpus: dict[str, Any], place: str) -> SlotValues:
    """An option's name is an identifier, and only its texts are what people say."""
    values = {}
    for name, entity in members(corpus.get("entities"), f"{place} (entities)").items():
        where = f"{place} (entity {name})"
        options = members(at(entity, "options"), where).values()
        entries = [(None, [texts] if isinstance(texts, str) else texts) for texts in options]
        values[name] = spellings(entries, where)
    return values


FORMAT = Format("NLP.js", (".json",), _read, _recognises)
