"""A store's folders of JSON files. A pack is an archive whose files count as if they were loose."""

import io
import json
import lzma
import tarfile
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.spec import content_key

SUFFIX = ".tar.xz"


@dataclass(frozen=True)
class Folder:
    """A folder of JSON files, loose or in packs."""

    path: Path

    def paths(self) -> set[Path]:
        """Return the files' paths. A packed file has the path that it would have if unpacked."""
        found = {*self.path.glob("*.json"), *self._packed}
        return {path for path in found if not _is_hidden(path)}

    def read(self, path: Path) -> bytes:
        """Read a file. A loose one takes the place of a packed one with the same name."""
        is_packed = path in self._packed and not path.exists()
        return self._packed[path] if is_packed else path.read_bytes()

    def has(self, path: Path) -> bool:
        return path.exists() or path in self._packed

    def content(self, path: Path, newest_format: int) -> dict[str, Any] | None:
        """Return a file's fields, or None if it is damaged. A newer format is refused."""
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
        packs = sorted(pack for pack in self.path.glob(f"*{SUFFIX}") if not _is_hidden(pack))
        return {self.path / name: data for pack in packs for name, data in read(pack).items()}


def write_json(path: Path, content: Mapping[str, Any]) -> None:
    """Write one of a store's files."""
    files.write(path, json.dumps(content, separators=(",", ":"), allow_nan=False) + "\n")


def digest(content: Mapping[str, Any]) -> str:
    """The hash of a stored file's content, with which its name ends."""
    return content_key(content)[:8]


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
    """Pack these files. An unchanged pack is not written again, since git keeps every version."""
    if pack.exists() and read(pack) == contents:
        return
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:xz", preset=9) as archive:
        for name, data in sorted(contents.items()):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    files.write(pack, packed.getvalue())


def _is_hidden(path: Path) -> bool:
    """True for such files as the `._NAME` that macOS puts beside each file that it copies."""
    return path.name.startswith(".")


@lru_cache(maxsize=64)
def _unpacked(packed: bytes) -> Mapping[str, bytes]:
    with tarfile.open(fileobj=io.BytesIO(lzma.decompress(packed))) as archive:
        opened = ((member.name, archive.extractfile(member)) for member in archive)
        return {Path(name).name: file.read() for name, file in opened if file}
