"""From texts to what a scorer reads. Runs and detectors share it, so they can't disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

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
            rows = replace(rows, is_fragment=self.tidier.are_fragments(texts))
        return rows.classified_by(self.head) if self.head else rows
