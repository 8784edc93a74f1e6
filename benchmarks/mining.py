"""Reads, mines and counts each workload, beside the fastest peer."""

import csv
import os
import statistics
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

import zdd
from benchmarks import harness, peers
from benchmarks.harness import Timing
from zdd import plot

TABLE = Path(__file__).with_name("workloads.csv")
# Runs shorter than this are not expected to gain much from threads.
LONG_SECONDS = 0.2


class Workload(NamedTuple):
    path: Path
    min_count: int
    target: str
    size: int
    goal: float
    first_peer: str
    """The peer to try first. The others are cut off once they are slower."""
    is_size_ours: bool = False
    """Then only a peer that finishes checks it."""

    @property
    def name(self) -> str:
        return f"{self.path.stem} {self.min_count} {self.target}"


def workloads(data: Path, table: Path = TABLE) -> list[Workload]:
    with table.open() as file:
        return [
            Workload(
                data / row["file"],
                int(row["min_count"]),
                row["target"],
                int(row["size"]),
                float(row["goal"]),
                row["first_peer"],
            )
            for row in csv.DictReader(file)
        ]


def held_out_workloads(data: Path, folder: Path) -> Iterator[Workload]:
    """Their sizes are ours, so the peer's answer is the check."""
    from benchmarks import held_out

    for path, min_count in held_out.write_all(data, folder):
        for target in ("frequent", "closed", "maximal"):
            size = zdd.mine(zdd.read(path), target, min_count=min_count).size
            yield Workload(path, min_count, target, size, 2, "fpgrowth", is_size_ours=True)


def ours(workload: Workload, threads: int, simd: str | None = None) -> Callable[[], int]:
    if simd:
        os.environ["ZDD_SIMD"] = simd

    def count() -> int:
        with zdd.limits(threads=threads):
            data = zdd.read(workload.path)
            return zdd.mine(data, workload.target, min_count=workload.min_count).size

    return count


def serial_share(speed_up: float, threads: int) -> float:
    """The part of the time on one thread that Amdahl's law takes to have stayed serial."""
    return (threads / speed_up - 1) / (threads - 1)


def peer(workload: Workload, name: str) -> Callable[[], int]:
    return peers.counter(name, workload.path, workload.target, workload.min_count)


def is_valid(timing: Timing, workload: Workload) -> bool:
    return timing.cut_off or timing.answer == workload.size


def fastest_peer(workload: Workload, limit: float) -> str:
    best, best_seconds = workload.first_peer, limit
    for name in sorted(peers.names_for(workload.path, workload.target), key=lambda n: n != best):
        timing = harness.measure(partial(peer, workload, name), min(limit, 1.2 * best_seconds))
        if not is_valid(timing, workload):
            print(
                f"{name} is disqualified on {workload.name}: {timing.failure or timing.answer}",
                file=sys.stderr,
            )
        elif not timing.cut_off and timing.seconds < best_seconds:
            best, best_seconds = name, timing.seconds
    return best


def draw(rows: list[tuple[Workload, float]], path: Path) -> None:
    figure, [[ax]] = plot._axes.grid(1, 1)
    figure.set_size_inches(8, 1.2 + 0.2 * len(rows))
    names = [workload.name for workload, _ in rows]
    ax.barh(names, [ratio for _, ratio in rows], label="measured")
    ax.plot([workload.goal for workload, _ in rows], names, "k|", markersize=10, label="goal")
    ax.set(xscale="log", xlim=(1, None), xlabel="times as fast as the fastest peer, on one thread")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.margins(y=0.01)
    ax.invert_yaxis()
    ax.legend(loc="center right")
    plot._axes.save(figure, path)


def run(chosen: list[Workload], arguments: Namespace) -> bool:
    """Prints the table. Returns whether no answer was wrong."""
    more_threads = [n for n in arguments.threads if n > 1]
    harness.print_header(
        *("Workload", "Peer", "Peer s", "zdd s", "Ratio", "Goal"),
        *(f"Ratio, {level}" for level in arguments.simd),
        *("Peer MB", "zdd MB"),
        *(title for n in more_threads for title in (f"{n} threads", "Serial")),
    )
    rows, right, unchecked = [], True, 0
    for workload in chosen:
        name = (
            workload.first_peer if arguments.first_peer else fastest_peer(workload, arguments.limit)
        )
        contenders = [partial(peer, workload, name), partial(ours, workload, 1)]
        contenders += [partial(ours, workload, 1, level) for level in arguments.simd]
        contenders += [partial(ours, workload, n) for n in more_threads]
        theirs, mine, *others = harness.alternate(contenders, arguments.repeats, arguments.limit)
        if not is_valid(theirs, workload) or any(
            t.answer != workload.size for t in (mine, *others)
        ):
            harness.print_row(
                workload.name, name, f"WRONG: not {workload.size}", theirs, mine, *others
            )
            right = False
            continue
        rows.append((workload, ratio := theirs.seconds / mine.seconds))
        unchecked += (is_unchecked := workload.is_size_ours and theirs.cut_off)
        forced, threaded = others[: len(arguments.simd)], others[len(arguments.simd) :]
        harness.print_row(
            workload.name + " (unchecked)" * is_unchecked,
            *(name, harness.seconds_text(theirs), harness.seconds_text(mine)),
            harness.ratio_text(theirs, mine),
            f"{workload.goal:g}{' (missed)' * (ratio < workload.goal)}",
            *(harness.ratio_text(theirs, timing) for timing in forced),
            "" if theirs.cut_off else f"{theirs.megabytes:.0f}",
            f"{mine.megabytes:.0f}",
            *(
                cell
                for n, timing in zip(more_threads, threaded, strict=True)
                for cell in (
                    f"{mine.seconds / timing.seconds:.2f}x",
                    f"{serial_share(mine.seconds / timing.seconds, n):.0%}"
                    if mine.seconds > LONG_SECONDS
                    else "",
                )
            ),
        )
    if rows:
        ratios = [ratio for _, ratio in rows]
        print(
            f"\nGeometric mean {statistics.geometric_mean(ratios):.1f}x, lowest {min(ratios):.1f}x, "
            f"{sum(ratio < workload.goal for workload, ratio in rows)} of {len(rows)} below their goal."
        )
        if unchecked:
            print(f"{unchecked} answers are unchecked: no peer finished within the limit.")
        if arguments.chart:
            draw(rows, arguments.chart)
    return right


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    parser.add_argument("--simd", nargs="+", default=[], help="also with these kernels forced")
    parser.add_argument("--first-peer", action="store_true", help="do not try the other peers")
    parser.add_argument("--held-out", action="store_true", help="other inputs than the workloads")
    parser.add_argument("--chart", type=Path)
    arguments = parser.parse_args()
    if missing := [w.path for w in workloads(arguments.data) if not w.path.is_file()]:
        parser.error(f"{missing[0]} is missing; docs/benchmarks.md lists the datasets")
    harness.print_machine()
    with tempfile.TemporaryDirectory() as folder:
        listed = (
            held_out_workloads(arguments.data, Path(folder))
            if arguments.held_out
            else workloads(arguments.data)
        )
        right = run([w for w in listed if harness.is_selected(w.name, arguments.only)], arguments)
    sys.exit(0 if right else 1)


if __name__ == "__main__":
    main()
