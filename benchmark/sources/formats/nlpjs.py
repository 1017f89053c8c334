"""A corpus of NLP.js: a `locale`, `data` and `entities`, at the top or in each of `domains`."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import product

from benchmark.sources.formats._intents import Intent, examples_of
from benchmark.sources.formats._slots import SlotValues, words_in
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import DataFile, Example, distinct
from benchmark.sources.values import Node

_PARTS = {"utterances": "train", "tests": "test"}
_CHOICES = re.compile(r"\[([^\[\]]*)\]")
_MOST_WAYS = 32


def recognises(source: DataFile) -> bool:
    root, data = source.root, source.root["data"]
    if root["domains"].any_has("data"):
        return root["domains"].any_has("locale")
    is_named = bool(root["locale"] or root["name"])
    return is_named and data.any_has("intent") and data.any_has("utterances")


def read(source: DataFile) -> Iterator[Example]:
    shared = _values(source.root)
    intents = list(_intents(source.root, shared, str(source)))
    for domain in source.root["domains"].objects():
        intents += _intents(domain, shared | _values(domain), f"{source}, domain {domain.number}")
    return examples_of(intents, source)


def _intents(corpus: Node, values: SlotValues, place: str) -> Iterator[Intent]:
    language = corpus["locale"].text
    for entry in corpus["data"]:
        name, examples = entry["intent"].name, []
        if not any(key in entry for key in _PARTS):
            raise entry.error("expected `utterances`")
        for key, part in _PARTS.items():
            for text in entry[key]:
                written = Example(f"{place} ({name}, {key})", text.number, text.text, name)
                examples += _ways(written._replace(part=part, language=language))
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


def _values(corpus: Node) -> SlotValues:
    """An option's name is an identifier, and only its texts are what people say."""
    values = {}
    for name, entity in corpus["entities"].members().items():
        options = entity["options"].members().values()
        values[name] = words_in(text for texts in options for text in texts.one_or_many())
    return values
