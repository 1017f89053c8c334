"""A trained pipeline, its estimator and a threshold, which answer queries."""

import logging
import threading
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, overload

import numpy as np
from scipy.special import softmax
from typing_extensions import TypedDict

from benchmark.core.conformal import p_values
from benchmark.core.errors import InputError
from benchmark.core.features import Array, Outputs
from benchmark.detector import folder, parcel, persistence
from benchmark.detector.card import SENTENCES, Label
from benchmark.detector.notice import lost_calibration
from benchmark.detector.sentences import Neighbour
from benchmark.estimator.scores import ACCEPTED, Reason, Scores
from benchmark.sources.limits import MAX_CHARACTERS

log = logging.getLogger(__name__)

RANKED = 5
TEXTS_AT_ONCE = 256


class HoldsSentencesWarning(UserWarning):
    """A detector that holds its training sentences has been saved."""


class Ranked(TypedDict):
    """An intent, and its probability if the text is in domain at all."""

    intent: Label
    probability: float


class Prediction(TypedDict):
    """A detector's answer for one text."""

    text: str
    ood: bool
    reason: Reason | None
    intent: Label | None
    score: float
    nearest_intent: Label
    neighbours: list[Neighbour]
    p_value: float | None
    ranking: list[Ranked] | None


@dataclass(frozen=True)
class JudgedTexts:
    """Some texts, with the decision on each."""

    texts: Sequence[str]
    outputs: Outputs
    scored: Scores
    reasons: Array
    """Why each text is rejected, or else `ACCEPTED`."""
    scores: Array
    """As a prediction gives them: above the threshold exactly where a text is rejected."""

    @property
    def is_rejected(self) -> Array:
        return np.asarray(self.reasons != ACCEPTED)


