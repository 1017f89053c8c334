"""Named arrays on disk, as safetensors, with no need of torch.

An array that is mostly zeros is stored sparse, and equal arrays are stored once.
"""

import hashlib
import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors import numpy as safetensors
from scipy.sparse import csr_array

from benchmark.core import files
from benchmark.core.errors import InputError, first_line
from benchmark.core.features import Array, Sparse

Arrays = dict[str, Array | Sparse]

MOSTLY_ZEROS = 0.2
"""A matrix with a smaller share of non-zero values than this is stored sparse."""
_PIECES = ("data", "indices", "indptr")


def save(path: Path, arrays: Mapping[str, Array | Sparse], notes: object = None) -> None:
    """Write arrays, and notes that JSON can hold, with a checksum of both."""
    stored: dict[str, Array] = {}
    layout: dict[str, dict[str, Any]] = {}
    first_names: dict[str, str] = {}
    for name, array in arrays.items():
        pieces, description = _taken_apart(array)
        first = first_names.setdefault(_fingerprint(pieces, description), name)
        if first == name:
            stored |= {name + suffix: piece for suffix, piece in pieces.items()}
        layout[name] = description | {"stored_as": first}
    metadata = {"notes": json.dumps(notes), "layout": json.dumps(layout)}
    files.write(path, safetensors.save(stored, metadata | {"sum": _checksum(stored, metadata)}))


def read(path: Path) -> tuple[Arrays, Any]:
    """The arrays and notes of a file. One with no layout holds plain arrays."""
    with opened(path, "np") as (stored, metadata):
        notes = json.loads(metadata["notes"])
        if "layout" not in metadata:
            return dict(stored), notes
        if metadata["sum"] != _checksum(stored, metadata):
            raise ValueError("its checksum differs")
    layout = json.loads(metadata["layout"])
    firsts = [name for name, description in layout.items() if description["stored_as"] == name]
    arrays = {name: _put_together(name, layout[name], stored) for name in firsts}
    return {name: arrays[description["stored_as"]] for name, description in layout.items()}, notes


@contextmanager
def opened(path: Path, framework: str) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    """A safetensors file's arrays and metadata. A `ValueError` in the block counts as damage."""
    try:
        with safe_open(path, framework) as file:
            names, metadata = file.keys(), file.metadata() or {}
            yield {name: file.get_tensor(name) for name in names}, metadata
    except (FileNotFoundError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"{path} is missing or damaged: {first_line(error)}") from None


def _taken_apart(array: Array | Sparse) -> tuple[dict[str, Array], dict[str, Any]]:
    is_dense = not isinstance(array, csr_array)
    if is_dense:
        array = np.asarray(array, order="C")
        is_matrix = array.ndim == 2 and array.dtype in (np.float32, np.float64)
        if not is_matrix or np.count_nonzero(array) >= MOSTLY_ZEROS * array.size:
            return {"": array}, {}
    sparse = csr_array(array)
    pieces = {f":{piece}": getattr(sparse, piece) for piece in _PIECES}
    return pieces, {"shape": sparse.shape, "dense": is_dense}


def _put_together(name: str, description: dict[str, Any], stored: dict[str, Array]) -> Any:
    if "shape" not in description:
        return stored[name]
    pieces = tuple(stored[f"{name}:{piece}"] for piece in _PIECES)
    sparse = csr_array(pieces, shape=tuple(description["shape"]))
    sparse.check_format()
    return sparse.toarray() if description["dense"] else sparse


def _fingerprint(pieces: Mapping[str, Array], description: object) -> str:
    digest = hashlib.sha256(repr(description).encode())
    for piece in pieces.values():
        digest.update(f"{piece.dtype}{piece.shape}".encode())
        digest.update(piece.ravel().data)
    return digest.hexdigest()


def _checksum(stored: Mapping[str, Array], metadata: Mapping[str, str]) -> str:
    total = zlib.crc32((metadata["notes"] + metadata["layout"]).encode())
    for name in sorted(stored):
        total = zlib.crc32(stored[name].ravel().data, total)
    return str(total)
