"""The manual's language-model baseline, against a mock server and a real one."""

import json
import os
import re
import runpy
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pandas as pd
import pytest
from helpers import EXAMPLES, read_csv, suite_file, write

import benchmark

SCRIPT = EXAMPLES / "llm_baseline.py"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
ANSWERS = Path("answers.csv")
ROWS = """id,split,part,text,label
a0,a,train,pay my fine,pay_fine
a1,a,train,renew my books,renew_loan
a2,a,train,réserver une salle,réserver
a3,a,validation,renew my book please,validation_label
a4,a,test,renew my book,test_label
a5,a,test,"réserver
{none}",test_label
b0,b,train,renew my book now,other_split
b1,b,train,opening hours,hours
b2,b,test,NA,test_label
"""


def completion(content, finish_reason="stop"):
    message = {"role": "assistant", "content": content}
    return 200, json.dumps({"choices": [{"message": message, "finish_reason": finish_reason}]})


def nearest_intent(prompt):
    return completion(re.findall("^assistant: (.*)", prompt, re.MULTILINE)[-1])


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        prompt = "\n".join("{role}: {content}".format(**turn) for turn in request.pop("messages"))
        self.server.prompts.append(prompt)
        self.server.last = self.path, self.headers["Authorization"], request
        status, body = self.server.respond(prompt)
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Location", self.server.redirects_to)
        self.send_header("Retry-After-Ms", "1")
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_key(monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)


@contextmanager
def mock_server():
    """Answers with the intent of the last example, until a test gives it another `respond`."""
    with HTTPServer(("127.0.0.1", 0), Handler) as mock:
        mock.prompts, mock.respond, mock.redirects_to = [], nearest_intent, ""
        mock.url = f"http://127.0.0.1:{mock.server_port}/v1"
        threading.Thread(target=mock.serve_forever, args=[0.01]).start()
        try:
            yield mock
        finally:
            mock.shutdown()


@pytest.fixture
def server():
    with mock_server() as mock:
        yield mock


@pytest.fixture
def third_party():
    with mock_server() as mock:
        yield mock


@pytest.fixture
def script(monkeypatch, capsys):
    def call(*flags):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", [str(SCRIPT), "rows.csv", str(ANSWERS), *flags])
        runpy.run_path(str(SCRIPT), run_name="__main__")
        return capsys.readouterr().out

    return call


@pytest.fixture
def baseline(script, server):
    write("rows.csv", ROWS)
    return lambda *flags: script("--endpoint", server.url, "--model", "mock", *flags)


def test_a_prompt_has_the_intents_and_nearest_training_rows_of_its_own_split(baseline, server):
    baseline("--examples", "1")
    first, second, third = server.prompts
    assert "\npay_fine\nrenew_loan\nréserver\n" in first
    assert first.endswith(
        "reply: none\nuser: renew my books\nassistant: renew_loan\nuser: renew my book"
    )
    assert second.endswith("user: réserver\n{none}")
    assert third.endswith("user: NA")
    assert "other_split" not in first + second
    assert "pay_fine" not in third
    assert not re.search("test_label|validation_label|please", first + second + third)


def test_it_counts_its_requests_before_the_first(baseline, server, capsys):
    said = []
    server.respond = lambda _: said.append(capsys.readouterr().out) or completion("none")
    baseline()
    assert re.fullmatch(f"3 requests .*{server.url}.* 3 rows\n", said[0])
    assert said[1:] == ["", ""]


def test_a_request_has_the_model_the_options_and_the_key(baseline, server, monkeypatch):
    baseline()
    fields = {"model": "mock", "temperature": 0, "max_completion_tokens": 32}
    assert server.last == ("/v1/chat/completions", "Bearer unused", fields)
    ANSWERS.unlink()
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    baseline("--options", '{"seed": 1}')
    assert server.last[1:] == ("Bearer made-up", {"model": "mock", "seed": 1})


