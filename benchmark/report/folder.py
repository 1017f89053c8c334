"""A report's folder. It lists the files that reports wrote, so that stale ones can go."""

import hashlib
import json
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from benchmark.core import files
from benchmark.core.errors import InputError

LIST = ".report.json"


class Content(NamedTuple):
    """A file that is to be written."""

    data: bytes
    basis: str
    """The fingerprints of the suites that it is made from, with spaces between."""


class Written(NamedTuple):
    """What the list holds about one file."""

    content: str
    """The hash of its bytes, which tells whether it has been edited since."""
    basis: str
    """As for `Content`. It tells whether the file is still current."""


class ReportFolder:
    """Writes files and lists them. It replaces or removes only those that are as it wrote them."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._listed = self._read_list()

    def update(self, contents: Mapping[str, Content], current: Collection[str]) -> None:
        """Write files by their paths under the folder, and remove those that have gone stale.

        `current` has the fingerprint of every stored suite. Nothing is written if a file would
        replace someone's work.
        """
        with files.lock(self.root / LIST):
            self._listed = self._read_list()
            for name, content in contents.items():
                self._check_replaceable(name, content.data)
            try:
                for name, content in contents.items():
                    files.write(self.root / name, content.data)
                    self._listed[name] = Written(_hash(content.data), content.basis)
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
        try:
            listed = json.loads((self.root / LIST).read_bytes())
            return {name: Written(*map(str, hashes)) for name, hashes in listed.items()}
        except (
            OSError,
            ValueError,
            TypeError,
            AttributeError,
        ):  # a missing or damaged list proves nothing
            return {}


def _suite_of(fingerprint: str) -> str:
    return fingerprint.partition(":")[0]


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
