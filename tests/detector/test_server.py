"""A real server on loopback, asked over real connections."""

import html
import json
import os
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from fastapi.responses import HTMLResponse
from helpers import ROOT, demo_rows
from served import BEARER, TOKEN, ask, running

from benchmark import Detector
from benchmark.detector import guards
from benchmark.detector.server import allowed_hosts, application


@pytest.fixture(scope="module")
def port(exported):
    with running(application(Detector.load(exported), TOKEN)) as port:
        yield port


def test_eight_clients_get_the_detectors_own_answers(port, exported):
    texts = [text for text, _ in demo_rows()[::4]] + ["", "<b>é</b>"]
    with ThreadPoolExecutor(8) as clients:
        found = list(clients.map(lambda text: ask(port, "/predict", {"texts": [text]}), texts))
    detector = Detector.load(exported)
    assert found == [(200, {"answers": detector.predict([text])}) for text in texts]


def test_rasas_client_gets_a_parse_result(port):
    """It sends its token in the body, and a null for what it lacks."""
    message = {"token": TOKEN, "text": "renew my books", "message_id": None, "metadata": {}}
    status, kept = ask(port, "/model/parse", message, {})
    assert (status, kept["intent"]["name"], kept["entities"]) == (200, "renew_loan", [])
    assert (kept["text"], kept["intent_ranking"][0]) == ("renew my books", kept["intent"])
    _, rejected = ask(port, f"/model/parse?token={TOKEN}", {"text": "zebra quartz"}, {})
    assert rejected["intent"]["name"] == "nlu_fallback"
    assert all(0 <= rank["confidence"] <= 1 for rank in rejected["intent_ranking"])


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_only_health_and_the_schema_answer_without_the_token(port, headers):
    assert ask(port, "/predict", {"texts": ["hi"]}, headers)[0] == 401
    assert ask(port, "/model/parse", {"text": "hi"}, headers)[0] == 401
    assert ask(port, "/detector", None, headers)[0] == 401
    assert ask(port, "/metrics", None, headers)[0] == 401
    status, health = ask(port, "/health", None, headers)
    assert (status, health["status"], health["intents"]) == (200, "ok", 12)
    assert {*ask(port, "/openapi.json", None, headers)[1]["paths"]} == {
        "/health",
        "/detector",
        "/metrics",
        "/predict",
        "/model/parse",
    }


def test_rasas_component_can_be_fetched_without_the_token(port):
    source = (ROOT / "integrations" / "rasa" / "ood_fallback.py").read_text()
    assert ask(port, "/rasa/ood_fallback.py", None, {}) == (200, {"detail": source})


def test_texts_are_logged_on_request(exported, caplog):
    caplog.set_level("INFO", "benchmark")
    with running(application(Detector.load(exported), log_texts=True)) as port:
        ask(port, "/predict", {"texts": ["renew my books"]})
    assert '{"text": "renew my books", "intent": "renew_loan"' in caplog.text


BAD = {
    "no JSON": ("{oops", 422, "JSON"),
    "no texts": ({"text": "hi"}, 422, "texts: Field required"),
    "an unknown field": ({"texts": ["hi"], "intents": ["a"]}, 422, "intents: Extra"),
    "half a character as a field": ({"texts": ["hi"], "\ud800": 1}, 422, "body"),
    "a number": ({"texts": [7]}, 422, "texts.0"),
    "half a character": ({"texts": ["\ud800"]}, 422, "texts.0"),
    "a long text": ({"texts": ["x" * 10_001]}, 422, "10000"),
    "many texts": ({"texts": ["x"] * 257}, 422, "256"),
    "nested": ("[" * 200_000, 400, "parsing"),
    "no UTF-8": (b'{"texts": ["\xe9"]}', 400, "parsing"),
    "in chunks": (iter([b" " * 500_001] * 2), 413, "Too Large"),
}


@pytest.mark.parametrize(("body", "status", "cause"), BAD.values(), ids=BAD)
def test_a_bad_request_gets_its_cause(port, body, status, cause):
    found, answer = ask(port, "/predict", body)
    assert (found, cause in answer["detail"]) == (status, True), answer


def test_a_body_that_is_announced_too_large_is_refused_unread(port):
    assert ask(port, "/predict", "", BEARER | {"Content-Length": str(10**9)})[0] == 413


