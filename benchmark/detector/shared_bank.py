"""One search of the training rows, for a detector's score, neighbours and counterexamples."""

from dataclasses import dataclass, field
from threading import local

from benchmark.core.features import Array, Outputs
from benchmark.detector.sentences import NEIGHBOURS
from benchmark.methods.bank import Bank


@dataclass(frozen=True)
class SharedBank(Bank):
    """A bank that keeps each thread's latest search, and answers the same queries from that."""

    _latest: local = field(default_factory=local)

    def search(self, queries: Outputs, k: int, weights: Array | None = None) -> tuple[Array, Array]:
        if weights is not None:
            return super().search(queries, k, weights)
        latest = self._latest
        if getattr(latest, "queries", None) is not queries or latest.k < k:
            wanted = max(k, NEIGHBOURS)
            latest.found = super().search(queries, wanted)
            latest.queries, latest.k = queries, wanted
        cosines, rows = latest.found
        return cosines[:, :k].copy(), rows[:, :k].copy()


class SharedBanks:
    """Gives one `SharedBank` for all banks that are made of the very same arrays."""

    def __init__(self) -> None:
        self._by_arrays: dict[tuple[int, ...], SharedBank] = {}

    def of(self, bank: Bank) -> SharedBank:
        arrays = bank.rows, bank.sparse, bank.centres
        return self._by_arrays.setdefault(tuple(map(id, arrays)), SharedBank(*arrays))
