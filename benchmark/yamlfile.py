"""Reading YAML 1.2, with errors that name the line."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import MappingNode, SequenceNode

from benchmark.errors import InputError, first_line


def parse(text: str, source: object, *, typed: bool = True) -> Any:
    """Plain data from YAML. Without `typed`, every scalar stays the text that was written."""
    try:
        return YAML(typ="safe" if typed else "base", pure=True).load(text)
    except (YAMLError, RecursionError, ValueError, TypeError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{source}, line {mark.line + 1}" if mark else source
        problem = getattr(error, "problem", None) or first_line(error)
        raise InputError(f"{place}: {problem.split(' with value')[0]}") from None


def load(path: Path) -> Any:
    return parse(path.read_text(encoding="utf-8"), path)


class Lines:
    """Finds the line on which an entry of a YAML text starts."""

    def __init__(self, text: str) -> None:
        self.root = YAML(typ="safe", pure=True).compose(text)

    def of(self, place: Sequence[int | str]) -> int:
        """The line of the deepest entry that exists along a path of keys and indexes."""
        node, line = self.root, 0
        for step in place:
            entries: dict[int | str, Any] = {}
            if isinstance(node, MappingNode):
                entries = {key.value: (key, value) for key, value in node.value}
            elif isinstance(node, SequenceNode):
                entries = {index: (item, item) for index, item in enumerate(node.value)}
            if step in entries:
                start, node = entries[step]
                line = start.start_mark.line
        return line + 1