def test_the_endpoint_and_the_model_have_no_default(script, server, capsys):
    for cause, flags in {
        "required: --endpoint": ["--model", "mock"],
        "required: --model": ["--endpoint", server.url],
        "--endpoint starts with": ["--model", "mock", "--endpoint", ""],
    }.items():
        with pytest.raises(SystemExit):
            script(*flags)
        assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("reply", "intent", "unclear"),
    [
        ("pay_fine\n", "pay_fine", False),
        ("Intent: **Pay Fine**.", "pay_fine", False),
        ('"None"', "", False),
        ("not pay_fine", "", True),
        ("other_split", "", True),
        ("=1+1\x1b[2J\na5,pay_fine,False", "", True),
        ("", "", True),
        (None, "", True),
    ],
)
def test_only_a_reply_that_names_an_intent_is_accepted(baseline, server, reply, intent, unclear):
    server.respond = lambda prompt: completion(reply if len(server.prompts) == 1 else "none")
    assert f"\n{unclear:d} of 3 replies" in baseline()
    first, _, _ = ANSWERS.read_text().splitlines()[1:]
    assert re.fullmatch(f"a4,{intent},{not intent},{unclear},[0-9a-f]{{12}}", first)
    assert f"\n{unclear:d} of 3 replies" in baseline()  # earlier runs count too


def test_an_intent_called_none_is_no_rejection(baseline, server):
    write("rows.csv", ROWS.replace("pay_fine", "None"))
    replies = iter(["none", "None of these", "none"])
    server.respond = lambda _: completion(next(replies))
    assert "0 of 3 replies" in baseline()
    assert "reply: none of these\n" in server.prompts[0]
    assert [line["intent"] for line in read_csv(ANSWERS)] == ["None", "", ""]


def test_it_goes_on_from_a_file_that_is_cut_anywhere(baseline, server):
    baseline()
    whole, prompts = ANSWERS.read_bytes(), server.prompts.copy()
    header, within_a_letter = whole.index(b"\n") + 1, whole.index("é".encode()) + 1
    for cut, left in {
        0: 3,
        header - 1: 3,
        header + 1: 3,
        within_a_letter: 2,
        len(whole) - 1: 1,
        len(whole): 0,
    }.items():
        write(ANSWERS, whole[:cut])
        server.prompts.clear()
        assert baseline().startswith(f"{left} requests")
        assert server.prompts == prompts[3 - left :]
        assert ANSWERS.read_bytes() == whole


@pytest.mark.parametrize(
    "failure", [(401, "\x1b[2J"), (200, "<html>"), (200, "{}"), (200, '{"choices": []}')]
)
def test_a_failed_request_stops_it_and_loses_nothing(baseline, server, failure):
    server.respond = lambda prompt: failure if server.prompts[1:] else nearest_intent(prompt)
    with pytest.raises(SystemExit, match="A request failed") as stop:
        baseline()
    assert "\x1b" not in str(stop.value)
    assert [line["id"] for line in read_csv(ANSWERS)] == ["a4"]
    server.respond = nearest_intent
    assert baseline().startswith("2 requests")
    assert [line["id"] for line in read_csv(ANSWERS)] == ["a4", "a5", "b2"]


@pytest.mark.parametrize("content", [None, "renew_loan"])
def test_a_reply_that_is_cut_off_stops_it_until_the_limit_is_raised(baseline, server, content):
    cut_off = completion(content, "length")
    server.respond = lambda prompt: cut_off if server.prompts[1:] else nearest_intent(prompt)
    with pytest.raises(SystemExit, match="max_completion_tokens"):
        baseline()
    assert (len(server.prompts), [line["id"] for line in read_csv(ANSWERS)]) == (2, ["a4"])
    server.respond = nearest_intent
    raised = '{"temperature": 0, "max_completion_tokens": 999}'
    assert baseline("--options", raised).startswith("2 requests")


@pytest.mark.parametrize(
    "refusal", [(400, "{}"), (403, "\x1b[2J"), (500, "{}"), completion(None, "content_filter")]
)
def test_it_goes_on_past_a_refused_row_and_lists_it(baseline, server, refusal):
    server.respond = lambda p: refusal if p.endswith("user: renew my book") else nearest_intent(p)
    for _ in range(2):
        with pytest.raises(SystemExit, match=r"a4\n.*--reject-refused"):
            baseline()
        assert [line["id"] for line in read_csv(ANSWERS)] == ["a5", "b2"]
    assert "1 of 3 replies" in baseline("--reject-refused")
    assert [*read_csv(ANSWERS)[-1].values()][:4] == ["a4", "", "True", "True"]


