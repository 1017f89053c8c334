"""The page that `serve` shows, in a real browser."""

import json
from typing import get_args

import pytest
from browser import Browser
from fastapi import Request
from fastapi.responses import PlainTextResponse
from served import TOKEN, running

from benchmark.detector.detector import Detector, Reason
from benchmark.detector.guards import MAX_BYTES
from benchmark.detector.server import application
from benchmark.sources.limits import MAX_CHARACTERS


@pytest.fixture(scope="module")
def browser(program, exported, tmp_path_factory):
    """It has the page of a running detector open. `/stalled` and `/broken` do as they say."""
    app = application(Detector.load(exported), TOKEN)
    app.post("/stalled")(stall)
    app.post("/broken")(lambda: PlainTextResponse("Bad Gateway", 502))
    with running(app) as port, Browser(program("chromium"), tmp_path_factory.mktemp("b")) as opened:
        opened.visit(f"http://127.0.0.1:{port}/")
        yield opened


async def stall(request: Request):
    """Never answers, and ends once the page has given up."""
    await request.body()
    await request.receive()


def ask(browser, text, token=TOKEN):
    """The decision and the evidence, and the ids of the tables that are shown."""
    browser.value(f"element('text').value = {json.dumps(text)}")
    browser.value(f"element('token').value = {json.dumps(token)}")
    browser.value("askAndShow()")
    decision, evidence = browser.each("#decision, #evidence")
    return decision, evidence, browser.each("section:not([hidden])", "e.id")


@pytest.fixture
def divert(browser):
    """Sends the page's queries to another path, with a time limit of its own."""

    def to(path, milliseconds):
        browser.value(f"""
            window.realFetch = fetch;
            window.realTimeout = AbortSignal.timeout;
            AbortSignal.timeout = () => realTimeout.call(AbortSignal, {milliseconds});
            fetch = (address, options) => realFetch(address.replace("predict", "{path}"), options);
        """)

    yield to
    browser.value("fetch = realFetch; AbortSignal.timeout = realTimeout; null")


@pytest.mark.parametrize(("text", "reason"), [("?", "fragment"), ("  ", "blank")])
def test_a_text_with_no_score_gets_its_reason_and_no_ranking(browser, text, reason):
    decision, evidence, tables = ask(browser, text)
    assert decision.startswith("Rejected")
    assert reason in evidence
    assert ("score" in evidence, tables) == (False, [])


def test_every_reason_has_words_of_its_own(browser):
    answer = {"ood": True, "score": 2, "p_value": None, "ranking": None, "neighbours": []}
    said = {
        reason: browser.value(f"explainAnswer({json.dumps(answer | {'reason': reason})}, 1)")[1]
        for reason in {*get_args(Reason), "refusal"}
    }
    assert len(set(said.values())) == len(said)
    assert "declines" in said["refusal"]
    assert "too unlike" in said["score"]


@pytest.mark.parametrize("count", [0, 1, 2])
def test_it_shows_as_many_neighbours_as_there_are(browser, count):
    neighbours = [{"text": "renew it", "intent": "renew_loan", "similarity": 0.5}] * count
    browser.value(f"show('Accepted', '', [], {json.dumps(neighbours)})")
    assert len(browser.each("#neighbours:not([hidden]) tbody tr")) == count


@pytest.mark.parametrize("length", [MAX_CHARACTERS + 1, MAX_BYTES])
def test_a_long_query_is_called_too_long(browser, length):
    decision, evidence, _ = ask(browser, "a" * length)
    assert "too long" in decision
    assert (str(MAX_CHARACTERS) in evidence) == (length < MAX_BYTES)


def test_a_token_in_curly_quotes_is_named_as_the_cause(browser):
    quote = "\N{LEFT DOUBLE QUOTATION MARK}"
    decision, evidence, _ = ask(browser, "renew my books", f"{quote}{TOKEN}")
    assert "token" in decision
    assert quote in evidence
    assert ask(browser, "renew my books")[0] == "Accepted: renew_loan"


def test_it_gives_up_on_a_stalled_server(browser, divert):
    divert("stalled", 100)
    assert "taking too long" in ask(browser, "renew my books")[0]


def test_a_failure_that_is_not_json_gets_its_status(browser, divert):
    divert("broken", 60_000)
    decision, evidence, _ = ask(browser, "renew my books")
    assert "failed" in decision
    assert "502" in evidence
