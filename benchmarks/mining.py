"""Reads, mines and counts each workload, beside the fastest peer."""

import csv
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import zdd
from benchmarks import harness, peers
from benchmarks.harness import Timing

TABLE = Path(__file__).with_name("workloads.csv")


class Workload(NamedTuple):
    path: Path
    min_count: int
    target: str
    size: int
    goal: float
    first_peer: str
    """The peer to try first. The others are cut off once they are slower."""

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


def ours(workload: Workload, threads: int) -> Callable[[], int]:
    def count() -> int:
        with zdd.limits(threads=threads):
            data = zdd.read(workload.path)
            return zdd.mine(data, workload.target, min_count=workload.min_count).size

    return count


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


def run(
    chosen: list[Workload], threads: list[int], repeats: int, limit: float, survey: bool
) -> bool:
    """Prints the table. Returns whether every answer was right."""
    harness.print_header(
        "Workload", "Sets", "Fastest peer", "Peer s", "zdd s", "Ratio", "Goal", "Peer MB", "zdd MB",
        *(f"Speed-up on {n} threads" for n in threads if n > 1),
    )  # fmt: skip
    ratios, missed, right = [], 0, True
    for workload in chosen:
        name = fastest_peer(workload, limit) if survey else workload.first_peer
        counts = [1, *(n for n in threads if n > 1)]
        contenders = [partial(peer, workload, name), *(partial(ours, workload, n) for n in counts)]
        theirs, *mine = harness.alternate(contenders, repeats, limit)
        if not is_valid(theirs, workload) or any(t.answer != workload.size for t in mine):
            harness.print_row(workload.name, workload.size, name, "WRONG", theirs, *mine)
            right = False
            continue
        ratios.append(theirs.seconds / mine[0].seconds)
        missed += ratios[-1] < workload.goal
        harness.print_row(
            workload.name,
            f"{workload.size:,}",
            name,
            harness.seconds_text(theirs),
            harness.seconds_text(mine[0]),
            harness.ratio_text(theirs, mine[0]),
            f"{workload.goal:g}{' (missed)' * (ratios[-1] < workload.goal)}",
            "" if theirs.cut_off else f"{theirs.megabytes:.0f}",
            f"{mine[0].megabytes:.0f}",
            *(f"{mine[0].seconds / timing.seconds:.2f}" for timing in mine[1:]),
        )
    if ratios:
        print(
            f"\nGeometric mean {harness.geometric_mean(ratios):.1f}x, lowest {min(ratios):.1f}x, "
            f"{missed} of {len(ratios)} below their goal."
        )
    return right


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument("--threads", type=int, nargs="+", default=[1])
    parser.add_argument("--first-peer", action="store_true", help="do not try the other peers")
    arguments = parser.parse_args()
    chosen = [w for w in workloads(arguments.data) if set(arguments.only) <= set(w.name.split())]
    for workload in chosen:
        if not workload.path.is_file():
            parser.error(f"{workload.path} is missing; docs/benchmarks.md lists the datasets")
    harness.print_machine()
    right = run(
        chosen, arguments.threads, arguments.repeats, arguments.limit, not arguments.first_peer
    )
    sys.exit(0 if right else 1)


if __name__ == "__main__":
    main()
