"""The tidier that suits some training rows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields, replace
from functools import cache
from typing import Any

from benchmark.core import paths, yamlfile
from benchmark.core.text import canonical
from benchmark.data.corpus import Rows
from benchmark.data.languages import ENGLISH, languages_of
from benchmark.methods.courtesy import Courtesy
from benchmark.methods.tidier import Tidier, phrase_key

LONGEST_SPARED = 3
"""In words. A longer text under two intents is a slip of the labels, whatever its courtesy."""


def tidier_for(train: Rows) -> Tidier:
    """It knows the wording of English and of the rows' languages, and spares their own phrases."""
    languages = {ENGLISH, *languages_of(train.texts)}
    wordings = [wording for language, wording in _wordings().items() if language in languages]
    phrases = {
        place.name: [phrase for wording in wordings for phrase in wording.get(place.name, [])]
        for place in fields(Courtesy)
    }
    tidier = Tidier(
        Courtesy(**phrases), _listed(wordings, "fragments"), _listed(wordings, "fillers")
    )
    return replace(tidier, spared=sorted(map(phrase_key, _phrases_to_spare(tidier, train))))


def _listed(wordings: Sequence[dict[str, Any]], kind: str) -> list[str]:
    found = (own for wording in wordings if kind in wording for own in wording[kind].split(","))
    return sorted(set(map(canonical, found)))


def _phrases_to_spare(tidier: Tidier, train: Rows) -> set[str]:
    """The fragments among the rows, and the short rows that only courtesy gives their intent."""
    tidied = [tidier.tidied(text) for text in train.texts]
    shortened = [canonical(text) for text in tidied]
    intents_of: defaultdict[str, set[str]] = defaultdict(set)
    for short, intent in zip(shortened, train.intents, strict=True):
        intents_of[short].add(intent)

    spared = set()
    rows = zip(map(canonical, train.texts), shortened, tidier.are_fragments(tidied), strict=True)
    for whole, short, is_fragment in rows:
        collides = whole != short and len(intents_of[short]) > 1
        if is_fragment or (collides and len(short.split()) <= LONGEST_SPARED):
            spared.add(whole)
    return spared


@cache
def _wordings() -> dict[str, dict[str, Any]]:
    return dict(yamlfile.load(paths.DATA / "wording.yaml"))
