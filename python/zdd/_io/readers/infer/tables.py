"""A table's header, its columns of ids and its layout."""

import warnings
from collections import Counter
from typing import Any

from zdd._io.readers.checks import MISSING
from zdd._io.readers.delimited import Sample
from zdd._io.readers.infer import hints
from zdd._io.readers.infer.signs import (
    FEW,
    ID_NAME,
    MANY,
    MOST_TITLES,
    Cells,
    columns_of,
    counts_rows,
    filled,
    header_row,
    names_ids,
)
from zdd._io.readers.layouts import flag
from zdd._io.readers.options import Options
from zdd._io.readers.table import UNUSED, Table, listing, to_number


def titles(rows: Cells, options: Options) -> int:
    """How many rows stand above a table's header. A title fills one cell, or under half as many."""
    are_positions = all(str(name).isdecimal() for name in options.names)
    if not are_positions and (at := header_row(rows, options.names)) is not None:
        return at
    sizes = [len(filled(row)) for row in rows[: MOST_TITLES + 1]]
    full = (at for at, size in enumerate(sizes) if 2 * size > max(sizes))
    return next((at for at in full if not rows[at][0].startswith("# ")), 0)


def header_of(text: bytes, sample: Sample, options: Options) -> tuple[int, list[Any]]:
    """The rows above a table's data, and the names of its columns."""
    rows, header = sample.rows, options.header
    above = titles(rows, options) + 1 if header is None or header is True else int(header)
    body = rows[above:]
    used = {at for row in body for at, cell in enumerate(row) if cell}
    if not above:
        width = max(max(used, default=0) + 1, min(map(len, body), default=0))
        return 0, [str(at + 1) for at in range(width)]
    names = rows[min(above, len(rows)) - 1][:]
    has_one_more = len(names) in used and all(len(row) == len(names) + 1 for row in body)
    may_be_r = text.lstrip().startswith(b'"') or options.item is None
    if has_one_more and may_be_r and len({row[0] for row in body}) == len(body):
        names.insert(0, "")  # R writes no header cell above its row names
    while len(names) > 1 and not names[-1] and len(names) - 1 not in used:
        names.pop()
    return above, [name if name or at in used else UNUSED for at, name in enumerate(names)]


def _holds_ids(table: Table, at: int, cells: list[Any], options: Options) -> bool:
    """A column that never repeats and is named so, or a first one that counts the rows."""
    name, is_named = table.names[at], names_ids(table.names[at], at)
    is_outer = at in (0, len(table.names) - 1)
    if not (is_named or is_outer) or any(isinstance(cell, list) for cell in cells):
        return False
    is_unique, numbers = len(set(filled(cells))) == len(cells), list(map(to_number, cells))
    are_flags = set(numbers) <= {0, 1}
    if is_unique and is_named:
        return not are_flags or (at == 0 and bool(ID_NAME.fullmatch(str(name))))
    if at == 0 and len(cells) >= FEW and counts_rows(cells):
        cause = f"column {name!r} counts the rows, so it gives no items"
        table.warn(f"{cause}. If it is data, pass ignore=[]; if not, row_ids={name!r}")
        return True
    whole = [number for number in numbers if number and number % 1 == 0]
    is_evident = is_named or (is_unique and len(cells) >= (FEW if whole == sorted(whole) else MANY))
    if options.layout == "onehot" and not are_flags and len(whole) == len(cells) and is_evident:
        table.warn(
            f"column {name!r} is mined as an item, but may hold ids; if so, pass row_ids={name!r}"
        )
    return False


def with_ids(table: Table, columns: dict[int, list[Any]], options: Options) -> Options:
    """With any of these columns that hold ids."""
    if options.columns is None and options.ignore != [] and len(table.names) > 1:
        taken = set(map(table.position, (*options.names, *table.index_names)))
        free = [at for at in columns if at not in taken]
        if ids := [table.names[at] for at in free if _holds_ids(table, at, columns[at], options)]:
            ignore = [*(options.ignore or ()), *ids[options.row_ids is None :]]
            return options.unless_given(row_ids=ids[0])._replace(ignore=ignore)
    return options.unless_given(ignore=[])


