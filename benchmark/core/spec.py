"""Validated, frozen settings, and the content keys made from them."""

import hashlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, cast, get_origin

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationError,
    model_serializer,
    model_validator,
)

from benchmark.core import spelling
from benchmark.core.errors import InputError, unknown
from benchmark.core.files import content_hash

FILES = "reads_files"
"""The key under which a part's identity holds the hashes of its files."""


def content_key(value: object) -> str:
    """A short hash of anything that JSON can hold, whatever the order of its keys."""
    canonical = json.dumps(value, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def as_list(given: Any) -> Any:
    """A lone value as a list of one."""
    return given if isinstance(given, list | tuple) else [given]


T = TypeVar("T")
OneOrMore = Annotated[tuple[T, ...], BeforeValidator(as_list)]


class Spec(BaseModel):
    """Settings that can't change once validated, and that refuse a key they don't know."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, Mapping) else ():
            if key not in cls.model_fields:
                raise UnknownKeyError(str(key), list(cls.model_fields))
        return given


class UnknownKeyError(InputError):
    """An unknown key in some settings. `located` adds the key to the error's place."""

    def __init__(self, key: str, choices: list[str]) -> None:
        super().__init__(str(unknown("key", key, choices)))
        self.key = key


class Part(Spec):
    """A method or data set: one class, whose fields are its options."""

    name: ClassVar[str]
    version: ClassVar[int | str] = 1
    """Raised whenever the same options would give another result."""
    paper: ClassVar[str | None] = None
    """The key in `data/references.bib` of the paper that this part comes from."""
    added_options: ClassVar[Mapping[str, object]] = {}
    """Options that were added later. They enter the key only when they differ from these values.

    A class lists its own, and inherits those of its bases.
    """

    label: str | None = None
    """What tables call this part. It does not enter the key."""

    def options(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in type(self).model_fields if name != "label"}

    def identity(self) -> dict[str, Any]:
        """Return all that decides this part's results, defaults included."""
        unkeyed = [
            pair for base in type(self).mro() for pair in getattr(base, "added_options", {}).items()
        ]
        options = {
            option: _identity(value)
            for option, value in self.options().items()
            if (option, value) not in unkeyed
        }
        identity = {"name": self.name, "version": self.version, **options}
        if paths := files_read_by(self):
            identity[FILES] = [content_hash(path) if path.exists() else None for path in paths]
        return identity

    def reads_files(self) -> Sequence[str | Path]:
        """The files and folders whose content decides this part's results, so its key covers them.

        A plug-in's options of the type `Path` are covered whatever this returns.
        """
        return [name for _, name in _texts_that_name_files(self)]

    @property
    def key(self) -> str:
        return content_key(self.identity())

    def changed_options(self) -> dict[str, Any]:
        fields = type(self).model_fields
        return {name: v for name, v in self.options().items() if v != fields[name].default}

    def __str__(self) -> str:
        return spelling.spell(self.name, self.changed_options())

    @model_serializer
    def settings(self) -> dict[str, Any]:
        """The mapping from which a registry builds this part again."""
        return {"name": self.name, **self.options()}


def files_read_by(part: Part) -> list[Path]:
    """Return the files in a part's `reads_files`, and in a plug-in's options of the type `Path`."""
    listed = list(map(Path, part.reads_files()))
    typed = [value for _, value in _plugin_options(part) if isinstance(value, Path)]
    return listed + [path for path in typed if path not in listed]


def refuse_undeclared_files(part: Part) -> None:
    """Raise if a plug-in's text option names a file, and nothing says whether that is read."""
    for given in part.options().values():
        for inner in as_list(given):
            if isinstance(inner, Part):
                refuse_undeclared_files(inner)
    for option, name in _texts_that_name_files(part):
        listed = list(map(Path, part.reads_files()))
        if type(part).reads_files is Part.reads_files or (listed and Path(name) not in listed):
            raise InputError(
                f"the option {option} of {part.name} names the file {name}. If the method reads "
                "it, give the option the type `Path`, or list it in `reads_files`. If not, give "
                "it a `Literal` type, or let `reads_files` return []"
            )


def _plugin_options(part: Part) -> list[tuple[str, Any]]:
    """Each option that a plug-in adds to its base, with its value or with each of its values."""
    if isinstance(part.version, int):  # only a built-in part's version is a number
        return []
    bases = (base for base in type(part).mro() if issubclass(base, Part))
    built_in = next(base for base in bases if isinstance(base.version, int))
    added = [name for name in part.options() if name not in built_in.model_fields]
    return [(name, value) for name in added for value in as_list(getattr(part, name))]


def _texts_that_name_files(part: Part) -> list[tuple[str, str]]:
    fields = type(part).model_fields
    return [
        (option, value)
        for option, value in _plugin_options(part)
        if isinstance(value, str) and get_origin(fields[option].annotation) is not Literal
        if os.path.isfile(value)
    ]


def _identity(value: object) -> object:
    if isinstance(value, Path):
        return value.as_posix()
    if isinstance(value, tuple):
        return [_identity(item) for item in value]
    return value.identity() if isinstance(value, Part) else value


P = TypeVar("P", bound=Part)


class Registry(dict[str, type[P]], Generic[P]):
    """The parts of one kind, by name."""

    def __init__(self, kind: str, *parts: type[P]) -> None:
        self.kind = kind
        self.add(*parts)

    def add(self, *parts: type[P]) -> None:
        self.update({part.name: part for part in parts})

    def as_mapping(self, given: object) -> dict[str, Any]:
        """A name, a spelling or a mapping, as a mapping with a valid name."""
        if isinstance(given, str):
            given = {"name": given} if given in self else spelling.parse(given)
        if not isinstance(given, Mapping) or not isinstance(given.get("name"), str):
            raise InputError(f"give the {self.kind} by name, or as a mapping with a `name`")
        if given["name"] not in self:
            raise unknown(self.kind, given["name"], self)
        return dict(given)

    def build(self, given: object) -> P:
        if isinstance(given, tuple(self.values())):
            return cast(P, given)
        options = self.as_mapping(given)
        return self[options.pop("name")].model_validate(options)


class PlacedError(InputError):
    """An error at a place in nested settings, given as a path of keys and indexes."""

    def __init__(self, place: Sequence[str | int], problem: str) -> None:
        self.place, self.problem = tuple(place), problem
        path = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in place)
        super().__init__(f"{path.removeprefix('.')}: {problem}" if path else problem)


@contextmanager
def located(*place: str | int) -> Iterator[None]:
    """Turn whatever validation raises in this block into one line that says where."""
    try:
        yield
    except ValidationError as invalid:
        error = invalid.errors()[0]
        cause = error.get("ctx", {}).get("error")
        problem = str(cause or error["msg"]).replace("Field required", "this key is required")
        inner = [*error["loc"], *([cause.key] if isinstance(cause, UnknownKeyError) else [])]
        steps = [step for step in inner if isinstance(step, int) or step.isidentifier()]
        raise PlacedError([*place, *steps], problem) from None
    except PlacedError as error:
        raise PlacedError([*place, *error.place], error.problem) from None
    except InputError as error:
        raise PlacedError(place, str(error)) from None
