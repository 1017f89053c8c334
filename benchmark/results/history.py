"""The files of a store's suites and submissions, and the suite that they add up to.

Each file is named by its content and is never changed. A later one lists those that it replaces. So
two stores can be copied together, or one written by several commands at once, and lose nothing.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from benchmark.core.errors import InputError
from benchmark.core.spec import Spec, located
from benchmark.results.entries import Entry, group
from benchmark.results.manifest import Manifest, upgraded
from benchmark.results.packs import Folder, digest, write_json
from benchmark.results.records import now

FORMAT = 3
"""Before format 3, a suite had one file, which also held its submissions."""
_RUN_AGAIN = "run its suite again to restore it, or delete it"


class Saved(Spec):
    """What both kinds of file hold."""

    format: int = FORMAT
    created: str = ""
    replaces: tuple[str, ...] = ()
    """The digests of earlier files."""

    def content(self) -> dict[str, Any]:
        return {"format": FORMAT} | self.model_dump(mode="json", exclude_defaults=True)


class Version(Saved):
    """A suite, as one command saw it."""

    suite: Manifest
    tasks: tuple[str, ...] = ()
    """The keys of its tasks. A submission for another task stays out of its tables."""

    def with_suite(self, **fields: Any) -> "Version":
        """Return a copy in which these fields of the suite are changed."""
        return self.model_copy(update={"suite": self.suite.model_copy(update=fields)})


class Submission(Saved):
    """The rows of one submitted file. It replaces earlier ones only on the tasks that it covers."""

    entries: tuple[Entry, ...]


class DamagedError(InputError):
    """A file is cut short or edited."""


class History:
    """All versions of one suite and all its submissions, each by its digest."""

    def __init__(self, suites: Folder, submissions: Folder, stem: str, to_write: bool) -> None:
        """With `to_write`, a damaged version is set aside, since the caller will save a new one."""
        self.stem, self._suite_files, self._submission_files = stem, suites, submissions
        self.versions: dict[str, Version] = {}
        self.submissions: dict[str, Submission] = {}
        self._paths: dict[str, Path] = {}
        for path in paths_of(suites, stem):
            try:
                self._read_version(path)
            except DamagedError:
                if not to_write:
                    raise
                with suppress(FileNotFoundError):  # another run was quicker
                    path.replace(path.with_suffix(".damaged"))
        for path in paths_of(submissions, stem):
            with _opened(submissions, path, "delete it, and submit its answers again") as content:
                self.submissions[digest(content)] = Submission.model_validate(content)
                self._paths[digest(content)] = path

    def _read_version(self, path: Path) -> None:
        with _opened(self._suite_files, path, _RUN_AGAIN) as content:
            if content["format"] < FORMAT:
                version, submissions = _from_one_file(Manifest.model_validate(upgraded(content)))
                self.submissions |= {digest(found.content()): found for found in submissions}
            else:
                version = Version.model_validate(content)
        self.versions[digest(content)], self._paths[digest(content)] = version, path

    def _current(self) -> dict[str, Version]:
        """The versions that no other replaces, newest first."""
        replaced = {key for version in self.versions.values() for key in version.replaces}
        left = [pair for pair in self.versions.items() if pair[0] not in replaced]
        return dict(sorted(left, key=lambda pair: pair[1].created, reverse=True))

    def manifests(self) -> list[Manifest]:
        """Return the suite with its submissions, and any version that can't be merged into it."""
        merged: list[Version] = []
        for key, version in self._current().items():
            with _naming_damage(self._paths[key], _RUN_AGAIN):
                _check_tables(version.suite)
            for place, newer in enumerate(merged):
                if both := _merged(newer, version):
                    merged[place] = both
                    break
            else:
                # Its file counts as a change, so that its tables get other names and captions.
                changes = (*version.suite.changes, f"suites/{self._paths[key].name}")
                merged.append(version.with_suite(changes=changes) if merged else version)
        return list(map(self._with_submissions, merged))

    def _with_submissions(self, version: Version) -> Manifest:
        """Beside a submission, the reference fills in the cells that have not been run here."""
        if submitted := self.submitted(version.tasks):
            entries = (*version.suite.entries, *submitted)
            version = version.with_suite(entries=entries, with_reference=True)
        return version.suite

    def submitted(self, tasks: Collection[str]) -> list[Entry]:
        """The submitted rows on these tasks. Of two files with one name, the later is numbered."""
        replaced = {
            (key, entry.submitted_for)
            for submission in self.submissions.values()
            for key in submission.replaces
            for entry in submission.entries
        }
        recipes: dict[tuple[str, str | None], str] = {}  # by each row's name and task
        found: dict[tuple[str, str], Entry] = {}
        for key, submission in sorted(self.submissions.items(), key=lambda pair: pair[1].created):
            for entry in submission.entries:
                if (task := entry.submitted_for) in tasks and (key, task) not in replaced:
                    for name in _numbered(entry.names["scorer"]):
                        if recipes.setdefault((name, task), entry.recipe) == entry.recipe:
                            break
                    renamed = {"added_as": name, "names": entry.names | {"scorer": name}}
                    found[entry.recipe, entry.rule] = entry.model_copy(update=renamed)
        return list(found.values())

    def add_version(self, manifest: Manifest, tasks: Collection[str]) -> None:
        """Save a suite. It replaces the versions with the same cells, or all if there are none."""
        for key, submission in self.submissions.items():
            if key not in self._paths:  # it is inside an old suite's file, which a copy may replace
                self._write(self._submission_files, submission)
        current = self._current()
        same = {key: old for key, old in current.items() if old.suite.entries == manifest.entries}
        known_illegible = (old.suite.illegible for old in same.values())
        illegible = tuple(sorted(set(manifest.illegible).union(*known_illegible)))
        suite, tasks = manifest.model_copy(update={"illegible": illegible}), tuple(sorted(tasks))
        version = Version(created=now(), replaces=tuple(same or current), suite=suite, tasks=tasks)
        if [(old.suite, old.tasks) for old in same.values()] == [(suite, tasks)]:
            (version,) = same.values()  # written again, so that its time says when it last ran
        self.versions[self._write(self._suite_files, version)] = version

    def add_submission(self, entries: Sequence[Entry]) -> None:
        """Save a submission in place of the earlier ones with its name."""
        replaces = tuple(
            key
            for key, earlier in self.submissions.items()
            if any(entry.added_as == entries[0].added_as for entry in earlier.entries)
        )
        submission = Submission(created=now(), replaces=replaces, entries=tuple(entries))
        self.submissions[self._write(self._submission_files, submission)] = submission

    def _write(self, folder: Folder, saved: Saved) -> str:
        key = digest(content := saved.content())
        self._paths[key] = folder.path / f"{self.stem}@{key}.json"
        write_json(self._paths[key], content)
        return key


