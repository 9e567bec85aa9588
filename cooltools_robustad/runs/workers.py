"""The one place where work is spread over regions."""

import logging
import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import (
    BrokenExecutor,
    CancelledError,
    Executor,
    Future,
    ProcessPoolExecutor,
    as_completed,
)
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..errors import InputError, WorkerError, import_extra, reason, some, warn, whole_number
from ..io.maps.region_map import RegionMap

logger = logging.getLogger(__name__)
_MOST_THREADS = 4
_MOST_PROCESSES = 4096
_SECONDS_BETWEEN_LOOKS = 5  # for a cluster's workers


class Task(NamedTuple):
    """The call ``function(part, **keywords)``."""

    part: RegionMap
    keywords: Mapping[str, Any]


@dataclass(frozen=True)
class Workers:
    """Where the work runs."""

    nproc: int = 1
    executor: Executor | None = None
    progress: bool = False

    def __post_init__(self) -> None:
        whole_number("nproc", self.nproc, 1, _MOST_PROCESSES)

    def map(self, function: Callable[..., Any], tasks: Sequence[Task]) -> list[Any]:
        """The result of each task, in order. Long regions start first, so that none runs last."""
        order = sorted(range(len(tasks)), key=lambda i: -tasks[i].part.region.n_bins)
        finished = self.stream(function, [tasks[i] for i in order])
        results = {order[i]: result for i, result in finished}
        return [results[i] for i in range(len(tasks))]

    def stream(
        self, function: Callable[..., Any], tasks: Sequence[Task]
    ) -> Iterator[tuple[int, Any]]:
        """Yield each task's index and result as it finishes."""
        with _progress_bar(tasks, self.progress) as advance:
            for i, result in self._run(function, tasks):
                logger.debug("Finished %s", tasks[i].part)
                advance(tasks[i].part.region.n_bins)
                yield i, result

    def pool(self) -> AbstractContextManager[Executor | None]:
        """Processes for work on a temporary file, which a cluster's workers may not see."""
        return _process_pool(self.nproc) if self.nproc > 1 else nullcontext()

    def _run(
        self, function: Callable[..., Any], tasks: Sequence[Task]
    ) -> Iterator[tuple[int, Any]]:
        if self.executor is not None:
            yield from _gather(self.executor, function, tasks, cancel=True)
            return
        threads = min(self.nproc // max(len(tasks), 1), _MOST_THREADS)
        if threads > 1:  # cores that no task would use
            tasks = [Task(replace(part, threads=threads), keywords) for part, keywords in tasks]
        processes = min(self.nproc, len(tasks))
        if processes > 1:
            with _process_pool(processes) as pool:
                yield from _gather(pool, function, tasks, cancel=False)
        else:
            for i, task in enumerate(tasks):
                yield i, function(task.part, **task.keywords)


@contextmanager
def _progress_bar(tasks: Sequence[Task], wanted: bool) -> Iterator[Callable[[int], object]]:
    if not (wanted and sys.stderr.isatty()):
        yield lambda n_bins: None
        return
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # its thread would be forked
    total = sum(task.part.region.n_bins for task in tasks)
    with tqdm(total=total, unit=" bins", unit_scale=True, leave=False) as bar:
        yield bar.update


def _gather(
    executor: Executor, function: Callable[..., Any], tasks: Sequence[Task], cancel: bool
) -> Iterator[tuple[int, Any]]:
    """Run `tasks` on `executor`. With `cancel`, a failure withdraws those still waiting."""
    pending: dict[Future, int] = {}
    unfinished = dict(enumerate(tasks))
    try:
        for i, task in enumerate(tasks):
            pending[executor.submit(function, task.part, **task.keywords)] = i
        for future in as_completed(pending):
            result = future.result()
            i = pending.pop(future)
            del unfinished[i]
            yield i, result
    except Exception as error:
        kind = type(error).__name__  # Dask's errors go by name, as it may not be installed
        names = some((task.part for task in unfinished.values()), 2)
        if isinstance(error, BrokenExecutor) or kind == "KilledWorker":
            raise WorkerError(
                f"A worker died before finishing {names}. If memory ran out, lower `nproc`."
            ) from error
        if isinstance(error, CancelledError) or kind in ("ClosedClientError", "CommClosedError"):
            raise WorkerError(
                f"The scheduler closed or cancelled the work before finishing {names}. "
                "Check that it is running, and run this again."
            ) from error
        raise
    finally:
        if cancel:
            for future in pending:
                future.cancel()


@contextmanager
def dask_executor(address: str) -> Iterator[Executor]:
    """An executor on a running Dask cluster, which repeats the tasks of a worker that dies."""
    distributed = import_extra("distributed", "dask")
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # we report its failures
    try:
        client = distributed.Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot reach a Dask scheduler at {address}: {reason(error)}.") from error
    finished = threading.Event()

    def watch() -> None:
        # Not a refusal: workers may be in a queue, or be started only once there are tasks.
        with suppress(Exception):  # the tasks report a scheduler that has gone
            while client.nthreads():
                if finished.wait(_SECONDS_BETWEEN_LOOKS):
                    return
            warn(f"The Dask scheduler at {address} has no workers. Waiting for one; Ctrl-C stops.")

    with client:
        threading.Thread(target=watch, daemon=True).start()
        try:
            yield client.get_executor(pure=False)
        finally:
            finished.set()


@contextmanager
def _process_pool(processes: int) -> Iterator[Executor]:
    """Worker processes that stop at once on an error or an interrupt."""
    # A forked worker need not import everything again, but only Linux forks safely.
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    listening, telling = multiprocessing.Pipe(duplex=False)
    pool = ProcessPoolExecutor(processes, context, _start_worker, (listening,))
    with listening, telling, pool:
        try:
            yield pool
        except BaseException:
            telling.send("stop")
            raise


def _start_worker(stop: multiprocessing.connection.Connection) -> None:
    """Leave interrupts to the parent, and exit when it says so or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            multiprocessing.connection.wait([stop, parent.sentinel])
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
