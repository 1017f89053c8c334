"""A MiniLM hybrid of 2,000 rows in torch, ONNX and int8: asked directly, and over loopback."""

import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from statistics import median
from timeit import timeit
from typing import Any
from unittest.mock import patch

import psutil

from benchmark import api
from benchmark.detector.detector import Detector
from benchmark.engine.worker import one_thread
from benchmark.speed.measure import Measurement, command
from benchmark.speed.own_data import HYBRID, ROWS
from benchmark.speed.samples import banking, pairs, write_pairs

QUERIES, CLIENTS = 400, 8
REQUESTS, WARM_UP = 30_000, 5000
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def serving(scratch: Path) -> Iterator[Measurement]:
    """Time one query, the start, and eight clients at once, all on one thread."""
    folders = {
        "torch": _export(scratch / "with_torch"),
        "ONNX": _export(scratch / "with_onnx", onnx=True),
        "int8": _export(scratch / "with_int8", int8=True),
    }
    texts = banking(0).texts[-QUERIES:]
    with patch.dict(os.environ, ONE_THREAD), one_thread():
        asked = {name: _ask_directly(folder, texts) for name, folder in folders.items()}
        warm = {name: 1000 * median(seconds) for name, (_, seconds) in asked.items()}
        blocks = _milliseconds_by_block(folders["int8"], texts)
        cold = {
            name: median(command("predict", folders[name], texts[0]).seconds for _ in range(3))
            for name in ("torch", "ONNX")
        }
        with _server(folders["ONNX"]) as (_, port):
            started = time.perf_counter()
            served = _ask_together(port, texts)
            rate = len(texts) / (time.perf_counter() - started)
    yield Measurement("One warm query, ONNX", warm["ONNX"], "ms", warm["torch"], "torch")
    yield Measurement("One warm query, int8", warm["int8"], "ms", warm["torch"], "torch")
    for name, milliseconds in blocks.items():
        yield Measurement(f"Of that, {name}", milliseconds, "ms")
    work = "From start to the first answer, ONNX"
    yield Measurement(work, cold["ONNX"], "s", cold["torch"], "torch", "4 times faster")
    answers, seconds = asked["ONNX"]
    share = 100 * rate * sum(seconds) / len(texts)
    yield Measurement(
        f"{CLIENTS} clients: share of the rate of direct calls", share, "%", aim="80%"
    )
    differing = sum(ours != theirs for ours, theirs in zip(served, answers, strict=True))
    yield Measurement(f"Of their {QUERIES} answers, those that differ", differing, "", aim="none")


def memory(scratch: Path) -> Iterator[Measurement]:
    """No two requests have the same text, so that any cache which grows would show."""
    stems = [" ".join(text.split()[:3]) for text in banking(0).texts]
    texts = [f"{stems[n % len(stems)]} {n}" for n in range(REQUESTS)]
    folder = _export(scratch / "with_int8", int8=True)
    with patch.dict(os.environ, ONE_THREAD), _server(folder) as (process, port):
        for done, span in {WARM_UP: texts[:WARM_UP], REQUESTS: texts[WARM_UP:]}.items():
            _ask_together(port, span)
            megabytes = psutil.Process(process.pid).memory_info().rss / 1e6
            work = f"An int8 server after {done:,} requests"
            yield Measurement(work, megabytes, "MB", aim="flat, and under 500 MB")


def _export(out: Path, **form: Any) -> Path:
    data = write_pairs(out.with_name("intents.csv"), pairs(banking(0))[:ROWS])
    api.export(data=data, only=HYBRID, out=out, calibration="split", **form)
    return out


def _ask_directly(folder: Path, texts: Sequence[str]) -> tuple[list[Any], list[float]]:
    detector, answers, seconds = Detector.load(folder), [], []
    detector.predict(texts[:10])
    for text in texts:
        started = time.perf_counter()
        answers += detector.predict([text])
        seconds.append(time.perf_counter() - started)
    return answers, seconds


def _milliseconds_by_block(folder: Path, texts: Sequence[str]) -> dict[str, float]:
    """The median time that each of the hybrid's two encoders takes for one text."""
    blocks, found = Detector.load(folder).pipeline.blocks, {}
    for name, block in zip(("the transformer", "the n-grams"), blocks, strict=True):
        seconds = [timeit(partial(block.read, [text]), number=1) for text in texts]
        found[name] = 1000 * median(seconds)
    return found


@contextmanager
def _server(folder: Path) -> Iterator[tuple[subprocess.Popen[str], int]]:
    arguments = [sys.executable, "-m", "benchmark", "serve", str(folder), "--port", "0"]
    variables = {name: value for name, value in os.environ.items() if name != "BENCHMARK_TOKEN"}
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, env=variables) as process:
        try:
            assert process.stderr
            (port,) = re.findall(r"127\.0\.0\.1:(\d+)", process.stderr.readline())
            yield process, int(port)
        finally:
            process.terminate()


def _ask_together(port: int, texts: Sequence[str]) -> list[Any]:
    """Send one text a request, from several clients that each keep a connection."""
    answers: list[Any] = [None] * len(texts)

    def client(number: int) -> None:
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            for place in range(number, len(texts), CLIENTS):
                connection.request(
                    "POST", "/predict", json.dumps({"texts": [texts[place]]}).encode()
                )
                (answers[place],) = json.loads(connection.getresponse().read())["answers"]

    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(client, range(CLIENTS)))
    return answers
