"""An answer in the form that Rasa expects of an NLU server's `POST /model/parse`."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from benchmark.detector import rasa_buttons
from benchmark.detector.detector import Prediction, Ranked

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

    def __init__(self, intents: Sequence[str]) -> None:
        self._base_names = set(map(_base_name, intents))
        self._retrieval_intents = sorted({_base_name(own) for own in intents if _has_key(own)})

    def of_button(self, text: str) -> ParseResult | None:
        """None for a text that is no button's payload."""
        button = rasa_buttons.read(text, self._base_names)
        if button is None:
            return None
        intent = Intent(name=button.intent, confidence=button.confidence)
        return ParseResult(
            text=text.strip(),
            intent=intent,
            intent_ranking=[intent],
            entities=button.entities,
            response_selector=self._response_selector([]),
        )

    def of_prediction(self, answer: Prediction) -> ParseResult:
        """A rejection goes on top of the ranking, as Rasa's own fallback does."""
        ranked = answer["ranking"] or [Ranked(intent=answer["nearest_intent"], probability=1.0)]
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

    def _response_selector(self, ranked: Sequence[Ranked]) -> dict[str, Any]:
        """A choice for each retrieval intent that is ranked. Rasa has the responses' texts."""
        selector: dict[str, Any] = {"all_retrieval_intents": self._retrieval_intents}
        with_keys = [own for own in ranked if _has_key(own["intent"])]
        for own in with_keys:
            choice = {"intent_response_key": own["intent"], "confidence": own["probability"]}
            response = choice | {"utter_action": f"utter_{own['intent']}"}
            selection = {"response": response, "ranking": []}
            selector.setdefault(_base_name(own["intent"]), selection)["ranking"].append(choice)
        return selector


def _has_key(intent: str) -> bool:
    """Whether it is a retrieval intent with a response's key, such as `faq/ask_name`."""
    parts = intent.split("/")
    return len(parts) == 2 and all(parts)


def _base_name(intent: str) -> str:
    return intent.partition("/")[0] if _has_key(intent) else intent


def _by_base_name(ranked: Sequence[Ranked]) -> list[Intent]:
    """A retrieval intent has the sum of its keys. The detector's own choice stays first."""
    sums: dict[str, float] = defaultdict(float)
    for own in ranked:
        sums[_base_name(own["intent"])] += own["probability"]
    first, *others = (Intent(name=name, confidence=min(round(sums[name], 4), 1)) for name in sums)
    return [first, *sorted(others, key=lambda intent: -intent.confidence)]
