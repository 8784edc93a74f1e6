"""How promptly and how closely the limits hold in each long call, and whether memory comes back."""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np

import zdd
from benchmarks import harness

SECONDS, BYTES = 0.5, 200 * 10**6


def long_call(name: str) -> Callable[[], object]:
    rng = np.random.default_rng(0)
    hard = zdd.Dataset.from_onehot(rng.random((400, 300)) < 0.5)
    if name.startswith("mine"):
        _, target, method = name.split()
        return partial(zdd.mine, hard, target, min_count=2, method=method)
    sets = zdd.mine(zdd.Dataset.from_onehot(rng.random((40, 46)) < 0.8), min_count=6)
    other = zdd.mine(zdd.Dataset.from_onehot(rng.random((40, 46)) < 0.8), min_count=6)
    part = sets[: 10**7]
    sparse = zdd.generate(rows=20_000, items=1000, row_length=10, pattern_length=4, seed=0)
    calls: dict[str, Callable[[], object]] = {
        "contrast": lambda: zdd.contrast(
            hard, hard.subset([True] * 200 + [False] * 200), min_count=2
        ),
        "algebra": lambda: sets - other,
        "join": lambda: sets.family.join(other.family),
        "by_count": sets.filter(exclude=[0]).by_count,
        "weighted": sets.weighted,
        "top": lambda: sets.top(3 * 10**6),
        "sample": lambda: sets.sample(10**6),
        "write": lambda: sets.write(os.devnull),
        "to_pandas": part[: 2 * 10**6].to_pandas,
        "rules": lambda: sets.rules(min_confidence=0.9).non_redundant(),
        "load_add": lambda: zdd.load_add(iter(sparse), order=range(1000), stream=True),
        "generate": lambda: zdd.generate(
            rows=10**8, items=1000, row_length=10, pattern_length=4, seed=0
        ),
    }
    return calls[name]


def lateness(name: str, by_signal: bool) -> Callable[[], float]:
    call = long_call(name)

    def work() -> float:
        if by_signal:
            threading.Timer(SECONDS, os.kill, (os.getpid(), signal.SIGINT)).start()
        start = time.perf_counter()
        with (
            suppress(KeyboardInterrupt, zdd.TimeLimitError),
            zdd.limits(timeout=None if by_signal else SECONDS),
        ):
            call()
            time.sleep(SECONDS * by_signal)
            return float("nan")  # it finished first
        return time.perf_counter() - start - SECONDS

    return work


def within_budget(name: str) -> Callable[[], str]:
    call = long_call(name)

    def work() -> str:
        before = harness.resident("VmRSS")
        with (
            suppress(zdd.MemoryLimitError, zdd.TimeLimitError),
            zdd.limits(max_memory=BYTES, timeout=3),
        ):
            call()
        return f"{harness.resident('VmRSS') - before:.0f}"

    return work


def print_rounds() -> None:
    data = zdd.generate(rows=500, items=60, row_length=10, pattern_length=4, seed=0)
    sizes = []
    for round_ in range(10_001):
        zdd.mine(data, "closed", min_count=10).top(3)
        if round_ in (100, 10_000):
            sizes.append(harness.resident("VmRSS"))
    print(
        f"\nResident memory after 100 rounds of mining and dropping: {sizes[0]:.1f} MB; after 10,000: {sizes[1]:.1f} MB"
    )


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    harness.print_machine()
    names = [f"mine {target} auto" for target in ("frequent", "closed", "generators")]
    names += [
        "mine closed wzdd",
        "mine maximal zbdd-pruned",
        "mine closed rowwise",
        "contrast",
        "algebra",
        "join",
        "by_count",
        "weighted",
    ]
    names += ["top", "sample", "write", "to_pandas", "rules", "load_add", "generate"]
    harness.print_header(
        "Call", "Timeout, s late", "Ctrl-C, s late", f"Peak MB under {BYTES // 10**6}", "MB kept"
    )
    for name in names:
        if set(arguments.only) <= set(name.split()):
            late = [
                harness.measure(partial(lateness, name, by), arguments.limit).answer
                for by in (False, True)
            ]
            memory = harness.measure(partial(within_budget, name), arguments.limit)
            harness.print_row(
                name,
                *(f"{seconds:.2f}" for seconds in late),
                f"{memory.megabytes:.0f}",
                memory.answer,
            )
    print_rounds()


if __name__ == "__main__":
    main()
