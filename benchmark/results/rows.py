"""Each row's score and predicted class, as they stand beside a record. They hold no text."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmark.core.features import Array
from benchmark.results.records import Evaluation

SCORED_PARTS = ("validation", "test")
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError, ValueError)
_TRUTH = ("numbers", "intents", "labels")
_ANSWERS = ("scores", "predicted")


@dataclass(frozen=True)
class ScoredRows:
    """The rows of one part, under one scorer."""

    numbers: Array
    """Each row's number in its file."""
    intents: Array
    """Each row's true intent by name, which is empty for an out-of-scope row."""
    labels: Array
    """Each row's index among the known classes. An out-of-domain row has the number of classes."""
    scores: Array
    predicted: Array
    """The index of the class that each row gets if it is accepted."""


RowsByPart = Mapping[str, ScoredRows]
RowsByScorer = Mapping[str, RowsByPart]


def pack(rows: RowsByScorer) -> bytes:
    """A compressed NumPy archive. Scores keep every bit, so each decision comes out the same."""
    arrays: dict[str, Array] = {}
    for scorer, parts in rows.items():
        for part, scored in parts.items():
            arrays |= {f"{part}.{name}": getattr(scored, name) for name in _TRUTH}
            arrays |= {f"{part}.{name}.{scorer}": getattr(scored, name) for name in _ANSWERS}
    archive = io.BytesIO()
    np.savez_compressed(
        archive, allow_pickle=False, **{name: _narrowed(array) for name, array in arrays.items()}
    )
    return archive.getvalue()


def unpack(path: Path, evaluation: Evaluation) -> RowsByPart | None:
    """Return an evaluation's rows, or None if they are missing, damaged or another record's."""
    with suppress(FileNotFoundError, *_DAMAGE), zipfile.ZipFile(path) as archive:
        rows = {part: _part(archive, part, evaluation.key) for part in SCORED_PARTS}
        if fits(rows, evaluation):
            return rows
    return None


def fits(rows: RowsByPart, evaluation: Evaluation) -> bool:
    """Whether an evaluation was made from these rows: its histogram's edges are their quantiles."""
    edges, scores = evaluation.histogram.edges, rows["test"].scores
    quantiles = np.quantile(scores, np.linspace(0, 1, len(edges))) if len(scores) else edges
    return bool(np.allclose(quantiles, edges, rtol=1e-5, atol=0))


def is_damaged(path: Path, evaluations: Sequence[Evaluation]) -> bool:
    """Whether a file exists, but is cut short or changed, or belongs to other evaluations."""
    if not path.exists():
        return False
    with suppress(*_DAMAGE), zipfile.ZipFile(path) as archive:
        stored = [e for e in evaluations if f"test.scores.{e.key}.npy" in archive.namelist()]
        if stored and archive.testzip() is None:
            return unpack(path, stored[0]) is None
    return True


def _part(archive: zipfile.ZipFile, part: str, scorer: str) -> ScoredRows:
    def read(name: str) -> Array:
        array = np.load(io.BytesIO(archive.read(f"{part}.{name}.npy")))  # `read` checks the CRC
        return np.asarray(array, np.int64 if array.dtype.kind == "u" else None)

    truth = {name: read(name) for name in _TRUTH}
    return ScoredRows(**truth, **{name: read(f"{name}.{scorer}") for name in _ANSWERS})


def _narrowed(array: Array) -> Array:
    """Texts as strings, since objects would need pickle, and integers in their smallest type."""
    if array.dtype == object:
        return array.astype(str)
    if array.dtype.kind == "i":
        return array.astype(np.min_scalar_type(array.max(initial=0)))
    return array
