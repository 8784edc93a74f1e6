"""Batches of columns as frames, matrices and files. A column of sets is a _core.SetList."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import IO, Any

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.parquet as parquet

from zdd import _core
from zdd._basics.extras import pd, sparse
from zdd._basics.limits import current_limits
from zdd._io.lines import write_lines
from zdd._io.names import tokens

Columns = dict[str, Any]


def with_sets_as(convert: Callable[[_core.SetList], Any], columns: Columns) -> Columns:
    return {name: convert(c) if isinstance(c, _core.SetList) else c for name, c in columns.items()}


def frozenset_bytes(length: int) -> int:
    """CPython's table has 8 slots inside the object, and grows fourfold when 3/5 full."""
    slots = 8
    while 5 * length >= 3 * (slots - 1):
        slots *= 4
    return 240 + (16 * slots if slots > 8 else 0)


def to_pandas(batches: Iterable[Columns], size: int) -> Any:
    """Of `size` rows in all. The columns are arrays."""
    index, whole, done = pd.RangeIndex(size), {}, 0
    for batch in batches:
        first, done = done, done + len(next(iter(batch.values())))
        if done - first == size:
            whole = batch
            continue
        whole = whole or {name: np.empty(size, cells.dtype) for name, cells in batch.items()}
        for name, cells in batch.items():
            whole[name][first:done] = cells
    # Told the type, pandas does not look through the frozensets for dates or text. Told the index,
    # it does not align the columns.
    for name, cells in whole.items():
        if cells.dtype == object:
            whole[name] = pd.Series(cells, index, dtype=object, copy=False)
    return pd.DataFrame(whole, index, copy=False)


def arrow_labels(items: Sequence[Hashable]) -> Any:
    """Those of mixed or odd types become text."""
    try:
        is_uniform = len(set(map(type, items))) == 1 and not isinstance(items[0], tuple)
        labels = pa.array(items) if is_uniform else None
    except pa.ArrowException, OverflowError, UnicodeError:
        labels = None
    return pa.array(tokens(items, plain=".*"), pa.string()) if labels is None else labels


def arrow_tables(items: Sequence[Hashable], shares_text: bool) -> Callable[[Columns], Any]:
    """Makes tables in which sets are lists."""
    labels = arrow_labels(items)

    def lists(sets: _core.SetList) -> Any:
        if shares_text and pa.types.is_string(labels.type):
            # The dictionary travels with the table, so it has no item but those of the sets.
            used = sets.renumber(len(items), current_limits())
            offsets, codes = sets.take_arrays()
            dictionary = labels.take(pa.array(used, pa.int64()))
            values = pa.DictionaryArray.from_arrays(codes.view(np.int32), dictionary, safe=False)
        else:
            offsets, codes = sets.take_arrays()
            values = labels.take(codes)
        return pa.LargeListArray.from_arrays(offsets.view(np.int64), values)

    return lambda columns: pa.table(with_sets_as(lists, columns))


def to_matrix(covers: _core.SetList, n_rows: int) -> Any:
    """A sparse matrix with a column for each set of rows."""
    shape = (n_rows, len(covers))
    offsets, rows = covers.take_arrays()
    columns = np.repeat(np.arange(shape[1], dtype=np.uint32), np.diff(offsets).astype(np.int64))
    offsets, columns = _core.group([(rows, columns)], n_rows, current_limits()).take_arrays()
    # SciPy keeps the width that it is given, and much of scikit-learn takes 32 bits only.
    index = np.int32 if max(len(rows), *shape) < 2**31 else np.int64
    cells = np.ones(len(rows), bool), columns.astype(index), offsets.astype(index)
    return sparse.csr_array(cells, shape=shape)


def write(
    format: str,
    batches: Iterable[Columns],
    items: Sequence[Hashable],
    used: Callable[[], Iterable[int]],
    file: IO[bytes],
) -> None:
    """There must be a batch, which may be empty. `used` gives the codes that they will have."""
    if format != "parquet":
        return write_lines(format, batches, items, used, file)
    tables = map(arrow_tables(items, shares_text=False), batches)
    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)
