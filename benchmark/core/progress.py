"""Progress: bars on a terminal, plain lines elsewhere.

Training reports through the log, which is what travels from a worker to the run that started it.
"""

import logging
import sys
import time
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Self, TypeVar

from rich import progress as bars
from rich.console import Console

from benchmark.core.terminal import inert

PLAIN_EVERY_SECONDS = 30
RECENT_SECONDS = 180
T = TypeVar("T")

log = logging.getLogger(__name__)
events = logging.getLogger(f"{__name__}.events")
events.setLevel(logging.DEBUG)
events.propagate = False  # they are for the progress bars, and not for a program's own log


def advance(training: str, stage: int, epoch: int) -> None:
    """Report that a training has finished an epoch."""
    events.debug("epoch", extra={"step": (training, stage, epoch)})


def announced(steps: Sequence[T], title: str) -> Iterator[T]:
    """Log the progress of long work that has no epochs, and whose steps cost about the same."""
    started = printed = time.monotonic()
    for done, step in enumerate(steps, 1):
        yield step
        if (now := time.monotonic()) > printed + PLAIN_EVERY_SECONDS:
            printed, left = now, (now - started) * (len(steps) / done - 1)
            log.info("%s [%d%%, %s]", title, 100 * done // len(steps), _time_left(left))


def tracked(steps: Sequence[T], title: str) -> Iterator[T]:
    """Show the progress of long work as a bar on a terminal, and in the log elsewhere."""
    if (console := _console()).is_terminal:
        yield from bars.track(steps, title, console=console, transient=True)
    else:
        yield from announced(steps, title)


def _in_notebook() -> bool:
    return "ipykernel" in sys.modules


def _console() -> Console:
    """A notebook can redraw one line of text, so its bar needs no widgets."""
    return Console(stderr=True, force_jupyter=False, force_terminal=_in_notebook() or None)


def _time_left(seconds: float) -> str:
    return f"about {timedelta(seconds=round(seconds))} left"


@dataclass(frozen=True)
class Course:
    """A training's title and stages, from which its progress is estimated."""

    title: str
    stages: Sequence[tuple[str, int, float]]
    """Each stage's name, expected epochs and cost."""

    @property
    def cost(self) -> float:
        return 1 + sum(cost for _, _, cost in self.stages)

    def cost_until(self, stage: int, epoch: int) -> float:
        _, epochs, cost = self.stages[stage]
        return sum(cost for _, _, cost in self.stages[:stage]) + cost * min(epoch / epochs, 1)


class Pace:
    """The rate of the last few minutes. It forgets one-off work, such as encoding a data set."""

    def __init__(self) -> None:
        self.since: float | None = None
        self.steps: deque[tuple[float, float]] = deque()

    def add(self, cost: float) -> None:
        now = time.monotonic()
        if self.since is None:  # the first step only starts the clock, since start-up precedes it
            self.since = now
            return
        while self.steps and self.since < now - RECENT_SECONDS:
            self.since, _ = self.steps.popleft()
        self.steps.append((now, cost))

    def seconds_for(self, cost: float) -> float | None:
        spent = sum(step_cost for _, step_cost in self.steps)
        if self.since is None or not spent:
            return None
        return cost * (time.monotonic() - self.since) / spent


class Progress(logging.Handler):
    """Shows each running training, and the time left for all of them."""

    def __init__(self, courses: Mapping[str, Course]) -> None:
        super().__init__()
        self.courses = courses
        self.left = {key: course.cost for key, course in courses.items()}
        self.total, self.pace = sum(self.left.values()), Pace()
        self.printed = time.monotonic()
        console = _console()
        self.bars = bars.Progress(
            bars.TextColumn("{task.description}", markup=False),
            bars.BarColumn(),
            bars.TextColumn("{task.fields[status]}", markup=False),
            console=console,
            transient=True,
            redirect_stdout=False,
            disable=not console.is_terminal,
        )
        self.overall = self.bars.add_task("all", total=self.total, status="")
        self.running: dict[str, bars.TaskID] = {}

    def __enter__(self) -> Self:
        events.addHandler(self)
        if not self.bars.disable:
            self.bars.start()
        return self

    def __exit__(self, *_: object) -> None:
        if not self.bars.disable:
            self.bars.stop()
        events.removeHandler(self)

    def emit(self, record: logging.LogRecord) -> None:
        key, stage, epoch = vars(record)["step"]
        if key not in self.left:
            return
        course = self.courses[key]
        name, epochs, cost = course.stages[stage]
        done, status = course.cost_until(stage, epoch), f"{name} epoch {epoch}"
        self.left[key] = course.cost - done
        self.pace.add(cost / epochs)
        if key not in self.running:
            self.running[key] = self.bars.add_task(
                inert(course.title), total=course.cost, visible=not _in_notebook(), status=""
            )
        self.bars.update(self.running[key], completed=done, status=status)
        self._refresh()
        if self.bars.disable and time.monotonic() > self.printed + PLAIN_EVERY_SECONDS:
            self._log(f"{course.title}: {status}")

    def finish(self, key: str, outcome: str) -> None:
        assert self.lock
        with self.lock:
            self.left.pop(key, None)
            if key in self.running:
                self.bars.remove_task(self.running.pop(key))
            self._refresh()
            self._log(f"{self.courses[key].title}: {outcome}")

    @property
    def summary(self) -> str:
        count = f"{len(self.courses) - len(self.left)} of {len(self.courses)} trainings"
        seconds = self.pace.seconds_for(sum(self.left.values()))
        if seconds is None or seconds < 1:  # early stopping can outlast the guess
            return count
        return f"{count}, {_time_left(seconds)}"

    def _refresh(self) -> None:
        done = self.total - sum(self.left.values())
        self.bars.update(self.overall, completed=done, status=self.summary)

    def _log(self, text: str) -> None:
        self.printed = time.monotonic()
        log.info("%s [%s]", text, self.summary)
