"""Ways in which users type a query without changing what they ask. All wording is model-written."""

from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Literal

from benchmark.sources.corpus import Rows

Perturbation = Literal["none", "courtesy", "typos", "case"]

GREETINGS = ("Hi, ", "Hello! ", "Good morning. ", "hey there, ", "Sorry, ", "Hi folks, so ", "")
SIGN_OFFS = (", thanks", ". Thank you so much!", " please", ". Cheers", ". You're a star", "")
"""The default detector's lists lack the `so` of one greeting, and `You're a star`."""
SHORTEST_MISTYPED = 4
TYPO_RATE = 0.2


def perturbed(rows: Rows, kind: Perturbation, seed: int) -> Rows:
    """The rows with other texts. A text's change depends on the seed and on that text alone."""
    if kind == "none":
        return rows
    texts = [_CHANGES[kind](text, Random(f"{seed} {text}")) for text in rows.texts]
    changed = Rows.of(texts, list(rows.intents), rows.source)
    return replace(changed, numbers=rows.numbers)


def _with_courtesy(text: str, random: Random) -> str:
    frames = [(start, end) for start in GREETINGS for end in SIGN_OFFS if start or end]
    greeting, sign_off = random.choice(frames)
    return f"{greeting}{text}{sign_off}"


def _with_typos(text: str, random: Random) -> str:
    """One word in five of four letters or more gets a typo, and at least one does."""
    words = text.split()
    long = [place for place, word in enumerate(words) if len(word) >= SHORTEST_MISTYPED]
    count = min(len(long), max(1, round(TYPO_RATE * len(long))))
    for place in random.sample(long, count):
        words[place] = _mistyped(words[place], random)
    return " ".join(words)


def _mistyped(word: str, random: Random) -> str:
    at = random.randrange(1, len(word) - 1)
    start, letter, following, end = word[:at], word[at], word[at + 1], word[at + 2 :]
    dropped, doubled, swapped = following, letter + letter + following, following + letter
    return start + random.choice([dropped, doubled, swapped]) + end


def _in_another_case(text: str, random: Random) -> str:
    return random.choice([text.upper(), text.title(), text.capitalize()])


_CHANGES: dict[str, Callable[[str, Random], str]] = {
    "courtesy": _with_courtesy,
    "typos": _with_typos,
    "case": _in_another_case,
}
