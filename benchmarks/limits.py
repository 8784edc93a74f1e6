"""How promptly and how closely the limits hold in each long call, and whether memory comes back."""

import io
import math
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Any

import numpy as np
import pandas as pd

import zdd
from benchmarks import harness

# A call has phases, so it is stopped at several times.
DELAYS, BYTES = (0.1, 0.4, 1.0, 2.2), 200 * 10**6
MINERS = ["frequent auto", "closed auto", "maximal auto", "generators auto", "closed wzdd"]
MINERS += ["maximal zbdd-pruned", "closed rowwise"]


def table(rows: int, items: int, density: float, seed: int = 0) -> zdd.Dataset:
    return zdd.Dataset.from_onehot(np.random.default_rng(seed).random((rows, items)) < density)


def hard() -> zdd.Dataset:
    return table(400, 300, 0.5)


def many_sets(seed: int = 0) -> zdd.Patterns:
    """Billions, in a diagram of millions of nodes."""
    return zdd.mine(table(40, 46, 0.8, seed), min_count=6)


def baskets(rows: int) -> zdd.Dataset:
    return zdd.generate(rows=rows, items=1000, row_length=10, pattern_length=4, seed=0)


def order_lines(lines: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"order": rng.integers(0, lines // 10, lines), "item": rng.integers(0, 10**4, lines)}
    )


def stored(lines: pd.DataFrame, format: str) -> bytes:
    getattr(lines, f"to_{format}")(file := io.BytesIO(), index=False)
    return file.getvalue()


def arff() -> bytes:
    header = "".join(f"@attribute a{at} {{x,y}}\n" for at in range(20))
    return f"@relation r\n{header}@data\n".encode() + (b"x,y," * 9 + b"y,x\n") * 200_000


def measurements() -> bytes:
    return str(
        pd.DataFrame(np.random.default_rng(0).random((200, 10_000)))
        .add_prefix("g")
        .to_csv(index=False)
    ).encode()


def saved(sets: zdd.Patterns | zdd.Dataset) -> bytes:
    sets.save(file := io.BytesIO())
    return file.getvalue()


def read(text: bytes, **options: Any) -> Callable[[], object]:
    return lambda: zdd.read(io.BytesIO(text), **options)


def miner(target: str, method: str) -> Callable[[], object]:
    return partial(zdd.mine, hard(), target, min_count=2, method=method)


def long_baskets() -> zdd.Dataset:
    return zdd.generate(rows=1_500_000, items=100, row_length=30, pattern_length=4, seed=0)


def miner_of_many_rows(method: str) -> Callable[[], object]:
    return partial(zdd.mine, long_baskets(), "closed", min_support=0.01, method=method)


# Each prepares a call that would take long.
CALLS: dict[str, Callable[[], Callable[[], object]]] = {
    **{f"mine {name}": partial(miner, *name.split()) for name in MINERS},
    **{
        f"mine many rows {method}": partial(miner_of_many_rows, method)
        for method in ("auto", "zbdd", "wzdd", "rowwise")
    },
    "mine top_k": lambda: partial(zdd.mine, hard(), top_k=10**7),
    "contrast": lambda: partial(zdd.contrast, hard(), table(400, 300, 0.5, 1), min_count=2),
    "subgroups": lambda: partial(zdd.subgroups, *(table(2000, 300, 0.9, seed) for seed in (0, 1))),
    "significant": lambda: partial(zdd.significant, hard(), table(400, 300, 0.5, 1)),
    "workbook": lambda: partial(many_sets()[: 10**6].write, os.devnull, format="xlsx"),
    "algebra": lambda: partial(many_sets().__sub__, many_sets(1)),
    "join": lambda: partial(many_sets().family.join, many_sets(1).family),
    "filter": lambda: partial(many_sets().filter, min_length=12, min_count=7),
    "closed": lambda: many_sets().closed,
    "by_count": lambda: many_sets().filter(exclude=[0]).by_count,
    "weighted": lambda: many_sets().weighted,
    "top": lambda: partial(many_sets().top, 3 * 10**6),
    "filter of top": lambda: partial(many_sets().top(3 * 10**6).filter, min_length=3),
    "sample": lambda: partial(many_sets().sample, 10**6),
    "stepped slice": lambda: partial(many_sets().__getitem__, slice(None, None, 1000)),
    "batches": lambda: partial(lambda sets: next(sets.batches(5 * 10**6)), many_sets()),
    "write": lambda: partial(many_sets().write, os.devnull),
    "to_pandas": lambda: many_sets()[: 2 * 10**6].to_pandas,
    "to_arrays": lambda: many_sets()[: 3 * 10**7].to_arrays,
    "covers": lambda: partial(many_sets()[: 10**6].covers, table(4000, 46, 0.5)),
    "save": lambda: partial(saved, zdd.mine(table(42, 48, 0.8), min_count=6)),
    "load": lambda: partial(
        lambda file: zdd.load(io.BytesIO(file)), saved(zdd.mine(table(42, 48, 0.8), min_count=6))
    ),
    "load rows": lambda: partial(lambda file: zdd.load(io.BytesIO(file)), saved(long_baskets())),
    "rules": lambda: many_sets().rules(min_confidence=0.9).non_redundant,
    "rules to_pandas": lambda: many_sets().rules(min_confidence=0.9).to_pandas,
    "Dataset": lambda: partial(zdd.Dataset, [list("abcdefghij")] * 10**7),
    "from_long": lambda: partial(
        zdd.Dataset.from_long, order_lines(3 * 10**7), basket="order", item="item"
    ),
    "from_long text": lambda: partial(
        zdd.Dataset.from_long, order_lines(10**7).astype(str), basket="order", item="item"
    ),
    "from_table": lambda: partial(
        zdd.Dataset.from_table,
        pd.DataFrame(np.random.default_rng(0).integers(0, 9, (3 * 10**6, 20))),
    ),
    "split": lambda: partial(baskets(3 * 10**6).split, np.arange(3 * 10**6) % 2),
    "from_onehot": lambda: partial(zdd.Dataset.from_onehot, np.ones((10**6, 200), bool)),
    "read FIMI": lambda: read(b"1 22 333 4444 5 66 777 8888\n" * 2 * 10**7),
    "read baskets": lambda: read(b"milk,egg\ntea,jam,bread\n" * 3 * 10**6, layout="baskets"),
    "read SPMF": lambda: read(b"@CONVERTED_FROM_TEXT\n" + b"1 22 333 4444 5 66 777\n" * 10**7),
    "read CSV": lambda: read(
        b"order,item\n" + "1001,crème fraîche\n1002,thé\n".encode() * 2 * 10**7,
        basket="order",
        item="item",
    ),
    "read Parquet": lambda: read(
        stored(order_lines(3 * 10**7), "parquet"), basket="order", item="item"
    ),
    "read xlsx": lambda: read(stored(order_lines(300_000), "excel"), basket="order", item="item"),
    "read ARFF": lambda: read(arff()),
    "discretize": lambda: partial(
        zdd.Discretizer().fit, np.random.default_rng(0).random((2000, 10_000)), np.arange(2000) % 2
    ),
    "discretize many rows": lambda: partial(
        zdd.Discretizer().fit,
        np.random.default_rng(0).random((2 * 10**6, 5)),
        np.arange(2 * 10**6) % 2,
    ),
    "discretize quantile": lambda: partial(
        zdd.Discretizer("quantile").fit, np.random.default_rng(0).random((500, 20_000))
    ),
    "read_matrix": lambda: partial(lambda text: zdd.read_matrix(io.BytesIO(text)), measurements()),
    "sparseness": lambda: partial(zdd.sparseness, baskets(4 * 10**6)),
    "growth": lambda: partial(zdd.growth, baskets(4 * 10**6)),
    "load_add": lambda: partial(zdd.load_add, baskets(100_000)),
    "load_add stream": lambda: partial(zdd.load_add, baskets(20_000), stream=True),
    "reorder": lambda: zdd.load_add(baskets(2000)).reorder,
    "generate": lambda: partial(baskets, 10**8),
}


def seconds_late(call: Callable[[], object], delay: float, by_signal: bool) -> float:
    """Until the exception arrives, or until the call ends in spite of it. Negative if it ended first."""
    start = time.perf_counter()
    signal.setitimer(signal.ITIMER_REAL, delay if by_signal else 0)
    try:
        with zdd.limits(timeout=None if by_signal else delay):
            _result = call()
        signal.setitimer(signal.ITIMER_REAL, 0)
        return time.perf_counter() - start - delay
    except KeyboardInterrupt, zdd.TimeLimitError:
        return time.perf_counter() - start - delay


def lateness(name: str) -> Callable[[], list[float]]:
    """The worst for a timeout, and for Ctrl-C."""
    call = CALLS[name]()
    signal.signal(signal.SIGALRM, signal.default_int_handler)

    def worst(by_signal: bool) -> float:
        runs = (seconds_late(call, delay, by_signal) for delay in DELAYS)
        return max(takewhile(lambda late: late > 0, runs), default=math.nan)

    return lambda: [worst(False), worst(True)]


def kept_megabytes(name: str) -> Callable[[], float]:
    call = CALLS[name]()

    def work() -> float:
        before = harness.resident("VmRSS")
        with (
            suppress(zdd.MemoryLimitError, zdd.TimeLimitError),
            zdd.limits(max_memory=BYTES, timeout=3),
        ):
            call()
        return harness.resident("VmRSS") - before

    return work


def print_rounds() -> None:
    data = zdd.generate(rows=500, items=60, row_length=10, pattern_length=4, seed=0)
    sizes = []
    for round_ in range(10_001):
        zdd.mine(data, "closed", min_count=10).top(3)
        if round_ in (100, 10_000):
            sizes.append(harness.resident("VmRSS"))
    print(
        f"\nResident memory after 100 rounds of mining and dropping: {sizes[0]:.1f} MB; "
        f"after 10,000: {sizes[1]:.1f} MB"
    )


def answer_texts(timing: harness.Timing, count: int, digits: int) -> list[str]:
    if timing.answer is None:
        return [harness.seconds_text(timing)] * count
    return [
        "finished first" if math.isnan(value) else f"{value:.{digits}f}"
        for value in np.atleast_1d(timing.answer)
    ]


def main() -> None:
    arguments = harness.parser(__doc__, limit=30).parse_args()
    harness.print_machine()
    harness.print_header(
        "Call", "Timeout, s late", "Ctrl-C, s late", f"Peak MB under {BYTES // 10**6}", "MB kept"
    )
    for name in CALLS:
        if harness.is_selected(name, arguments.only):
            late = harness.measure(partial(lateness, name), arguments.limit, warm_up=False)
            memory = harness.measure(partial(kept_megabytes, name), arguments.limit, warm_up=False)
            harness.print_row(
                name,
                *answer_texts(late, 2, 2),
                f"{memory.megabytes:.0f}",
                *answer_texts(memory, 1, 0),
            )
    if not arguments.only:
        print_rounds()


if __name__ == "__main__":
    main()
