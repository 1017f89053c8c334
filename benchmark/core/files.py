"""Whole-or-nothing writes, locks and content hashes."""

import hashlib
import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from filelock import FileLock


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` only once the block has finished."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{uuid.uuid4().hex[:8]}.partial")
    try:
        yield partial
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, content: str | bytes) -> None:
    """Write a whole file or none. Text becomes UTF-8."""
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


def lock(path: Path) -> FileLock:
    """A lock between processes on whatever is about to be built at `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(path.with_name(f"{path.name}.lock"))


def read_lock(folder: Path) -> AbstractContextManager[None]:
    """While this is held, no process has the folder's `write_lock`. It writes nothing itself."""
    return _folder_lock(folder, exclusive=False)


def write_lock(folder: Path) -> AbstractContextManager[None]:
    """Waits until no other process has a lock on the folder, and then keeps them all out."""
    return _folder_lock(folder, exclusive=True)


@contextmanager
def _folder_lock(folder: Path, exclusive: bool) -> Iterator[None]:
    """Lock a folder. Windows and some network drives can't, and there it does nothing."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):
                handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
                stack.callback(os.close, handle)
                fcntl.flock(handle, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        yield


def content_hash(path: Path) -> str:
    """The SHA-256 of a file, or of the visible files under a folder."""
    if path.is_file():
        status = path.stat()
        stamps = status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size
        return _file_hash(path.resolve(), *stamps)
    listing = [
        (file.relative_to(path).as_posix(), content_hash(file))
        for file in sorted(path.rglob("*"))
        if file.is_file() and not any(part[0] == "." for part in file.relative_to(path).parts)
    ]
    return hashlib.sha256(repr(listing).encode()).hexdigest()


@cache
def _file_hash(path: Path, *_stamps: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
