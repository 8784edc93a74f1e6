"""Patterns as frames and files."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Any

from zdd._arguments import choice, optional_module
from zdd._files import Destination, writing
from zdd._limits import Call
from zdd._sets import Batches

if TYPE_CHECKING:
    from zdd._patterns import Patterns

RANKED_SET_BYTES = 64


def _frozenset_bytes(length: int) -> int:
    """CPython keeps 4 items in the object, and then has a table that grows fourfold when 3/5 full."""
    slots = 8
    while 5 * length >= 3 * (slots - 1):
        slots *= 4
    return 240 + (16 * slots if slots > 8 else 0)


def to_pandas(sets: Patterns) -> Any:
    pd = optional_module("pandas", "pandas")
    import numpy as np

    with Call("listing") as call:
        call.require_room(
            sets.size, sum(n * _frozenset_bytes(k) for k, n in sets.by_length().items())
        )
        itemsets = np.empty(sets.size, object)
        counts = np.empty(sets.size, np.int64)
        done = 0
        for batch in Batches(sets._native, call.limits):
            part = slice(done, done + len(batch))
            itemsets[part] = np.fromiter(
                batch.frozensets(sets._labels.labeller), object, len(batch)
            )
            counts[part] = batch.counts()
            done = part.stop
            call.check(done / sets.size)
    supports = counts / max(sets._data.total_weight, 1)
    return pd.DataFrame({"support": supports, "itemsets": itemsets, "count": counts}, copy=False)


def fimi_names(items: Sequence[Hashable]) -> list[str]:
    """One token for each item. Text that could be misread is written as a JSON string."""
    texts = [str(item) for item in items]
    uses = Counter(texts)

    def token(item: Hashable, text: str) -> str:
        is_word = text.isprintable() and re.fullmatch(r'[^\s()"]+', text)
        if is_word and (uses[text] == 1 or not isinstance(item, str)):
            return text
        return json.dumps(text, ensure_ascii=not text.isprintable())

    return list(map(token, items, texts))


def write(sets: Patterns, path: Destination, format: str | None) -> None:
    choice("format", format or "fimi", {"fimi": None})
    names = [name.encode() for name in fimi_names(sets._labels.items)]
    least_bytes = sum(n * (2 * length + 4) for length, n in sets.by_length().items())
    with Call("writing") as call, writing(path, least_bytes) as file:
        sets._native.write_lines(file.write, names, " ", " (", ")\n", call.limits)
