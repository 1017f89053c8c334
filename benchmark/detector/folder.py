"""Replacing a detector, so that its folder always holds the whole old one or the whole new one.

The new detector is written in a hidden folder, and copied into a second one. The first is then
renamed to `INCOMING`, where a reader looks first. Last, the copies move into their places. Nothing
after that rename needs disk space.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.detector.card import CARD, INCOMING, PLUGINS, SCRATCH, Card, listing

COPIES = f"{SCRATCH}copies"


def check_replaceable(folder: Path) -> None:
    """Raise unless the folder is new, or holds nothing visible but a detector, as it was saved."""
    if folder.is_file():
        raise InputError(f"{folder} is a file, and a detector is a folder")
    with files.read_lock(folder):
        present = [*listing(folder), *([CARD] if os.path.lexists(folder / CARD) else [])]
        scratch = [path.name for path in folder.glob(f"{SCRATCH}*")]
        if link := next((name for name in present + scratch if (folder / name).is_symlink()), None):
            raise InputError(
                f"{folder / link} is a link, which is never followed: give another --out"
            )
        cards = [card for place in (folder, folder / INCOMING) if (card := Card.if_any(place))]
        if present and not cards:
            raise InputError(
                f"{folder} exists and is no detector, or its {CARD} has changed since it was "
                "saved, so it is left alone"
            )
        for name in present:
            if not any(name in (CARD, *card.files) for card in cards):
                raise InputError(f"{folder} holds {name}, which is no part of its detector")
            if not any(_is_as_saved(folder, name, card) for card in cards):
                raise InputError(
                    f"{folder / name} has changed since it was saved, so the detector is left "
                    "alone: move or delete it, or give another --out"
                )


def _is_as_saved(folder: Path, name: str, card: Card) -> bool:
    if name not in card.files:
        return name == CARD and card == Card.if_any(folder)
    # Format 1 has the start of each plug-in's hash, and no other hash.
    expected = card.files[name] or card.plugins.get(name.removeprefix(f"{PLUGINS}/"), "")
    return files.content_hash(folder / name).startswith(expected)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, whose detector replaces the one in `folder` when the block ends."""
    with files.lock(folder / ".export"):
        check_replaceable(folder)
        if (folder / INCOMING).exists():  # an earlier export was cut short
            _copy(folder / INCOMING, folder)
            with files.write_lock(folder):
                _move_copies_in(folder)
        _clear_scratch(folder)
        fresh = folder / f"{SCRATCH}new"
        try:
            fresh.mkdir()
            yield fresh
            _copy(fresh, folder)
            with files.write_lock(folder):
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
    old = Card.if_any(folder)
    outdated = [name for name in listing(folder) if old and name in old.files and name not in new]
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
