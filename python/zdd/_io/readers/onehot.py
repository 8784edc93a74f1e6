"""A column for each item. A positive cell is present; zero and missing are absent."""

from collections.abc import Hashable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

from zdd._basics.columns import as_list
from zdd._basics.errors import InputError
from zdd._basics.late import np
from zdd._io.readers import frames
from zdd._io.readers.numbers import to_number
from zdd._io.readers.options import Options
from zdd._io.readers.roles import FEWEST_NUMBERED, Roles, names_ids
from zdd._io.readers.table import Codes, Column, Table
from zdd._io.rows import Rows

WORDS = dict.fromkeys(["true", "t", "yes", "y", "x"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n"], 0.0
)
# Cells compared at one time.
CHUNK = 1 << 22
# With fewer rows than this, quantities all differ by chance.
FEWEST_DISTINCT = 20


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


def _may_be_ids(column: Column, position: int) -> bool:
    """Whether whole numbers are named as ids are, or never repeat as quantities would."""
    is_named = names_ids(column.name, position)
    if not (is_named or column.is_unique):
        return False
    found = [number for number in map(to_number, column.listed_values()) if number is not None]
    if (
        len(found) < len(column.values)
        or not all(map(float.is_integer, found))
        or set(found) <= {0, 1}
    ):
        return False
    if is_named and min(found) > 0:
        return True
    rises = len(found) >= FEWEST_NUMBERED and found == sorted(found)
    return column.is_unique and (rises or len(found) >= FEWEST_DISTINCT)


def _roles(table: Table, options: Options) -> Roles:
    """No column that may be ids becomes an item without a word."""
    roles = Roles.of(table, options)
    if options.columns is None:
        for at in roles.items:
            name = table.names[at]
            is_outer = at in (roles.items[0], roles.items[-1])
            if (is_outer or names_ids(name, at)) and _may_be_ids(table.load(at), at):
                table.warn(
                    f"column {name!r} is mined as an item, but may hold ids; if so, pass row_ids={name!r}"
                )
    return roles


def _named(table: Table, roles: Roles, items: Iterable[Hashable] | None) -> list[Any]:
    names = [table.names[at] for at in roles.items]
    if items is not None:
        given = as_list(items)
        if len(given) != len(names):
            raise ValueError(f"items has {len(given):,} names for {len(names):,} columns")
        names = given
    table.require_distinct(names)
    return names


def read(table: Table, options: Options) -> Rows:
    return _by_column(table, _roles(table, options), None)


def _by_column(table: Table, roles: Roles, items: Iterable[Hashable] | None) -> Rows:
    names = _named(table, roles, items)
    columns = (_present(table, table.load(at)).astype(np.uint32) for at in roles.items)
    entries = ((rows, np.full(len(rows), code, np.uint32)) for code, rows in enumerate(columns))
    return roles.dataset(table.n_rows, entries, names)


class Cells(NamedTuple):
    """The stored cells of a sparse matrix."""

    rows: Codes
    columns: Codes
    values: Any


def _matrix_entries(matrix: Any, table: Table, names: list[Any]) -> Iterator[tuple[Codes, Codes]]:
    def refuse(row: int, column: int) -> InputError:
        return table.error(f"the cell in column {names[column]!r} is negative", int(row))

    if hasattr(matrix, "tocsr"):
        stored = matrix.tocsr().tocoo()  # repeated cells add up
        matrix = Cells(stored.row, stored.col, stored.data)
    if isinstance(matrix, Cells):
        if (negative := np.flatnonzero(matrix.values < 0)).size:
            raise refuse(matrix.rows[negative[0]], matrix.columns[negative[0]])
        present = matrix.values > 0
        yield matrix.rows[present], matrix.columns[present]
        return
    flipped = matrix.flags.f_contiguous
    lines = matrix.T if flipped else matrix
    step = CHUNK // max(lines.shape[1], 1) + 1
    for start in range(0, len(lines), step):
        part = lines[start : start + step]
        if part.dtype.kind in "if" and (part < 0).any():
            raise refuse(*np.argwhere(matrix < 0)[0])
        line, cell = np.divmod(
            np.flatnonzero(part if part.dtype == bool else part > 0), max(lines.shape[1], 1)
        )
        line, cell = (line + start).astype(np.uint32), cell.astype(np.uint32)
        yield (cell, line) if flipped else (line, cell)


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


def _matrix_column(matrix: Any, at: int) -> Column:
    cells = matrix.tocsc()[:, [at]].toarray() if hasattr(matrix, "tocsc") else matrix[:, at]
    return Column.merged(at, np.arange(len(cells)), cells.ravel().tolist())


def from_any(cells: Any, options: Options, items: Iterable[Hashable] | None) -> Rows:
    if hasattr(cells, "columns"):
        frame = frames.wrap(cells)
        table = frames.table(frame)
        roles = _roles(table, options)
        if len(roles.items) < len(table.names):
            frame = frame[:, roles.items]
        if (matrix := _frame_as_matrix(frame) if roles.items else None) is None:
            return _by_column(table, roles, items)
    else:
        matrix = (
            cells
            if hasattr(cells, "tocsr")
            else np.asarray(np.ma.filled(np.ma.asanyarray(cells), 0))
        )
        if matrix.dtype.kind == "O":
            matrix = matrix.astype(float)
        if matrix.ndim != 2 or matrix.dtype.kind not in "biuf":
            raise TypeError(
                "from_onehot takes a data frame or a matrix of numbers; for baskets use zdd.Dataset"
            )
        if options.names_columns:
            raise TypeError("a matrix has no column names; give weights and row_ids as sequences")
        positions = list(range(matrix.shape[1]))
        table = Table("the matrix", positions, matrix.shape[0], partial(_matrix_column, matrix))
        roles = Roles(positions, options.weights, options.row_ids)
    names = _named(table, roles, items)
    return roles.dataset(table.n_rows, _matrix_entries(matrix, table, names), names)
