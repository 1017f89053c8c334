"""From texts to what a scorer reads. Runs and detectors share it, so they can't disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from benchmark.core.features import Array, Head, Outputs, joined, text_array
from benchmark.methods.tidier import Tidier


class Block(Protocol):
    """One trained encoder: a network in torch or ONNX, or character n-grams."""

    def read(self, texts: Sequence[str]) -> Outputs: ...

    def save(self, folder: Path) -> None: ...

    def weights(self) -> dict[str, Array]:
        """What it learned that `save` does not write."""


@dataclass(frozen=True)
class Pipeline:
    """One block, or several whose features are joined."""

    blocks: Sequence[Block]
    head: Head | None = None
    """The classifier that a solver fitted on all blocks, if there is one."""
    tidier: Tidier | None = None

    def read(self, texts: Sequence[str]) -> Outputs:
        if self.tidier:
            texts = [self.tidier.tidied(text) for text in texts]
        return self.combine([block.read(texts) for block in self.blocks], texts)

    def combine(self, by_block: Sequence[Outputs], texts: Sequence[str]) -> Outputs:
        rows = by_block[0] if len(by_block) == 1 else joined(by_block)
        rows = replace(rows, texts=text_array(texts))
        if self.tidier:
            is_fragment = self.tidier.are_fragments(texts)
            # An encoder gives one vector to all that it can't read, be it trained on or not.
            if unknown := [block.unknown for block in by_block if block.unknown is not None]:
                is_fragment |= np.all(unknown, axis=0) & self.tidier.are_foreign(texts)
            rows = replace(rows, is_fragment=is_fragment)
        return rows.classified_by(self.head) if self.head else rows
