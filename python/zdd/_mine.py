"""The miner's arguments."""

from typing import Any, NamedTuple

from zdd import _core
from zdd._arguments import choice, integer, real
from zdd._dataset import Dataset, as_dataset
from zdd._labels import ORDER_RULES, Baskets, Items
from zdd._limits import Call
from zdd._patterns import TARGETS, Patterns

METHODS = _core.Method.__members__


class Request(NamedTuple):
    """Checked arguments, in codes. Unlike the engine's options, it can go to another process."""

    target: str
    min_count: int
    constraints: tuple[int, int | None, list[int], list[int]]
    method: str
    order: tuple[str, list[int]]
    top_k: int | None

    def options(self) -> _core.MineOptions:
        return _core.MineOptions(
            TARGETS[self.target],
            self.min_count,
            _core.Constraints(*self.constraints, None),
            METHODS[self.method],
            _core.ItemOrder(ORDER_RULES[self.order[0]], self.order[1]),
            self.top_k,
        )


def least_count(data: Dataset, min_support: float | None, min_count: int | None) -> int:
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
    choice("target", target, TARGETS)
    choice("method", method, METHODS)
    with Call("mining", timeout, max_memory, threads, progress) as call:
        data = as_dataset(data)
        request = Request(
            target,
            1 if top_k is not None else least_count(data, min_support, min_count),
            data._labels.constraint_codes(min_length, max_length, include, exclude),
            method,
            data._labels.order_codes(order),
            None if top_k is None else integer("top_k", top_k),
        )
        if client is None:
            return Patterns(_core.mine(data._native, request.options(), call.limits), data)
        from zdd import _dask

        return Patterns(_dask.mine(client, data._native, request, call), data)
