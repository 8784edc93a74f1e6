"""Calls that could be far slower than a like one, each beside that neighbour, on one thread."""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import zdd
from benchmarks import harness

Work = Callable[[], Any]


def lung(data: Path) -> zdd.Dataset:
    return zdd.read(data / "microarray/lung-all.dat")


def threshold(target: str, count: int, data: Path, is_neighbour: bool) -> Work:
    rows = lung(data)
    if is_neighbour:
        return lambda: zdd.mine(rows, "closed", min_count=8).filter(min_count=count).size
    return lambda: zdd.mine(rows, target, min_count=count).size


def weighted(data: Path, is_neighbour: bool) -> Work:
    rows, rng = list(lung(data)), random.Random(0)
    weights = None if is_neighbour else [rng.randint(1, 10**6) for _ in rows]
    return lambda: zdd.mine(zdd.Dataset(rows, weights=weights), "closed", min_support=0.3).size


def padded(data: Path, is_neighbour: bool) -> Work:
    samples = list(zdd.read(data / "microarray/allaml-all.dat"))[:40]
    rows = zdd.Dataset(samples + [frozenset()] * (24 if is_neighbour else 25))
    return lambda: zdd.mine(rows, "maximal", min_count=4).size


def on_row_form(what: str, data: Path, is_neighbour: bool) -> Work:
    sets = zdd.mine(rows := lung(data), "closed", min_count=6)
    some, same = sets.sample(10, seed=0), zdd.mine(rows, "closed", min_count=6)
    if is_neighbour:
        short = partial(zdd.mine, rows, "closed", min_count=6, max_length=2)
        return (lambda: short().size) if what == "filter" else lambda: sum(s in sets for s in some)
    queries: dict[str, Work] = {
        "&": lambda: (sets & some).size,
        "-": lambda: (sets - some).size,
        "==": lambda: sets == same,
        "filter": lambda: sets.filter(max_length=2).size,
    }
    return queries[what]


def best_maximal(data: Path, is_neighbour: bool) -> Work:
    options: Any = {"min_support": 0.005} if is_neighbour else {"top_k": 20}
    rows = zdd.read(data / "fimi/online-retail.dat")
    return lambda: zdd.mine(rows, "maximal", min_length=2, **options).size


def other_order(data: Path, is_neighbour: bool) -> Work:
    rows, order = zdd.read(data / "fimi/chess.dat"), None if is_neighbour else "item"
    return lambda: zdd.mine(rows, "closed", min_count=1000, order=order).size


def generators(_: Path, is_neighbour: bool) -> Work:
    rng = random.Random(0)
    rows = zdd.Dataset([n for n in range(200) if rng.random() < 0.8] for _ in range(12))
    sets = zdd.mine(rows, "maximal", min_count=2)
    return (
        (lambda: sum(rows.count(s.items) for s in sets))
        if is_neighbour
        else lambda: sets.generators().size
    )


def single_items(_: Path, is_neighbour: bool) -> Work:
    """The neighbour has a tenth of the items, ten times."""
    n, times = (5000, 10) if is_neighbour else (50_000, 1)
    sets = zdd.mine([[item] for item in range(n)], min_count=1)

    def work() -> int:
        parts = sets.sample(n // 2, seed=0), sets[::2], sets.family.minimal()
        return sum(part.size for part in parts) + sum([item] in sets for item in range(n))

    return lambda: [work() for _ in range(times)]


def long_rule(_: Path, is_neighbour: bool) -> Work:
    n, times = (1000, 10) if is_neighbour else (10_000, 1)
    sets = zdd.mine([range(n)], "closed", min_count=1)
    return lambda: [sets.rules().size for _ in range(times)]


def many_classes(data: Path, is_neighbour: bool) -> Work:
    rows = zdd.read(path := data / "fimi/retail.dat")
    classes = [n % 5000 for n in range(len(rows))]
    return lambda: len(zdd.read(path) if is_neighbour else rows.split(classes))


def plain_zbdd(data: Path, is_neighbour: bool) -> Work:
    rows = zdd.read(data / "microarray/lung-750.dat")
    return lambda: zdd.mine(rows, "closed", min_count=20 + is_neighbour, method="zbdd").size


CLIFFS: dict[str, Callable[[Path, bool], Work]] = {
    "lung-all closed at 11; at 8, filtered": partial(threshold, "closed", 11),
    "lung-all closed at 13; the same": partial(threshold, "closed", 13),
    "lung-all maximal at 10; the same": partial(threshold, "maximal", 10),
    "lung-all closed at 30%, with weights; without": weighted,
    "40 samples padded to 65 rows; to 64": padded,
    **{
        f"row form `{what}`; {'mining at that length' if what == 'filter' else 'ten `in` tests'}": partial(
            on_row_form, what
        )
        for what in ("&", "-", "==", "filter")
    },
    "the best maximal sets of online-retail; a threshold": best_maximal,
    "chess closed in item order; the default": other_order,
    "`generators()` of 66 long sets; counting each": generators,
    "50,000 single items; ten times 5,000": single_items,
    "rules of 10,000 items; ten times 1,000": long_rule,
    "retail split in 5,000; reading it": many_classes,
    "`zbdd` on lung-750 at 20; at 21": plain_zbdd,
}


def contender(name: str, data: Path, is_neighbour: bool) -> Work:
    return partial(harness.on_one_thread, CLIFFS[name](data, is_neighbour))


def main() -> None:
    arguments = harness.parser(__doc__, limit=20).parse_args()
    harness.print_machine()
    harness.print_header("Call; its neighbour", "Seconds", "Neighbour s", "Times as long", "MB")
    for name in filter(lambda name: harness.is_selected(name, arguments.only), CLIFFS):
        both = [
            partial(contender, name, arguments.data, is_neighbour) for is_neighbour in (False, True)
        ]
        own, near = harness.alternate(both, arguments.repeats, arguments.limit)
        times = map(harness.seconds_text, (own, near))
        harness.print_row(
            name,
            *times,
            harness.ratio_text(own, near),
            "" if own.cut_off else f"{own.megabytes:.0f}",
        )


if __name__ == "__main__":
    main()
