"""What an encoder with `tidy: true` does to a text before it reads it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np
import regex

from benchmark.core import files
from benchmark.core.features import Array
from benchmark.core.spec import content_key
from benchmark.core.text import canonical
from benchmark.methods import mail
from benchmark.methods.courtesy import WORD, Courtesy, trimmed
from benchmark.methods.sentence_kinds import SentenceKinds

VERSION = 2
"""A part of the key of each encoder that tidies. Raise it if any text would be tidied otherwise."""

_ONLY_MARKS = regex.compile(r"[\p{P}\p{Sm}\p{Sc}\p{Sk}\s]+")
_BEYOND_ASCII = regex.compile(
    r"[^\p{ASCII}\p{P}\p{M}\p{Z}\p{Cf}\p{Sk}]|\p{Extended_Pictographic}|\p{Enclosing_Mark}"
)


@dataclass(frozen=True)
class Tidier:
    """Drops a text's courtesy and an e-mail's thread, and tells a fragment from a query."""

    courtesy: Courtesy
    fragments: Sequence[str]
    """Function words that are no query when they stand alone."""
    fillers: Sequence[str]
    spared: Sequence[str] = ()
    """The `phrase_key` of each training phrase that is neither shortened nor rejected."""
    answers: Sequence[str] = ()
    """Regular expressions for a polite yes or no, which is read as their first group."""
    small_talk: Sequence[str] = ()
    """Words that ask for nothing. There are none unless courtesy is one of the intents."""
    alphabet: str | None = None
    """The training rows' letters and emoji beyond ASCII. With None, no text is foreign."""
    mail_languages: Sequence[str] = ()
    """The languages of the e-mail headers to look for. With none, an e-mail is read whole."""
    kinds: SentenceKinds = field(default_factory=SentenceKinds)

    def tidied(self, text: str) -> str:
        """Drop the courtesy, unless that is what the text says, as in `wow, thanks`."""
        if self.mail_languages and "\n" in text.strip():
            text = self._request_in(text)
        if self.spared and phrase_key(text) in self.spared:
            return text
        for answer in self._answers:
            if found := answer.fullmatch(trimmed(text)):
                return found[1]
        shortened = self.courtesy.dropped_from(text)
        return trimmed(text) if self._says_little(shortened) else shortened

    def are_fragments(self, tidied: Sequence[str]) -> Array:
        """For each text, whether it is a lone function word or mark, and no training phrase."""
        return np.array([self._is_fragment(text) for text in tidied], bool)

    def are_foreign(self, tidied: Sequence[str]) -> Array:
        """For each text, whether most of its letters and emoji beyond ASCII are new."""
        return np.array([self._is_foreign(text) for text in tidied], bool)

    def save(self, path: Path) -> None:
        files.write(path, json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> "Tidier":
        saved = json.loads(path.read_bytes())
        courtesy, kinds = Courtesy(**saved.pop("courtesy")), SentenceKinds(**saved.pop("kinds", {}))
        return cls(courtesy, **saved, kinds=kinds)

    def _request_in(self, text: str) -> str:
        """Drop an e-mail's thread, and its signature unless only a greeting would be left."""
        message, signature = mail.parts_of(text, self.mail_languages)
        if not WORD.search(message) or self.courtesy.is_all_of(trimmed(message)):
            message = f"{message}\n{signature}".strip()
        return message or text

    def _says_little(self, text: str) -> bool:
        """Whether it is a fragment, or small talk with one other word at most."""
        plain = canonical(text)
        rest = " ".join(word for word in plain.split() if word not in self.fillers)
        if not rest or rest in self.fragments:
            return True
        if not self.small_talk:
            return False
        words = WORD.findall(plain)
        is_small_talk = [word in self.small_talk or word in self.fillers for word in words]
        return any(is_small_talk) and is_small_talk.count(False) <= 1

    def _is_foreign(self, text: str) -> bool:
        if self.alphabet is None:
            return False
        characters = beyond_ascii(text)
        new = sum(character not in self.alphabet for character in characters)
        return new > len(characters) / 2 and phrase_key(text) not in self.spared

    def _is_fragment(self, text: str) -> bool:
        is_empty = canonical(text) in self.fragments or _ONLY_MARKS.fullmatch(text)
        return bool(is_empty) and phrase_key(text) not in self.spared

    @cached_property
    def _answers(self) -> list[regex.Pattern[str]]:
        return [regex.compile(answer, regex.IGNORECASE) for answer in self.answers]


def beyond_ascii(text: str) -> set[str]:
    """The letters and emoji that an encoder may have no token for, without marks or skin tones."""
    return set(_BEYOND_ASCII.findall(text.casefold()))


def phrase_key(text: str) -> str:
    """Hash a phrase, so that a saved tidier gives away no training sentence."""
    return content_key(canonical(text))
