"""Replacing a detector's folder so that it holds the old one or the new one, whole, at any moment.

The new one is written in a hidden folder, and copied into a second. One rename then makes the first
the one that counts, and the copies move into their places, which takes no more space.
"""

import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.spec import content_key
from benchmark.detector.card import CARD, INCOMING, PLUGINS, SCRATCH, listing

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
        cards = [card for place in (folder, folder / INCOMING) if (card := _card_in(place))]
        if present and not cards:
            raise InputError(f"{folder} exists and is no detector, so it is left alone")
        for name in present:
            listing_it = [card for card in cards if name in (CARD, *card["files"])]
            if not listing_it:
                raise InputError(f"{folder} holds {name}, which is no part of its detector")
            if not any(_is_as_saved(folder, name, card) for card in listing_it):
                raise InputError(
                    f"{folder / name} has changed since it was saved, so the detector is left "
                    "alone: move or delete it, or give another --out"
                )


def _is_as_saved(folder: Path, name: str, card: dict[str, Any]) -> bool:
    if name == CARD:
        content = {key: value for key, value in card.items() if key != "digest"}
        return card == _card_in(folder) and card.get("digest") in (None, content_key(content))
    if isinstance(card["files"], dict):
        expected = card["files"][name]
    else:  # format 1 has the start of each plug-in's hash, and no other
        expected = card.get("plugins", {}).get(name.removeprefix(f"{PLUGINS}/"))
    return files.content_hash(folder / name).startswith(str(expected or ""))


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
    old = _card_in(folder).get("files", ())
    outdated = [name for name in listing(folder) if name in old and name not in new]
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


def _card_in(folder: Path) -> dict[str, Any]:
    """The card's fields as they are stored. It has none unless it lists a detector's files."""
    try:
        card = json.loads((folder / CARD).read_bytes())
        return card if "intents" in card and isinstance(card["files"], list | dict) else {}
    except (OSError, ValueError, KeyError, TypeError, RecursionError):
        return {}
