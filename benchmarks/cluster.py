"""One long search on local Dask workers, and what its task times project for more of them."""

import logging
import time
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


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--file", default="microarray/allaml-all.dat")
    parser.add_argument("--min-count", type=int, default=42)
    arguments = parser.parse_args()
    harness.print_machine()
    data = zdd.read(arguments.data / arguments.file)
    runs = [timed(data, arguments.min_count, workers) for workers in (1, 2)]
    harness.print_header(
        "Workers",
        "Sets",
        "Seconds",
        "Speed-up",
        "Tasks",
        "Their seconds",
        "Longest",
        "Caller's seconds",
    )
    for workers, (size, seconds, busy, tasks) in enumerate(runs, 1):
        figures = (f"{value:.1f}" for value in (sum(tasks), max(tasks), busy))
        harness.print_row(
            workers,
            f"{size:,}",
            f"{seconds:.1f}",
            f"{runs[0][1] / seconds:.2f}x",
            len(tasks),
            *figures,
        )
    _, _, busy, tasks = runs[1]
    for workers in (16, 64):
        # The caller merges while the workers search, and the last task to start may be the longest.
        seconds = max(sum(tasks) / workers + max(tasks), busy)
        print(f"Projection for {workers} workers: {seconds:.1f} s, {runs[0][1] / seconds:.1f}x")


if __name__ == "__main__":
    main()
