"""Pretrained word vectors. A word's vector depends on no data set."""

import zipfile
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from benchmark.core import tensorfile
from benchmark.core.errors import InputError, first_line, unknown
from benchmark.core.files import content_hash
from benchmark.core.spec import content_key
from benchmark.methods.encoders.pretrained import Pretrained

WIDTH = 300
SPREAD = 0.38  # the standard deviation of GloVe's entries
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
GLOVE_REPOSITORY = "stanfordnlp/glove"
GLOVE_ARCHIVE = "glove.6B.zip"
GLOVE_FILE = "glove.6B.300d.txt"
BUILT_IN = ("minilm", "glove", "random")
SAVED = "vectors.safetensors"


class Vectors:
    """A source of word vectors. This base class has none, which is what `random` uses."""

    width = WIDTH

    def lookup(self, words: Sequence[str], *, cache: bool = False) -> Tensor:
        """One row a word, and zeros for a word that has no vector."""
        return torch.zeros(len(words), self.width)

    def save(self, folder: Path) -> None:
        pass


class FileVectors(Vectors):
    """Vectors from a file in GloVe's format."""

    def __init__(self, tensors: tensorfile.Tensors) -> None:
        self.tensors = tensors
        self.width = tensors["vectors"].shape[1]
        words = tensors["words"].numpy().tobytes().decode().split("\n")
        self.rows = {word: row for row, word in enumerate(words)}

    def lookup(self, words: Sequence[str], *, cache: bool = False) -> Tensor:
        rows = torch.tensor([self.rows.get(word, -1) for word in words], dtype=torch.long)
        return self.tensors["vectors"][rows] * (rows >= 0)[:, None]

    def save(self, folder: Path) -> None:
        tensorfile.save(folder / SAVED, self.tensors)


class MiniLm(Vectors):
    """Each word alone through MiniLM, reduced by a PCA of that model's own vocabulary."""

    def __init__(self, saved_in: Path | None = None) -> None:
        self.saved_in = saved_in

    @cached_property
    def model(self) -> Pretrained:
        return Pretrained(self.saved_in / "minilm" if self.saved_in else MINILM)

    @cached_property
    def reduction(self) -> tensorfile.Tensors:
        if self.saved_in:
            return tensorfile.read(self.saved_in / SAVED)[0]
        return tensorfile.cached("vectors", "minilm-pca", self._fit_reduction)

    def lookup(self, words: Sequence[str], *, cache: bool = False) -> Tensor:
        if cache:
            key = f"minilm-{content_key(words)}"
            return tensorfile.cached("vectors", key, lambda: {"": self.lookup(words)})[""]
        if not words:
            return super().lookup(words)
        known = torch.tensor([self.model.knows(word) for word in words])
        with torch.autocast("cpu", enabled=False):
            centred = self.model.pooled(words, "mean") - self.reduction["mean"]
            return centred @ self.reduction["axes"] * known[:, None]

    def save(self, folder: Path) -> None:
        self.model.save(folder / "minilm")
        tensorfile.save(folder / SAVED, self.reduction)

    def _fit_reduction(self) -> tensorfile.Tensors:
        entries = sorted(filter(str.isalpha, self.model.tokenizer.get_vocab()))
        vectors = self.model.pooled(entries, "mean").double()
        centred = vectors - vectors.mean(0)
        axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :WIDTH]
        axes *= axes.gather(0, axes.abs().argmax(0, keepdim=True)).sign()  # the same on any LAPACK
        axes *= SPREAD / (centred @ axes).std()
        return {"mean": vectors.mean(0).float(), "axes": axes.float()}


def vectors_identity(name: str) -> str:
    """What a key holds of the option `vectors`: a built-in name, or the hash of a file."""
    if name in BUILT_IN:
        return name
    if not Path(name).is_file():
        raise InputError(f"no such file, and {unknown('vectors', name, BUILT_IN)}")
    return content_hash(Path(name))


def open_vectors(name: str, saved_in: Path | None = None) -> Vectors:
    """The vectors that an option names, or the copy that a detector holds."""
    if name == "random":
        return Vectors()
    if name == "minilm":
        return MiniLm(saved_in)
    if saved_in:
        return FileVectors(tensorfile.read(saved_in / SAVED)[0])
    if name == "glove":
        return FileVectors(tensorfile.cached("vectors", "glove", _download_glove))
    return FileVectors(
        tensorfile.cached("vectors", vectors_identity(name), lambda: _read_file(name))
    )


def _read_file(name: str) -> tensorfile.Tensors:
    with Path(name).open("rb") as lines:
        return _parse(lines, name)


def _download_glove() -> tensorfile.Tensors:
    from huggingface_hub import hf_hub_download

    try:
        archive = hf_hub_download(GLOVE_REPOSITORY, GLOVE_ARCHIVE)
    except Exception as error:  # the hub's client has no common base for its errors
        raise InputError(
            f"{GLOVE_ARCHIVE} can't be downloaded from {GLOVE_REPOSITORY} ({first_line(error)}). "
            f"If you have {GLOVE_FILE}, give its path as `vectors`"
        ) from None
    with zipfile.ZipFile(archive) as opened, opened.open(GLOVE_FILE) as lines:
        return _parse(lines, GLOVE_FILE)


def _parse(lines: Iterable[bytes], source: str) -> tensorfile.Tensors:
    words, rows = [], []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        word, *values = line.split()
        try:
            words.append(word.decode("utf-8-sig"))
            rows.append(np.array(values, np.float32))
        except ValueError as error:
            raise InputError(f"{source}, line {number}: {first_line(error)}") from None
        if not values or len(values) != len(rows[0]):
            raise InputError(
                f"{source}, line {number}: {len(values)} numbers, where the first line has "
                f"{len(rows[0])}. Each line is a word and its vector"
            )
    if not rows:
        raise InputError(f"{source} holds no word vectors")
    text = torch.frombuffer(bytearray("\n".join(words).encode()), dtype=torch.uint8)
    return {"words": text, "vectors": torch.from_numpy(np.stack(rows))}
