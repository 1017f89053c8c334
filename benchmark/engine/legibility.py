"""Whether an encoder can read a user's texts at all."""

from collections.abc import Sequence

from benchmark.data.dataset import Dataset
from benchmark.methods.encoders import Encoder
from benchmark.sources.corpus import OOD
from benchmark.sources.source import sample_of
from benchmark.suite.auto_model import MULTILINGUAL
from benchmark.suite.cells import Cell

MOST_UNREAD = 1 / 3
"""An encoder can't read texts if it has no token for more than this share of their letters."""
SAMPLE = 500


def legible(cells: Sequence[Cell]) -> tuple[list[Cell], list[str]]:
    """The cells whose encoder can read their data, and a sentence on each encoder that can't."""
    pairs = dict.fromkeys((cell.recipe.encoder, cell.recipe.task.dataset) for cell in cells)
    problems = {pair: problem for pair in pairs if (problem := _problem(*pair))}
    kept = [c for c in cells if (c.recipe.encoder, c.recipe.task.dataset) not in problems]
    return kept, list(problems.values())


def _problem(encoder: Encoder, dataset: Dataset) -> str | None:
    if dataset.is_public:
        return None
    train = dataset.load().train
    texts = sample_of(train.take(train.intents != OOD).texts, SAMPLE)
    letters = [letter for text in texts for letter in text if letter.isalpha()]
    if sum(not letter.isascii() for letter in letters) <= MOST_UNREAD * len(letters):
        return None  # every model reads a to z, so there is no need to load this one
    if (share := encoder.unread_share(texts)) <= MOST_UNREAD:
        return None
    return (
        f"the encoder {encoder.label or encoder} can't read the texts of {dataset}: it has no "
        f"token for {share:.0%} of their letters. A multilingual model can: "
        f"--set encoder.model={MULTILINGUAL}"
    )
