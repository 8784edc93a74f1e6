"""What is in memory already: frames, one-hot matrices and tables of numbers."""

import math
import re
from collections.abc import Iterator
from typing import Any

lazy import numpy as np

from zdd._basics.columns import as_list
from zdd._io.readers import frames, infer, layouts
from zdd._io.readers.options import Options
from zdd._io.readers.table import Table
from zdd._io.rows import Matrix, Rows

# Cells compared at one time.
CHUNK = 1 << 22


def _inferred(frame: Any, options: Options) -> tuple[Table, Options]:
    """Only columns that may hold ids are looked at, and whole only if their start has no repeat."""
    table = frames.of_frame(frame)
    table.given = options.given()
    if (
        options.layout == "long"
        or type(frame).__name__ not in ("DataFrame", "Table")
        or hasattr(type(frame), "npartitions")
    ):
        return table, options
    last = len(table.names) - 1
    doubtful = {}
    for at, name in enumerate(table.names):
        if at in (0, last) or infer.names_ids(name, at):
            first = as_list(getattr(frame[name], "iloc", frame[name])[: infer.SAMPLE_ROWS])
            never_repeats = len(set(map(repr, first))) == len(first)
            if infer.names_ids(name, at) or len(set(map(repr, first[:3]))) > 2:
                doubtful[at] = as_list(frame[name]) if never_repeats else first
    return table, infer.with_ids(table, doubtful, options)


def from_frame(frame: Any, options: Options) -> Rows:
    return layouts.read(*_inferred(frame, options), trims=options.layout == "table")


def _entries(matrix: Any, table: Table) -> Iterator[layouts.Entries]:
    """Of a matrix, or of the rows, columns and values of its stored cells."""
    if hasattr(matrix, "tocsr"):
        stored = matrix.tocsr().tocoo()  # repeated cells add up
        matrix = stored.row, stored.col, stored.data
    if isinstance(matrix, tuple):
        parts: Any = [matrix]
    else:
        flipped = matrix.flags.f_contiguous
        lines = matrix.T if flipped else matrix
        width = max(lines.shape[1], 1)

        def stored_in(start: int) -> tuple[Any, ...]:
            part = lines[start : start + CHUNK // width + 1].ravel()
            places = np.flatnonzero(part if part.dtype == bool else part != 0)
            line, cell = np.divmod(places.astype(np.uint32), np.uint32(width))
            return *((cell, line + start) if flipped else (line + start, cell)), part[places]

        parts = map(stored_in, range(0, len(lines), CHUNK // width + 1))
    for rows, columns, values in parts:
        if (negative := np.flatnonzero(values < 0)).size:
            raise table.error(
                f"the cell in column {table.names[columns[negative[0]]]!r} is negative",
                int(rows[negative[0]]),
            )
        present = values > 0
        yield (rows, columns) if present.all() else (rows[present], columns[present])


def _as_matrix(frame: Any) -> Any:
    """A pandas frame's cells all at once, where that takes no more memory than the frame. Else None."""
    if hasattr(frame, "sparse") and not any(kind.fill_value > 0 for kind in set(frame.dtypes)):
        arrays = [column.array for _, column in frame.items()]
        rows = [array.sp_index.to_int_index().indices for array in arrays]
        columns = np.repeat(np.arange(len(rows), dtype=np.uint32), list(map(len, rows)))
        return np.concatenate(rows), columns, np.concatenate([array.sp_values for array in arrays])
    [kind, *others] = set(frame.dtypes)
    return (
        frame.to_numpy()
        if not others and isinstance(kind, np.dtype) and kind.kind in "biuf"
        else None
    )


def from_onehot(cells: Any, options: Options, items: list[Any] | None) -> Rows:
    own_ids = None
    if hasattr(cells, "columns"):
        table, options = _inferred(cells, options)
        is_whole = (
            hasattr(cells, "iloc")
            and hasattr(cells, "to_numpy")
            and table.names
            and not options.names
        )
        if (matrix := _as_matrix(cells) if is_whole else None) is None:
            return layouts.by_columns(table, options, False, items)
        own_ids = table.index
    else:
        matrix = (
            cells
            if hasattr(cells, "tocsr")
            else np.asarray(np.ma.filled(np.ma.asanyarray(cells), 0))
        )
        matrix = cells = matrix.astype(float) if matrix.dtype.kind == "O" else matrix
        if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
            raise TypeError(
                "from_onehot takes a data frame or a matrix of numbers; for baskets use zdd.Dataset"
            )
        if options.names:
            raise TypeError(
                "a matrix has no column names; give weights, row_ids and classes as sequences"
            )
        table = Table("the matrix", range(matrix.shape[1]))
    if items is not None and len(items) != len(table.names):
        raise ValueError(f"items has {len(items):,} names for {len(table.names):,} columns")
    table.names = table.names if items is None else items
    table.require_distinct(table.names)
    sets, labels = layouts.assembled(cells.shape[0], _entries(matrix, table), table.names)
    return Rows(sets, labels, options.weights, options.row_ids, options.classes, own_ids)


def as_matrix(x: Any) -> tuple[Matrix, bool]:
    """Any table of numbers, and whether its columns have names. A masked cell is missing."""
    named = x if isinstance(x, Matrix) else None
    if hasattr(x, "columns") and not named:
        table = frames.of_frame(x)
        kinds = x.dtypes if hasattr(x, "dtypes") else x.schema.types
        for name, kind in zip(table.names, kinds, strict=True):
            if not re.match(r"(?i)(sparse\[)?(u?int\d|float|double|halffloat|decimal)", str(kind)):
                raise TypeError(f"X must be numbers, but column {name!r} is {kind}")
        if hasattr(x, "iloc"):
            named = Matrix(x.to_numpy(float, na_value=math.nan), table.names, table.index)
        else:
            named = Matrix(
                np.array([np.asarray(x[name], float) for name in table.names]).T, table.names
            )
    try:
        values = np.asarray(
            np.ma.filled(np.ma.asanyarray(named.values if named else x, np.float64), np.nan)
        )
    except (TypeError, ValueError) as error:
        raise TypeError(f"X must be a table of numbers: {error}") from None
    if values.ndim != 2:
        raise ValueError(f"X must have a row for each sample, but its shape is {values.shape}")
    return (named or Matrix(None, list(range(values.shape[1]))))._replace(values=values), bool(
        named
    )
