"""A data set in memory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from benchmark.core.features import Array
from benchmark.core.text import canonical

OOD = ""
"""The intent of a row that the data itself marks as out of scope."""
OUT_OF_SCOPE = "oos"
"""What a table of rows calls that intent."""
MOST_OOD_SETS = 20


@dataclass(frozen=True)
class Rows:
    """Some rows of one file. `index` points into `pool`, all its texts, so splits share a cache."""

    pool: tuple[str, ...]
    index: Array
    intents: Array
    numbers: Array
    """Each row's number in the file, as its user would count it."""
    source: str
    templates: Array
    """The phrase with placeholders that each row was filled in from, or else an empty string."""

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        intents: Sequence[str],
        source: str,
        numbers: Sequence[int] | None = None,
        templates: Sequence[str] | None = None,
    ) -> "Rows":
        """All the rows of a file. Without `numbers` they count from 1."""
        index = np.arange(len(texts))
        counted = index + 1 if numbers is None else np.array(numbers, int)
        filled_from = np.array(templates or [""] * len(texts), object)
        return cls(tuple(texts), index, np.array(intents, object), counted, source, filled_from)

    def __len__(self) -> int:
        return len(self.index)

    @property
    def texts(self) -> list[str]:
        """Each row's text."""
        return [self.pool[row] for row in self.index]

    def take(self, rows: Array) -> "Rows":
        """The rows that a mask or a list of positions picks."""
        return replace(
            self,
            index=self.index[rows],
            intents=self.intents[rows],
            numbers=self.numbers[rows],
            templates=self.templates[rows],
        )

    def compacted(self) -> "Rows":
        """The same rows with a pool of their own, so that no other text is encoded for them."""
        return replace(self, pool=tuple(self.texts), index=np.arange(len(self)))

    def none(self) -> "Rows":
        """No rows, of the same file."""
        return self.take(np.arange(0))

    def joined(self, other: "Rows") -> "Rows":
        """These rows, then the others."""
        shift = 0 if other.pool is self.pool else len(self.pool)
        return Rows(
            self.pool + other.pool if shift else self.pool,
            np.r_[self.index, other.index + shift],
            np.r_[self.intents, other.intents],
            np.r_[self.numbers, other.numbers],
            self.source,
            np.r_[self.templates, other.templates],
        )

    @property
    def as_written(self) -> list[str]:
        """Each row's text before any placeholder was filled."""
        return [template or text for template, text in zip(self.templates, self.texts, strict=True)]

    def copies(self) -> Array:
        """For each row, a number that it shares with its text's copies and its template's fills."""
        written = np.array(list(map(canonical, self.as_written)), object)
        return np.unique(written, return_inverse=True)[1]

    def distinct(self) -> "Rows":
        """The first of each set of copies."""
        return self.take(np.sort(np.unique(self.copies(), return_index=True)[1]))

    def by_intent(self) -> dict[str, Array]:
        """The positions of each intent's rows."""
        intents, codes, sizes = np.unique(self.intents, return_inverse=True, return_counts=True)
        members = np.split(np.argsort(codes, kind="stable"), np.cumsum(sizes)[:-1])
        return dict(zip(intents, members, strict=True))

    def among(self, intents: Sequence[str]) -> Array:
        """A mask of the rows that have one of the intents."""
        wanted = set(intents)
        return np.array([intent in wanted for intent in self.intents], bool)


@dataclass(frozen=True)
class Corpus:
    """The parts that the data came with. A split carves the missing ones out of `train`."""

    train: Rows
    validation: Rows | None = None
    test: Rows | None = None

    @property
    def parts(self) -> dict[str, Rows]:
        """The parts that exist, by name."""
        return {name: rows for name, rows in vars(self).items() if rows is not None}

    @property
    def intents(self) -> list[str]:
        """The training intents, sorted."""
        return sorted(set(self.train.intents) - {OOD})

    @property
    def ood_sets(self) -> tuple[str, ...]:
        """The test file's labels that no training row has. Each names a set of OOD rows."""
        labels = set() if self.test is None else set(self.test.intents) - {OOD, *self.intents}
        return tuple(sorted(labels)) if len(labels) <= MOST_OOD_SETS else ()

    @property
    def ood_rows(self) -> int:
        """How many rows fit no training intent, among those that may be validated or tested on."""
        carved = self.validation is None or self.test is None
        parts = [rows for name, rows in self.parts.items() if carved or name != "train"]
        return sum(int((~rows.among(self.intents)).sum()) for rows in parts)
