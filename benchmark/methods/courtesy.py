"""Dropping greetings, thanks and sign-offs from a text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import regex

MOST_DROPPED = 10
"""How many phrases one text can lose. It bounds the time that a long text takes."""
LONGEST_PHRASE = 120

_MARKS = ",.!?;:…¡¿،؟。，！？、"  # noqa: RUF001
_PAUSE = rf"(?:[{_MARKS}\n]|\s[-–—]\s)"  # noqa: RUF001
_EMOJI = r"[\p{So}\p{Sk}\ufe0f ]*"
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD_START = rf"(?:(?<![\w'’-])|(?={_UNSPACED}))"  # noqa: RUF001
_WORD_END = rf"(?:(?![\w'’-])|(?<={_UNSPACED}))"  # noqa: RUF001
WORD = regex.compile(rf"{_UNSPACED}|\w+")


@dataclass(frozen=True)
class Courtesy:
    """Regular expressions for phrases that ask for nothing, by where they are dropped."""

    opening: Sequence[str]
    closing: Sequence[str]
    set_off: Sequence[str]
    """At either end, where punctuation parts them from the rest."""
    anywhere: Sequence[str] = ()
    """Inside a sentence too. Only a stored detector of format 3 has any."""

    def dropped_from(self, text: str) -> str:
        """The text without courtesy or outer punctuation. Courtesy that is all of it stays."""
        text = trimmed(text)
        for _ in range(MOST_DROPPED):
            if self.is_all_of(text):
                break
            shorter = next(filter(WORD.search, self._without_one(text)), None)
            if shorter is None:
                break
            text = trimmed(shorter)
        return text

    def is_all_of(self, text: str) -> bool:
        return bool(self._whole.fullmatch(text))

    def _without_one(self, text: str) -> Iterator[str]:
        """The text without one phrase, for each place where one stands. The surest come first."""
        near_the_end = max(0, len(text) - LONGEST_PHRASE)
        if found := self._first_clause.match(text):
            yield text[found.end() :]
        for pattern in (self._last_clause, self._last_words):
            if found := pattern.search(text, near_the_end):
                yield text[: found.start()]
        if found := self._first_words.match(text):
            rest = text[found.end() :]
            if len(WORD.findall(rest)) > 1:  # one word may be a name, as in "hello Max"
                yield rest
        if found := self._inner_words.search(text):
            yield f"{text[: found.start()].rstrip(', ')} {text[found.end() :].lstrip(', ')}"

    @property
    def _any_phrase(self) -> str:
        return one_of([*self.anywhere, *self.opening, *self.closing, *self.set_off])

    @cached_property
    def _whole(self) -> regex.Pattern[str]:
        return _compiled(rf"{self._any_phrase}\W*")

    @cached_property
    def _first_clause(self) -> regex.Pattern[str]:
        return _compiled(rf"{_EMOJI}{self._any_phrase} ?{_PAUSE}")

    @cached_property
    def _last_clause(self) -> regex.Pattern[str]:
        return _compiled(rf"{_PAUSE}\s*{self._any_phrase}\W*$")

    @cached_property
    def _first_words(self) -> regex.Pattern[str]:
        return _compiled(rf"{_EMOJI}{one_of(self.opening)}{_WORD_END}")

    @cached_property
    def _last_words(self) -> regex.Pattern[str]:
        return _compiled(rf"{_WORD_START}{one_of(self.closing)}\W*$")

    @cached_property
    def _inner_words(self) -> regex.Pattern[str]:
        return _compiled(rf"{_WORD_START}{one_of(self.anywhere)}{_WORD_END}")


def has_phrase(text: str, phrase: str) -> bool:
    """Whether this regular expression matches whole words of the text."""
    return bool(_compiled(rf"{_WORD_START}(?:{phrase}){_WORD_END}").search(text))


def one_of(patterns: Sequence[str]) -> str:
    """A regular expression that matches where any of these does. With none it never matches."""
    return f"(?:{'|'.join(patterns)})" if patterns else "(*FAIL)"


def _compiled(pattern: str) -> regex.Pattern[str]:
    """Under POSIX's rules the longest phrase wins, and not the first that is listed."""
    return regex.compile(pattern, regex.IGNORECASE | regex.POSIX)


def trimmed(text: str) -> str:
    """The text without outer punctuation, unless that is all of it."""
    return text.strip(f"{_MARKS} \t\r\n") or text
