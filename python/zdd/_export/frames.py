"""Patterns as frames and arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from zdd import _core
from zdd._arguments import optional_module
from zdd._limits import Call
from zdd._patterns import Patterns

# Small enough to stay in the processor's cache.
BATCH_SETS, BATCH_ITEMS = 2048, 1 << 16


def _batches(sets: Patterns, call: Call) -> Iterator[_core.Batch]:
    cursor = _core.Cursor(sets._native, call.limits)
    done = 0
    while batch := cursor.next_batch(BATCH_SETS, BATCH_ITEMS):
        yield batch
        done += len(batch)
        call.check(done / sets.size)


def _frozenset_bytes(length: int) -> int:
    """CPython keeps 4 items in the object, and then has a table that grows fourfold when 3/5 full."""
    slots = 8
    while 5 * length >= 3 * (slots - 1):
        slots *= 4
    return 240 + (16 * slots if slots > 8 else 0)


def to_pandas(sets: Patterns) -> Any:
    pd = optional_module("pandas", "pandas")
    with Call("listing") as call:
        call.require_room(sets.size, sets.size * _frozenset_bytes(0))
        call.require_room(
            sets.size, sum(n * _frozenset_bytes(k) for k, n in sets.by_length().items())
        )
        itemsets = np.empty(sets.size, object)
        counts = np.empty(sets.size, np.int64)
        done = 0
        for batch in _batches(sets, call):
            part = slice(done, done + len(batch))
            itemsets[part] = np.fromiter(
                batch.frozensets(sets._labels.labeller), object, len(batch)
            )
            counts[part] = batch.counts()
            done = part.stop
    supports = counts / max(sets._data.total_weight, 1)
    return pd.DataFrame({"support": supports, "itemsets": itemsets, "count": counts}, copy=False)
