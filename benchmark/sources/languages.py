"""Which languages some texts are written in."""

from collections import Counter
from collections.abc import Sequence
from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from benchmark.sources.source import sample_of

ENGLISH = "en"
SAMPLE = 1000
LEAST_PROBABILITY = 0.5
"""A text votes for its likeliest language only above this. Most texts of two words have no vote."""
FEWEST_VOTES = 4
LEAST_SHARE = 0.04
"""A language needs this share of the votes. On seven English sets, no other one reached 1%."""
_TAKEN_FOR_ENGLISH = {"pcm", "zxx"}
"""Nigerian Pidgin, which short English texts are mistaken for, and texts of no language."""


def languages_of(texts: Sequence[str]) -> tuple[str, ...]:
    """Return the ISO 639 code of the texts read as one, then any that enough single texts have."""
    sample = [text.lower() for text in sample_of(texts, SAMPLE)]
    guesses = map(_guess, sample)
    votes = Counter(language for language, chance in guesses if chance > LEAST_PROBABILITY)
    enough = max(FEWEST_VOTES, LEAST_SHARE * votes.total())
    main, chance = _guess(" ".join(sample))
    found = [main] if chance > LEAST_PROBABILITY else []
    found += [language for language, count in votes.most_common() if count >= enough]
    return tuple(dict.fromkeys(found)) or (ENGLISH,)


def is_english(text: str) -> bool:
    """Whether English is a text's likeliest language. One with no letters passes for English."""
    return not any(map(str.isalpha, text)) or _guess(" ".join(text.lower().split()))[0] == ENGLISH


def _guess(text: str) -> tuple[str, float]:
    language, chance = _identifier().classify(text)
    return ENGLISH if language in _TAKEN_FOR_ENGLISH else language, chance


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
