import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import Any

from benchmark.detector.detector import Detector
from benchmark.sources.limits import MAX_CHARACTERS

MAX_LINE_BYTES = 4 * MAX_CHARACTERS + 4
"""Enough for one character more than a detector reads. The rest of a line is dropped."""


def execute(arguments: Namespace) -> None:
    detector = Detector.load(arguments.detector, plugins=arguments.plugin, device=arguments.device)
    for texts in [arguments.texts] if arguments.texts else _arrivals(sys.stdin.buffer):
        answers = (json.dumps(answer) for answer in detector.predict(texts))
        print(*answers, sep="\n", flush=True)


def _arrivals(stream: Any) -> Iterator[list[str]]:
    """The whole lines that have arrived: many at once from a file, and one by one from a person."""
    unfinished = b""
    while chunk := stream.read1():
        *lines, unfinished = (line[:MAX_LINE_BYTES] for line in (unfinished + chunk).split(b"\n"))
        if lines:
            yield [line.decode("utf-8-sig", "replace") for line in lines]
    if unfinished:
        yield [unfinished.decode("utf-8-sig", "replace")]
