"""The files of a store's suites and submissions, and what they come to together.

Each file has a name of its own and is never changed. A later one lists those that it replaces. So
two stores can be copied together, or one written by several commands at once, and lose nothing.
"""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from benchmark.core import files
from benchmark.core.errors import InputError
from benchmark.core.spec import Spec, content_key, located
from benchmark.results.entries import Entry, group
from benchmark.results.manifest import Manifest, upgraded
from benchmark.results.packs import Folder
from benchmark.results.records import now

FORMAT = 3
"""Before format 3, a suite had one file, which also held its submissions."""
_RUN_AGAIN = "run its suite again to restore it, or delete it"


class Saved(Spec):
    """What both kinds of file hold."""

    created: str = ""
    replaces: tuple[str, ...] = ()
    """The digests of earlier files."""


class Version(Saved):
    """A suite, as one command saw it."""

    suite: Manifest
    tasks: tuple[str, ...] = ()
    """The keys of its tasks. A submission for another task stays out of its tables."""


class Submission(Saved):
    """The rows of one submitted file. It replaces earlier ones on its own tasks alone."""

    entries: tuple[Entry, ...]


class DamagedError(InputError):
    """A file is cut short or edited."""


class History:
    """All versions of one suite and all its submissions, each by its digest."""

    def __init__(self, suites: Folder, submissions: Folder, stem: str, mends: bool = False) -> None:
        """With `mends`, a damaged version is set aside, since the caller is about to save one."""
        self.stem, self._suite_files, self._submission_files = stem, suites, submissions
        self.versions: dict[str, Version] = {}
        self.submissions: dict[str, Submission] = {}
        self._paths: dict[str, Path] = {}
        for path in paths_of(suites, stem):
            try:
                self._read_version(path)
            except DamagedError:
                if not mends:
                    raise
                with suppress(FileNotFoundError):  # another run was quicker
                    path.replace(path.with_suffix(".damaged"))
        for path in paths_of(submissions, stem):
            content = _read(submissions, path, remedy := "delete it, and submit its answers again")
            with _naming_damage(path, remedy):
                self.submissions[_digest(content)] = Submission.model_validate(_fields(content))
                self._paths[_digest(content)] = path

    def _read_version(self, path: Path) -> None:
        content = _read(self._suite_files, path, _RUN_AGAIN)
        with _naming_damage(path, _RUN_AGAIN):
            if content["format"] < FORMAT:
                version, submissions = _taken_apart(Manifest.model_validate(upgraded(content)))
                self.submissions |= {_digest(_content(found)): found for found in submissions}
            else:
                version = Version.model_validate(_fields(content))
        self.versions[_digest(content)], self._paths[_digest(content)] = version, path

    def current(self) -> dict[str, Version]:
        """The versions that none replaces, from the newest on."""
        replaced = {digest for version in self.versions.values() for digest in version.replaces}
        left = [pair for pair in self.versions.items() if pair[0] not in replaced]
        return dict(sorted(left, key=lambda pair: pair[1].created, reverse=True))

    def manifests(self) -> list[Manifest]:
        """The suite with its submissions. A version that can't join the newest stands beside it."""
        joined: list[Version] = []
        for digest, version in self.current().items():
            with _naming_damage(self._paths[digest], _RUN_AGAIN):
                version.suite.check_tables()
            for place, other in enumerate(joined):
                if both := _joined(other, version):
                    joined[place] = both
                    break
            else:
                joined.append(_marked(version, self._paths[digest]) if joined else version)
        return [version.suite.with_submitted(self.submitted(version.tasks)) for version in joined]

    def submitted(self, tasks: Collection[str]) -> list[Entry]:
        """The submitted rows on these tasks. Of two files with one name, the later is numbered."""
        replaced = {
            (digest, entry.submitted_for)
            for submission in self.submissions.values()
            for digest in submission.replaces
            for entry in submission.entries
        }
        recipes: dict[tuple[str, str | None], str] = {}  # by each row's name and task
        found: dict[tuple[str, str], Entry] = {}
        for digest, submission in sorted(self.submissions.items(), key=lambda p: p[1].created):
            for entry in submission.entries:
                if (task := entry.submitted_for) in tasks and (digest, task) not in replaced:
                    for name in _numbered(entry.names["scorer"]):
                        if recipes.setdefault((name, task), entry.recipe) == entry.recipe:
                            break
                    renamed = {"added_as": name, "names": entry.names | {"scorer": name}}
                    found[entry.recipe, entry.rule] = entry.model_copy(update=renamed)
        return list(found.values())

    def add_version(self, manifest: Manifest, tasks: Collection[str]) -> None:
        """It replaces the versions with its cells. If there is none, it is an edit of them all."""
        for digest, submission in self.submissions.items():
            if digest not in self._paths:  # it is in a file that a copy could write over
                self._write(self._submission_files, submission)
        current = self.current()
        same = {key: old for key, old in current.items() if old.suite.entries == manifest.entries}
        known_illegible = (old.suite.illegible for old in same.values())
        illegible = tuple(sorted(set(manifest.illegible).union(*known_illegible)))
        suite, tasks = manifest.model_copy(update={"illegible": illegible}), tuple(sorted(tasks))
        version = Version(created=now(), replaces=tuple(same or current), suite=suite, tasks=tasks)
        if [(old.suite, old.tasks) for old in same.values()] == [(suite, tasks)]:
            (version,) = same.values()  # written again, so that its time says when it last ran
        self.versions[self._write(self._suite_files, version)] = version

    def add_submission(self, entries: Sequence[Entry]) -> None:
        """It replaces the earlier files of its name."""
        replaces = tuple(
            digest
            for digest, earlier in self.submissions.items()
            if any(entry.added_as == entries[0].added_as for entry in earlier.entries)
        )
        submission = Submission(created=now(), replaces=replaces, entries=tuple(entries))
        self.submissions[self._write(self._submission_files, submission)] = submission

    def _write(self, folder: Folder, saved: Saved) -> str:
        digest = _digest(content := _content(saved))
        self._paths[digest] = folder.path / f"{self.stem}@{digest}.json"
        files.write(self._paths[digest], json.dumps(content, separators=(",", ":")) + "\n")
        return digest


