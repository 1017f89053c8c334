"""LUIS's patterns, such as `[please] (hire|rent) a {bike}`, as the phrases that they match."""

import re
from collections.abc import Iterator

from benchmark.sources.formats._slots import SlotValues, placeholder
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import Example, Reading, distinct
from benchmark.sources.values import Unreadable

_INNERMOST = re.compile(
    r"(?<!\\)\[(?P<optional>[^\[\]]*)(?<!\\)\]|(?<!\\)\((?P<choices>[^()]*\|[^()]*)(?<!\\)\)"
)
_ENTITY = re.compile(r"(?<!\\)\{\s*@?\s*(?P<entity>[^{}:=]+)(?::(?P<role>[^{}=]+))?\}")
_ESCAPE = re.compile(r"\\([\[\](){}|^\\])")
_WAYS = 4
_DEEPEST = 5


def is_pattern(text: str) -> bool:
    """Whether a line of a .lu file is a pattern, and no plain utterance."""
    return len(text) <= MAX_CHARACTERS and bool(_INNERMOST.search(text) or _ENTITY.search(text))


def unescaped(text: str) -> str:
    """A text without the backslashes that make its brackets plain."""
    return _ESCAPE.sub(r"\1", text)


def phrases(pattern: Example, values: SlotValues, reading: Reading) -> Iterator[Example]:
    """A few ways to say a pattern, with and without what is optional, and with its choices."""

    def marked(slot: re.Match[str]) -> str:
        entity = slot["entity"].strip()
        return placeholder(entity, entity, values, reading)

    if isinstance(pattern.text, Unreadable) or len(pattern.text) > MAX_CHARACTERS:
        yield pattern  # to be refused
        return
    ways = [_one_way(pattern.text.strip().strip("^"), turn) for turn in range(_WAYS)]
    for way in distinct(filter(None, ways)) or [""]:
        yield pattern._replace(text=unescaped(_ENTITY.sub(marked, way)), template=pattern.text)


def _one_way(text: str, turn: int) -> str:
    def chosen(group: re.Match[str]) -> str:
        if group["choices"] is not None:
            choices = group["choices"].split("|")
            return choices[turn % len(choices)].strip()
        return group["optional"] if turn in (0, _WAYS - 1) else ""

    for _ in range(_DEEPEST):
        text = _INNERMOST.sub(chosen, text)
    return " ".join(text.split())
