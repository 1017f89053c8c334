"""One search of the training rows, for a detector's score, neighbours and counterexamples."""

from dataclasses import dataclass, field

from benchmark.core.features import Array, Outputs
from benchmark.detector.sentences import NEIGHBOURS
from benchmark.methods.bank import Bank


@dataclass(frozen=True)
class SharedBank(Bank):
    """A bank that keeps its latest search, and answers the same queries from that."""

    _latest: dict[int, tuple[Outputs, Array, Array]] = field(default_factory=dict)
    """By the number of neighbours: the queries, their cosines and their rows."""

    def search(self, queries: Outputs, k: int, weights: Array | None = None) -> tuple[Array, Array]:
        if weights is not None:
            return super().search(queries, k, weights)
        wanted = max(k, NEIGHBOURS)
        latest = self._latest.get(wanted)  # read once, since another thread may replace it
        if latest is None or latest[0] is not queries:
            latest = self._latest[wanted] = (queries, *super().search(queries, wanted))
        _, cosines, rows = latest
        return cosines[:, :k].copy(), rows[:, :k].copy()


class SharedBanks:
    """Gives one `SharedBank` for all banks that are made of the very same arrays."""

    def __init__(self) -> None:
        self._by_arrays: dict[tuple[int, ...], SharedBank] = {}

    def of(self, bank: Bank) -> SharedBank:
        arrays = bank.rows, bank.sparse, bank.centres
        return self._by_arrays.setdefault(tuple(map(id, arrays)), SharedBank(*arrays))
