"""An answer in the form that Rasa expects of an NLU server's `POST /model/parse`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel

from benchmark.detector import rasa_buttons
from benchmark.detector.card import Label
from benchmark.detector.detector import Prediction

FALLBACK = "nlu_fallback"


class Intent(BaseModel):
    """An intent's name, with a confidence from 0 to 1."""

    name: str
    confidence: float


class ParseResult(BaseModel):
    """Rasa's answer. Only a button has entities."""

    text: str
    intent: Intent
    intent_ranking: list[Intent]
    entities: list[rasa_buttons.Entity]
    response_selector: dict[str, Any]


class Parser:
    """Puts the answers of a detector with these intents into Rasa's form."""

    def __init__(self, labels: Sequence[Label]) -> None:
        intents = list(map(str, labels))
        self._base_names = set(map(_base_name, intents))
        self._retrieval_intents = sorted(set(map(_base_name, filter(_has_key, intents))))

    def of_button(self, text: str) -> ParseResult | None:
        """The answer to a button's payload, or None for any other text."""
        button = rasa_buttons.read(text, self._base_names)
        if button is None:
            return None
        name, confidence, entities = button
        intent = Intent(name=name, confidence=confidence)
        return ParseResult(
            text=text.strip(),
            intent=intent,
            intent_ranking=[intent],
            entities=entities,
            response_selector=self._response_selector({}),
        )

    def of_prediction(self, answer: Prediction) -> ParseResult:
        """A rejection goes on top of the ranking, as Rasa's own fallback does."""
        ranked = {str(rank["intent"]): rank["probability"] for rank in answer["ranking"] or []}
        ranked = ranked or {str(answer["nearest_intent"]): 1.0}
        ranking = _by_base_name(ranked)
        if answer["ood"]:
            ranking.insert(0, Intent(name=FALLBACK, confidence=1 - (answer["p_value"] or 0)))
        return ParseResult(
            text=answer["text"],
            intent=ranking[0],
            intent_ranking=ranking,
            entities=[],
            response_selector=self._response_selector(ranked),
        )

    def _response_selector(self, ranked: Mapping[str, float]) -> dict[str, Any]:
        """A choice for each retrieval intent that is ranked. Rasa has the responses' texts."""
        selector: dict[str, Any] = {"all_retrieval_intents": self._retrieval_intents}
        for intent in filter(_has_key, ranked):
            choice = {"intent_response_key": intent, "confidence": ranked[intent]}
            selection = {"response": choice | {"utter_action": f"utter_{intent}"}, "ranking": []}
            selector.setdefault(_base_name(intent), selection)["ranking"].append(choice)
        return selector


def _has_key(intent: str) -> bool:
    """Whether it is a retrieval intent with a response's key, such as `faq/ask_name`."""
    parts = intent.split("/")
    return len(parts) == 2 and all(parts)


def _base_name(intent: str) -> str:
    return intent.partition("/")[0] if _has_key(intent) else intent


def _by_base_name(ranked: Mapping[str, float]) -> list[Intent]:
    """A retrieval intent has the sum of its keys. The detector's own choice stays first."""
    sums: dict[str, float] = defaultdict(float)
    for intent, probability in ranked.items():
        sums[_base_name(intent)] += probability
    first, *others = (Intent(name=name, confidence=min(round(sums[name], 4), 1)) for name in sums)
    return [first, *sorted(others, key=lambda intent: -intent.confidence)]
