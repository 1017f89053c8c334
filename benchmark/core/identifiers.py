"""E-mail addresses and numbers, which a private text loses before anything learns from it."""

import regex

_IDENTIFIER = regex.compile(r"\w@\w|(?:\d\D*){3}")
_SPACED_WORD = regex.compile(
    r"[\S--[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]--\d]]+", regex.V1
)
"""A word. It ends at a space, or at a letter of a script that is written without spaces."""


def text_without_identifiers(text: str) -> str:
    """Drop e-mail addresses, and any word that has three digits or more."""
    kept = _SPACED_WORD.sub(lambda word: " " if _IDENTIFIER.search(word[0]) else word[0], text)
    return " ".join(kept.split())
