"""What a detector must not learn of private rows, since it could be read back from its folder.

A log's rows are always private. Under `--no-sentences` all rows are.
"""

from collections import Counter
from dataclasses import replace

import numpy as np
import regex

from benchmark.core.errors import InputError
from benchmark.core.identifiers import text_without_identifiers
from benchmark.core.text import canonical
from benchmark.data.split import Split
from benchmark.sources.corpus import Rows

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}]|[^\W\p{Han}\p{Hiragana}]+")
MOST_LOST = 0.9
"""Private sentences that would lose more than this share of their letters are refused."""


def as_learned(split: Split, stores_words: bool = False) -> Split:
    """The split as an encoder may learn it, with the log's rows after the bot's own.

    Private rows lose their identifiers. An encoder that stores words learns none from a log, where
    a customer may repeat a name, and none that only one private sentence of the bot has.
    """
    if not split.is_private and split.log is None:
        return split
    train, out_of_scope = split.train, split.out_of_scope
    public_train, public_out_of_scope = len(train), len(out_of_scope)
    if split.is_private:
        train, out_of_scope = without_identifiers(train), without_identifiers(out_of_scope)
        public_train = public_out_of_scope = 0
    if split.log is not None:
        log = without_identifiers(split.log)
        log = log.take(np.array(list(map(bool, log.texts)), bool))
        train = train.joined(log.take(log.among(split.classes)))
        out_of_scope = out_of_scope.joined(log.take(~log.among(split.classes)))
    if stores_words:
        phrases = train.texts[: len(split.train)]
        kept = _shared_words(phrases) if split.is_private else set().union(*map(_words, phrases))
        train = _with_only(kept, train, public_train)
        kept |= _shared_words(out_of_scope.texts)  # these rows are read, but add to no vocabulary
        out_of_scope = _with_only(kept, out_of_scope, public_out_of_scope)
        if split.is_private:
            _check_enough_is_left(train.texts[: len(phrases)], phrases)
    return replace(split, train=train, out_of_scope=out_of_scope, log=None)


def without_identifiers(rows: Rows) -> Rows:
    """The same rows, without e-mail addresses and numbers."""
    return replace(rows, pool=tuple(map(text_without_identifiers, rows.pool)))


def _shared_words(texts: list[str]) -> set[str]:
    """The words that several sentences have. Copies of a sentence count once."""
    sentences = {canonical(text): text for text in texts}.values()
    counts = Counter(word for text in sentences for word in _words(text))
    return {word for word, count in counts.items() if count > 1}


def _with_only(words: set[str], rows: Rows, public: int) -> Rows:
    """Cut all but the first `public` rows down to these words."""

    def if_kept(word: regex.Match[str]) -> str:
        return word[0] if word[0].casefold() in words else " "

    texts = rows.texts
    texts[public:] = [_WORD.sub(if_kept, text) for text in texts[public:]]
    return Rows.of(texts, list(rows.intents), rows.source, list(rows.numbers))


def _check_enough_is_left(left: list[str], whole: list[str]) -> None:
    if _letters(left) < (1 - MOST_LOST) * _letters(whole):
        raise InputError(
            "--no-sentences keeps only the words that several sentences share, and nearly all here "
            "stand in one alone. Add sentences, keep them, or take an encoder that stores no "
            "words, such as with --only 'encoder=MiniLM + projection'"
        )


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))


def _letters(texts: list[str]) -> int:
    return sum(letter.isalpha() for text in texts for letter in text)
