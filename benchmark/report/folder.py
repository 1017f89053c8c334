"""A report's folder. It lists the files that reports wrote, so that stale ones can go."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmark.core import files
from benchmark.core.errors import InputError

LIST = ".report.json"


class Written(NamedTuple):
    """What the list holds about one file."""

    content: str
    """The hash of its bytes, which tells whether it has been edited since."""
    basis: str
    """The fingerprints of the suites that it was made from, with spaces between."""


class ReportFolder:
    """Writes files and lists them. It replaces or removes only those that are as it wrote them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listed = self._read_list()
        self._pending: dict[str, tuple[bytes, str]] = {}

    def add(self, contents: Mapping[str, str | bytes], fingerprints: Iterable[str]) -> None:
        """Note files for `commit`, by their paths under the folder, and the suites behind them."""
        basis = " ".join(fingerprints)
        for name, data in contents.items():
            self._pending[name] = data.encode() if isinstance(data, str) else data, basis

    def commit(self, current: Collection[str]) -> None:
        """Write the added files, and remove those that have gone stale.

        `current` has the fingerprint of every stored suite. Nothing is written if a file would
        replace someone's work.
        """
        with files.lock(self.root / LIST):
            self._listed = self._read_list()
            for name, (data, _) in self._pending.items():
                self._check_replaceable(name, data)
            try:
                for name, (data, basis) in self._pending.items():
                    files.write(self.root / name, data)
                    self._listed[name] = Written(_hash(data), basis)
                self._remove_stale(current)
            finally:
                listed = dict(sorted(self._listed.items()))
                files.write(self.root / LIST, json.dumps(listed, indent=1) + "\n")

    def _check_replaceable(self, name: str, data: bytes) -> None:
        path = self.root / name
        if link := self._link_on_the_way(name):
            raise InputError(f"{link} is a link, which is never followed: give another --out")
        if self.is_users(name) and path.read_bytes() != data:
            raise InputError(
                f"{path} was edited, or was not written by a report, so nothing is replaced. Move "
                "or delete it, or give another --out"
            )

    def _link_on_the_way(self, name: str) -> Path | None:
        steps = (self.root / step for step in (Path(name), *Path(name).parents[:-1]))
        return next((step for step in steps if step.is_symlink()), None)

    def is_users(self, name: str) -> bool:
        """Whether a file is there that no report wrote, or that has been edited since."""
        path, written = self.root / name, self._listed.get(name)
        return path.is_file() and (not written or _hash(path.read_bytes()) != written.content)

    def _remove_stale(self, current: Collection[str]) -> None:
        """Remove the files made from a suite that has changed since, and forget them."""
        suites = set(map(_suite_of, current))
        for name, written in list(self._listed.items()):
            others = set(written.basis.split()).difference(current)
            if any(_suite_of(fingerprint) in suites for fingerprint in others):
                self._remove_unless_edited(name)
                del self._listed[name]

    def _remove_unless_edited(self, name: str) -> None:
        path = self.root / name
        is_inside = path.resolve().is_relative_to(self.root.resolve())
        if not is_inside or self._link_on_the_way(name) or not path.is_file():
            return
        if not self.is_users(name):
            path.unlink()
            for parent in path.relative_to(self.root).parents[:-1]:
                with suppress(OSError):  # it is not empty
                    (self.root / parent).rmdir()

    def _read_list(self) -> dict[str, Written]:
        """If the list is missing or damaged, every file counts as the user's."""
        try:
            listed = json.loads((self.root / LIST).read_bytes())
            return {name: Written(*map(str, hashes)) for name, hashes in listed.items()}
        except (OSError, ValueError, TypeError, AttributeError):
            return {}


def _suite_of(fingerprint: str) -> str:
    return fingerprint.partition(":")[0]


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
