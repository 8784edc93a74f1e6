"""What to know about a dataset before mining it."""

import heapq
import math
from collections.abc import Hashable, Iterator
from time import monotonic
from typing import Any, NamedTuple

lazy import numpy as np

from zdd import _core
from zdd._basics import search
from zdd._basics.errors import MemoryLimitError, TimeLimitError
from zdd._basics.labels import Labels
from zdd._basics.limits import Call, check, current_limits
from zdd._basics.search import MineOptions
from zdd._basics.wording import counted, item_text, number, table

SUPPORTS = [
    0.9,
    0.7,
    0.5,
    0.3,
    0.2,
    *(digit / 10**power for power in range(1, 8) for digit in (1, 0.5, 0.2)),
]
TARGETS = ("frequent", "closed", "maximal")
COMMONEST = 10


class Sparseness(NamedTuple):
    nodes: int
    """Of the ADD, its leaves included."""
    leaves: int
    percent: float
    """100 * nodes / (total weight * items). NaN with no rows or no items."""


class Threshold(NamedTuple):
    """The exact numbers of sets at one threshold. None was not found within the time budget."""

    min_support: float
    min_count: int
    frequent: int | None
    closed: int | None
    maximal: int | None


class Description(NamedTuple):
    n_rows: int
    total_weight: int
    n_items: int
    row_lengths: dict[str, float]
    """The min, median, mean and max. Like the density, they ignore weights."""
    density: float
    """Entries / (rows * items)."""
    duplicate_rows: int
    """Rows that repeat an earlier one."""
    zdd_nodes: int
    """Of the distinct rows, rarest item first."""
    weighted_zdd_nodes: int
    sparseness: Sparseness
    commonest: list[tuple[Hashable, int]]
    thresholds: list[Threshold]

    def __repr__(self) -> str:
        weight = (
            f" of total weight {self.total_weight:,}" if self.total_weight != self.n_rows else ""
        )
        lines = [f"{counted(self.n_rows, 'row')}{weight}, {counted(self.n_items, 'item')}"]
        if not self.n_items:
            return lines[0]
        lengths = ", ".join(f"{name} {value:,.10g}" for name, value in self.row_lengths.items())
        lines += [
            f"row lengths: {lengths}",
            f"density {100 * self.density:.3g}%, {counted(self.duplicate_rows, 'duplicate row')}",
            "",
            table(
                ("count", "support", "commonest items"),
                [
                    (f"{n:,}", f"{n / self.total_weight:.2%}", item_text(item))
                    for item, n in self.commonest
                ],
                text_last=True,
            ),
            "",
            table(
                ("min_support", "min_count", *(f"{target} sets" for target in TARGETS)),
                [
                    (
                        f"{100 * support:g}%",
                        f"{count:,}",
                        *("?" if size is None else number(size) for size in sizes),
                    )
                    for support, count, *sizes in self.thresholds
                ],
            ),
        ]
        if self.thresholds and None in self.thresholds[-1]:
            lines.append("?: not found within the time budget")
        lines += [
            "",
            f"nodes: ZDD {self.zdd_nodes:,}, weighted ZDD {self.weighted_zdd_nodes:,}, ADD {self.sparseness.nodes:,}",
            f"sparseness coefficient {self.sparseness.percent:.3g}%",
        ]
        return "\n".join(lines)

    def as_dict(self) -> dict[str, Any]:
        """Plain lists and dicts, with None for NaN."""
        percent = None if math.isnan(self.sparseness.percent) else self.sparseness.percent
        return self._asdict() | {
            "sparseness": self.sparseness._asdict() | {"percent": percent},
            "thresholds": [threshold._asdict() for threshold in self.thresholds],
        }


def _thresholds(data: _core.Dataset, highest_count: int, seconds: float) -> Iterator[Threshold]:
    """Goes down the supports until the time is spent."""
    deadline = monotonic() + seconds

    def size(target: str, count: int) -> int | None:
        if (left := deadline - monotonic()) <= 0:
            return None
        try:
            with Call(timeout=left) as step:
                options = MineOptions(search.TARGETS[target], count)
                return _core.mine(data, options, step.limits).size(step.limits)
        except TimeLimitError, MemoryLimitError:
            check()  # it may be the whole call whose time is up
            return None

    previous = highest_count + 1
    for support in SUPPORTS:
        count = data.count_for_support(support)
        if count < previous:
            previous = count
            found = Threshold(
                float(f"{support:g}"), count, *(size(target, count) for target in TARGETS)
            )
            yield found
            if None in found:
                return


def describe(data: _core.Dataset, labels: Labels, seconds: float) -> Description:
    lengths = np.diff(data.arrays()[0]) if data.n_rows else np.zeros(1)
    counts = data.item_counts()
    limits = current_limits()
    weighted = _core.WeightedFamily.of_rows(data, labels.item_order(None), limits)
    plain = weighted.family(limits)
    return Description(
        data.n_rows,
        data.total_weight,
        len(counts),
        {
            "min": int(lengths.min()),
            "median": float(np.median(lengths)),
            "mean": round(float(lengths.mean()), 2),
            "max": int(lengths.max()),
        },
        float(lengths.mean()) / max(len(counts), 1),
        data.n_rows - plain.size(limits),
        plain.node_count,
        weighted.node_count,
        Sparseness(*_core.sparseness(data, labels.item_order("item"), limits)),
        heapq.nlargest(COMMONEST, zip(labels.items, counts, strict=True), key=lambda pair: pair[1]),
        list(_thresholds(data, max(counts, default=0), seconds)),
    )
