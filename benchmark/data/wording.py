"""The tidier that suits some training rows."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import fields, replace
from functools import cache
from itertools import compress
from typing import Any

from benchmark.core import paths, yamlfile
from benchmark.core.text import canonical
from benchmark.methods.courtesy import Courtesy, has_phrase, trimmed
from benchmark.methods.sentence_kinds import SentenceKinds
from benchmark.methods.tidier import Tidier, beyond_ascii, phrase_key
from benchmark.sources.corpus import Rows
from benchmark.sources.languages import ENGLISH, languages_of

_PLACES = ("opening", "closing", "either_end", "set_off")
_NOT_QUOTED = r"(?!\W{0,3}\p{Quotation_Mark}\W*$)"
_NO_TITLE = r"(?! ?(?-i:\p{Lu}\p{Ll}))"
_AFTER_THREE_WORDS = r"(?<=(?:\S+\s+|[\p{Han}\p{Hiragana}\p{Katakana}]){3})"


def tidier_for(train: Rows) -> Tidier:
    """Build a tidier from the wording of English and of the rows' languages.

    It keeps any phrase without which the rows of two intents would read alike.
    """
    texts = sorted(train.texts)
    languages = {ENGLISH, *languages_of(texts)}
    wordings = [wording for language, wording in _wordings().items() if language in languages]
    phrases = {place: _phrases(wordings, place) for place in _PLACES}
    tidier = Tidier(
        _courtesy(phrases),
        _words(wordings, "fragments"),
        _words(wordings, "fillers"),
        answers=_phrases(wordings, "answers"),
        alphabet=_alphabet(texts),
        mail_languages=sorted(languages),
        kinds=SentenceKinds(*(_phrases(wordings, kind.name) for kind in fields(SentenceKinds))),
    )
    if any(tidier.courtesy.is_all_of(trimmed(text)) for text in texts):
        tidier = replace(tidier, small_talk=_words(wordings, "small_talk"))

    while True:
        tidied = [tidier.tidied(text) for text in train.texts]
        confused = _made_alike(train, tidied)
        answers = _absent_from(confused, tidier.answers)
        harmless = {place: _absent_from(confused, phrases[place]) for place in _PLACES}
        if answers != tidier.answers:
            tidier = replace(tidier, answers=answers)
        elif harmless != phrases:
            phrases, tidier = harmless, replace(tidier, courtesy=_courtesy(harmless))
        else:
            break

    rejected = compress(tidied, tidier.are_fragments(tidied) | tidier.are_foreign(tidied))
    return replace(tidier, spared=sorted(set(map(phrase_key, rejected))))


def _courtesy(phrases: Mapping[str, Sequence[str]]) -> Courtesy:
    """Patterns that never take a phrase out of a quotation.

    Unless punctuation sets a phrase off, they also keep it in a title, and after under three words.
    """
    opening, closing, either_end, set_off = (
        [f"(?:{phrase}){_NOT_QUOTED}" for phrase in phrases[place]] for place in _PLACES
    )
    closing_a_sentence = [_AFTER_THREE_WORDS + phrase for phrase in closing]
    return Courtesy(
        opening=[phrase + _NO_TITLE for phrase in opening + either_end],
        closing=[_NO_TITLE + phrase for phrase in closing_a_sentence + either_end],
        set_off=opening + closing + either_end + set_off,
    )


def _made_alike(train: Rows, tidied: Sequence[str]) -> list[str]:
    """The texts that lose words, and then read like a row of another intent."""
    readings = [canonical(text) for text in tidied]
    intents_of: defaultdict[str, set[str]] = defaultdict(set)
    for reading, intent in zip(readings, train.intents, strict=True):
        intents_of[reading].add(intent)
    return [
        text
        for text, reading in zip(train.texts, readings, strict=True)
        if len(intents_of[reading]) > 1 and canonical(text) != reading
    ]


def _absent_from(texts: Sequence[str], phrases: Sequence[str]) -> list[str]:
    return [phrase for phrase in phrases if not any(has_phrase(text, phrase) for text in texts)]


def _alphabet(texts: Sequence[str]) -> str:
    """A letter that one sentence alone has is left out, since it may be a private word."""
    sentences = set(map(canonical, texts))
    counts = Counter(character for text in sentences for character in beyond_ascii(text))
    shared = {character for character, count in counts.items() if count > 1}
    emoji = {symbol for text in texts for symbol in beyond_ascii(text) if not symbol.isalnum()}
    return "".join(sorted(shared | emoji))


def _phrases(wordings: Sequence[dict[str, Any]], kind: str) -> list[str]:
    return [phrase for wording in wordings for phrase in wording.get(kind, [])]


def _words(wordings: Sequence[dict[str, Any]], kind: str) -> list[str]:
    found = (word for wording in wordings if kind in wording for word in wording[kind].split(","))
    return sorted(set(map(canonical, found)))


@cache
def _wordings() -> dict[str, dict[str, Any]]:
    return dict(yamlfile.load(paths.DATA / "wording.yaml"))
