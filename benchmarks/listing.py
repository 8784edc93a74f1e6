"""Mining and then listing every set with its count, on the default threads; small inputs; growth."""

import gc
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import zdd
from benchmarks import harness, peers
from benchmarks.queries import median_seconds

CASES = [
    ("mushroom", "frequent", 813),
    ("chess", "closed", 1400),
    ("chess", "maximal", 1000),
    ("retail", "frequent", 5),
    ("retail", "closed", 5),
    ("T10I4D100K", "maximal", 10),
]
PYFIM = ["fpgrowth", "eclat"]
FORMS: dict[str, tuple[Callable[[zdd.Patterns], Any], list[str]]] = {
    "FIMI file": (lambda sets: sets, ["LCM"]),
    "arrays": (lambda sets: sets.to_arrays().counts, ["rusket"]),
    "Arrow": (zdd.Patterns.to_arrow, ["rusket"]),
    "tuples()": (lambda sets: list(sets.tuples()), PYFIM),
    "iteration": (list, PYFIM),
    "to_pandas": (zdd.Patterns.to_pandas, PYFIM),
}


def contender(
    scratch: str, path: Path, target: str, count: int, form: str, who: str
) -> Callable[[], object]:
    """Peers omit or repeat a few sets, so no answers are compared here. The tests do that."""
    import fim
    import rusket

    rows = peers.read_lists(path)
    gc.freeze()  # the input is no burden on anyone's collections
    folder = tempfile.TemporaryDirectory(dir=scratch)
    frame = rusket.from_transactions(rows) if who == "rusket" else None

    def work() -> object:
        out = Path(folder.name, "sets.txt")
        out.unlink(missing_ok=True)
        if who == "zdd":
            sets = zdd.mine(zdd.read(path), target, min_count=count)
            if form == "FIMI file":
                sets.write(out)
            return FORMS[form][0](sets)
        if who == "LCM":
            return peers.run_lcm(target[0].upper() + "f", path, count, out)
        if who == "rusket":
            return rusket.fpgrowth(frame, min_support=(count - 0.5) / len(rows))
        found = getattr(fim, who)(
            rows, target="s" if target == "frequent" else target[0], supp=-count
        )
        return found if form == "tuples()" else [(frozenset(items), n) for items, n in found]

    kept: list[object] = []  # freeing the result is not timed
    return lambda: kept.append(work())


def print_listing(scratch: str, data: Path, only: list[str], repeats: int, limit: float) -> None:
    harness.print_header("Sets", "As", "Peer", "zdd s", "Peer s", "Ratio")
    for name, target, count in CASES:
        for form, (_, others) in FORMS.items():
            # rusket has no maximal sets, and its closed sets hold duplicates.
            if (others == ["rusket"] and target != "frequent") or not harness.is_selected(
                f"{name} {target} {form}", only
            ):
                continue
            case = partial(contender, scratch, data / f"fimi/{name}.dat", target, count, form)
            ours, *theirs = harness.race(
                [partial(case, who) for who in ["zdd", *others]], repeats, limit
            )
            timing, peer = min(zip(theirs, others, strict=True), key=lambda pair: pair[0].seconds)
            harness.print_comparison((f"{name} {count} {target}", form, peer), [ours, timing])


def print_small_inputs() -> None:
    rows = [
        ["bread", "milk", "egg", "jam", "tea", "rice"][n % 3 : n % 3 + 2 + n % 2 * 2]
        for n in range(10)
    ]
    mining, building = (
        min(timeit.repeat(work, number=2000, repeat=7)) / 2000
        for work in (lambda: zdd.mine(rows, min_count=2), lambda: [frozenset(row) for row in rows])
    )
    print(
        f"\nTen rows: mine takes {1e6 * mining:.1f} us, {mining / building:.1f} times their frozensets."
    )
    for command in (["-c", "import numpy"], ["-c", "import zdd"], ["-m", "zdd", "--help"]):
        run = partial(subprocess.run, [sys.executable, *command], check=True, capture_output=True)
        print(f"python {' '.join(command)}: {1000 * median_seconds(run, 9):.0f} ms")


def mining(path: Path, support: float) -> Callable[[], tuple[int, int]]:
    def work() -> tuple[int, int]:
        data = zdd.read(path)
        stats = zdd.mine(data, "closed", min_support=support, threads=1).stats
        return stats.total_nodes, stats.bytes

    return work


def print_growth(data: Path, repeats: int, limit: float) -> None:
    harness.print_header(
        "Closed sets, ten times the rows", "Time x", "Memory x", "Peak MB", "Bound, MB"
    )
    for name, support in [
        ("retail", 1e-4),
        ("T10I4D100K", 1e-4),
        ("connect", 0.15),
        ("chess", 0.2),
    ]:
        text = (data / f"fimi/{name}.dat").read_text()
        with tempfile.TemporaryDirectory() as folder:
            paths = [Path(folder, f"{times}.dat") for times in (1, 10)]
            for path in paths:
                path.write_text(text * int(path.stem))
            once, tenfold = harness.alternate(
                [partial(mining, path, support) for path in paths], repeats, limit
            )
        allowed = (64 * tenfold.answer[0] + 4 * 4 * 10 * len(text.split())) / 1e6 + 50
        harness.print_row(
            f"{name} at {support:g}",
            f"{tenfold.seconds / once.seconds:.1f}", f"{tenfold.megabytes / once.megabytes:.1f}",
            f"{tenfold.megabytes:.0f}", f"{allowed:.0f}",
        )  # fmt: skip


def main() -> None:
    arguments = harness.parser(__doc__, limit=10).parse_args()
    harness.print_machine()
    with tempfile.TemporaryDirectory() as scratch:
        print_listing(scratch, arguments.data, arguments.only, arguments.repeats, arguments.limit)
    if arguments.only in ([], ["small"]):
        print_small_inputs()
    if arguments.only in ([], ["growth"]):
        print_growth(arguments.data, arguments.repeats, arguments.limit)


if __name__ == "__main__":
    main()
