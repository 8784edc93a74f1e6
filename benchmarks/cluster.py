"""Long searches for closed sets on local Dask workers, and what their task times project for more."""

import logging
import time
from collections.abc import Callable
from functools import partial
from logging.handlers import BufferingHandler
from typing import Any

from distributed import Client, LocalCluster

import zdd
from benchmarks import harness


def timed(data: zdd.Dataset, min_count: int, workers: int) -> tuple[int, float, float, list[float]]:
    """The size, the seconds, the caller's own processor seconds, and each task's seconds."""
    cluster = LocalCluster(
        n_workers=workers, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        zdd.mine([[1, 2]], min_count=1, client=client)  # the workers import zdd
        log = logging.getLogger("zdd")
        log.setLevel(logging.DEBUG)
        log.handlers = [kept := BufferingHandler(10**9)]
        start, busy = time.perf_counter(), time.thread_time()
        size = zdd.mine(data, "closed", min_count=min_count, client=client).size
        tasks: list[Any] = [record.args for record in kept.buffer]
        return (
            size,
            time.perf_counter() - start,
            time.thread_time() - busy,
            [args[0] for args in tasks],
        )


def print_search(name: str, data: zdd.Dataset, min_count: int) -> str:
    """Returns the projection."""
    runs = [timed(data, min_count, workers) for workers in (1, 2)]
    one_worker = runs[0][1]
    for workers, (size, seconds, busy, tasks) in enumerate(runs, 1):
        harness.print_row(
            *(
                name,
                workers,
                f"{size:,}",
                f"{seconds:.1f}",
                f"{one_worker / seconds:.2f}x",
                len(tasks),
            ),
            *(f"{value:.1f}" for value in (sum(tasks), max(tasks), busy)),
        )
    _, _, busy, tasks = runs[1]
    # The caller merges while the workers search, and the last task to start may be the longest.
    projected = {n: max(sum(tasks) / n + max(tasks), busy) for n in (16, 64)}
    return f"Projection for {name}: " + ", ".join(
        f"{seconds:.1f} s on {n} workers ({one_worker / seconds:.1f}x)"
        for n, seconds in projected.items()
    )


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    harness.print_machine()
    searches: dict[str, tuple[Callable[[], zdd.Dataset], int]] = {
        "baskets": (
            partial(zdd.generate, rows=10**6, items=300, row_length=40, pattern_length=8, seed=7),
            1800,
        ),
        "allaml-all": (partial(zdd.read, arguments.data / "microarray/allaml-all.dat"), 42),
    }
    harness.print_header(
        *("Data", "Workers", "Sets", "Seconds", "Speed-up", "Tasks"),
        *("Their seconds", "Longest", "Caller's seconds"),
    )
    projections = [
        print_search(name, make(), min_count)
        for name, (make, min_count) in searches.items()
        if harness.is_selected(name, arguments.only)
    ]
    print("", *projections, sep="\n")


if __name__ == "__main__":
    main()
