"""What the readers of JSON and YAML share: finding values of the expected shape, and markup."""

import re
from collections.abc import Callable
from typing import Any

from benchmark.core.errors import InputError
from benchmark.sources.columns import Unreadable, as_cell
from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.source import at


def items(value: Any, place: object) -> list[tuple[int, Any]]:
    """The numbered items of a list. One that is absent is empty."""
    if value is not None and not isinstance(value, list):
        raise InputError(f"{place}: expected a list")
    return list(enumerate(value or [], 1))


def objects(value: Any, place: object) -> list[tuple[int, dict[str, Any]]]:
    """The numbered objects of a list."""
    numbered = items(value, place)
    for number, item in numbered:
        if not isinstance(item, dict):
            raise InputError(f"{place}, row {number}: expected an object")
    return numbered


def members(value: Any, place: object) -> dict[str, Any]:
    """The members of an object. One that is absent is empty."""
    if value and not isinstance(value, dict):
        raise InputError(f"{place}: expected an object")
    return value or {}


def name_in(value: Any, key: str, place: object) -> str:
    """The name that an object must have under a key."""
    name = as_cell(at(value, key))
    if isinstance(name, Unreadable) or not name.strip():
        raise InputError(f"{place}: expected an object with a name under `{key}`")
    return name


def is_negative(value: Any) -> bool:
    """Whether a value is a number below zero, even one that is written as a text."""
    return bool(re.fullmatch(r"-[1-9]\d*", as_cell(value)))


def any_has(value: Any, key: str) -> bool:
    """Whether a value is a list in which some object has a key."""
    return isinstance(value, list) and any(isinstance(item, dict) and key in item for item in value)


def text_of(item: Any) -> str:
    """An utterance that is written by itself, or as an object with a `text`."""
    return as_cell(item.get("text") if isinstance(item, dict) else item)


def joined_text(pieces: Any, place: object) -> str:
    """An utterance that is cut into pieces at its entities."""
    texts = [piece.get("text", "") for _, piece in objects(pieces, place)]
    if not all(isinstance(text, str) for text in texts):
        raise InputError(f"{place}: each piece of an utterance needs a `text`")
    return "".join(texts)


def without_markup(
    text: str, markup: re.Pattern[str], words: str | Callable[[re.Match[str]], str] = r"\1"
) -> str:
    """A text with each annotation replaced by its words. One far too long is left to be refused."""
    if len(text) > 2 * MAX_CHARACTERS or not markup.search(text):
        return text
    return markup.sub(words, text)
