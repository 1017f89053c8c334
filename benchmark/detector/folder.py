"""Replacing a detector's folder so that it holds the old one or the new one, whole, at any moment.

The new one is written in a hidden folder, and copied into a second. One rename then makes the first
the one that counts, and the copies move into their places, which takes no more space.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.detector.card import CARD, INCOMING, SCRATCH, listing

COPIES = f"{SCRATCH}copies"


def check_replaceable(folder: Path) -> None:
    """Raise unless the folder is new, or holds nothing visible but a detector."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and a detector is a folder")
    with files.held_still(folder):
        present = listing(folder)
        written = _listed_by(folder) | _listed_by(folder / INCOMING)
        has_card = (folder / CARD).exists()
    own_places = [*present, CARD, *(path.name for path in folder.glob(f"{SCRATCH}*"))]
    if link := next((name for name in own_places if (folder / name).is_symlink()), None):
        raise InputError(f"{folder / link} is a link, which is never followed: give another --out")
    if (present or has_card) and not written:
        raise InputError(f"{folder} exists and is no detector, so it is left alone")
    if foreign := [name for name in present if name not in written]:
        raise InputError(f"{folder} holds {foreign[0]}, which is no part of its detector")


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose detector replaces the one in `folder` when the block ends."""
    with files.lock(folder / ".export"):
        check_replaceable(folder)
        if (folder / INCOMING).exists():  # an earlier export was cut short
            _copy(folder / INCOMING, folder)
            with files.changing(folder):
                _move_copies_in(folder)
        _clear_scratch(folder)
        fresh = folder / f"{SCRATCH}new"
        try:
            fresh.mkdir()
            yield fresh
            _copy(fresh, folder)
            with files.changing(folder):
                fresh.rename(folder / INCOMING)
                _move_copies_in(folder)
        finally:
            _clear_scratch(folder)


def _copy(detector: Path, folder: Path) -> None:
    """Do the steps that need disk space: copy each file, and make its subfolder."""
    shutil.rmtree(folder / COPIES, ignore_errors=True)
    for name in [*listing(detector), CARD]:
        for target in (folder / COPIES / name, folder / name):
            target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(detector / name, folder / COPIES / name)


def _move_copies_in(folder: Path) -> None:
    new = listing(folder / COPIES)
    outdated = _listed_by(folder).intersection(listing(folder)).difference(new)
    for name in new:
        (folder / COPIES / name).replace(folder / name)
    for name in outdated:
        _remove(folder, name)
    (folder / COPIES / CARD).replace(folder / CARD)
    (folder / INCOMING).rename(folder / f"{SCRATCH}done")


def _clear_scratch(folder: Path) -> None:
    for scratch in folder.glob(f"{SCRATCH}*/"):
        if scratch.is_dir() and scratch.name != INCOMING:
            shutil.rmtree(scratch)


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    with suppress(OSError):  # the first folder that still holds something ends this
        for parent in Path(name).parents[:-1]:
            (folder / parent).rmdir()


def _listed_by(folder: Path) -> set[str]:
    """The files of the detector here, even a damaged one, as long as its card names them."""
    try:
        return {CARD, *json.loads((folder / CARD).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return set()
