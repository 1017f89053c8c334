"""The public data sets: where they are, their hashes, and how their files are laid out."""

import json
import logging
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field

from benchmark.core import files, paths, yamlfile
from benchmark.core.errors import InputError
from benchmark.core.spec import Spec, content_key
from benchmark.sources.corpus import OOD, Corpus, Rows
from benchmark.sources.options import ReadOptions
from benchmark.sources.readers import read

log = logging.getLogger(__name__)

DOWNLOAD_TIMEOUT = 30
AS_PUBLISHED = ReadOptions(keep_placeholders=True)
CLINC_DOMAINS = {"domains.json": "b947b579d3b8e74b06f93b01083d8efaff2888b43a3e362533bd88a6e1211b3a"}


class Counts(Spec):
    """A set's size. Each part counts its in-domain rows, and `out_of_scope` has the others."""

    intents: int
    train: int
    validation: int
    test: int
    out_of_scope: tuple[int, int, int]
    vocabulary: int
    mean_length: float
    test_in_train: int


class PublicSet(Spec):
    """One data set of the catalogue."""

    title: str
    layout: Literal["clinc", "clinc_oos", "hint3", "tsv", "lines", "near_and_far", "xsid"]
    folder: str
    address: str
    files: dict[str, str]
    """Each file's SHA-256, in the order train, validation, test."""
    masked_files: dict[str, str] = Field(default_factory=dict)
    """The SHA-256 of a copy with personal details masked. It gives the same rows."""
    subfolders: dict[str, str] = Field(default_factory=dict)
    """The folder under `address` of each file that has one."""
    licence: str
    credit: str
    paper: str
    notice: str | None = None
    has_domains: bool = False
    language: str = "en"
    ood_sets: tuple[str, ...] = ()
    """The labels of its named sets of out-of-domain rows."""
    counts: Counts

    @property
    def digest(self) -> str:
        """What stands for the rows in a key. `clinc_oos` splits another set's file differently."""
        return content_key([self.layout, self.files] if self.layout == "clinc_oos" else self.files)

    def load(self) -> Corpus:
        """The rows, downloaded first if need be."""
        return _READERS[self.layout]([self.fetch(name) for name in self.files])

    def fetch(self, name: str) -> Path:
        """The file from the cache, else from `$BENCHMARK_DATA`, else from its address."""
        cached = paths.cache() / "data" / self.folder / name
        hashes = (self.files[name], self.masked_files.get(name))
        if cached.is_file() and files.content_hash(cached) in hashes:
            return cached
        mirror = paths.data_mirror()
        if mirror and (copy := mirror / self.folder / name).is_file():
            if files.content_hash(copy) not in hashes:
                raise InputError(f"{copy} is not {self._address_of(name)}: its SHA-256 differs")
            return copy
        self._download(name, cached)
        return cached

    def is_at_hand(self) -> bool:
        """Whether loading takes no download."""
        folders = [paths.cache() / "data", *filter(None, [paths.data_mirror()])]
        return all(any((f / self.folder / n).is_file() for f in folders) for n in self.files)

    def _address_of(self, name: str) -> str:
        if name in self.subfolders:
            return f"{self.address}/{self.subfolders[name]}/{name}"
        return f"{self.address}/{name}"

    def _download(self, name: str, target: Path) -> None:
        import pooch

        pooch.get_logger().setLevel(logging.WARNING)
        address = self._address_of(name)
        log.info("downloading %s", address)
        if self.notice:
            log.warning("%s: %s", self.title, self.notice)
        downloader = pooch.HTTPDownloader(timeout=DOWNLOAD_TIMEOUT)
        try:
            pooch.retrieve(address, self.files[name], name, target.parent, downloader=downloader)
        except (OSError, ValueError) as error:
            cause = "its SHA-256 differs" if "hash" in str(error) else type(error).__name__
            raise InputError(
                f"{self.folder}/{name} can't be downloaded from {address} ({cause}). Put it at "
                f"{target}, or at {self.folder}/{name} in a folder named by $BENCHMARK_DATA"
            ) from None


@cache
def catalogue() -> dict[str, PublicSet]:
    """The public sets, by name."""
    listed = yamlfile.load(paths.DATA / "datasets.yaml")
    return {name: PublicSet.model_validate(entry) for name, entry in listed.items()}