def _item_columns(
    table: Table, rows: Cells, options: Options
) -> tuple[dict[int, list[Any]], Options]:
    """The cells of the columns that give items, and the options with those that hold ids."""
    columns = dict(enumerate(columns_of(rows, len(table.names))))
    options = with_ids(table, columns, options)
    taken = set(map(table.position, (*options._replace(columns=None).names, *table.index_names)))
    chosen = columns if options.columns is None else map(table.position, options.columns)
    return {
        at: columns[at] for at in chosen if at not in taken and table.names[at] != UNUSED
    }, options


def _is_flag(cell: Any) -> bool:
    number = flag(cell)
    return cell in MISSING or str(cell).startswith("#") or number in (0, 1) or number != number


def _are_flags(table: Table, columns: dict[int, list[Any]]) -> bool:
    """Whether the names are no flags and the cells are, but for spreadsheets' errors and a stray one."""
    if all(
        len(cells) >= FEW and to_number(cells[-1]) == sum(flag(c) or 0 for c in cells[:-1])
        for cells in columns.values()
    ):
        columns = {
            at: cells[:-1] for at, cells in columns.items()
        }  # totals, which are refused later
    uses = Counter(cell for column in columns.values() for cell in filled(column))
    odd = [cell for cell in uses if not _is_flag(cell)]
    is_stray = len(odd) == 1 and uses[odd[0]] == 1 and flag(odd[0]) is None and uses.total() > FEW
    has_names = not all(_is_flag(table.names[at]) for at in columns)
    return any(flag(cell) in (0, 1) for cell in uses) and (not odd or is_stray) and has_names


def is_one_hot(table: Table, rows: Cells, options: Options) -> bool:
    if not all(map(table.find, options.names)):
        return False
    rows = [row for row in rows if len(row) > 1 or len(table.names) == 1]
    if all(len(row) < len(table.names) for row in rows):
        return False
    with warnings.catch_warnings(action="ignore"):
        return _are_flags(table, _item_columns(table, rows, options)[0])


def for_table(table: Table, rows: Cells, options: Options) -> Options:
    """The layout, and any columns of ids, from a table's first rows."""
    if options.item is not None or options.layout == "long":
        if options.layout == "baskets" and options.item_sep is None:
            at = table.position(options.item)
            hint = hints.basket_cells([options.item], [row[at : at + 1] for row in rows]) or {}
            if (mark := hint.get("item_sep", ",")) != ",":
                raise table.error(
                    f"the items seem to be parted by {mark!r}; if so, pass item_sep={mark!r}"
                )
        return options.unless_given(item_sep="," if options.layout == "baskets" else None)
    columns, options = _item_columns(table, rows, options)
    lists = [
        table.names[at] for at in columns if any(isinstance(cell, list) for cell in columns[at])
    ]
    if lists and options.layout in (None, "baskets"):
        if len(lists) > 1:
            raise table.error(
                f"several columns hold lists; choose one of {listing(lists)} with item="
            )
        return options._replace(layout="baskets", columns=lists)
    if not (options.layout or options.bins or _are_flags(table, columns)):
        raise hints.unclear(table, rows)
    return options.unless_given(layout="table" if options.bins else "onehot")


def for_arff(table: Table, options: Options) -> Options:
    """It declares its attributes, so only the name of one for ids is left to go by."""
    kinds = zip(table.names, table.kinds or (), strict=True)
    ids = [name for name, kind in kinds if names_ids(name, -1) and not isinstance(kind, list)]
    is_open = options.layout == "arff" and options.columns is None and options.ignore != []
    if ids and is_open and ids[0] not in options.names:
        options = options.unless_given(row_ids=ids[0])
    return options.unless_given(missing=[], item_sep="," if options.layout == "baskets" else None)
