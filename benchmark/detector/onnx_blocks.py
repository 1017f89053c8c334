"""A transformer that runs on ONNX Runtime and tokenizers alone."""

import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from benchmark.core import arrayfile
from benchmark.core.features import Array, Head, Outputs
from benchmark.detector.card import ENCODER
from benchmark.methods import grams
from benchmark.methods.letters import has_plain_letters
from benchmark.methods.pipeline import Block

log = logging.getLogger(__name__)

BACKBONE, TOP = "backbone.onnx", "top.onnx"
"""From tokens to the pooled vector, and from that to the features and logits."""
TOKENIZER, SETTINGS = "tokenizer.json", "settings.safetensors"
TOKENS_AT_ONCE = 1024


class OnnxBlock:
    """A folder with a tokenizer and two graphs."""

    def __init__(self, folder: Path, owner: object = None) -> None:
        """If the folder is temporary, `owner` is the object whose end deletes it."""
        self.folder, self._owner = folder, owner
        head, self.settings = arrayfile.read(folder / SETTINGS)
        self.head = Head(**head) if head else None
        self.tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.settings["max_length"])
        self.backbone, self.top = session(folder / BACKBONE), session(folder / TOP)

    def read(self, texts: Sequence[str]) -> Outputs:
        encoded = [self.tokenizer.encode(self.settings["prefix"] + text) for text in texts]
        if cut := sum(bool(encoding.overflowing) for encoding in encoded):
            limit = self.settings["max_length"]
            log.warning("%d text(s) were cut to the encoder's length of %d tokens", cut, limit)
        ids = [encoding.ids or [0] for encoding in encoded]
        found: dict[str, Any] = {}
        for rows in self._batches(ids):
            for name, values in self._run([ids[row] for row in rows]).items():
                if name not in found:
                    found[name] = np.empty((len(texts), *values.shape[1:]), np.float32)
                found[name][rows] = values
        unknown = np.array([not self._knows(text) for text in texts])
        return Outputs(**found, head=self.head, unknown=unknown)

    def weights(self) -> dict[str, Array]:
        return {}

    def save(self, folder: Path) -> None:
        shutil.copytree(self.folder, folder)

    def _batches(self, ids: Sequence[list[int]]) -> Iterator[list[int]]:
        """Group the rows by length. Under int8 a vector depends on its batch, so each is alone."""
        waiting = sorted(range(len(ids)), key=lambda row: -len(ids[row]))
        while waiting:
            size = 1 if self.settings["int8"] else max(1, TOKENS_AT_ONCE // len(ids[waiting[0]]))
            yield waiting[:size]
            waiting = waiting[size:]

    def _run(self, ids: Sequence[list[int]]) -> dict[str, Array]:
        lengths = np.array(list(map(len, ids)))
        mask = np.arange(lengths.max()) < lengths[:, None]
        padded = np.zeros(mask.shape, np.int64)
        padded[mask] = np.concatenate(ids)
        found = _outputs(self.backbone, ids=padded, mask=mask.astype(np.int64))
        pooled = found.pop("pooled")
        return found | _outputs(self.top, pooled=pooled)

    def _knows(self, text: str) -> bool:
        if has_plain_letters(text):
            return True
        return any(map(str.isalnum, self.tokenizer.decode(self.tokenizer.encode(text).ids)))


def load(folder: Path) -> list[Block]:
    """The blocks of a detector that was exported with --onnx."""
    encoder = folder / ENCODER
    numbered = sorted(encoder.glob("[0-9]*/"), key=lambda path: int(path.name))
    return [
        grams.Grams.load(member) if (member / grams.FILE).exists() else OnnxBlock(member)
        for member in numbered or [encoder]
    ]


def session(path: Path) -> Any:
    """A graph, ready to run on the CPU."""
    options = onnxruntime.SessionOptions()
    threads = os.environ.get("OMP_NUM_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # NumPy runs next
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])


def _outputs(graph: Any, **inputs: Array) -> dict[str, Array]:
    names = [output.name for output in graph.get_outputs()]
    return dict(zip(names, graph.run(names, inputs), strict=True))
