"""From a frame or a list of lists to mined sets, beside the quickest route through each peer."""

import csv
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import zdd
from benchmarks import harness, peers

SUPPORT = 0.001
SOURCES = ["lists", "long frame", "long frame, text", "one-hot frame"]
SIZES = {"groceries": 1, "retail": 1, "retail x10": 10}


def baskets(data: Path, name: str) -> list[list[Any]]:
    if name == "groceries":
        with (data / "userfiles/groceries.csv").open() as file:
            return [[item.strip() for item in row] for row in csv.reader(file)]
    return [list(row) for row in peers.read_lists(data / "fimi/retail.dat") * SIZES[name]]


def prepared(rows: list[list[Any]], source: str) -> Any:
    if source == "lists":
        return rows
    items = pd.Series([item for row in rows for item in row])
    items = items.astype(str) if source.endswith("text") else pd.factorize(items)[0]
    lines = pd.DataFrame(
        {"basket": np.repeat(np.arange(len(rows)), list(map(len, rows))), "item": items}
    )
    return (
        pd.crosstab(lines.basket, lines.item).astype(bool) if source == "one-hot frame" else lines
    )


def as_lists(given: Any, source: str) -> list[list[Any]]:
    """Slices of one list: many times quicker than groupby."""
    if source == "lists":
        return given  # type: ignore[no-any-return]
    if source == "one-hot frame":
        rows, items = np.nonzero(given.to_numpy())
    else:
        rows, items = given.basket.to_numpy(), given.item
    bounds = [0, *(np.flatnonzero(np.diff(rows)) + 1).tolist(), len(rows)]
    cells = items.tolist()
    return [cells[bounds[i] : bounds[i + 1]] for i in range(len(bounds) - 1)]


def mined(given: Any, source: str) -> zdd.Patterns:
    if source == "one-hot frame":
        given = zdd.Dataset.from_onehot(given)
    elif source != "lists":
        given = zdd.Dataset.from_long(given, basket="basket", item="item")
    return zdd.mine(given, min_support=SUPPORT)


def through_zdd(given: Any, source: str) -> int:
    return mined(given, source).size


def through_zdd_to_frame(given: Any, source: str) -> int:
    return len(mined(given, source).to_pandas())


def through_pyfim(given: Any, source: str) -> int:
    import fim

    return len(fim.eclat(as_lists(given, source), supp=100 * SUPPORT))


def through_rusket(given: Any, source: str) -> int:
    import rusket

    frame = given if source == "one-hot frame" else rusket.from_transactions(given)
    return len(rusket.fpgrowth(frame, min_support=SUPPORT))


def through_mlxtend(given: Any, source: str) -> int:
    from mlxtend.frequent_patterns import fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    if source != "one-hot frame":
        matrix = TransactionEncoder().fit_transform(as_lists(given, source), sparse=True)
        given = pd.DataFrame.sparse.from_spmatrix(matrix)
    return len(fpgrowth(given, min_support=SUPPORT))


ROUTES = {
    "zdd": through_zdd,
    "pyfim": through_pyfim,
    "rusket": through_rusket,
    "mlxtend": through_mlxtend,
}


def contender(
    data: Path, name: str, source: str, route: Callable[[Any, str], int]
) -> Callable[[], int]:
    return partial(route, prepared(baskets(data, name), source), source)


def large_table(kind: str) -> Callable[[], int]:
    """10 million lines of 2.7 million orders over 354,208 products, in random order."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"order": rng.integers(0, 2_700_000, 10**7), "product": rng.integers(0, 354_208, 10**7)}
    )
    if kind == "text":
        frame["product"] = "product " + frame["product"].astype(str)
    return lambda: len(zdd.Dataset.from_long(frame, basket="order", item="product").items)


def main() -> None:
    arguments = harness.parser(__doc__, limit=10).parse_args()
    harness.print_machine()
    harness.print_header(
        "Data", "From", *(f"{route} s" for route in ROUTES), "Ratio", "With to_pandas"
    )
    for name in SIZES:
        # A dense frame of retail would take 1.5 GB, and 15 GB at ten times the size.
        for source in SOURCES if name == "groceries" else SOURCES[:-1]:
            routes = [
                partial(contender, arguments.data, name, source, route)
                for route in (*ROUTES.values(), through_zdd_to_frame)
            ]
            timings = harness.race(routes[:-1], arguments.repeats, arguments.limit)
            [listed] = harness.alternate(routes[-1:], arguments.repeats, arguments.limit)
            best = min(timings[1:], key=lambda timing: timing.seconds)
            harness.print_row(
                name,
                source,
                *map(harness.seconds_text, timings),
                harness.ratio_text(best, timings[0]),
                harness.ratio_text(best, listed),
            )
    harness.print_header(
        "10 million lines, products as", "Products", "Seconds", "Peak MB above the frame"
    )
    for kind in ("numbers", "text"):
        timing = harness.measure(partial(large_table, kind), 100)
        harness.print_row(
            kind, f"{timing.answer:,}", harness.seconds_text(timing), f"{timing.megabytes:.0f}"
        )


if __name__ == "__main__":
    main()
