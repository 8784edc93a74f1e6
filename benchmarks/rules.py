"""Rules on one thread, from a file to the answer, beside pyfim, Kingfisher and a Python dict."""

from collections.abc import Callable
from functools import partial
from itertools import combinations, islice
from pathlib import Path
from typing import Any

import zdd
from benchmarks import harness
from benchmarks.harness import on_one_thread
from benchmarks.loading import baskets
from benchmarks.peers import read_lists

# The data, the least count and the least confidence.
WORKLOADS = [
    ("chess", 2000, 0.9),
    ("chess", 1000, 0.9),
    ("connect", 40_000, 0.9),
    ("mushroom", 813, 0.9),
    ("retail", 5, 0.5),
    ("T10I4D100K", 10, 0.5),
    ("BMS-WebView-1", 34, 0.5),
    ("online-retail", 40, 0.5),
]
QUERIES: dict[str, Callable[[zdd.Rules], int]] = {
    "size": lambda rules: rules.size,
    "non-redundant": lambda rules: rules.non_redundant().size,
    "arrow": lambda rules: len(rules.to_arrow()),
}
MOST_TO_LIST = 4_000_000
Work = Callable[[], Any]


def rows_of(data: Path, name: str) -> list[Any]:
    return baskets(data, name) if name == "groceries" else read_lists(data / f"fimi/{name}.dat")


def query(data: Path, name: str, count: int, confidence: float, what: str) -> Work:
    import pandas  # noqa: F401 (imports are not timed, and pyarrow makes this one)
    import pyarrow  # noqa: F401

    rows = rows_of(data, name)
    return partial(
        on_one_thread,
        lambda: QUERIES[what](zdd.mine(rows, min_count=count).rules(min_confidence=confidence)),
    )


def pyfim(data: Path, name: str, count: int, confidence: float, report: str) -> Work:
    import fim

    rows, options = rows_of(data, name), {"supp": -count, "conf": 100 * confidence, "zmin": 2}

    def work() -> int:
        found = fim.fpgrowth(rows, target="r", mode="o", report=report, **options)
        return int(sum(found.values())) if report == "#" else len(found)

    return work


def best(data: Path, name: str, options: dict[str, Any]) -> Work:
    rows = rows_of(data, name)
    return partial(on_one_thread, lambda: zdd.rules(rows, **options).size)


def kingfisher(data: Path, name: str) -> Work:
    import kingfisher_bnb

    codes: dict[Any, int] = {}
    rows = [[codes.setdefault(item, len(codes)) for item in row] for row in rows_of(data, name)]
    return lambda: len(
        kingfisher_bnb.find_rules_from_data(data=rows, k=len(codes) - 1, q=100, l_max=4)
    )


def recommending(data: Path, name: str, count: int, is_ours: bool) -> Work:
    """For every basket, from rules of up to three items that are already there."""
    rows = rows_of(data, name)
    sets = zdd.mine(rows, min_count=count, max_length=3)
    if is_ours:
        return partial(
            on_one_thread, lambda: sum(map(len, sets.rules(min_confidence=0.1).recommend_all(rows)))
        )
    index: dict[Any, list[Any]] = {}
    for rule in sets.rules(min_confidence=0.1):
        offer = (*rule.consequent, (rule.confidence, rule.lift))
        index.setdefault(tuple(sorted(rule.antecedent)), []).append(offer)

    def recommend(basket: list[Any]) -> int:
        scores: dict[Any, Any] = {}
        held = set(basket)
        for length in (1, 2):
            for antecedent in combinations(sorted(held), length):
                for item, score in index.get(antecedent, ()):
                    if item not in held and score > scores.get(item, (0, 0)):
                        scores[item] = score
        return len(list(islice(sorted(scores, key=scores.__getitem__, reverse=True), 5)))

    return lambda: sum(map(recommend, rows))


def main() -> None:
    arguments = harness.parser(__doc__, limit=30).parse_args()
    data = arguments.data

    def timed(contender: harness.Contender) -> harness.Timing:
        return harness.alternate([contender], arguments.repeats, arguments.limit)[0]

    def beside(peer: harness.Timing, ours: harness.Timing) -> str:
        return f"{harness.seconds_text(ours)} ({harness.ratio_text(peer, ours)}x)"

    harness.print_machine()
    harness.print_header(
        "Data, count, confidence", "Rules", "pyfim s", "`size`", "`non_redundant`", "`to_arrow`"
    )
    for workload in WORKLOADS if harness.is_selected("all", arguments.only) else ():
        peer = timed(partial(pyfim, data, *workload, "#"))
        size, lean = (
            timed(partial(query, data, *workload, what)) for what in ("size", "non-redundant")
        )
        assert peer.cut_off or peer.answer == size.answer
        listed = ""
        if size.answer <= MOST_TO_LIST:
            listed = beside(
                timed(partial(pyfim, data, *workload, "ac")),
                timed(partial(query, data, *workload, "arrow")),
            )
        name = ", ".join(map(str, workload))
        harness.print_row(
            name,
            f"{size.answer:,}",
            harness.seconds_text(peer),
            beside(peer, size),
            beside(peer, lean),
            listed,
        )
    harness.print_header(
        "Data", "Kingfisher s", "100 by leverage", "100 by p-value", "20, `max_overlap=0.5`"
    )
    for name in (
        ("groceries", "retail", "online-retail", "mushroom", "chess")
        if harness.is_selected("best", arguments.only)
        else ()
    ):
        peer = timed(partial(kingfisher, data, name))
        ours = [
            timed(partial(best, data, name, {"top_k": 100, "by": by}))
            for by in ("leverage", "p_value")
        ]
        apart = timed(partial(best, data, name, {"top_k": 20, "max_overlap": 0.5}))
        harness.print_row(
            name,
            harness.seconds_text(peer),
            *(beside(peer, one) for one in ours),
            harness.seconds_text(apart),
        )
    harness.print_header("Recommendations, count", "zdd s", "Dict s", "Ratio")
    for name, count in (
        (("groceries", 10), ("retail", 20))
        if harness.is_selected("recommend", arguments.only)
        else ()
    ):
        both = [partial(recommending, data, name, count, is_ours) for is_ours in (True, False)]
        harness.print_comparison(
            [f"{name}, {count}"], harness.race(both, arguments.repeats, arguments.limit)
        )


if __name__ == "__main__":
    main()
