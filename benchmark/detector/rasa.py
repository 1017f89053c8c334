"""An answer in the form that Rasa's HTTP API gives for `POST /model/parse`."""

from typing import Any

from pydantic import BaseModel

from benchmark.detector.detector import Prediction

FALLBACK = "nlu_fallback"


class Intent(BaseModel):
    """An intent's name, with a confidence from 0 to 1."""

    name: str
    confidence: float


class ParseResult(BaseModel):
    """Rasa's answer. This detector finds no entities."""

    text: str
    intent: Intent
    intent_ranking: list[Intent]
    entities: list[dict[str, Any]]


def parse_result(answer: Prediction) -> ParseResult:
    """A prediction in Rasa's form. A rejection goes on top of the ranking, as its fallback does."""
    ranking = [
        Intent(name=r["intent"], confidence=r["probability"]) for r in answer["ranking"] or []
    ]
    ranking = ranking or [Intent(name=answer["nearest_intent"], confidence=1.0)]
    if answer["ood"]:
        ranking.insert(0, Intent(name=FALLBACK, confidence=1 - (answer["p_value"] or 0)))
    return ParseResult(text=answer["text"], intent=ranking[0], intent_ranking=ranking, entities=[])
