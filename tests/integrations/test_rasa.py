"""A real Rasa bot, with the detector as its component and as its NLU server."""

import json
import os
import shutil
import socket

import pytest
import real_rasa
from helpers import ROOT
from served import TOKEN, ask, running

import benchmark
from benchmark.detector.server import application

pytestmark = [
    pytest.mark.rasa,
    pytest.mark.skipif("RASA_BIN" not in os.environ, reason="`nox -s rasa` installs Rasa"),
]

BOT = ROOT / "tests" / "integrations" / "bot"
OFF_TOPIC, NOT_UNDERSTOOD = "zebra quartz", "I did not get that."
EMAIL = "zq7@example.org"
REFUNDED = f"Refunded to gold, with a receipt to {EMAIL}."


@pytest.fixture(scope="module")
def detector(tmp_path_factory):
    root = tmp_path_factory.mktemp("detector")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCHMARK_CACHE", str(root / "cache"))
        benchmark.export(data=BOT, only="encoder=Characters", out=root / "detector")
    return benchmark.Detector.load(root / "detector")


@pytest.fixture(scope="module")
def port():
    """Where the bots look for the detector. Each test decides what listens there."""
    return real_rasa.free_port()


@pytest.fixture
def serving(detector, port):
    with running(application(detector, TOKEN), port):
        yield


@pytest.fixture(scope="module")
def trained_with_component(tmp_path_factory):
    folder = shutil.copytree(BOT, tmp_path_factory.mktemp("component") / "bot")
    shutil.copy(ROOT / "integrations" / "rasa" / "ood_fallback.py", folder)
    real_rasa.run(folder, "train")
    return folder


def start_with_component(folder, port):
    variables = {"BENCHMARK_URL": f"http://127.0.0.1:{port}", "BENCHMARK_TOKEN": TOKEN}
    return real_rasa.started(folder, **variables)


@pytest.fixture(scope="module")
def with_component(trained_with_component, port):
    with start_with_component(trained_with_component, port) as bot:
        yield bot


@pytest.fixture(scope="module")
def with_nlu_server(tmp_path_factory, port):
    """This bot has no classifier, so every intent is the server's."""
    folder = shutil.copytree(BOT, tmp_path_factory.mktemp("nlu_server") / "bot")
    config = {"language": "en", "pipeline": [], "policies": [{"name": "RulePolicy"}]}
    (folder / "config.yml").write_text(json.dumps(config | {"recipe": "default.v1"}))
    endpoints = {"nlu": {"url": f"http://127.0.0.1:{port}", "token": TOKEN}}
    (folder / "endpoints.yml").write_text(json.dumps(endpoints))
    real_rasa.run(folder, "train")
    with real_rasa.started(folder) as bot:
        yield bot


@pytest.fixture(params=["with_component", "with_nlu_server"])
def bot(request, serving):
    return request.getfixturevalue(request.param)


def test_only_an_off_topic_message_falls_back(bot):
    assert bot.talk("hello there", OFF_TOPIC) == ["Hello.", NOT_UNDERSTOOD]


def test_an_faq_gets_its_reply(bot):
    replies = bot.talk("what is your name", "when do you open")
    assert replies == ["I am the refund bot.", "We open at nine."]


def test_a_button_fills_a_slot_and_the_form_takes_an_address(bot, detector):
    assert detector.predict([EMAIL])[0]["ood"]
    assert bot.talk('/refund{"card": "gold"}', EMAIL) == ["Which address?", REFUNDED]


def test_a_buttons_intent_needs_no_examples(bot):
    assert bot.talk("/talk_to_staff") == ["Staff will call you."]


def test_an_off_topic_message_falls_back_in_a_form_which_then_asks_again(bot):
    assert bot.talk("I want a refund", OFF_TOPIC)[1] == f"{NOT_UNDERSTOOD} Which card?"


def test_the_component_leaves_a_slots_value_alone(with_component, serving, detector):
    card = "gold, zebra quartz"
    assert detector.predict([card])[0]["ood"]
    replies = with_component.talk("I want a refund", card, EMAIL, OFF_TOPIC)
    assert replies == ["Which card?", "Which address?", REFUNDED, NOT_UNDERSTOOD]
    assert with_component.messages_that_fell_back() == [OFF_TOPIC]


def test_a_rejection_keeps_rasas_entities_and_ranking(with_component, detector, port):
    text = "zebra quartz gold"
    unjudged = with_component.parse(text)
    with running(application(detector, TOKEN), port):
        rejected = with_component.parse(text)
    fallback = {"name": "nlu_fallback", "confidence": 1 - detector.predict([text])[0]["p_value"]}
    ranking = [fallback, *unjudged["intent_ranking"]]
    assert rejected == unjudged | {"intent": fallback, "intent_ranking": ranking}
    assert [entity["value"] for entity in rejected["entities"]] == ["gold"]


def test_the_bots_own_out_of_scope_intent_stays(with_component, serving, detector):
    text = "will it rain or snow tomorrow"
    assert detector.predict([text])[0]["ood"]
    assert with_component.talk(text) == ["I know nothing of the weather."]


def test_a_text_over_the_servers_limit_is_judged_too(with_component, serving):
    assert with_component.talk(f"{OFF_TOPIC} " * 1000) == [NOT_UNDERSTOOD]


@pytest.mark.parametrize(
    "payload",
    [
        "/greet",
        "  /talk_to_staff ",
        '/refund@0.25{"card": "gold"}',
        ' /refund {"card": ["gold", 7, {"kind": null}]} thanks',
        '/refund{"card": "a@b {c}"}',
        '/refund{\n"card": "gold"}',
        "/refund{card: gold}",
        "/refund{}",
        "/refund@3",
        "/refund@0.1.2",
        '/refund@high{"card": "gold"}',
    ],
)
def test_the_server_reads_a_payload_as_rasa_does(with_component, serving, port, payload):
    rasas = with_component.parse(payload)
    for entity in rasas["entities"]:
        del entity["extractor"]
    _, ours = ask(port, "/model/parse", {"text": payload})
    del ours["response_selector"]
    assert ours == rasas


def assert_logged_without_secrets(bot, cause):
    log = bot.log.read_text()
    assert f"no answer ({cause})" in log
    assert "zebra" not in log
    assert TOKEN not in log


def test_the_bot_goes_on_while_the_server_is_down(with_component, detector, port):
    assert with_component.talk(f"hello there {OFF_TOPIC}") == ["Hello."]
    assert_logged_without_secrets(with_component, "ConnectionRefusedError")
    with running(application(detector, TOKEN), port):
        assert with_component.talk(OFF_TOPIC) == [NOT_UNDERSTOOD]


def test_the_bot_goes_on_when_its_token_is_refused(with_component, detector, port):
    with running(application(detector, "another token"), port):
        assert with_component.talk(f"hello there {OFF_TOPIC}") == ["Hello."]
    assert_logged_without_secrets(with_component, "HTTP 401")


def test_the_bot_waits_for_a_silent_server_only_once(trained_with_component):
    with (
        socket.create_server(("127.0.0.1", 0)) as silent,
        start_with_component(trained_with_component, silent.getsockname()[1]) as bot,
    ):
        assert bot.talk(f"hello there {OFF_TOPIC}", "hello there") == ["Hello.", "Hello."]
        silent.setblocking(False)
        silent.accept()[0].close()
        with pytest.raises(BlockingIOError):
            silent.accept()
    assert_logged_without_secrets(bot, "TimeoutError")
