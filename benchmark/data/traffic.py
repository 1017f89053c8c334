"""`calibration: traffic`, under which a suite measures what a labelled log gives a detector."""

import numpy as np
from pydantic import PositiveInt

from benchmark.core import spelling
from benchmark.core.spec import Spec
from benchmark.sources.corpus import Rows

NAME = "traffic"


class Traffic(Spec):
    """Half of the test rows stand for a log of real traffic, and the other half are tested on."""

    rows: PositiveInt | None = None
    """How many of that half are labelled. By default all are."""
    trains: bool = True
    """True measures `export --traffic`. False measures `calibrate`, which trains nothing."""

    def __str__(self) -> str:
        return spelling.spell(NAME, self.model_dump(exclude_defaults=True))

    def log_and_test(self, traffic: Rows, seed: int) -> tuple[Rows, Rows]:
        """Repeats of a query stay on one side. A smaller log lies within a larger one."""
        random, queries = np.random.RandomState(seed), traffic.copies()
        is_logged = random.permutation(queries.max() + 1)[queries] % 2 == 0
        labelled = random.permutation(np.flatnonzero(is_logged))[: self.rows]
        return traffic.take(np.sort(labelled)), traffic.take(~is_logged)
