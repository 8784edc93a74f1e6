"""Subgroups, significant sets and contrasts on one thread, from a dataset to the answer."""

import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import zdd
from benchmarks import harness

warnings.simplefilter(
    "ignore"
)  # of items that differ in letter case, and of pysubgroup's empty sets

Work = Callable[[], Any]
# The longest description that pysubgroup is asked for, and so are we.
DEPTHS = {"vote": 6, "mushroom": 6, "german": 6, "chess": 5}
SEARCHES: dict[str, Callable[..., zdd.Contrasts]] = {
    "subgroups": zdd.subgroups,
    "significant": zdd.significant,
}


def study(data: Path, name: str) -> tuple[zdd.Dataset, Any]:
    """Rows with classes, and the class of the cases."""
    files = data / "userfiles"
    if name == "vote":
        return zdd.read(files / "vote.arff", classes="Class"), "republican"
    if name == "german":
        return zdd.read(files / "german_credit_onehot.csv", classes="class"), "1"
    if name == "golub":
        table = zdd.read_matrix(data / "microarray/golub_all_aml_72.csv.gz")
        return zdd.Discretizer("quantile").fit_transform(table), "AML"
    if name == "online-retail":
        columns: Any = {"basket": "InvoiceNo", "item": "StockCode", "quantity": "Quantity"}
        return zdd.read(
            files / "online_retail.csv.xz", classes="Country", **columns
        ), "United Kingdom"
    rows = zdd.read(data / f"fimi/{name}.dat")
    return zdd.Dataset(rows, classes=[1 in row for row in rows]).drop([1, 2]), True


def search(data: Path, name: str, what: str, options: dict[str, Any]) -> Work:
    groups = study(data, name)

    def work() -> Any:
        found = SEARCHES[what](*groups, threads=1, **options)
        if what == "subgroups":
            return round(found[0].wracc, 6)
        return found.size, *(found._native.correction or ())[1:]

    return work


def closed_sets(data: Path, name: str, count: int) -> Work:
    rows = study(data, name)[0]
    return lambda: zdd.mine(rows, "closed", min_count=count, threads=1).size


def pysubgroup(data: Path, name: str, depth: int) -> Work:
    import pandas as pd
    import pysubgroup as ps

    rows, case = study(data, name)
    frame = pd.DataFrame([{f"i{item}": item in row for item in rows.items} for row in rows])
    items = [ps.EqualitySelector(column, True) for column in frame]
    frame["case"] = [name == case for name in rows.classes or ()]
    task = ps.SubgroupDiscoveryTask(
        frame, ps.BinaryTarget("case", True), items, ps.WRAccQF(), result_set_size=10, depth=depth
    )
    return lambda: round(float(ps.Apriori(use_numba=False).execute(task).results[0][0]), 6)


def triples(is_ours: bool) -> Work:
    """The minimal sets of up to three of 3,000 items that 16 of 50 cases have, and none of 50 controls."""
    cells, least = np.random.default_rng(0).random((100, 3000)) < 0.5, 16
    data = zdd.Dataset.from_onehot(cells, classes=np.arange(100) < 50)
    if is_ours:
        return lambda: zdd.contrast(data, True, min_count=least, max_length=3, threads=1).size
    bits = np.uint64(1) << np.arange(50, dtype=np.uint64)
    cases, controls = bits @ cells[:50], bits @ cells[50:]

    def work() -> int:
        found = 0
        for first in range(len(cases)):
            own, other = cases[first + 1 :] & cases[first], controls[first + 1 :] & controls[first]
            is_frequent = np.bitwise_count(own) >= least
            found += int((is_frequent & (other == 0)).sum())
            kept = np.flatnonzero(is_frequent & (other != 0))
            a, b = np.nonzero(np.triu(other[kept, None] & other[kept] == 0))
            a, b = kept[a], kept[b]
            is_minimal = controls[first + 1 + a] & controls[first + 1 + b] != 0
            found += int((is_minimal & (np.bitwise_count(own[a] & own[b]) >= least)).sum())
        return found

    return work


def main() -> None:
    arguments = harness.parser(__doc__, limit=60).parse_args()
    data, repeats, limit = arguments.data, arguments.repeats, arguments.limit

    def timed(contender: harness.Contender) -> harness.Timing:
        return harness.alternate([contender], repeats, limit)[0]

    def rows(table: str, *names: str) -> list[str]:
        return [name for name in names if harness.is_selected(f"{table} {name}", arguments.only)]

    harness.print_machine()
    harness.print_header("Best ten, length", "Any length s", "zdd s", "pysubgroup s", "Ratio")
    for name in rows("subgroups", *DEPTHS):
        ours = partial(search, data, name, "subgroups")
        both = [
            partial(ours, {"max_length": DEPTHS[name]}),
            partial(pysubgroup, data, name, DEPTHS[name]),
        ]
        labels = [f"{name}, {DEPTHS[name]}", harness.seconds_text(timed(partial(ours, {})))]
        harness.print_comparison(labels, harness.race(both, repeats, limit))

    harness.print_header(
        "Data", "Tested", "Significant", "`significant` s", "Closed sets s", "Times as long"
    )
    for name in rows("significant", "vote", "mushroom", "german", "chess"):
        found = timed(
            partial(search, data, name, "significant", {"min_count": 700 if name == "chess" else 1})
        )
        size, tested, least = found.answer
        mined = timed(partial(closed_sets, data, name, least))
        times = map(harness.seconds_text, (found, mined))
        harness.print_row(
            name, f"{tested:,}", f"{size:,}", *times, harness.ratio_text(found, mined)
        )

    harness.print_header(
        "Data, `max_length`", "`subgroups` s", "`significant` s", "Tested", "Significant"
    )
    for name in rows("shapes", "online-retail", "golub"):
        for length in (2, 3):
            best, found = (
                timed(partial(search, data, name, what, {"max_length": length}))
                for what in SEARCHES
            )
            sizes = [f"{n:,}" for n in reversed(found.answer[:2])] if found.answer else ["", ""]
            harness.print_row(
                f"{name}, {length}", *map(harness.seconds_text, (best, found)), *sizes
            )

    harness.print_header("Contrasts", "MB", "zdd s", "NumPy s", "Ratio")
    for name in rows("contrast", "triples"):
        timings = harness.race([partial(triples, True), partial(triples, False)], repeats, limit)
        harness.print_comparison([f"{name} of 3,000 items", f"{timings[0].megabytes:.0f}"], timings)


if __name__ == "__main__":
    main()