@pytest.mark.parametrize(
    ("headers", "alone", "behind_proxy"),
    [
        ({"Host": "evil.example"}, 400, 400),
        ({"Host": "localhost.evil.example:80"}, 400, 400),
        ({"Origin": "https://evil.example"}, 403, 403),
        ({"Origin": "http://localhost:1"}, 403, 403),
        ({"Origin": "null"}, 403, 403),
        ({"Host": "[::1]:8000", "Origin": "http://[::1]:8000"}, 200, 200),
        ({"Host": "bot.example"}, 400, 200),
        ({"Origin": "https://bot.example"}, 403, 200),
    ],
)
def test_a_foreign_host_or_origin_is_refused(exported, headers, alone, behind_proxy):
    for proxies, status in [([], alone), (["Bot.example"], behind_proxy)]:
        hosts = allowed_hosts("127.0.0.1", proxies, has_token=False, is_open=False)
        with running(application(Detector.load(exported), hosts=hosts)) as port:
            assert ask(port, "/predict", {"texts": ["hi"]}, headers)[0] == status


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "bot.example"])
def test_beyond_loopback_it_takes_a_token_or_open(cli, monkeypatch, host):
    monkeypatch.setenv("BENCHMARK_TOKEN", "")
    cli("serve", "no detector", "--host", host).refuses("$BENCHMARK_TOKEN", "--open")
    cli("serve", "no detector", "--host", host, "--open").refuses("is no detector")
    monkeypatch.setenv("BENCHMARK_TOKEN", TOKEN)
    cli("serve", "no detector", "--host", host).refuses("is no detector")


HEAD = b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n"


@pytest.mark.parametrize("sent", [b"", HEAD[:30], HEAD + b"{"], ids=["nothing", "head", "body"])
def test_a_stalled_client_is_dropped(port, monkeypatch, sent):
    monkeypatch.setattr(guards, "SECONDS_TO_SEND", 0.2)
    with socket.create_connection(("127.0.0.1", port), timeout=60) as client:
        client.sendall(sent)
        assert client.recv(99) == b""


def test_a_slow_answer_is_not_taken_for_a_stalled_client(exported, monkeypatch):
    monkeypatch.setattr(guards, "SECONDS_TO_SEND", 0.5)
    app = application(Detector.load(exported))
    app.get("/slow")(lambda: time.sleep(1.2) or "done")
    with running(app) as port:
        assert ask(port, "/slow") == (200, "done")


def test_a_port_that_is_taken_is_named(cli, exported, port):
    cli("serve", exported, "--port", port).refuses(f"port {port}")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no SIGTERM to catch")
def test_sigterm_lets_an_open_request_finish_and_no_text_is_logged(spawn, exported):
    server = spawn("serve", exported, "--port", 0)
    port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stderr.readline())[1])
    body = json.dumps({"texts": ["renew my books"]}).encode()
    with socket.create_connection(("127.0.0.1", port)) as client:
        head = f"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n"
        client.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b"100 Continue" in client.recv(99)
        server.send_signal(signal.SIGTERM)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.5)
        client.sendall(body)
        assert b'"intent":"renew_loan"' in client.makefile("rb").read()
    assert "renew" not in "".join(server.communicate())
    assert server.returncode == 0


DRIVER = """<script>
async function submit(text, token) {
  document.getElementById("text").value = text;
  document.getElementById("token").value = token;
  await askAndShow();
  return document.body.innerText;
}
(async () => {
  const locked = await submit("renew my books", "");
  const kept = await submit("renew my books", "open-sesame");
  const rejected = await submit("zebra quartz", "open-sesame");
  const bold = !!document.querySelector("b");
  const fragment = await submit("?", "open-sesame");
  const wrong = await submit("renew my books", "guess");
  const overtaken = submit("renew my books", "open-sesame");
  document.getElementById("text").dispatchEvent(new Event("input"));
  const late = await overtaken;
  document.title = JSON.stringify({ locked, kept, rejected, fragment, bold, wrong, late });
})();
</script>"""


def test_the_page_shows_the_decision_the_ranking_and_the_sentences(exported, program, tmp_path):
    detector = Detector.load(exported)
    for row in detector.sentences.rows:
        row[0] = f"<b>{row[0]}</b>"
    app, page = application(detector, TOKEN), ROOT / "benchmark" / "detector" / "page.html"
    app.get("/driven")(lambda: HTMLResponse(page.read_text() + DRIVER))
    flags = "--headless --disable-gpu --disable-background-networking --disable-component-update"
    flags += " --no-first-run --no-proxy-server --virtual-time-budget=20000 --dump-dom"
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags += " --no-sandbox"
    with running(app) as port:
        command = [program("chromium"), *flags.split(), f"--user-data-dir={tmp_path}/profile"]
        done = subprocess.run(
            [*command, f"http://127.0.0.1:{port}/driven"],
            capture_output=True,
            text=True,
            timeout=120,
        )
    seen = json.loads(html.unescape(re.search("<title>(.*?)</title>", done.stdout, re.DOTALL)[1]))
    assert "needs its token" in seen["locked"]
    assert "not this server's token" in seen["wrong"]
    assert "Accepted" not in seen["late"]
    assert ("a fragment" in seen["fragment"], "score" in seen["fragment"]) == (True, False)
    assert re.search(r"the cut-off -?\d.*Its 12 intents", seen["kept"], re.DOTALL)
    assert re.search(r"Accepted: renew_loan.*renew_loan\t\d+\.\d%.*<b>", seen["kept"], re.DOTALL)
    assert ("Rejected: out of domain" in seen["rejected"], seen["bold"]) == (True, False)
