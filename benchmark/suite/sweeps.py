"""Sweeps: `knn(k=[1,5])` stands for `knn(k=1)` and `knn(k=5)`."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, get_args, get_origin

from benchmark.core import spelling
from benchmark.core.errors import InputError
from benchmark.core.spec import Registry

MEMBERS = ("of", "losses")
"""The options that list other parts of the same kind."""
MOST_VARIANTS = 10_000


class Variant(NamedTuple):
    """A part, or one of its options, with one value in place of each sweep."""

    value: Any
    swept: dict[str, str]
    """The value that each swept option has here."""


def variants(given: Any, registry: Registry[Any]) -> list[Variant]:
    """Return one variant of a part for each combination of the values that its options list."""
    if not isinstance(given, str | Mapping):
        return [Variant(given, {})]
    options = registry.as_mapping(given)
    fields = registry[options["name"]].model_fields
    choices = [
        _choices(option, value, fields[option].annotation, registry)
        if option in fields
        else [Variant(value, {})]
        for option, value in options.items()
    ]
    found = []
    for combination in combinations(choices):
        part = dict(zip(options, combination.value, strict=True))
        if combination.swept and part.get("label"):
            part["label"] = spelling.spell(part["label"], combination.swept)
        found.append(Variant(part, combination.swept))
    return found


def combinations(choices: Sequence[Sequence[Variant]]) -> list[Variant]:
    """Return each way to take one variant from every list."""
    if math.prod(map(len, choices)) > MOST_VARIANTS:
        raise InputError(f"these lists make over {MOST_VARIANTS:,} variants of one part")
    found = []
    for chosen in product(*choices):
        swept = {option: value for variant in chosen for option, value in variant.swept.items()}
        found.append(Variant([variant.value for variant in chosen], swept))
    return found


def _choices(option: str, value: Any, kind: Any, registry: Registry[Any]) -> list[Variant]:
    """The values of one option. A list is a sweep if it is nested deeper than the option's type."""
    if isinstance(value, list) and value:
        if _nesting(value) > _nesting_taken(kind):
            return [Variant(item, {option: spelling.spell_value(item)}) for item in value]
        if option in MEMBERS:
            return combinations([variants(member, registry) for member in value])
    return [Variant(value, {})]


def _nesting(value: Any) -> int:
    """How many lists deep every item lies."""
    return 1 + min(map(_nesting, value), default=0) if isinstance(value, list) else 0


def _nesting_taken(kind: Any) -> float:
    """How many lists deep an option's annotation lets one value be."""
    if kind in (Any, object, list, tuple):
        return math.inf
    inner = max(map(_nesting_taken, get_args(kind)), default=0)
    return inner + 1 if get_origin(kind) in (tuple, list, set, frozenset, Sequence) else inner
