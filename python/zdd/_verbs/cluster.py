"""Runs the pieces of a search on a Dask cluster. Dask places, retries and carries them."""

import warnings
from collections.abc import Awaitable, Callable
from functools import partial
from itertools import pairwise
from time import monotonic
from typing import Any, NamedTuple
lazy import asyncio
lazy import logging
lazy import queue
lazy from concurrent import futures
lazy from importlib import metadata

from zdd import _core
from zdd._basics import version
from zdd._basics.errors import MemoryLimitError, ZddError
from zdd._basics.extras import distributed
from zdd._basics.limits import Call, check, current_limits
from zdd._basics.search import MineOptions

Piece = tuple[list[int], int, int]

DISTRIBUTION = "zdd-miner"
PIECES_PER_THREAD = 4
# A task hands back what is left after this long.
TASK_SECONDS = 2.0
WAIT_SECONDS = 0.05
# Dask pauses a worker at 80% of its memory limit, and a result is copied on its way out.
WORKER_MEMORY_SHARE = 0.6


class Outcome(NamedTuple):
    sets: bytes
    """A family, as in a saved file."""
    rest: list[Piece]
    seconds: float


class Rows:
    """A dataset that Dask can copy from worker to worker."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        self.native = _core.from_bytes(content, "the dataset", current_limits())[0]

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (self.content,)


def _require_version(theirs: str | None, ours: str, worker: str) -> None:
    if theirs != ours:
        has = f"has zdd {theirs}" if theirs else "does not have zdd"
        raise ZddError(
            f"the worker at {worker} {has}, and the caller has zdd {ours}; install the same version"
        )


def _task_memory(worker: Any, max_memory: int | None) -> int | None:
    if not (limit := worker.memory_manager.memory_limit):
        return max_memory
    share = int(limit * WORKER_MEMORY_SHARE / worker.state.nthreads)
    return min(share, max_memory or share)


def run_task(
    rows: Rows,
    options: MineOptions,
    pieces: list[Piece],
    callers_version: str,
    seconds: float,
    max_memory: int | None,
) -> Outcome:
    worker, start = distributed.get_worker(), monotonic()
    _require_version(version.NUMBER, callers_version, worker.address)
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(_: float) -> None:
        if task.state == "cancelled":
            raise ZddError("the task was cancelled")

    limits = _core.Limits(
        None, _task_memory(worker, max_memory), 1, stop_if_cancelled, None
    ).opened()
    try:
        sets, rest = _core.mine_pieces(rows.native, options, pieces, seconds, limits)
        return Outcome(_core.to_bytes(sets, limits), rest, monotonic() - start)
    except MemoryLimitError as error:
        raise MemoryLimitError(
            f"on the worker at {worker.address}, {error}. A task may use {WORKER_MEMORY_SHARE:.0%} of its worker's "
            "memory limit, over its threads; give the workers more, or raise the threshold"
        ) from None


def _started(client: Any, request: Callable[[], Awaitable[Any]]) -> Any:
    """On the client's own event loop, its methods wait for nothing."""

    async def run() -> Any:
        return await request()

    return asyncio.run_coroutine_threadsafe(run(), client.loop.asyncio_loop)


def _answer(client: Any, request: Callable[[], Awaitable[Any]]) -> Any:
    """A paused worker or scheduler answers nothing, and the limits must hold meanwhile."""
    asked = _started(client, request)
    try:
        while not futures.wait([asked], WAIT_SECONDS).done:
            check()
        return asked.result()
    finally:
        asked.cancel()


def _check_workers(client: Any) -> None:
    """Asks through the standard library, which any worker can run. One that fails to answer has
    said nothing of its version, and each task checks again."""
    ask = partial(client.run, metadata.version, DISTRIBUTION, on_error="return")
    for address, answer in _answer(client, ask).items():
        if isinstance(answer, str | metadata.PackageNotFoundError):
            _require_version(answer if isinstance(answer, str) else None, version.NUMBER, address)


def _halves(pieces: list[Piece]) -> list[list[Piece]]:
    """Two tasks, with half of each piece. Later branches cost more, so the sides alternate."""
    tasks: list[list[Piece]] = [[], []]
    for turn, (route, first, end) in enumerate(pieces):
        for side, (a, b) in enumerate(pairwise([first, (first + end) // 2, end])):
            if a < b:
                tasks[(side + turn) % 2].append((route, a, b))
    return list(filter(None, tasks))


def _spread(client: Any, rows: Any, options: MineOptions, spread: _core.Spread, call: Call) -> None:
    options = options._replace(min_count=spread.min_count)
    pending: set[Any] = set()
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def submit(tasks: list[list[Piece]]) -> None:
        arguments = (version.NUMBER, TASK_SECONDS, call.settings.max_memory)
        for pieces in tasks:
            future = client.submit(run_task, rows, options, pieces, *arguments, pure=False)
            pending.add(future)
            future.add_done_callback(finished.put)

    try:
        submit([[piece] for piece in spread.pieces])
        done = 0
        while pending:
            spread.check(done / (done + len(pending)))
            try:
                future = finished.get(timeout=WAIT_SECONDS)
            except queue.Empty:
                continue
            # If its worker has just gone, Dask runs it again.
            outcome = _answer(client, future.result)
            pending.remove(future)
            submit(_halves(outcome.rest))
            spread.deliver(outcome.sets)
            logging.getLogger("zdd").debug("a task took %.3f s", outcome.seconds)
            done += 1
    finally:
        if pending and client.status == "running":
            futures.wait([_started(client, partial(client.cancel, list(pending)))], WAIT_SECONDS)


def mine(client: Any, data: _core.Dataset, options: MineOptions, call: Call) -> _core.Patterns:
    if not isinstance(client, distributed.Client):
        raise TypeError(f"client must be a Dask Client, not {type(client).__name__}")
    if client.status != "running":
        raise ZddError(f"the Dask client is {client.status}, and has no scheduler")
    with warnings.catch_warnings():
        # As a task's argument, unlike scattered data, it outlives the loss of every worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        rows = client.submit(Rows, _core.to_bytes(data, call.limits), pure=False)
    try:
        _check_workers(client)
        pieces = PIECES_PER_THREAD * max(1, sum(_answer(client, client.nthreads).values()))
        return _core.mine_in_pieces(
            data,
            options,
            pieces,
            lambda spread: _spread(client, rows, options, spread, call),
            call.limits,
        )
    except distributed.KilledWorker as error:
        raise ZddError(
            f"a task ended every worker that ran it; their memory limit may be too low. {error}"
        ) from None
    except (futures.CancelledError, distributed.comm.CommClosedError) as error:
        raise ZddError(f"the search was cancelled, or the scheduler has gone: {error}") from None
    finally:
        rows.release()


def connect(address: str, seconds: float = 5) -> Any:
    try:
        return distributed.Client(address, timeout=seconds, set_as_default=False)
    except OSError as error:
        raise ZddError(f"no Dask scheduler answers at {address}: {error}") from None
