"""Patterns as frames, arrays and matrices."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from zdd import _core
from zdd._arguments import LARGEST, optional_module
from zdd._dataset import Dataset
from zdd._export.names import tokens
from zdd._interruptible import interruptibly
from zdd._iteration import joined
from zdd._limits import Call, current_limits
from zdd._patterns import Patterns

# Small enough to stay in the processor's cache.
BATCH_SETS, BATCH_ITEMS = 4096, 1 << 16
# A set's offset, count and support, and an item's code.
SET_BYTES, ITEM_BYTES = 24, 4
# A row number as the engine gives it, and an index and a flag in each of two sparse layouts.
MATRIX_CELL_BYTES = 4 + 2 * (8 + 1)


class Arrays(NamedTuple):
    offsets: NDArray[np.int64]
    codes: NDArray[np.int32]
    """Positions in the dataset's `items`, ascending within a set."""
    counts: NDArray[np.int64]


def native_batches(
    sets: Patterns,
    call: Call,
    size: int = BATCH_SETS,
    items: int = BATCH_ITEMS,
    whole_timeout: bool = True,
) -> Iterator[_core.Batch]:
    """The timeout bounds the whole listing, or else each batch."""
    cursor = _core.Cursor(sets._native, call.limits)
    done = 0
    while batch := cursor.next_batch(size, items):
        done += len(batch)
        yield batch
        if whole_timeout:
            call.check(done / sets.size)


def columns_of(
    sets: Patterns, batch: _core.Batch, itemsets: Callable[[_core.SetList], Any]
) -> dict[str, Any]:
    """Uses up the batch."""
    counts = batch.take_counts().view(np.int64)
    more = sets._more_columns(batch.sets, counts)
    total = max(sets.data.total_weight, 1)
    # Past 2^53 a count is no float, and only Python's own division rounds once.
    supports = (
        counts / total
        if total < 2**53
        else np.array([count / total for count in counts.tolist()], float)
    )
    return {"support": supports, "itemsets": itemsets(batch.sets), "count": counts, **more}


def frozenset_bytes(length: int) -> int:
    """CPython's table has 8 slots inside the object, and grows fourfold when 3/5 full."""
    slots = 8
    while 5 * length >= 3 * (slots - 1):
        slots *= 4
    return 240 + (16 * slots if slots > 8 else 0)


def _require_room(sets: Patterns, call: Call, bytes_of: Callable[[int], int]) -> None:
    """Looks at the lengths only where the shortest and the longest possible would not settle it."""
    call.require_room(sets.size, sets.size * bytes_of(0))
    if not call.affords(sets.size * bytes_of(len(sets.data.items))):
        call.require_room(
            sets.size, sum(n * bytes_of(length) for length, n in sets.by_length().items())
        )


def _whole(sets: Patterns, item_bytes: int = ITEM_BYTES) -> _core.Batch:
    with Call("listing") as call:
        _require_room(sets, call, lambda length: SET_BYTES + item_bytes * length)
        return sets._native.to_batch(call.limits)


def to_pandas(sets: Patterns) -> Any:
    pd = optional_module("pandas", "pandas")
    with Call("listing") as call:
        _require_room(sets, call, frozenset_bytes)
        batches = native_batches(sets, call) if sets else [sets._native.to_batch(call.limits)]
        columns: dict[str, Any] = {}
        done = 0
        for batch in batches:
            part = columns_of(sets, batch, sets._labels.labeller.frozensets)
            columns = columns or {name: np.empty(sets.size, part[name].dtype) for name in part}
            first, done = done, done + len(part["count"])
            for name, cells in part.items():
                columns[name][first:done] = cells
    return data_frame(pd, columns)


def data_frame(pd: Any, columns: dict[str, Any]) -> Any:
    # Told the type, pandas does not look through the frozensets for dates or text. Told the index,
    # it does not align the columns.
    index = pd.RangeIndex(len(columns["count"]))
    return pd.DataFrame(
        {
            name: pd.Series(cells, index, dtype=object, copy=False)
            if cells.dtype == object
            else cells
            for name, cells in columns.items()
        },
        index,
        copy=False,
    )


def _arrays(batch: _core.Batch) -> Arrays:
    offsets, codes = batch.sets.take_arrays()
    return Arrays(offsets.view(np.int64), codes.view(np.int32), batch.take_counts().view(np.int64))


def to_arrays(sets: Patterns) -> Arrays:
    return _arrays(_whole(sets))


def batches(sets: Patterns, size: int) -> Iterator[Arrays]:
    call = Call()
    call.require_room(min(size, sets.size), min(size, sets.size) * SET_BYTES)
    listed = native_batches(sets, call, size, LARGEST, whole_timeout=False)
    return joined([_arrays(batch)] for batch in listed)


def arrow_lists(
    items: Sequence[Hashable], shares_text: bool = True
) -> Callable[[_core.SetList], Any]:
    """Turns sets into an Arrow column of lists. Labels of mixed or odd types become text."""
    pa = optional_module("pyarrow", "arrow")
    try:
        is_uniform = len(set(map(type, items))) == 1 and not isinstance(items[0], tuple)
        labels = pa.array(items) if is_uniform else None
    except (pa.ArrowException, OverflowError, UnicodeError):
        labels = None
    if labels is None:
        labels = pa.array(tokens(items, plain=".*"), pa.string())

    def lists(sets: _core.SetList) -> Any:
        if shares_text and pa.types.is_string(labels.type):
            # The dictionary travels with the table, so it has no item but those of the sets.
            used = sets.used_codes(len(items), current_limits())
            sets.recode(np.searchsorted(used, range(len(items))).tolist(), current_limits())
            offsets, codes = sets.take_arrays()
            dictionary = labels.take(pa.array(used, pa.int64()))
            values = pa.DictionaryArray.from_arrays(codes.view(np.int32), dictionary, safe=False)
        else:
            offsets, codes = sets.take_arrays()
            values = labels.take(codes)
        return pa.LargeListArray.from_arrays(offsets.view(np.int64), values)

    return lists


def to_arrow(sets: Patterns) -> Any:
    lists = arrow_lists(sets.data.items)
    return optional_module("pyarrow", "arrow").table(
        columns_of(sets, _whole(sets, 3 * ITEM_BYTES), lists)
    )


def to_polars(sets: Patterns) -> Any:
    pl = optional_module("polars", "polars")
    lists = arrow_lists(sets.data.items, shares_text=False)
    longest = max((len(str(item)) for item in sets.data.items), default=0)
    columns = columns_of(sets, _whole(sets, 6 * ITEM_BYTES + longest), lists)
    return pl.DataFrame(optional_module("pyarrow", "polars").table(columns))


def covers(sets: Patterns, data: Dataset) -> Any:
    sparse = optional_module("scipy.sparse", "scipy")
    rows = data._coded_as(sets._labels)._native
    with Call() as call:
        offsets, positions = _core.covering_rows(rows, _whole(sets).sets, call.limits).take_arrays()
        call.require_room(sets.size, sets.size * SET_BYTES + len(positions) * MATRIX_CELL_BYTES)

        def by_rows() -> Any:
            # SciPy keeps the width that it is given, and much of scikit-learn takes 32 bits only.
            index = np.int32 if max(len(positions), data.n_rows) < 2**31 else np.int64
            cells = (np.ones(len(positions), bool), positions.astype(index), offsets.astype(index))
            return sparse.csc_array(cells, shape=(data.n_rows, sets.size)).tocsr()

        return interruptibly(by_rows, len(positions))
