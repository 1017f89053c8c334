"""Running tasks on dask.distributed. The only user of dask."""

import logging
import os
import threading
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from queue import Empty, Queue
from typing import Any

import dask
import torch
from distributed import Client, LocalCluster, get_worker

from benchmark.core import paths, progress
from benchmark.core.errors import InputError, first_line
from benchmark.engine.plan import Work
from benchmark.engine.worker import Outcome, RunOptions, perform
from benchmark.methods.hardware import spread_over_gpus, variables_restored

log = logging.getLogger(__name__)

CONNECT_SECONDS = 15
POLL_SECONDS = 2
SHARED_VARIABLES = ("BENCHMARK_CACHE", "BENCHMARK_DATA")
LOCAL_CONFIG = {
    # A worker takes its next task only when it is free, which keeps the planned order.
    "distributed.scheduler.worker-saturation": 1.0,
    # Dask has glibc return freed memory at once. Faulting it back in nearly doubles an epoch.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": 2**28,
    "distributed.nanny.pre-spawn-environ.MALLOC_MMAP_THRESHOLD_": 2**25,
    # Its profiler and its monitors wake many times a second, on cores that the workers need.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "10s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.scheduler.work-stealing-interval": "2s",
}
# A terminal sends Ctrl-C to the workers too. The run alone answers it, and then closes them.
IGNORE_CTRL_C = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)"

# torch's random state belongs to the process, so a worker with many threads still takes turns.
_one_task_at_a_time = threading.Lock()


def perform_all(
    tasks: Sequence[Sequence[Work]], options: RunOptions, jobs: int, scheduler: str | None
) -> Iterator[Outcome]:
    """Yield outcomes as they come. Dask retries a killed worker's task, from its checkpoint."""
    with ExitStack() as stack:
        address = scheduler or _start_local_cluster(stack, min(jobs, len(tasks)))
        client = stack.enter_context(_connect(address))
        topic = f"benchmark-{uuid.uuid4().hex}"
        client.subscribe_topic(topic, _log_here)
        stack.callback(_stop_listening, client, topic)
        variables = {name: os.environ[name] for name in SHARED_VARIABLES if name in os.environ}
        if not scheduler:  # local workers share this process's cache, wherever it is
            variables["BENCHMARK_CACHE"] = str(paths.cache())
        place = (os.getcwd(), variables)
        futures = {
            client.submit(
                _on_worker,
                *([work.model_dump_json() for work in task], options, place, topic),
                pure=False,
                priority=-number,
            ): task
            for number, task in enumerate(tasks)
        }
        for future in _finished(client, [*futures], options.deadline):
            yield from _outcomes(future, futures[future])


def _finished(client: Client, futures: Sequence[Any], deadline: float) -> Iterator[Any]:
    """Yield each future as it ends. Past the deadline, yield the rest once none is running."""
    waiting, ended, has_workers = {future.key: future for future in futures}, Queue[Any](), True
    for future in futures:
        future.add_done_callback(ended.put)
    while waiting:
        with suppress(Empty):
            yield waiting.pop(ended.get(timeout=POLL_SECONDS).key)
            continue
        by_worker = client.processing()
        if has_workers and not by_worker:
            log.warning("the scheduler has no worker, so this run waits for one")
        has_workers = bool(by_worker)
        running = {key for keys in by_worker.values() for key in keys}
        if time.time() > deadline and running.isdisjoint(waiting):
            yield from waiting.values()
            return


def _outcomes(future: Any, task: Sequence[Work]) -> list[Outcome]:
    keys = [work.training.key for work in task]
    if not future.done():
        return [Outcome(key, out_of_time=True) for key in keys]
    try:
        return list(future.result())
    except Exception as error:
        cause = f"worker: {type(error).__name__}: {first_line(error)}"
        return [Outcome(key, errors=[cause], traces=[str(error)]) for key in keys]


def _start_local_cluster(stack: ExitStack, workers: int) -> Any:
    stack.enter_context(dask.config.set(LOCAL_CONFIG))
    for_workers = dask.config.get("distributed.nanny.pre-spawn-environ")  # it sets them here too
    stack.enter_context(variables_restored([*for_workers, "PYTHONHASHSEED", "__DASK_PARENT_PID"]))
    cluster = LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        memory_limit=0,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0", "dashboard": False},
        silence_logs=logging.CRITICAL,
        preload=[IGNORE_CTRL_C],
    )
    return stack.enter_context(cluster)


def _connect(address: Any) -> Client:
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no dask scheduler answers at {address}: {first_line(error)}") from None


def _stop_listening(client: Client, topic: str) -> None:
    """After Ctrl-C the workers still log, and the scheduler would write to a closed client."""
    if client.status == "running":  # it is not, once the scheduler has been lost
        client.unsubscribe_topic(topic)


def _on_worker(
    task: list[str], options: RunOptions, place: tuple[str, dict[str, str]], topic: str
) -> list[Outcome]:
    logger, forward = logging.getLogger("benchmark"), _Forward(topic)
    with _one_task_at_a_time:
        with suppress(OSError):  # a worker that shares no file system keeps its own folder
            os.chdir(place[0])
            os.environ.update(place[1])
        for plugin in options.plugins:
            plugin.install()
        if isinstance(number := get_worker().name, int):  # as a local cluster names them
            device = spread_over_gpus(options.device, number, torch.cuda.device_count())
            options = replace(options, device=device)
        logger.setLevel(logging.INFO)
        logger.addHandler(forward)
        progress.events.addHandler(forward)
        try:
            return list(perform([Work.model_validate_json(work) for work in task], options))
        finally:
            logger.removeHandler(forward)
            progress.events.removeHandler(forward)


class _Forward(logging.Handler):
    """Sends this thread's log records to the run that submitted the task."""

    def __init__(self, topic: str) -> None:
        super().__init__()
        self.topic, self.thread, self.worker = topic, threading.get_ident(), get_worker()

    def emit(self, record: logging.LogRecord) -> None:
        if record.thread == self.thread:
            fields = {
                key: vars(record).get(key) for key in ("name", "levelno", "levelname", "step")
            }
            self.worker.log_event(self.topic, fields | {"msg": record.getMessage()})


def _log_here(event: tuple[float, dict[str, Any]]) -> None:
    record = logging.makeLogRecord(event[1])
    if (logger := logging.getLogger(record.name)).isEnabledFor(record.levelno):
        logger.handle(record)
