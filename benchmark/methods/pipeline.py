"""From texts to what a scorer reads. Runs and detectors share it, so they can't disagree."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import numpy as np

from benchmark.core.features import Array, Head, Outputs, joined, text_array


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

    def read(self, texts: Sequence[str]) -> Outputs:
        return self.combine([block.read(texts) for block in self.blocks], texts)

    def combine(self, by_block: Sequence[Outputs], texts: Sequence[str]) -> Outputs:
        rows = by_block[0] if len(by_block) == 1 else joined(by_block)
        rows = replace(rows, texts=text_array(texts))
        if unknown := [block.unknown for block in by_block if block.unknown is not None]:
            rows = replace(rows, has_no_tokens=np.all(unknown, axis=0))
        return rows.classified_by(self.head) if self.head else rows
