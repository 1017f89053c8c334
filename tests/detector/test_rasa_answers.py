"""The answers of `/model/parse`. `tests/integrations` holds them against a real Rasa's."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from benchmark.detector.rasa import Parser

PARSER = Parser(["faq/name", "faq/hours", "chat/mood", "refund", "pay fine", "a/b/c"])


def parsed(ranking, ood=False):
    answer = {
        "text": "some text",
        "ood": ood,
        "nearest_intent": next(iter(ranking)),
        "p_value": 0.25,
        "ranking": [{"intent": name, "probability": share} for name, share in ranking.items()],
    }
    return PARSER.of_prediction(answer)


def pairs(result):
    assert result.intent == result.intent_ranking[0]
    return [(intent.name, intent.confidence) for intent in result.intent_ranking]


@pytest.mark.parametrize(
    ("text", "intent", "confidence", "entities"),
    [
        ("/restart", "restart", 1, []),
        (" /pay fine ", "pay fine", 1, []),
        ('/refund@0.4{"card": "gold"} and more', "refund", 0.4, [("card", "gold")]),
        ('/refund {"card": ["gold", 2]}', "refund", 1, [("card", "gold"), ("card", 2)]),
        ("/refund@7", "refund", 1, []),
        ("/refund@1.2.3", "refund", 0, []),
        ("/refund{card: gold}", "refund", 1, []),
    ],
)
def test_a_buttons_payload_is_read(text, intent, confidence, entities):
    result = PARSER.of_button(text)
    assert pairs(result) == [(intent, confidence)]
    assert [(entity.entity, entity.value) for entity in result.entities] == entities


@pytest.mark.parametrize(
    "text", ["", "/", "/ ", "refund", "a /refund", "/ is a slash", "/faq/name"]
)
def test_other_texts_are_left_to_the_detector(text):
    assert PARSER.of_button(text) is None


@given(st.text('{}[]":, 1e-\\ud80aN'))
@example('"\\ud800"')
@example("NaN")
@example("1e999")
@example("9" * 9000)
@example("[" * 190 + "]" * 190)
@example("[" * 4000 + "]" * 4000)
def test_any_payload_has_an_answer_in_json(value):
    result = PARSER.of_button(f'/refund{{"card": {value}}}')
    assert json.loads(result.model_dump_json())["intent"]["name"] == "refund"


def test_a_retrieval_intent_has_its_base_name_and_a_response():
    result = parsed({"faq/hours": 0.5, "refund": 0.2, "faq/name": 0.1, "chat/mood": 0.1})
    assert pairs(result) == [("faq", 0.6), ("refund", 0.2), ("chat", 0.1)]
    assert result.response_selector["all_retrieval_intents"] == ["chat", "faq"]
    hours = {"intent_response_key": "faq/hours", "confidence": 0.5}
    assert result.response_selector["faq"] == {
        "response": hours | {"utter_action": "utter_faq/hours"},
        "ranking": [hours, {"intent_response_key": "faq/name", "confidence": 0.1}],
    }


def test_the_detectors_choice_stays_first_and_a_rejection_goes_above_it():
    ranking = {"a/b/c": 0.3, "refund": 0.25, "faq/name": 0.2, "faq/hours": 0.2}
    expected = [("a/b/c", 0.3), ("faq", 0.4), ("refund", 0.25)]
    assert pairs(parsed(ranking)) == expected
    assert pairs(parsed(ranking, ood=True)) == [("nlu_fallback", 0.75), *expected]
