"""Each row's score and predicted class, as they stand beside a record. They hold no text."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmark.core.features import Array
from benchmark.results.records import Evaluation

SCORED_PARTS = ("validation", "test")
_DAMAGE = (zipfile.BadZipFile, zlib.error, KeyError, EOFError)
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
    """Each row's place among the known classes, or their count if it is out of domain."""
    scores: Array
    predicted: Array
    """Each row's place among the known classes, should it be accepted."""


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


def unpack(path: Path, scorer: str) -> RowsByPart | None:
    """One scorer's rows. None where the file or the scorer is missing; `ValueError` if damaged."""
    if not path.exists():
        return None
    try:
        with zipfile.ZipFile(path) as archive:
            if f"test.scores.{scorer}.npy" not in archive.namelist():
                return None
            return {part: _part(archive, part, scorer) for part in SCORED_PARTS}
    except _DAMAGE as error:
        raise ValueError(str(error)) from error


def fits(rows: RowsByPart, evaluation: Evaluation) -> bool:
    """Whether an evaluation was made from these rows: its histogram's edges are their quantiles."""
    edges, scores = evaluation.histogram.edges, rows["test"].scores
    quantiles = np.quantile(scores, np.linspace(0, 1, len(edges))) if len(scores) else edges
    return bool(np.allclose(quantiles, edges, rtol=1e-5, atol=0))


def is_damaged(path: Path, evaluations: Sequence[Evaluation]) -> bool:
    """Whether a file is there, but is cut short, changed, or that of other evaluations."""
    if not path.exists():
        return False
    try:
        with zipfile.ZipFile(path) as archive:
            if archive.testzip():
                return True
        for evaluation in evaluations:
            if rows := unpack(path, evaluation.key):
                return not fits(rows, evaluation)
    except (*_DAMAGE, ValueError):
        pass
    return True


def _part(archive: zipfile.ZipFile, part: str, scorer: str) -> ScoredRows:
    def read(name: str) -> Array:
        array = np.load(io.BytesIO(archive.read(f"{part}.{name}.npy")))  # `read` checks the CRC
        return np.asarray(array, np.int64 if array.dtype.kind == "u" else None)

    truth = {name: read(name) for name in _TRUTH}
    return ScoredRows(**truth, **{name: read(f"{name}.{scorer}") for name in _ANSWERS})


def _narrowed(array: Array) -> Array:
    if array.dtype == object:
        return array.astype(str)
    if array.dtype.kind == "i":
        return array.astype(np.min_scalar_type(array.max(initial=0)))
    return array
