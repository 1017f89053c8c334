from typing import Annotated

import numpy as np
from pydantic import BeforeValidator, Field

from benchmark.core.features import Array, Examples, Outputs
from benchmark.core.prefixes import prefixed, unprefixed
from benchmark.methods.scorers.base import SCORERS, Scorer, State


class Sum(Scorer):
    """The sum of several scores, each standardised on the known-class validation rows."""

    name = "sum"
    needs_validation = True
    takes_sparse = True
    of: tuple[Annotated[Scorer, BeforeValidator(SCORERS.build)], ...] = Field(min_length=2)

    def fit(self, train: Examples, validation: Examples) -> State:
        state: State = {}
        usual_rows = (validation if len(validation) > 1 else train).unlabelled()
        for position, scorer in enumerate(self.of):
            learned = scorer.fit(train, validation)
            scores = scorer.score(learned, usual_rows)
            state |= prefixed(str(position), learned)
            state[f"scale.{position}"] = np.array([scores.mean(), scores.std() or 1.0])
        return state

    def score(self, state: State, rows: Outputs) -> Array:
        total = np.zeros(len(rows))
        for position, scorer in enumerate(self.of):
            mean, spread = state[f"scale.{position}"]
            total += (scorer.score(unprefixed(str(position), state), rows) - mean) / spread
        return total

    def members(self) -> tuple[Scorer, ...]:
        return (self, *(member for scorer in self.of for member in scorer.members()))