def stem_of(path: Path) -> str:
    return path.stem.partition("@")[0]


def paths_of(folder: Folder, stem: str) -> list[Path]:
    return sorted(path for path in folder.paths() if stem_of(path) == stem)


def _joined(newer: Version, older: Version) -> Version | None:
    """Both as one suite, if they have the same cells, or else the same data and tables."""
    if newer.suite.entries != older.suite.entries and newer.tasks != older.tasks:
        return None
    suite = newer.suite.joined_with(older.suite)
    return newer.model_copy(update={"suite": suite}) if suite else None


def _marked(version: Version, path: Path) -> Version:
    """With its file among its changes, which gives its tables names and captions of their own."""
    changes = (*version.suite.changes, f"suites/{path.name}")
    return version.model_copy(
        update={"suite": version.suite.model_copy(update={"changes": changes})}
    )


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _taken_apart(manifest: Manifest) -> tuple[Version, list[Submission]]:
    """A suite's one file from before format 3."""
    cells = tuple(entry for entry in manifest.entries if not entry.submitted_for)
    tasks = {entry.submitted_for for entry in manifest.entries if entry.submitted_for}
    by_name = group([entry for entry in manifest.entries if entry.submitted_for], ["scorer"])
    return (
        Version(suite=manifest.model_copy(update={"entries": cells}), tasks=tuple(sorted(tasks))),
        [Submission(entries=tuple(entries)) for entries in by_name.values()],
    )


def _content(saved: Saved) -> dict[str, Any]:
    return {"format": FORMAT} | saved.model_dump(mode="json", exclude_defaults=True)


def _fields(content: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in content.items() if name != "format"}


def _digest(content: dict[str, Any]) -> str:
    return content_key(content)[:8]


def _read(folder: Folder, path: Path, remedy: str) -> dict[str, Any]:
    if not (content := folder.content(path, FORMAT)):
        raise DamagedError(f"{path} is cut short or edited: {remedy}")
    return content


@contextmanager
def _naming_damage(path: Path, remedy: str) -> Iterator[None]:
    try:
        with located():
            yield
    except (InputError, KeyError, TypeError) as error:
        raise DamagedError(f"{path} was edited ({error}): {remedy}") from None