@dataclass(frozen=True, repr=False)
class Detector(persistence.Contents):
    """Tells whether a text fits none of the intents, and otherwise which one.

    Several threads may share one: they take turns.
    """

    _lock: threading.Lock = field(default_factory=threading.Lock)

    @classmethod
    def load(
        cls, path: str | Path, *, plugins: Sequence[str | Path] = (), device: str = "cpu"
    ) -> "Detector":
        """Needs no network. It runs no code from the folder, other than `plugins` that you name."""
        return cls(**vars(persistence.load(Path(path), plugins, device)))

    def save(self, path: str | Path) -> None:
        """Write the folder that `export` writes. It replaces a detector there, and nothing else."""
        with self._lock, folder.replacing(Path(path)) as fresh:
            loss = lost_calibration(Path(path), self.card)
            persistence.save(self, fresh)
        if loss:
            log.warning("%s", loss)
        if self.sentences:
            warnings.warn(
                f"{Path(path, SENTENCES)} contains your training sentences. To leave them out, fit "
                "or export with sentences=False",
                HoldsSentencesWarning,
                stacklevel=2,
            )

    def with_labels(self, labels: Mapping[str, Label]) -> "Detector":
        """The same detector, which answers with these in place of its intents' names."""
        given = tuple(labels.get(name, name) for name in self.card.intents)
        return self if given == self.card.intents else self.with_card(labels=given)

    def with_card(self, **changes: Any) -> "Detector":
        """The same detector, with other values in some fields of its card."""
        return replace(self, card=self.card.model_copy(update=changes))

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle or a copy is made from the detector's folder, so later releases open it too."""
        with self._lock:
            return type(self)._from_files, (parcel.files_of(self),)

    @classmethod
    def _from_files(cls, contents: Mapping[str, bytes]) -> "Detector":
        return cls(**vars(parcel.opened(contents)))

    def __repr__(self) -> str:
        card = self.card
        facts = [f"{len(card.intents)} intents", card.method_name, *card.models, card.runtime]
        return f"<Detector: {'; '.join(facts)}; {100 * card.max_false_rejects:g}% false rejects>"

    @property
    def intents(self) -> tuple[Label, ...]:
        """The known intents, as they were given."""
        return self.card.labels or self.card.intents

    @property
    def threshold(self) -> float:
        """A text is rejected when its score is above this."""
        return self.card.threshold

    @cached_property
    def _labels_by_name(self) -> dict[str, Label]:
        return dict(zip(self.card.intents, self.intents, strict=True))

    @overload
    def predict(self, texts: Sequence[str]) -> list[Prediction]: ...
    @overload
    def predict(self, texts: Iterable[str]) -> Iterable[Prediction]: ...
    def predict(self, texts: Iterable[str]) -> Iterable[Prediction]:
        """Answer each text. A list gives a list; a file or generator is answered as it is read."""
        if isinstance(texts, Mapping) or hasattr(texts, "columns"):
            raise InputError("predict takes texts, such as one column of a table, and not a table")
        batches = self.judge_all(_lines([texts] if isinstance(texts, str) else texts))
        answers = (answer for judged in batches for answer in self._answers(judged))
        return answers if isinstance(texts, Iterator) else list(answers)

    def rejects(self, texts: Sequence[str]) -> Array:
        """The `ood` of each text's prediction."""
        return np.concatenate([judged.is_rejected for judged in self.judge_all(_lines(texts))])

    def judge(self, texts: Sequence[str]) -> JudgedTexts:
        """Tidy, encode and score one batch of texts, and decide on each."""
        cut = [text[:MAX_CHARACTERS].encode(errors="replace").decode() for text in texts]
        with self._lock:  # a tokenizer's settings change as it works
            outputs = self.pipeline.read(self.estimator.tidied(cut))
            scored = self.estimator.score(cut, outputs)
        reasons = scored.reasons(self.card.cutoffs)
        as_rejected = np.maximum(scored.values, np.nextafter(self.threshold, np.inf))
        as_accepted = np.minimum(scored.values, self.threshold)
        scores = np.where(reasons == ACCEPTED, as_accepted, as_rejected)
        return JudgedTexts(texts, outputs, scored, reasons, scores)

    def judge_all(self, texts: Iterable[str]) -> Iterator[JudgedTexts]:
        """Judge any number of texts, a batch at a time."""
        waiting = iter(texts)
        while batch := list(islice(waiting, TEXTS_AT_ONCE)):
            yield self.judge(batch)

    def _answers(self, judged: JudgedTexts) -> Iterator[Prediction]:
        texts, scores = judged.texts, judged.scores
        neighbours = None
        if self.sentences:
            neighbours = list(self.sentences.near(judged.scored, self._labels_by_name))
        chances = None if self.calibration is None else p_values(scores, self.calibration)
        rankings = self._rankings(judged)
        for row, (text, reason) in enumerate(zip(texts, judged.reasons.tolist(), strict=True)):
            ood, nearest = bool(reason), self.intents[judged.scored.classes[row]]
            yield Prediction(
                text=text,
                ood=ood,
                reason=reason or None,
                intent=None if ood else nearest,
                score=float(scores[row]),
                nearest_intent=nearest,
                neighbours=neighbours[row] if neighbours else [],
                p_value=None if chances is None else float(chances[row]),
                ranking=rankings[row] if rankings else None,
            )

    def _rankings(self, judged: JudgedTexts) -> list[list[Ranked]] | None:
        """Each text's likeliest intents. Its answer is first, even if another fits it better."""
        temperature = self.card.temperature
        if temperature is None and self.estimator.fitted.goes_by_centroid(judged.outputs):
            return None  # distances are no probabilities until a temperature is fitted
        affinities = judged.scored.affinities.copy()
        affinities[np.arange(len(affinities)), judged.scored.classes] = affinities.max(1) + 1e-9
        probabilities = softmax(affinities / (temperature or 1), axis=1)
        best = np.argsort(-affinities, axis=1, kind="stable")[:, :RANKED]
        return [
            [Ranked(intent=self.intents[k], probability=round(float(row[k]), 4)) for k in classes]
            for row, classes in zip(probabilities, best, strict=True)
        ]


def _lines(texts: Iterable[object]) -> Iterator[str]:
    for number, text in enumerate(texts, 1):
        if not isinstance(text, str):
            raise InputError(f"text {number} is {text!r:.40}, and not a string")
        yield text.rstrip("\r\n")
