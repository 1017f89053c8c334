"""Values for a placeholder that has none, where its name leaves no doubt about their kind."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, takewhile

import regex

from benchmark.core import paths, yamlfile

_WORD = regex.compile(r"\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+")
_PLATFORM = regex.compile(r"^@?(sys[.-](geo-)?|amazon\.|snips/|builtin\.)", regex.IGNORECASE)
_PREPOSITIONS = ("to", "of", "from", "for", "in", "per")


@dataclass(frozen=True)
class Kind:
    """One entry of data/placeholders.yaml, which describes the fields."""

    endings: list[str]
    names: list[str]
    values: list[str]
    is_english: bool = False

    @cached_property
    def in_any_language(self) -> list[str]:
        """The values that are no English words."""
        if not self.is_english:
            return self.values
        return [value for value in self.values if not any(map(str.islower, value))]


def words_of(name: str) -> list[str]:
    """A name's words, without a platform's prefix such as `sys.geo-`."""
    return [word.lower() for word in _WORD.findall(_PLATFORM.sub("", name))]


@lru_cache(maxsize=1000)
def kind_of(name: str) -> Kind | None:
    """The kind that a name or, failing that, its ending gives. `from_date` is a date."""
    words = words_of(name)
    # `amount_to_pay` is an amount.
    words = words[:1] + list(takewhile(lambda word: word not in _PREPOSITIONS, words[1:]))
    whole = "".join(words[1:] if words and words[0] in _PREPOSITIONS else words)
    spellings = {whole, whole.removesuffix("name")}
    endings = ["".join(words[start:]) for start in range(1, len(words))]
    by_name = (kind for kind in _kinds() if spellings & {*kind.names, *kind.endings})
    by_ending = (kind for ending in endings for kind in _kinds() if ending in kind.endings)
    return next(chain(by_name, by_ending), None)


@cache
def _kinds() -> list[Kind]:
    entries = yamlfile.load(paths.DATA / "placeholders.yaml").values()
    return [Kind(**{"endings": [], "names": []} | entry) for entry in entries]
