"""What an encoder with `tidy: true` does to a text before it reads it."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import regex

from benchmark.core import files
from benchmark.core.features import Array
from benchmark.core.spec import content_key
from benchmark.core.text import canonical
from benchmark.methods.courtesy import Courtesy, trimmed

VERSION = 1
"""A part of the key of each encoder that tidies. Raise it if any text would be tidied otherwise."""

_ONLY_MARKS = regex.compile(r"[\p{P}\p{Sm}\p{Sc}\p{Sk}\s]+")


@dataclass(frozen=True)
class Tidier:
    """Drops a text's courtesy, and tells a fragment such as `the` or `?` from a query."""

    courtesy: Courtesy
    fragments: Sequence[str]
    fillers: Sequence[str]
    spared: Sequence[str] = ()
    """The `phrase_key` of each training phrase that is neither shortened nor rejected."""

    def tidied(self, text: str) -> str:
        """Without its courtesy, unless that is what the text says, as in `wow, thanks`."""
        if self.spared and phrase_key(text) in self._spared:
            return text
        shortened = self.courtesy.dropped_from(text)
        rest = " ".join(word for word in canonical(shortened).split() if word not in self._fillers)
        return shortened if rest and rest not in self._fragments else trimmed(text)

    def are_fragments(self, tidied: Sequence[str]) -> Array:
        """For each text, whether it is a lone function word or mark, and no training phrase."""
        return np.array([self._is_fragment(text) for text in tidied], bool)

    def save(self, path: Path) -> None:
        files.write(path, json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> "Tidier":
        saved = json.loads(path.read_bytes())
        return cls(Courtesy(**saved.pop("courtesy")), **saved)

    def _is_fragment(self, text: str) -> bool:
        is_empty = canonical(text) in self._fragments or _ONLY_MARKS.fullmatch(text)
        return bool(is_empty) and phrase_key(text) not in self._spared

    @cached_property
    def _spared(self) -> frozenset[str]:
        return frozenset(self.spared)

    @cached_property
    def _fragments(self) -> frozenset[str]:
        return frozenset(self.fragments)

    @cached_property
    def _fillers(self) -> frozenset[str]:
        return frozenset(self.fillers)


def phrase_key(text: str) -> str:
    """A hash, so that a detector that leaves its sentences out holds none here."""
    return content_key(canonical(text))