def clinc_domains() -> dict[str, list[str]]:
    """CLINC's ten domains, each with its intents."""
    beside_clinc = catalogue()["clinc_full"].model_copy(update={"files": CLINC_DOMAINS})
    domains: dict[str, list[str]] = json.loads(beside_clinc.fetch("domains.json").read_bytes())
    return domains


def _read_clinc(found: list[Path]) -> Corpus:
    return read(found[0], AS_PUBLISHED).corpus


def _read_clinc_oos(found: list[Path]) -> Corpus:
    """TEXTOIR's `oos`: every out-of-scope row is a test row."""
    train, validation, test = _read_clinc(found).parts.values()
    moved = [rows.take(rows.intents == OOD) for rows in (train, validation)]
    texts = [text for rows in (test, *moved) for text in rows.texts]
    intents = [intent for rows in (test, *moved) for intent in rows.intents]
    return Corpus(
        train.take(train.intents != OOD),
        validation.take(validation.intents != OOD),
        Rows.of(texts, intents, test.source),
    )


def _read_hint3(found: list[Path]) -> Corpus:
    traffic = AS_PUBLISHED.overruled_by(ReadOptions(ood_label="NO_NODES_DETECTED"))
    train = read(found[0], AS_PUBLISHED).corpus.train
    test = read(found[1], traffic).corpus.train
    return Corpus(train, test=replace(test, pool=tuple(map(_masked, test.pool))))


def _masked(text: str) -> str:
    """HINT3's test rows are real traffic, with some e-mail addresses and phone numbers."""
    text = re.sub(r"[A-Za-z0-9._]+@[a-z]+\.[a-z]+", "name@example.com", text)
    return re.sub(r"[0-9]{10}", "5550000000", text)


def _read_tsv(found: list[Path]) -> Corpus:
    return Corpus(*(read(path, AS_PUBLISHED).corpus.train for path in found))


def _read_lines(found: list[Path]) -> Corpus:
    train, validation, test = _paired_lines(found)
    return Corpus(_without_copied_validation(train, validation), validation, test)


def _read_near_and_far(found: list[Path]) -> Corpus:
    """Zhang et al. (2022) keep each kind of OOD row in a folder, and give both one label."""
    train, validation, test, *outside = _paired_lines(found)
    near_validation, near_test, far_validation, far_test = outside

    def with_ood_sets(inside: Rows, near: Rows, far: Rows) -> Rows:
        intents = [*inside.intents, *["near"] * len(near), *["far"] * len(far)]
        return Rows.of(inside.texts + near.texts + far.texts, intents, inside.source)

    return Corpus(
        train,
        with_ood_sets(validation, near_validation, far_validation),
        with_ood_sets(test, near_test, far_test),
    )


def _read_xsid(found: list[Path]) -> Corpus:
    """xSID's training files are machine translations, so its validation file trains."""
    train, test = (read(path, AS_PUBLISHED).corpus.train for path in found)
    return Corpus(train, test=test)


def _paired_lines(found: list[Path]) -> list[Rows]:
    """The rows of files that come in pairs: a text a line, then a label a line."""
    lines = [
        [line.strip() for line in path.read_text(encoding="utf-8").removesuffix("\n").split("\n")]
        for path in found
    ]
    return [Rows.of(lines[i], lines[i + 1], found[i].name) for i in range(0, len(found), 2)]


def _without_copied_validation(train: Rows, validation: Rows) -> Rows:
    """ATIS's training file holds its whole validation file. Take one copy of each row out."""
    pairs = list(zip(train.texts, train.intents, strict=True))
    copies = Counter(zip(validation.texts, validation.intents, strict=True))
    if not copies <= Counter(pairs):
        return train
    kept = np.ones(len(train), bool)
    for row in reversed(range(len(train))):
        kept[row] = copies[pairs[row]] <= 0
        copies[pairs[row]] -= 1
    return train.take(kept)


_READERS: dict[str, Callable[[list[Path]], Corpus]] = {
    "clinc": _read_clinc,
    "clinc_oos": _read_clinc_oos,
    "hint3": _read_hint3,
    "tsv": _read_tsv,
    "lines": _read_lines,
    "near_and_far": _read_near_and_far,
    "xsid": _read_xsid,
}
