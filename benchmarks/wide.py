"""Few rows and many items, beyond the thresholds that the workloads reach."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import zdd
from benchmarks import harness, peers

CLOSED_PEERS = ["ista", "carpenter", "lcm", "fpgrowth"]
# The data, the count, the target, our method, and the rivals.
RACES = [
    ("allaml-100", 29, "frequent", "wzdd", ["fpgrowth"]),
    ("lung-750", 10, "closed", "rowwise", ["ista", "carpenter"]),
    ("allaml-100", 20, "frequent", "auto", ["wzdd"]),
    ("allaml-100", 20, "closed", "auto", CLOSED_PEERS),
    ("allaml-100", 20, "maximal", "auto", CLOSED_PEERS),
    ("lung-all", 1, "closed", "auto", ["ista"]),
]
# A peer is cut off at this many times our time, which is enough to tell whether a goal is met.
PATIENCE = {"lung-all": 12, "allaml-100": 5.5, "lung-750": 10}


def contender(path: Path, min_count: int, target: str, who: str) -> Callable[[], int]:
    if who not in ("auto", "wzdd", "rowwise"):
        return peers.counter(who, path, target, min_count)
    return lambda: zdd.mine(zdd.read(path), target, min_count=min_count, method=who, threads=1).size


def lowest_count(path: Path, who: str, first: int, limit: float) -> str:
    """Goes down from `first` until a run passes the limit."""
    reached = "none"
    for min_count in range(first, 0, -1):
        timing = harness.measure(partial(contender, path, min_count, "closed", who), limit)
        if timing.cut_off or timing.failure:
            break
        reached = f"{min_count}: {timing.answer:,} sets in {timing.seconds:.2g} s"
    return reached


def main() -> None:
    parser = harness.parser(__doc__)
    parser.add_argument(
        "--lowest", nargs=2, metavar=("MINER", "FIRST"), help="on allaml-all, in a minute"
    )
    arguments = parser.parse_args()
    folder = arguments.data / "microarray"
    harness.print_machine()
    if arguments.lowest:
        who, first = arguments.lowest
        return print(who, lowest_count(folder / "allaml-all.dat", who, int(first), 60))
    harness.print_header("Task", "Method", "Sets", "MB", "Rival", "zdd s", "Rival s", "Ratio")
    for name, min_count, target, method, rivals in RACES:
        if not harness.is_selected(f"{name} {min_count} {target} {method}", arguments.only):
            continue
        case = partial(contender, folder / f"{name}.dat", min_count, target)
        ours = harness.measure(partial(case, method), arguments.limit)
        limit = min(arguments.limit, max(10, PATIENCE[name] * ours.seconds))
        theirs = {who: harness.measure(partial(case, who), limit) for who in rivals}
        best = min(theirs, key=lambda who: theirs[who].seconds)
        if theirs[best].answer not in (None, ours.answer):
            raise SystemExit(f"{best} found {theirs[best].answer} sets, and we {ours.answer}")
        rival = ", ".join(rivals) if theirs[best].cut_off else best
        harness.print_comparison(
            (
                f"{name} {min_count} {target}",
                method,
                f"{ours.answer:,}",
                f"{ours.megabytes:.0f}",
                rival,
            ),
            [ours, theirs[best]],
        )


if __name__ == "__main__":
    main()
