"""A table of categories: each cell gives the item "column=value"."""

from collections.abc import Collection, Mapping
from typing import Any

from zdd._basics.intervals import even_cuts, intervals
from zdd._basics.late import np
from zdd._basics.limits import check
from zdd._io.readers.numbers import decimal_mark, to_number
from zdd._io.readers.options import Options
from zdd._io.readers.roles import ENTRY_BYTES, Roles
from zdd._io.readers.table import Codes, Column, Table, listing
from zdd._io.rows import Rows

# A column with fractions and more values than this is a measurement, not a category.
MOST_FRACTIONS = 20


def _text(value: Any) -> str:
    """Missing cells turn a frame's whole numbers into floats."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _as_numbers(table: Table, column: Column, given: str | None) -> list[float] | None:
    values = column.listed_values()
    if any(
        isinstance(value, bool) or (to_number(value) is None and to_number(value, ",") is None)
        for value in values
    ):
        return None
    decimal = decimal_mark(table, [column], given)
    parsed = [number for value in values if (number := to_number(value, decimal)) is not None]
    return parsed if len(parsed) == len(values) else None


def _binned(column: Column, numbers: list[float], bins: int) -> tuple[Codes, list[Any]]:
    """Each row's interval, and the intervals' items. A missing cell gets the item None."""
    cells = np.array(numbers)[column.codes]
    cuts = even_cuts(cells, bins)
    items: list[Any] = list(intervals(column.name, cuts)) if cuts else [None]
    codes = np.searchsorted(cuts, cells)
    return np.where(np.isnan(cells), len(items), codes), [*items, None]


def read(
    table: Table,
    options: Options,
    flags: Mapping[Any, Codes] | None = None,
    numeric: Collection[Any] = (),
    bare: bool = False,
) -> Rows:
    """`flags` has the rows of the columns that are one item each. `numeric` ones are declared
    numbers. With `bare` a cell is its own item, as in padded baskets."""
    roles = Roles.of(table, options)
    table.require_distinct(table.names[at] for at in roles.items)
    entries: list[tuple[Codes, Codes]] = []
    items: list[Any] = []
    refused = []
    n_entries = 0
    for at in roles.items:
        check(ENTRY_BYTES * n_entries)
        if flags and (present := flags.get(table.names[at])) is not None:
            entries.append((present, np.full(len(present), len(items), np.uint32)))
            items.append(table.names[at])
            continue
        column = table.load_values(at)
        codes, values = column.codes, column.listed_values()
        may_be_measured = not bare and len(values) > (options.bins or MOST_FRACTIONS)
        numbers = (
            _as_numbers(table, column, options.decimal)
            if may_be_measured or column.name in numeric
            else None
        )
        if numbers is not None and options.bins:
            codes, labels = _binned(column, numbers, options.bins)
        elif numbers is not None and (column.name in numeric or any(n % 1 > 0 for n in numbers)):
            refused.append(column.name)
            continue
        elif bare:
            labels = values
        else:
            labels = [
                None if value is None else f"{column.name}={_text(value)}" for value in values
            ]
        rows = np.flatnonzero(np.array([label is not None for label in labels], bool)[codes])
        entries.append((rows.astype(np.uint32), (codes[rows] + len(items)).astype(np.uint32)))
        items += labels
        n_entries += len(rows)
    if refused:
        raise table.error(
            f"the columns {listing(refused)} are numeric. Pass bins=3 to cut them into intervals, "
            "or choose other columns with columns=; zdd.Discretizer has more ways to cut them"
        )
    return roles.dataset(table.n_rows, entries, items)
