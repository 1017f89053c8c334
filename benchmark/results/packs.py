"""Many of a store's files in one archive, which counts as if it were unpacked where it lies."""

import io
import json
import lzma
import tarfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from benchmark.core import files
from benchmark.core.errors import InputError

SUFFIX = ".tar.xz"


@dataclass(frozen=True)
class Folder:
    """A folder of JSON files, loose or in packs."""

    path: Path

    def paths(self) -> set[Path]:
        """The path of every file. A packed one has the path that it would have if it were loose."""
        return {*_visible(self.path.glob("*.json")), *_visible(self._packed)}

    def has(self, path: Path) -> bool:
        return path.exists() or path in self._packed

    def read(self, path: Path) -> bytes:
        """Read a file. A loose one takes the place of a packed one with the same name."""
        return (
            self._packed[path] if path in self._packed and not path.exists() else path.read_bytes()
        )

    def content(self, path: Path, newest_format: int) -> dict[str, Any] | None:
        """A file's fields, or None if it is no stored file. A newer format is refused."""
        try:
            content = json.loads(self.read(path))
        except (ValueError, RecursionError):
            return None
        if not isinstance(content, dict) or not isinstance(content.get("format"), int):
            return None
        if content["format"] > newest_format:
            raise InputError(f"{path} has format {content['format']}: upgrade benchmark to read it")
        return content

    @cached_property
    def _packed(self) -> dict[Path, bytes]:
        packs = sorted(_visible(self.path.glob(f"*{SUFFIX}")))
        return {self.path / name: data for pack in packs for name, data in read(pack).items()}


def read(pack: Path) -> Mapping[str, bytes]:
    """A pack's files by name."""
    packed = pack.read_bytes()
    if packed.startswith(b"version https://git-lfs"):
        raise InputError(f"{pack} is a Git LFS pointer: run `git lfs pull`")
    try:
        return _unpacked(packed)
    except (lzma.LZMAError, tarfile.TarError):
        raise InputError(f"{pack} is empty, cut short or damaged: copy it again") from None


def write(pack: Path, contents: Mapping[str, bytes]) -> None:
    """Pack these files, unless the pack holds just them: each version of it stays in git."""
    if pack.exists() and read(pack) == contents:
        return
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=9) as archive:
        for name, data in sorted(contents.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    files.write(pack, packed.getvalue())


def _visible(paths: Iterable[Path]) -> list[Path]:
    """Leave out hidden files, such as the `._NAME` that macOS puts beside each that it copies."""
    return [path for path in paths if not path.name.startswith(".")]


@lru_cache(maxsize=64)
def _unpacked(packed: bytes) -> Mapping[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(lzma.decompress(packed))) as archive:
        opened = ((member.name, archive.extractfile(member)) for member in archive)
        return {Path(name).name: file.read() for name, file in opened if file}
