"""Values of any type as text, and a way through JSON and YAML that checks their shape."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from benchmark.core.errors import InputError
from benchmark.core.yamlfile import Lines


class Unreadable(str):
    """Stands for a cell that holds no text, and says why. It is an error only if it is read."""


def as_cell(value: object) -> str:
    """A value of any format as a cell. The label 1 is `1` even where it was stored as 1.0."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return Unreadable("the text or label holds several values")
    if value is None or value != value:
        return ""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


@dataclass(slots=True)
class Node:
    """A value in a JSON or YAML file. An error about its shape says where it stands.

    `node["key"]` never fails, and `for item in node` needs a list. What is absent is empty.
    """

    value: Any
    file: str
    path: tuple[str | int, ...] = ()
    lines: Lines | None = None
    """Only YAML has them."""

    def __getitem__(self, key: str) -> "Node":
        return self._child(key, self.value.get(key) if isinstance(self.value, dict) else None)

    def __iter__(self) -> Iterator["Node"]:
        is_absent = not self.value if self.lines else self.value is None  # in YAML, that is ""
        if not is_absent and not isinstance(self.value, list):
            raise self.error("expected a list")
        return (self._child(index, item) for index, item in enumerate(self.value or []))

    def __contains__(self, key: str) -> bool:
        return isinstance(self.value, dict) and key in self.value

    def __bool__(self) -> bool:
        return bool(self.value)

    def __str__(self) -> str:
        if self.lines:
            return f"{self.file}, line {self.line}"
        steps = [step if isinstance(step, str) else f"row {step + 1}" for step in self.path]
        return f"{self.file} ({', '.join(steps)})" if steps else self.file

    def _child(self, step: str | int, value: Any) -> "Node":
        return Node(value, self.file, (*self.path, step), self.lines)

    def error(self, problem: str) -> InputError:
        """An error that names the file, and this place in it."""
        return InputError(f"{self}: {problem}")

    @property
    def number(self) -> int:
        """Its position in its list, counted from 1. A value that is in no list has 1."""
        return self.path[-1] + 1 if self.path and isinstance(self.path[-1], int) else 1

    @property
    def line(self) -> int:
        """Its line in a YAML file."""
        return self.lines.of(self.path) if self.lines else 0

    @property
    def text(self) -> str:
        """The value as a cell."""
        return as_cell(self.value)

    @property
    def name(self) -> str:
        """The value as a name, which must not be empty."""
        if isinstance(self.text, Unreadable) or not self.text.strip():
            raise self.error("expected a name")
        return self.text

    @property
    def utterance(self) -> str:
        """An utterance that is written by itself, or as an object with a `text`."""
        return self["text"].text if isinstance(self.value, dict) else self.text

    @property
    def keys(self) -> list[str]:
        """The keys of an object. Any other value has none."""
        return list(map(str, self.value)) if isinstance(self.value, dict) else []

    @property
    def lists(self) -> list[str]:
        """The keys that hold a list with something in it."""
        return [key for key in self.keys if self[key] and isinstance(self[key].value, list)]

    def one_or_many(self) -> Iterable["Node"]:
        """The items of a list. A single text counts as a list of one."""
        return [self] if isinstance(self.value, str) else self

    def objects(self) -> Iterator["Node"]:
        """The items of a list that must hold objects."""
        for item in self:
            if not isinstance(item.value, dict):
                raise item.error("expected an object")
            yield item

    def members(self) -> dict[str, "Node"]:
        """The members of an object."""
        if self.value and not isinstance(self.value, dict):
            raise self.error("expected an object")
        return {str(key): self._child(str(key), self.value[key]) for key in self.value or {}}

    def any_has(self, key: str) -> bool:
        """Whether this is a list in which some object has a key."""
        items = self.value if isinstance(self.value, list) else []
        return any(isinstance(item, dict) and key in item for item in items)
