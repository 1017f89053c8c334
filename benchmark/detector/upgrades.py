"""The arrays of a detector that an earlier release stored, under today's names."""

from collections.abc import Iterator

from benchmark.core.arrayfile import Arrays
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.scorers import Scorer
from benchmark.methods.scorers.combined import Sum
from benchmark.methods.scorers.knn import Knn


def upgraded_arrays(stored: Arrays, scorer: Scorer) -> Arrays:
    """Add each array that has an earlier name under today's."""
    arrays = dict(stored)
    # Format 1 kept plain arrays of rows, where there are banks now.
    if "sentences" in stored:
        arrays["training.rows"] = stored["sentences"]
    for prefix in _prefixes_of_knn(scorer):
        if f"scorer.{prefix}rows" in stored:
            arrays.setdefault(f"bank.{prefix}bank.rows", stored[f"scorer.{prefix}rows"])
    # Formats 2 and 3 named the training rows after each step that searched them.
    for old_name in ("sentences", "counterexamples.training"):
        arrays |= prefixed("training", unprefixed(old_name, stored))
    return arrays


def _prefixes_of_knn(scorer: Scorer, prefix: str = "") -> Iterator[str]:
    """What stands before the names in each `knn`'s state, be it the scorer or a part of a sum."""
    if isinstance(scorer, Knn):
        yield prefix
    elif isinstance(scorer, Sum):
        for position, member in enumerate(scorer.of):
            yield from _prefixes_of_knn(member, f"{prefix}{position}.")
