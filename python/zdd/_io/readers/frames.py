"""pandas, Polars and Arrow as a Table, through Narwhals."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

from zdd import _core
from zdd._basics.columns import as_list
from zdd._basics.labels import encode_cells, is_missing
from zdd._basics.late import np, nw, optional_module
from zdd._basics.limits import check, current_limits
from zdd._io.readers.table import Codes, Column, Table, cleaned

# Cells that are Python objects at one time.
CHUNK = 1 << 16
# A code, and its place in the rows that are made of it.
CELL_BYTES = 12


def wrap(frame: Any) -> nw.DataFrame[Any]:
    try:
        wrapped = nw.from_native(frame, pass_through=True)
    except nw.exceptions.DuplicateError as error:
        raise ValueError(f"the frame has two columns of one name. {error}") from None
    if isinstance(wrapped, nw.LazyFrame):
        wrapped = wrapped.collect()
    if not isinstance(wrapped, nw.DataFrame):
        raise TypeError(
            f"frame must be a pandas, Polars or Arrow table, not {type(frame).__name__}"
        )
    return wrapped


def _arrow_text(series: nw.Series[Any]) -> Any:
    """A column of text as a chunked array, if Arrow already holds it. Else None."""
    if series.dtype != nw.String or not len(series):
        return None
    native = series.to_native()
    if series.implementation.is_pyarrow():
        return native
    is_backed = (
        series.implementation.is_pandas() and getattr(native.dtype, "storage", "") == "pyarrow"
    )
    return native.array.__arrow_array__() if is_backed else None


def _dictionary_encoded(text: Any) -> tuple[Codes, list[Any]]:
    arrow = optional_module("pyarrow", "arrow")
    parts = text.dictionary_encode(null_encoding="encode").chunks
    codes = np.concatenate([part.indices.to_numpy().view(np.uint32) for part in parts])
    dictionary = parts[-1].dictionary
    del parts
    arrow.default_memory_pool().release_unused()  # or the hash table adds to the peak
    starts = range(0, len(dictionary), CHUNK)
    return codes, [value for at in starts for value in dictionary[at : at + CHUNK].to_pylist()]


def _encoded(name: Hashable, series: nw.Series[Any]) -> tuple[Codes, list[Any]]:
    """A code for each cell, and the values in order of first sight."""
    if (text := _arrow_text(series)) is not None:
        return _dictionary_encoded(text)
    chunks = (
        as_list(series[start : start + CHUNK].to_native()) for start in range(0, len(series), CHUNK)
    )
    try:
        sets, seen = encode_cells(chunks)
    except TypeError:
        raise TypeError(
            f"column {name!r} holds lists or other unhashable cells. "
            "If each is a basket, pass the column to zdd.Dataset"
        ) from None
    return sets.take_items(), seen


def _column(name: Hashable, series: nw.Series[Any], trim: bool) -> Column:
    check(CELL_BYTES * len(series))
    if series.dtype.is_integer() and not series.null_count():
        cells = series.to_numpy()
        if cells.dtype.kind in "iu":
            numbered, values = _core.factorize(
                cells.view(np.int64) if cells.itemsize == 8 else cells, current_limits()
            )
            return Column(name, numbered, values.astype(cells.dtype, copy=False))
    codes, seen = _encoded(name, series)
    if trim:
        return Column.merged(name, codes, [None if is_missing(v) else cleaned(v) for v in seen])
    return Column.merged(name, codes, [None if is_missing(v) or v == "" else v for v in seen])


def table(frame: nw.DataFrame[Any], source: str = "the frame", trim: bool = False) -> Table:
    """With `trim`, text is cleaned as it is in a file."""
    names = list(frame.columns)
    return Table(
        source,
        names,
        len(frame),
        lambda at: _column(names[at], frame.get_column(names[at]), trim),
        index=nw.maybe_get_index(frame),
    )
