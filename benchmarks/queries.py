"""Queries on a large result beside the time that mining it took, and beside peers where any can."""

import gc
import io
import operator
import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import zdd
from benchmarks import harness, peers
from benchmarks.loading import baskets

OPERATORS = {"or": operator.or_, "and": operator.and_, "minus": operator.sub}


def median_seconds(work: Callable[[], object], repeats: int) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def print_queries(data: Path, repeats: int) -> None:
    chess = zdd.read(data / "fimi/chess.dat")
    sets = zdd.mine(chess, min_count=500)
    file = io.BytesIO()
    sets.save(file)
    middle = sets.order[len(sets.order) // 2]
    queries: dict[str, Callable[[], object]] = {
        "mining": lambda: zdd.mine(chess, min_count=500),
        "size": lambda: sets.family.size,
        "filter(include=)": lambda: sets.filter(include=[middle]),
        "filter(exclude=)": lambda: sets.filter(exclude=[sets.order[-1]]),
        "filter(max_length=5)": lambda: sets.filter(max_length=5),
        "filter(min_length=13)": lambda: sets.filter(min_length=13),
        "by_length()": sets.by_length,
        "by_item()": sets.by_item,
        "top(100)": lambda: sets.top(100),
        "sample(1000)": lambda: sets.sample(1000),
        "sets[10**8]": lambda: sets[10**8],
        "save": lambda: sets.save(io.BytesIO()),
        "load": lambda: zdd.load(io.BytesIO(file.getvalue())),
    }
    harness.print_header(
        f"On the {sets.size:,} frequent sets of chess at 500", "ms", "Share of mining"
    )
    mining = median_seconds(queries["mining"], repeats)
    for name, query in queries.items():
        seconds = mining if name == "mining" else median_seconds(query, repeats)
        harness.print_row(f"`{name}`", f"{1000 * seconds:.3g}", f"{seconds / mining:.2f}")
    print(f"\nThe saved file has {len(file.getvalue()) / 1e6:.2f} MB.")


def spectrum(data: Path, who: str) -> Callable[[], int]:
    """Returns the number of different counts."""
    import fim

    path = data / "fimi/chess.dat"
    if who == "zdd":
        sets = zdd.mine(zdd.read(path), min_count=500)
        return lambda: len(sets.by_count())
    rows = peers.read_lists(path)
    return lambda: len({count for _, count in fim.fpgrowth(rows, supp=-500, report="#", algo="c")})


def constrained(path: Path, min_count: int, options: dict[str, int], who: str) -> Callable[[], int]:
    """With `top_k`, pyfim is told the final threshold, and both list their sets."""
    import fim

    if "top_k" not in options:
        if who == "zdd":
            return lambda: (
                zdd.mine(
                    zdd.read(path), min_count=min_count, max_length=options["max_length"], threads=1
                ).size
            )
        rows = peers.read_lists(path)
        return lambda: int(
            sum(
                getattr(fim, who)(
                    rows, supp=-min_count, zmax=options["max_length"], report="#"
                ).values()
            )
        )
    k = options["top_k"]
    if who == "zdd":
        return lambda: len(list(zdd.mine(zdd.read(path), top_k=k, threads=1).tuples()))
    rows, final = peers.read_lists(path), zdd.mine(zdd.read(path), top_k=k)[-1].count
    return lambda: len(
        sorted(getattr(fim, who)(rows, supp=-final), key=operator.itemgetter(1), reverse=True)[:k]
    )


def algebra(path: Path, counts: tuple[int, int], word: str, who: str) -> Callable[[], int]:
    """Closed sets at one count with maximal sets at another, in the same item order for both."""
    data = zdd.read(path)
    families: list[Any] = [
        zdd.mine(data, target, min_count=count).family
        for target, count in zip(("closed", "maximal"), counts, strict=True)
    ]
    if who == "zdd":
        return lambda: int(OPERATORS[word](*families).size)
    from graphillion import setset

    setset.set_universe(list(families[0].order))
    operands = [setset([set(items) for items in family]) for family in families]
    # Its cache lasts as long as the process, so the warm-up must not do the same operation.
    runs: Iterator[Callable[[], int]] = iter([lambda: 0, lambda: OPERATORS[word](*operands).len()])
    return lambda: int(next(runs)())


def rule_table(data: Path, name: str, min_count: int, who: str) -> Callable[[], int]:
    """From lists to a frame of the rules with one consequent, at confidence 0.5. Its sides
    are frozensets, unless `who` says otherwise."""
    import fim
    import pandas as pd
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    rows = baskets(data, name)

    def through_zdd() -> int:
        with zdd.limits(threads=1):
            return len(zdd.mine(rows, min_count=min_count).rules(min_confidence=0.5).to_pandas())

    def through_pyfim() -> int:
        found = fim.arules(rows, supp=-min_count, conf=50, zmin=2, report="asxycl", mode="o")
        frame = pd.DataFrame(found)
        if who == "pyfim":
            singles = {item: frozenset([item]) for item in frame[0].unique()}
            frame[0], frame[1] = (
                [singles[rule[0]] for rule in found],
                [frozenset(rule[1]) for rule in found],
            )
        return len(frame)

    def through_mlxtend() -> int:
        frame = pd.DataFrame.sparse.from_spmatrix(
            TransactionEncoder().fit_transform(rows, sparse=True)
        )
        rules = association_rules(
            fpgrowth(frame, (min_count - 0.5) / len(rows)), min_threshold=0.5 - 1e-9
        )
        return int((rules.consequents.map(len) == 1).sum())

    gc.freeze()  # or a pass of the collector over the imported libraries falls into one run
    return {"zdd": through_zdd, "mlxtend": through_mlxtend}.get(who, through_pyfim)


def main() -> None:
    arguments = harness.parser(__doc__, limit=20).parse_args()
    data, fimi = arguments.data, arguments.data / "fimi"
    harness.print_machine()
    if not arguments.only:
        with zdd.limits(threads=1):
            print_queries(data, max(5, arguments.repeats))
    pyfim = ["fpgrowth", "eclat"]
    races: list[tuple[str, Callable[[str], Callable[[], int]], list[str]]] = [
        ("`by_count()` on that result", partial(spectrum, data), ["pyfim"]),
        (
            "retail at 2, `max_length=3`",
            partial(constrained, fimi / "retail.dat", 2, {"max_length": 3}),
            pyfim,
        ),
        (
            "connect, `top_k=100000`",
            partial(constrained, fimi / "connect.dat", 1, {"top_k": 100_000}),
            pyfim,
        ),
    ]
    races += [
        (f"rules of {name} at {count}", partial(rule_table, data, name, count), [peer])
        for name, count in [("groceries", 10), ("retail", 10)]
        for peer in ("pyfim", "pyfim, sides as tuples", "mlxtend")
    ]
    races += [
        (
            f"closed {word} maximal on {name}",
            partial(algebra, fimi / f"{name}.dat", counts, word),
            ["Graphillion"],
        )
        for name, counts in [
            ("chess", (1500, 1000)),
            ("mushroom", (50, 20)),
            ("T10I4D100K", (100, 50)),
        ]
        for word in OPERATORS
    ]
    harness.print_header("Task", "Peer", "zdd s", "Peer s", "Ratio")
    for name, contender, others in races:
        if harness.is_selected(name, arguments.only):
            ours, *theirs = harness.race(
                [partial(contender, who) for who in ["zdd", *others]],
                arguments.repeats,
                arguments.limit,
            )
            timing, peer = min(zip(theirs, others, strict=True), key=lambda pair: pair[0].seconds)
            harness.print_comparison((name, peer), [ours, timing])


if __name__ == "__main__":
    main()
