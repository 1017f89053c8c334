"""A scorer: how far the top logit falls short of what is usual for its class."""

import numpy as np

from benchmark import Scorer


class MaxLogit(Scorer):
    name = "max_logit"
    needs_logits = True
    centred: bool = True  # each annotated field is an option in suites

    def fit(self, train, validation):
        of_label = train.logits[np.arange(len(train)), train.labels]
        return {"usual": np.bincount(train.labels, of_label) / np.bincount(train.labels)}

    def score(self, state, rows):
        usual = state["usual"][rows.logits.argmax(1)] if self.centred else 0
        return usual - rows.logits.max(1)
