"""What a detector that leaves its sentences out must not learn, since it could be read back."""

from collections import Counter
from dataclasses import replace

import regex

from benchmark.core.errors import InputError
from benchmark.core.text import canonical
from benchmark.sources.corpus import OOD, Rows

_IDENTIFIER = regex.compile(r"\w@\w|(?:\d\D*){3}")
_SPACED_WORD = regex.compile(
    r"[\S--[[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]--\d]]+", regex.V1
)
"""It ends at a space, or at a letter of a script that is written without spaces."""
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}]|[^\W\p{Han}\p{Hiragana}]+")
MOST_LOST = 0.9
"""Without more of their letters than this, the sentences would teach nothing."""


def without_identifiers(rows: Rows) -> Rows:
    """The same rows, with `text_without_identifiers` as their texts."""
    return replace(rows, pool=tuple(map(text_without_identifiers, rows.pool)))


def text_without_identifiers(text: str) -> str:
    """Without e-mail addresses, and without any word that has three digits or more."""
    kept = _SPACED_WORD.sub(lambda word: " " if _IDENTIFIER.search(word[0]) else word[0], text)
    return " ".join(kept.split())


def without_rare_words(rows: Rows) -> Rows:
    """Without the words that only one sentence has. Copies of a sentence count once."""
    texts = rows.texts
    sentences = {canonical(text): text for text in texts}.values()
    counts = Counter(word for text in sentences for word in set(_WORD.findall(text.casefold())))

    def if_shared(word: regex.Match[str]) -> str:
        return word[0] if counts[word[0].casefold()] > 1 else " "

    kept = [_WORD.sub(if_shared, text) for text in texts]
    if _letters(kept) < (1 - MOST_LOST) * _letters(texts):
        raise InputError(
            "--no-sentences keeps only the words that several sentences share, and nearly all here "
            "stand in one alone. Add sentences, keep them, or take an encoder that stores no "
            "words, such as with --only 'encoder=MiniLM + projection'"
        )
    return Rows.of(kept, list(rows.intents), rows.source, list(rows.numbers))


def without_own_words(rows: Rows, train: Rows) -> Rows:
    """With each out-of-scope row cut down to the words that the training rows have."""
    known = {word for text in train.texts for word in _WORD.findall(text.casefold())}

    def if_known(word: regex.Match[str]) -> str:
        return word[0] if word[0].casefold() in known else " "

    pairs = zip(rows.texts, rows.intents, strict=True)
    kept = [_WORD.sub(if_known, text) if intent == OOD else text for text, intent in pairs]
    return Rows.of(kept, list(rows.intents), rows.source, list(rows.numbers))


def _letters(texts: list[str]) -> int:
    return sum(letter.isalpha() for text in texts for letter in text)
