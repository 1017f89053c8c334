"""How a part is written in one string: its name, then any options that are not defaults.

`knn`, `knn(k=10)`, `kncl(epochs=30)+ce`, `multitask(losses=[ce,kncl])`.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

_CALL = re.compile(r"([^()]+)\((.*)\)", re.DOTALL)


def spell(name: str, options: Mapping[str, object]) -> str:
    """A part's name and options as one string, such as `knn(k=10)`."""
    listed = ",".join(f"{key}={spell_value(value)}" for key, value in sorted(options.items()))
    return f"{name}({listed})" if listed else name


def spell_value(value: object) -> str:
    """Write an option's value as it stands in `spell`'s string."""
    if isinstance(value, tuple | list):
        return f"[{','.join(map(spell_value, value))}]"
    if isinstance(value, bool) or value is None:
        return str(value).lower()
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def parse(text: str) -> dict[str, Any]:
    """`knn(k=10)` as `{"name": "knn", "k": "10"}`. Values stay text, for validation to convert."""
    call = _CALL.fullmatch(text.strip())
    if not call:
        return {"name": text.strip()}
    pairs = (option.partition("=") for option in split(call[2], ","))
    return {"name": call[1].strip()} | {key.strip(): _value(value) for key, _, value in pairs}


def share(text: str) -> float:
    """Parse a share, written as `0.05` or `5%`."""
    return float(text.removesuffix("%")) / 100 if text.endswith("%") else float(text)


def split(text: str, separator: str) -> list[str]:
    """Split at each separator that stands outside all brackets."""
    cuts = [-1, *_outside_brackets(text, separator), len(text)]
    pieces = (text[start + 1 : end].strip() for start, end in pairwise(cuts))
    return [piece for piece in pieces if piece]


@cache
def extra_options(pattern: str, spelled: str) -> int | None:
    """How many options `spelled` has beyond `pattern`'s; None if it does not fit the pattern."""
    wanted, found = (list(map(parse, split(text, "+"))) for text in (pattern, spelled))
    if len(wanted) != len(found):
        return None
    pairs = list(zip(wanted, found, strict=True))
    if all(_same(value, part.get(key)) for want, part in pairs for key, value in want.items()):
        return sum(len(part) - len(want) for want, part in pairs)
    return None


def _same(first: Any, second: Any) -> bool:
    try:
        return float(first) == float(second)
    except (TypeError, ValueError):
        return bool(first == second)


def _value(text: str) -> Any:
    text = text.strip()
    if text.startswith("[") and text.endswith("]"):
        return split(text[1:-1], ",")
    return None if text == "none" else text


def _outside_brackets(text: str, separator: str) -> Iterator[int]:
    depth = 0
    for position, character in enumerate(text):
        depth += (character in "([") - (character in ")]")
        if character == separator and depth <= 0:
            yield position
