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
from benchmark.core.text import canonical
from benchmark.methods.courtesy import Courtesy

VERSION = 1
"""A part of the key of each encoder that tidies. Raise it if any text would be tidied otherwise."""

_ONLY_MARKS = regex.compile(r"[\p{P}\p{Sm}\p{Sc}\p{Sk}\s]+")


@dataclass(frozen=True)
class Tidier:
    """Drops a text's courtesy, and tells a fragment such as `the` or `?` from a query."""

    courtesy: Courtesy
    fragments: Sequence[str]
    as_written: Sequence[str] = ()
    """Training phrases that are neither shortened nor rejected, in canonical form."""

    def tidied(self, text: str) -> str:
        if self.as_written and canonical(text) in self._as_written:
            return text
        return self.courtesy.dropped_from(text)

    def are_fragments(self, tidied: Sequence[str]) -> Array:
        """For each text, whether it is a lone function word or mark, and no training phrase."""
        return np.array([self._is_fragment(text) for text in tidied], bool)

    def save(self, path: Path) -> None:
        files.write(path, json.dumps(asdict(self), indent=1))

    @classmethod
    def load(cls, path: Path) -> "Tidier":
        saved = json.loads(path.read_bytes())
        return cls(Courtesy(**saved["courtesy"]), saved["fragments"], saved["as_written"])

    def _is_fragment(self, text: str) -> bool:
        words = canonical(text)
        if words in self._as_written:
            return False
        return words in self._fragments or bool(_ONLY_MARKS.fullmatch(text))

    @cached_property
    def _as_written(self) -> frozenset[str]:
        return frozenset(self.as_written)

    @cached_property
    def _fragments(self) -> frozenset[str]:
        return frozenset(self.fragments)
