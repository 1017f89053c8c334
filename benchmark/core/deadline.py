"""A run's time limit, which long work checks wherever it can stop and resume."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline = ContextVar("deadline", default=math.inf)


class OutOfTimeError(Exception):
    """The time limit has passed. All finished work is in the cache."""


@contextmanager
def at(seconds_since_the_epoch: float) -> Iterator[None]:
    """Set the deadline of this block."""
    before = _deadline.set(seconds_since_the_epoch)
    try:
        yield
    finally:
        _deadline.reset(before)


def check() -> None:
    """Raise if the deadline has passed."""
    if time.time() > _deadline.get():
        raise OutOfTimeError
