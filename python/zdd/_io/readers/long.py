"""Order lines: one item of one basket on each."""

from typing import Any

from zdd import _core
from zdd._basics.labels import Labels
from zdd._basics.late import np
from zdd._basics.limits import current_limits
from zdd._io.readers.doubts import JOINED, ONE_ITEM_A_CELL, shown
from zdd._io.readers.options import Options, is_name
from zdd._io.readers.roles import weights_in
from zdd._io.readers.table import Column, Table, listing
from zdd._io.rows import Rows


def _baskets(table: Table, columns: list[Column]) -> Column:
    """One column of basket ids, which are tuples if several columns make them."""
    for column in columns:
        if (code := column.missing_code()) is not None:
            lines = np.count_nonzero(column.codes == code)
            raise table.error(
                f"the basket column {column.name!r} is empty here ({lines:,} in all); fill or drop those",
                column.first_row(code),
            )
    if len(columns) == 1:
        return columns[0]
    codes = columns[0].codes
    for column in columns[1:]:
        codes, keys = _core.factorize(
            codes.astype(np.int64) * len(column.values) + column.codes, current_limits()
        )
    some_line = np.empty(len(keys), np.intp)
    some_line[codes] = np.arange(len(codes))
    return Column(
        "basket", codes, list(zip(*(column.cells(some_line) for column in columns), strict=True))
    )


def _for_each_basket(table: Table, column: Column, baskets: Column, values: list[Any]) -> list[Any]:
    """`values` go by the codes of a column that must not change within a basket."""
    codes = np.empty(len(baskets.values), np.uint32)
    codes[baskets.codes[::-1]] = column.codes[::-1]
    if (differing := np.flatnonzero(codes[baskets.codes] != column.codes)).size:
        raise table.error(
            f"column {column.name!r} has two values for one basket", int(differing[0])
        )
    return list(map(values.__getitem__, codes.tolist()))


def _mind_joined_items(table: Table, items: Column) -> None:
    """Where each basket has one line, its cell may hold all the items."""
    for code, value in enumerate(items.values):
        if isinstance(value, str) and JOINED.search(value):
            cause = f"each basket has one line, so {shown(value)} may be a whole basket in one cell"
            return table.warn(f"{cause}. {ONE_ITEM_A_CELL}", items.first_row(code))
    return None


def read(table: Table, options: Options) -> Rows:
    names = list(options.basket) if isinstance(options.basket, list | tuple) else [options.basket]
    if options.item is None or not names or None in names:
        raise table.error(
            f"order lines need both basket= and item=; the columns are {listing(table.names)}"
        )
    positions, item_position = list(map(table.position, names)), table.position(options.item)
    if item_position in positions:
        raise ValueError(
            f"basket and item must be different columns, but both have {options.item!r}"
        )
    baskets = _baskets(table, list(map(table.load_values, positions)))
    weights, row_ids = options.weights, options.row_ids
    if is_name(weights):
        column = table.load(table.position(weights))
        weights = _for_each_basket(table, column, baskets, weights_in(table, column))
    if is_name(row_ids):
        column = table.load(table.position(row_ids))
        row_ids = _for_each_basket(table, column, baskets, column.listed_values())
    items = table.load_values(item_position)
    if baskets.is_unique:
        _mind_joined_items(table, items)
    rows = _core.group([(baskets.codes, items.codes)], len(baskets.values), current_limits())
    labels = Labels.adopt(rows, items.listed_values())
    return Rows(rows, labels, weights, row_ids, baskets.values)
