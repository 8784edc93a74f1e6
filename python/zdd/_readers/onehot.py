"""A column for each item. A positive cell is present; zero and missing are absent."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from zdd._dataset import Dataset
from zdd._errors import InputError
from zdd._readers.numbers import to_number
from zdd._readers.options import Options
from zdd._readers.roles import Roles
from zdd._readers.table import Codes, Column, Table

WORDS = dict.fromkeys(["true", "t", "yes", "y", "x"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n"], 0.0
)
# Cells compared at one time.
CHUNK = 1 << 22


def quantity(value: Any) -> float | None:
    """NaN for a missing cell, and None for one that is no quantity."""
    if isinstance(value, str):
        return WORDS.get(value.strip().casefold(), to_number(value, "," if "," in value else "."))
    return to_number(value)


def is_flag(value: Any) -> bool:
    number = quantity(value)
    return number is not None and (number in (0, 1) or np.isnan(number))


def _present(table: Table, column: Column) -> Codes:
    quantities = list(map(quantity, column.listed_values()))
    for code, number in enumerate(quantities):
        if number is None or number < 0:
            advice = (
                "negative"
                if number
                else "not a number, TRUE/FALSE or yes/no; name a column of ids with row_ids="
            )
            raise table.error(
                f"{column.values[code]!r} in column {column.name!r} is {advice}",
                column.first_row(code),
            )
    return np.flatnonzero((np.array(quantities, float) > 0)[column.codes])


def _named(table: Table, roles: Roles, items: Iterable[Hashable] | None) -> list[Any]:
    names = [table.names[at] for at in roles.items]
    if items is not None:
        given = items.tolist() if hasattr(items, "tolist") else list(items)
        if len(given) != len(names):
            raise ValueError(f"items has {len(given):,} names for {len(names):,} columns")
        names = given
    table.require_distinct(names)
    return names


def read(table: Table, options: Options, items: Iterable[Hashable] | None = None) -> Dataset:
    roles = Roles.of(table, options)
    names = _named(table, roles, items)
    entries: list[tuple[Codes, Codes]] = []
    for code, at in enumerate(roles.items):
        rows = _present(table, table.load(at)).astype(np.uint32)
        entries.append((rows, np.full(len(rows), code, np.uint32)))
    return roles.dataset(table.n_rows, entries, names)


class Cells(NamedTuple):
    """The stored cells of a sparse matrix."""

    rows: Codes
    columns: Codes
    values: Any


def _matrix_entries(matrix: Any, table: Table, names: list[Any]) -> list[tuple[Codes, Codes]]:
    def refuse(row: int, column: int) -> InputError:
        return table.error(f"the cell in column {names[column]!r} is negative", int(row))

    if hasattr(matrix, "tocsr"):
        stored = matrix.tocsr().tocoo()  # repeated cells add up
        matrix = Cells(stored.row, stored.col, stored.data)
    if isinstance(matrix, Cells):
        if (negative := np.flatnonzero(matrix.values < 0)).size:
            raise refuse(matrix.rows[negative[0]], matrix.columns[negative[0]])
        present = matrix.values > 0
        return [(matrix.rows[present], matrix.columns[present])]
    flipped = matrix.flags.f_contiguous
    lines = matrix.T if flipped else matrix
    step = CHUNK // max(lines.shape[1], 1) + 1
    entries: list[tuple[Codes, Codes]] = []
    for start in range(0, len(lines), step):
        part = lines[start : start + step]
        if part.dtype.kind in "if" and (part < 0).any():
            raise refuse(*np.argwhere(matrix < 0)[0])
        line, cell = np.divmod(
            np.flatnonzero(part if part.dtype == bool else part > 0), max(lines.shape[1], 1)
        )
        line, cell = (line + start).astype(np.uint32), cell.astype(np.uint32)
        entries.append((cell, line) if flipped else (line, cell))
    return entries


def _frame_as_matrix(frame: Any) -> Any:
    """Its cells all at once, where that takes no more memory than the frame. Else None."""
    native = frame.to_native()
    if hasattr(native, "sparse") and not any(kind.fill_value > 0 for kind in set(native.dtypes)):
        arrays = [column.array for _, column in native.items()]
        rows = [array.sp_index.to_int_index().indices for array in arrays]
        columns = np.repeat(np.arange(len(rows), dtype=np.uint32), list(map(len, rows)))
        return Cells(
            np.concatenate(rows), columns, np.concatenate([array.sp_values for array in arrays])
        )
    kinds = set(native.dtypes if hasattr(native, "dtypes") else native.schema.types)
    first = frame.get_column(frame.columns[0]).dtype
    if len(kinds) == 1 and (first.is_numeric() or first.is_boolean()):
        cells = frame.to_numpy()
        return cells if cells.dtype.kind in "biuf" else None
    return None


def from_any(cells: Any, options: Options, items: Iterable[Hashable] | None) -> Dataset:
    if hasattr(cells, "columns"):
        from zdd._readers import frames

        frame = frames.wrap(cells)
        table = frames.table(frame)
        roles = Roles.of(table, options)
        if len(roles.items) < len(table.names):
            frame = frame[:, roles.items]
        if (matrix := _frame_as_matrix(frame) if roles.items else None) is None:
            return read(table, options, items)
    else:
        matrix = cells if hasattr(cells, "tocsr") else np.asarray(cells)
        if matrix.dtype.kind == "O":
            matrix = matrix.astype(float)
        if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
            raise TypeError(
                "from_onehot takes a data frame or a matrix of numbers; for baskets use zdd.Dataset"
            )
        if options.names_columns:
            raise TypeError("a matrix has no column names; give weights and row_ids as sequences")
        table = Table("the matrix", list(range(matrix.shape[1])), matrix.shape[0], NotImplemented)
        roles = Roles(table.names, options.weights, options.row_ids)
    names = _named(table, roles, items)
    return roles.dataset(table.n_rows, _matrix_entries(matrix, table, names), names)
