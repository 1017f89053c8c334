"""Writing files without replacing a user's work. A hidden stamp beside each has its hash."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmark.core import files
from benchmark.core.errors import InputError

Recogniser = Callable[[bytes], object]
"""Tells by its content whether an earlier release, which left no stamp, wrote a file."""


def check_replaceable(path: Path, recognise: Recogniser | None = None) -> None:
    """Raise if something is at this path that no command wrote, or that has changed since."""
    if path.is_symlink() or (path.exists() and not _is_as_written(path, recognise)):
        raise InputError(
            f"{path} holds someone's work, so it is left alone: move it, or write to another place"
        )


def write(folder: Path, contents: Mapping[str, bytes], recognise: Recogniser | None = None) -> None:
    """Write and stamp these files, by name. If one would replace someone's work, write none."""
    folder.mkdir(parents=True, exist_ok=True)
    with files.write_lock(folder):
        for name, content in contents.items():
            path = folder / name
            if path.is_symlink() or not path.is_file() or path.read_bytes() != content:
                check_replaceable(path, recognise)
        for name, content in contents.items():
            files.write(folder / name, content)
            files.write(_stamp(folder / name), _hash(content))


def _is_as_written(path: Path, recognise: Recogniser | None) -> bool:
    if not path.is_file():
        return False
    if _stamp(path).is_file():
        return _stamp(path).read_bytes() == _hash(path.read_bytes())
    return recognise is not None and bool(recognise(path.read_bytes()))


def _stamp(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _hash(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
