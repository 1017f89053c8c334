"""Several mappings kept in one, each under a prefix."""

from collections.abc import Mapping
from typing import TypeVar

T = TypeVar("T")


def prefixed(prefix: str, values: Mapping[str, T]) -> dict[str, T]:
    """The same values, each named `prefix.name`."""
    return {f"{prefix}.{name}": value for name, value in values.items()}


def unprefixed(prefix: str, values: Mapping[str, T]) -> dict[str, T]:
    """The values that `prefixed` put under this prefix, without the prefix."""
    start = f"{prefix}."
    return {name.removeprefix(start): v for name, v in values.items() if name.startswith(start)}
