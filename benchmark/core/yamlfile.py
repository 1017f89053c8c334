"""Reading YAML 1.2, with errors that name the line, and limits on what aliases may unfold to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from benchmark.core.errors import InputError, first_line

MAX_DEPTH = 100
MAX_DIGITS = 1_000
MAX_REPEATED = {"times": 2_000, "values": 50_000, "characters": 1_000_000}
"""How much all aliases together may repeat."""


class Document(NamedTuple):
    """One document of a YAML text. Every scalar is the text that was written."""

    content: Any
    lines: "Lines"


def parse(text: str, source: object) -> Any:
    """Plain data from YAML."""
    yaml = YAML(typ="safe", pure=True)
    with _errors_placed_in(source):
        root = yaml.compose(text)
        if root is None:
            return None
        _Limits().check(root)
        return yaml.constructor.construct_document(root)


def load(path: Path) -> Any:
    """Plain data from a YAML file."""
    return parse(path.read_text(encoding="utf-8"), path)


def documents(text: str, source: object) -> list[Document]:
    """Each document of a text that may hold several, parted by `---`."""
    yaml, limits, found = YAML(typ="base", pure=True), _Limits(), []
    with _errors_placed_in(source):
        for root in yaml.compose_all(text):
            limits.check(root)
            found.append(Document(yaml.constructor.construct_document(root), Lines(root)))
    return found


@contextmanager
def _errors_placed_in(source: object) -> Iterator[None]:
    try:
        yield
    except RecursionError:
        raise InputError(f"{source}: this is nested over {MAX_DEPTH} deep") from None
    except (YAMLError, ValueError, TypeError, LookupError, AssertionError) as error:
        # ruamel raises the last two for `!!bool maybe` and for an unknown `%YAML` version.
        mark = getattr(error, "problem_mark", None)
        place = f"{source}, line {mark.line + 1}" if mark else source
        problem = getattr(error, "problem", None) or first_line(error)
        raise InputError(f"{place}: {problem.split(' with value')[0]}") from None


class _Limits:
    """Walks a document as its reader would, and stops as soon as it passes a limit."""

    def __init__(self) -> None:
        self.seen: set[Node] = set()
        self.repeated: Counter[str] = Counter()

    def check(self, node: Node, parents: tuple[Node, ...] = (), in_alias: bool = False) -> None:
        if node in parents:
            raise _refusal(node, "an alias stands inside the value that it names")
        if len(parents) > MAX_DEPTH:
            raise _refusal(node, f"this is nested over {MAX_DEPTH} deep")
        if str(node.tag).endswith(":int") and len(node.value) > MAX_DIGITS:
            raise _refusal(node, f"an integer has over {MAX_DIGITS:,} digits")
        is_repeat = node in self.seen
        if is_repeat:
            length = len(node.value) if isinstance(node, ScalarNode) else 0
            self.repeated.update(times=0 if in_alias else 1, values=1, characters=length)
            for unit, limit in MAX_REPEATED.items():
                if self.repeated[unit] > limit:
                    raise _refusal(node, f"aliases repeat this past the limit of {limit:,} {unit}")
        self.seen.add(node)
        for child in _children(node):
            self.check(child, (*parents, node), is_repeat)


def _children(node: Node) -> list[Node]:
    if isinstance(node, MappingNode):
        return [child for pair in node.value for child in pair]
    return list(node.value) if isinstance(node, SequenceNode) else []


def _refusal(node: Node, problem: str) -> MarkedYAMLError:
    return MarkedYAMLError(problem=problem, problem_mark=node.start_mark)


class Lines:
    """Finds the line on which an entry of a YAML text starts."""

    def __init__(self, text: str | Node) -> None:
        self.root = YAML(typ="safe", pure=True).compose(text) if isinstance(text, str) else text

    def of(self, place: Sequence[int | str]) -> int:
        """The line of the deepest entry that exists along a path of keys and indexes."""
        return int(self._find(place)[0].start_mark.line) + 1

    def style_of(self, place: Sequence[int | str]) -> str | None:
        """How a scalar is written: `|`, `>`, a quote, or None."""
        return getattr(self._find(place)[1], "style", None)

    def _find(self, place: Sequence[int | str]) -> tuple[Any, Any]:
        """The node at which an entry starts, and the node of its value."""
        start = node = self.root
        for step in place:
            if isinstance(node, MappingNode):
                pairs = (pair for pair in node.value if pair[0].value == step)
                start, node = next(pairs, (start, node))
            elif isinstance(node, SequenceNode) and step in range(len(node.value)):
                start = node = node.value[step]
        return start, node
