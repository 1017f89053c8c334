"""Named tensors on disk, as safetensors, and the cache that is made of such files."""

import json
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import save_file
from torch import Tensor

from benchmark.core import arrayfile, files, paths
from benchmark.core.errors import InputError

Tensors = dict[str, Tensor]


def save(path: Path, tensors: Mapping[str, Tensor], notes: object = None) -> None:
    """Write tensors, and notes that JSON can hold, with a checksum of both."""
    plain = {name: tensor.detach().cpu().contiguous() for name, tensor in tensors.items()}
    text = json.dumps(notes)
    with files.replacing(path) as partial:
        partial.touch()
        usual_mode = partial.stat().st_mode  # safetensors makes its files private
        try:
            save_file(plain, partial, {"notes": text, "checksum": _checksum(plain, text)})
        except SafetensorError as error:
            raise OSError(None, str(error)) from error
        partial.chmod(usual_mode)


def read(path: Path) -> tuple[Tensors, Any]:
    """A file's tensors and notes. They are copies, since Windows can't replace a mapped file."""
    with arrayfile.opened(path, "pt") as (mapped, metadata):
        tensors, text = {name: tensor.clone() for name, tensor in mapped.items()}, metadata["notes"]
        if "checksum" in metadata and metadata["checksum"] != _checksum(tensors, text):
            raise ValueError("its checksum differs")
        return tensors, json.loads(text)


def load(path: Path) -> tuple[Tensors, Any] | None:
    """A cached file's tensors and notes, or None if it is missing or damaged."""
    with suppress(InputError):
        return read(path)
    return None


def cached(kind: str, key: str, compute: Callable[[], Tensors]) -> Tensors:
    """Compute once for all processes: the others wait, then read the file."""
    path = paths.cached(kind, key)
    with files.lock(path):
        if stored := load(path):
            return stored[0]
        tensors = compute()
        save(path, tensors)
        return tensors


def _checksum(tensors: Mapping[str, Tensor], notes: str) -> str:
    total = zlib.crc32(notes.encode())
    for name in sorted(tensors):
        if tensors[name].numel():
            total = zlib.crc32(tensors[name].flatten().view(torch.uint8).numpy().data, total)
    return str(total)
