"""Requests take short turns at the model, so that a large one holds no other up for long."""

import asyncio
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from benchmark.detector.detector import Detector, Prediction

TEXTS_A_TURN = 16
CHARACTERS_A_TURN = 2_000


class Turns:
    """One thread runs the model. After each turn, a request goes to the back of the queue."""

    def __init__(self, detector: Detector) -> None:
        self._predict = detector.predict
        self._model_thread = ThreadPoolExecutor(1)

    async def answer(self, texts: Sequence[str]) -> list[Prediction]:
        answers = []
        for portion in portions(texts):
            answers += await asyncio.wrap_future(self._model_thread.submit(self._predict, portion))
        return answers


def portions(texts: Sequence[str]) -> Iterator[list[str]]:
    """The texts of each turn, in their order. One that is longer than a turn goes alone."""
    portion: list[str] = []
    for text in texts:
        characters = sum(map(len, portion)) + len(text)
        if portion and (len(portion) == TEXTS_A_TURN or characters > CHARACTERS_A_TURN):
            yield portion
            portion = []
        portion.append(text)
    if portion:
        yield portion
