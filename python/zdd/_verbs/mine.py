"""The miner's arguments."""

from typing import Any

from zdd import _core
from zdd._basics.arguments import choice, integer, real
from zdd._basics.history import recorded
from zdd._basics.labels import Baskets, Items
from zdd._basics.limits import Call
from zdd._basics.search import METHODS, TARGETS, MineOptions
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.patterns import Patterns
from zdd._verbs import cluster


def threshold_of(data: Dataset, min_support: float | None, min_count: int | None) -> int:
    if (min_support is None) == (min_count is None):
        raise TypeError("give exactly one of min_support and min_count")
    if min_count is not None:
        if isinstance(min_count, float) and 0 < min_count < 1:
            raise ValueError(
                f"min_count is a number of rows; for a share, use min_support={min_count}"
            )
        return integer("min_count", min_count, 1)
    support = real("min_support", min_support)
    if not 0 < support <= 1:
        hint = (
            f"; for a number of rows, use min_count={support:.0f}"
            if support > 1 and support.is_integer()
            else ""
        )
        raise ValueError(f"min_support must be above 0 and at most 1, not {min_support}{hint}")
    return data._native.count_for_support(support)


def optional_threshold(data: Dataset, min_support: float | None, min_count: int | None) -> int:
    if min_support is not None and min_count is not None:
        raise TypeError("give at most one of min_support and min_count")
    return 1 if min_support is None is min_count else threshold_of(data, min_support, min_count)


@recorded
def mine(
    data: Dataset | Baskets,
    target: str = "frequent",
    *,
    min_support: float | None = None,
    min_count: int | None = None,
    top_k: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    include: Items = (),
    exclude: Items = (),
    method: str = "auto",
    order: str | Items | None = None,
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    progress: bool | None = None,
    client: Any = None,
) -> Patterns:
    """Find all "frequent", "closed" or "maximal" sets of `data`, or its "generators".

    Give one inclusive threshold: `min_support`, a share of the total weight, or `min_count`.
    Or give `top_k`, which is `top(k)` of the answer at count 1.
    The length and item constraints give what filtering the unconstrained answer would. `timeout`
    is in seconds and `max_memory` in bytes; a run is complete, or it raises.

    `method` is "auto", the tuned search, or one of Loekito and Bailey's miners: "zbdd",
    "zbdd-pruned", "wzdd", "wzdd-pruned" or "rowwise". `order` is the diagram's item order from the
    root: "rarest-first" (the default), "frequent-first", "item", or a sequence of items.

    With a Dask `client`, its workers do the search.
    """
    if (min_support, min_count, top_k).count(None) != 2:
        raise TypeError("give exactly one of min_support, min_count and top_k")
    kind, miner = choice("target", target, TARGETS), choice("method", method, METHODS)
    with Call("mining", timeout, max_memory, threads, progress) as call:
        data = as_dataset(data)
        options = MineOptions(
            kind,
            1 if top_k is not None else threshold_of(data, min_support, min_count),
            data._labels.constraints(min_length, max_length, include, exclude),
            miner,
            data._labels.item_order(order),
            None if top_k is None else integer("top_k", top_k),
        )
        if client is None:
            return Patterns(_core.mine(data._native, options, call.limits), data)
        return Patterns(cluster.mine(client, data._native, options, call), data)
