"""A random sample of a log, as a spreadsheet for a person to label."""

import random
from collections.abc import Sequence

from benchmark.core.errors import InputError
from benchmark.detector.detector import Detector
from benchmark.sources.columns import SUGGESTED
from benchmark.sources.corpus import OUT_OF_SCOPE

COLUMNS = ("text", "intent", SUGGESTED)


def sample(detector: Detector, queries: Sequence[str], size: int) -> list[dict[str, str]]:
    """Draw queries with their repeats, in a random order.

    So the first rows are a random sample too, and a larger sample starts with a smaller one.
    """
    if size < 1:
        raise InputError("a sample takes 1 or more queries")
    shuffled = sorted(queries)
    random.Random(0).shuffle(shuffled)
    return [
        {
            "text": answer["text"],
            "intent": "",
            SUGGESTED: OUT_OF_SCOPE if answer["ood"] else str(answer["intent"]),
        }
        for answer in detector.predict(shuffled[:size])
    ]
