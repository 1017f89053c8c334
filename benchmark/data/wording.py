"""The tidier that suits some training rows."""

from collections import defaultdict
from dataclasses import fields, replace
from functools import cache
from typing import Any

from benchmark.core import paths, yamlfile
from benchmark.core.text import canonical
from benchmark.data.corpus import Rows
from benchmark.data.languages import ENGLISH, languages_of
from benchmark.methods.courtesy import Courtesy
from benchmark.methods.tidier import Tidier


def tidier_for(train: Rows) -> Tidier:
    """It knows the wording of English and of the rows' languages, and spares their own phrases."""
    languages = {ENGLISH, *languages_of(train.texts)}
    wordings = [wording for language, wording in _wordings().items() if language in languages]
    phrases = {
        place.name: [phrase for wording in wordings for phrase in wording.get(place.name, [])]
        for place in fields(Courtesy)
    }
    fragments = {canonical(own) for wording in wordings for own in wording["fragments"].split(",")}
    tidier = Tidier(Courtesy(**phrases), sorted(fragments))
    return replace(tidier, as_written=_phrases_to_spare(tidier, train))


def _phrases_to_spare(tidier: Tidier, train: Rows) -> list[str]:
    """The fragments among the rows, and the rows that only courtesy tells from another intent's."""
    tidied = [tidier.tidied(text) for text in train.texts]
    shortened = [canonical(text) for text in tidied]
    intents_of: defaultdict[str, set[str]] = defaultdict(set)
    for short, intent in zip(shortened, train.intents, strict=True):
        intents_of[short].add(intent)

    spared = set()
    rows = zip(train.texts, shortened, tidier.are_fragments(tidied), strict=True)
    for text, short, is_fragment in rows:
        if is_fragment:
            spared.add(short)
        if len(intents_of[short]) > 1 and canonical(text) != short:
            spared.add(canonical(text))
    return sorted(spared)


@cache
def _wordings() -> dict[str, dict[str, Any]]:
    return dict(yamlfile.load(paths.DATA / "wording.yaml"))