def test_an_endpoint_that_refuses_every_row_gives_no_answers(baseline, server):
    write("rows.csv", ROWS + "".join(f"c{n},b,test,hours,hours\n" for n in range(30)))
    server.respond = lambda _: (400, "{}")
    with pytest.raises(SystemExit, match="--options"):
        baseline("--reject-refused")
    assert (len(server.prompts), read_csv(ANSWERS)) == (20, [])


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_no_row_goes_to_a_proxy(script, server, third_party, monkeypatch, host):
    for variable in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(variable, third_party.url.removesuffix("/v1"))
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    write("rows.csv", ROWS)
    script("--endpoint", server.url.replace("127.0.0.1", host), "--model", "mock")
    assert (len(server.prompts), third_party.prompts) == (3, [])


def test_no_row_follows_a_redirect(baseline, server, third_party):
    server.respond, server.redirects_to = lambda _: (307, ""), third_party.url
    with pytest.raises(SystemExit, match="A request failed"):
        baseline()
    assert third_party.prompts == []


def test_the_model_sees_a_text_without_its_guard_against_formulas(baseline, server):
    write("rows.csv", ROWS.replace("test,NA", "test,'@desk hours"))
    baseline()
    assert server.prompts[-1].endswith("user: @desk hours")


def test_a_file_of_anything_else_is_refused_and_left_as_it_is(baseline, server):
    def refused(content, *flags):
        write(ANSWERS, content)
        with pytest.raises(SystemExit, match="name another file"):
            baseline(*flags)
        return ANSWERS.read_bytes() == content

    baseline()
    partial = ANSWERS.read_bytes()[:-5]
    assert refused(partial, "--model", "another")
    assert refused(partial, "--endpoint", f"{server.url}/another")
    assert refused(partial, "--examples", "1")
    assert refused(partial, "--options", "{}")
    assert refused(b"my notes")
    write("rows.csv", ROWS.replace("pay my fine", "pay a fine"))
    assert refused(partial)
    assert len(server.prompts) == 3


def test_submit_takes_its_file(cli, baseline, server):
    path = suite_file(seeds=[0, 1], encoder="char_tfidf", loss="logistic", known_ratio=0.5)
    Path("rows.csv").unlink()
    test = pd.read_csv(benchmark.splits(path, ".")).query("part == 'test'")
    truth = iter(test.label.mask(test.is_ood, "none"))
    server.respond = lambda _: completion(next(truth))
    baseline()
    assert cli("submit", path, ANSWERS, "--name", "Oracle").code == 0
    figures = benchmark.load_results("mine").query("scorer == 'Oracle'")
    assert figures[["ind_acc", "ood_recall"]].to_numpy().tolist() == [[100, 100]] * 2


@pytest.fixture
def real_endpoint():
    """`transformers serve` with a small model, on a port of its own choice."""
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", SMALL_MODEL]
    flags = ["--host", "127.0.0.1", "--port", "0", "--device", "cpu", "--dtype", "float32"]
    env = os.environ | {"OMP_NUM_THREADS": "1", "HF_HUB_DISABLE_UPDATE_CHECK": "1"}
    with subprocess.Popen([*command, *flags], stderr=subprocess.PIPE, text=True, env=env) as serve:
        try:
            log = ""
            while not (ready := re.search(r"running on (http://\S+)", log)):
                line = serve.stderr.readline()
                assert line, f"the server did not start:\n{log}"
                log += line
            yield f"{ready[1]}/v1"
        finally:
            serve.terminate()


@pytest.mark.thorough
def test_a_real_server_with_a_small_model_answers_it(script, real_endpoint):
    path = suite_file(encoder="char_tfidf", loss="logistic", known_ratio=0.25)
    rows = pd.read_csv(benchmark.splits(path, "work"))
    test = rows.query("part == 'test'").groupby("is_ood").head(5)
    pd.concat([rows.query("part == 'train'"), test]).to_csv("rows.csv", index=False)
    flags = ["--endpoint", real_endpoint, "--model", SMALL_MODEL, "--examples", "3"]
    assert script(*flags).startswith("10 requests")
    answers = pd.read_csv(ANSWERS)
    assert list(answers.id) == list(test.id)
    assert (answers.intent.to_numpy() == test.label.to_numpy()).any()
    assert script(*flags).startswith("0 requests")
