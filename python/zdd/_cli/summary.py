"""What the command prints about a result."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import zdd
from zdd._basics.wording import counted, itemset_text, number, table

TOP, LENGTHS, ITEMS = 10, 8, 12


def as_dict(sets: zdd.Patterns) -> dict[str, Any]:
    return {
        "size": sets.size,
        "node_count": sets.node_count,
        "by_length": sets.by_length(),
        "stats": sets.stats.as_dict(),
        "min_count": sets.min_count,
        "simd": zdd.simd_level(),
    }


def chance_text(log: float) -> str:
    """Also below the least float."""
    if log > -700:
        return f"{math.exp(log):.3g}"
    exponent, digits = divmod(log / math.log(10), 1)
    return f"{min(10**digits, 9.99):.3g}e{exponent:.0f}"


def print_table(
    header: tuple[str, ...], rows: Sequence[tuple[str, ...]], text_last: bool = False
) -> None:
    print("\n" + table(header, rows, text_last))


def by_length(sets: zdd.Patterns) -> list[tuple[str, str]]:
    """In ranges of lengths, if there are many."""
    sizes = sets.by_length()
    shortest, longest = min(sizes), max(sizes)
    width = 1 if len(sizes) <= LENGTHS else (longest - shortest) // LENGTHS + 1
    ranges: Counter[int] = Counter()
    for length, size in sizes.items():
        ranges[length - (length - shortest) % width] += size
    return [
        (
            f"{low}-{min(low + width - 1, longest)}" if width > 1 and low < longest else str(low),
            number(size),
        )
        for low, size in ranges.items()
    ]


def print_text(sets: zdd.Patterns, noun: str) -> None:
    data = sets._data
    print(
        f"{counted(sets.size, noun)} at count {sets.min_count:,} or more, "
        f"from {counted(data.n_rows, 'row')} and {counted(len(data.items), 'item')}",
        flush=True,
    )
    if sets:
        best = [
            (f"{count:,}", f"{count / data.total_weight:.2%}", itemset_text(items, ITEMS))
            for items, count in sets.top(TOP).tuples()
        ]
        print_table(("count", "support", f"top {len(best)}"), best, text_last=True)
        print_table(("length", "sets"), by_length(sets))
    print(
        f"\n{counted(sets.node_count, 'node')}, mined in {sets.stats.seconds:.3g} s ({zdd.simd_level()} kernels)"
    )
