"""Utterances whose entities are marked, as plain words."""

import re
from collections.abc import Callable

from benchmark.sources.limits import MAX_CHARACTERS
from benchmark.sources.values import Node


def joined_text(pieces: Node) -> str:
    """An utterance that is cut into pieces at its entities."""
    texts = [piece.value.get("text", "") for piece in pieces.objects()]
    if not all(isinstance(text, str) for text in texts):
        raise pieces.error("each piece of an utterance needs a `text`")
    return "".join(texts)


def without_markup(
    text: str, markup: re.Pattern[str], words: str | Callable[[re.Match[str]], str] = r"\1"
) -> str:
    """A text with each annotation replaced by its words. One far too long is left to be refused."""
    if len(text) > 2 * MAX_CHARACTERS or not markup.search(text):
        return text
    return markup.sub(words, text)