def stem_of(path: Path) -> str:
    return path.stem.partition("@")[0]


def paths_of(folder: Folder, stem: str) -> list[Path]:
    return sorted(path for path in folder.paths() if stem_of(path) == stem)


def _merged(newer: Version, older: Version) -> Version | None:
    """Return one suite with the cells and seeds of both, if the same tables can show them all."""
    new, old = newer.suite, older.suite
    if new.tables != old.tables or (new.entries != old.entries and newer.tasks != older.tasks):
        return None
    keys, names = new.cell_keys, {frozenset(entry.names.items()) for entry in new.entries}
    further = [entry for entry in old.entries if entry.key not in keys]
    if any(frozenset(entry.names.items()) in names for entry in further):
        return None
    unions = {
        field: tuple(dict.fromkeys(getattr(new, field) + getattr(old, field)))
        for field in ("notes", "references", "seeds", "illegible")
    }
    entries, with_reference = (*new.entries, *further), new.with_reference or old.with_reference
    both = newer.with_suite(entries=entries, with_reference=with_reference, **unions)
    with suppress(InputError):
        _check_tables(both.suite)
        return both
    return None


def _check_tables(suite: Manifest) -> None:
    for table in suite.tables:
        table.check(suite.entries)


def _numbered(name: str) -> Iterator[str]:
    yield name
    yield from (f"{name} ({number})" for number in count(2))


def _from_one_file(manifest: Manifest) -> tuple[Version, list[Submission]]:
    """Split a suite from before format 3 into its version and its submissions."""
    cells = tuple(entry for entry in manifest.entries if not entry.submitted_for)
    tasks = {entry.submitted_for for entry in manifest.entries if entry.submitted_for}
    by_name = group([entry for entry in manifest.entries if entry.submitted_for], ["scorer"])
    return (
        Version(suite=manifest.model_copy(update={"entries": cells}), tasks=tuple(sorted(tasks))),
        [Submission(entries=tuple(entries)) for entries in by_name.values()],
    )


@contextmanager
def _opened(folder: Folder, path: Path, remedy: str) -> Iterator[dict[str, Any]]:
    """Yield a file's fields. An error in validating them counts as damage."""
    if not (content := folder.content(path, FORMAT)):
        raise DamagedError(f"{path} is cut short or edited: {remedy}")
    with _naming_damage(path, remedy):
        yield content


@contextmanager
def _naming_damage(path: Path, remedy: str) -> Iterator[None]:
    try:
        with located():
            yield
    except (InputError, KeyError, TypeError) as error:
        raise DamagedError(f"{path} was edited ({error}): {remedy}") from None
