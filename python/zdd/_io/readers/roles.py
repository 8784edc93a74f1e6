"""Which columns give weights, row ids and items."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from zdd import _core
from zdd._basics.labels import Labels
from zdd._basics.limits import check, current_limits
from zdd._io.readers.numbers import to_number
from zdd._io.readers.options import Options, is_name
from zdd._io.readers.table import Codes, Column, Table
from zdd._io.rows import Rows

SUBJECTS = (
    "invoice|order|basket|transaction|receipt|member|customer|user|sample|patient|gene|probe|row"
)
# What a column of ids is called wherever it stands: `id`, `InvoiceNo`, `entrez_id`, `SampleID`.
ID_NAME = re.compile(
    rf"(?i:|unnamed: 0|index|t?id|id_ref|__index_level_0__|.*[ _.]id"
    rf"|(?:{SUBJECTS})[ _.]?(?:id|no\.?|nr|num|number|#))|.*[a-z]I[Dd]"
)
# Names that say so only of a first column.
FIRST_ID_NAME = re.compile(rf"{SUBJECTS}|name|no\.?|nr|#|row_0", re.IGNORECASE)
# A row and a code, and the code in its row.
ENTRY_BYTES = 12
# Fewer rows than this count upwards by chance.
FEWEST_NUMBERED = 4


def counts_rows(cells: list[Any]) -> bool:
    """Whether the cells are 0, 1, 2... or 1, 2, 3..."""
    if not cells or str(cells[0]) not in ("0", "1"):
        return False
    return all(str(cell) == str(number) for number, cell in enumerate(cells, int(cells[0])))


def names_ids(name: object, position: int) -> bool:
    text = str(name)
    return bool(ID_NAME.fullmatch(text) or (position == 0 and FIRST_ID_NAME.fullmatch(text)))


def _id_columns(table: Table, positions: list[int], quiet: bool) -> list[int]:
    """Those that never repeat and are named so, and a first one that counts the rows."""
    found = []
    for at in positions:
        is_named = names_ids(table.names[at], at)
        if not (is_named or at == 0) or not (column := table.load(at)).is_unique:
            continue
        if is_named:
            may_be_flags = all(to_number(value) in (0, 1) for value in column.values)
            if not may_be_flags or (at == 0 and ID_NAME.fullmatch(str(column.name))):
                found.append(at)
        elif table.n_rows >= FEWEST_NUMBERED and counts_rows(column.cells()):
            found.append(at)
            if not quiet:
                table.warn(
                    f"column {column.name!r} counts the rows, so it gives no items. If it is data, "
                    f"list it in columns=; if not, pass row_ids={column.name!r}"
                )
    return found


def weights_in(table: Table, column: Column) -> list[int]:
    """By the column's code."""
    weights = []
    for code, value in enumerate(column.listed_values()):
        number = to_number(value)
        if number is None or not number.is_integer() or number < 1:
            shown = "an empty cell" if value is None else repr(value)
            raise table.error(
                f"{shown} in column {column.name!r} is no weight: weights are positive whole numbers",
                column.first_row(code),
            )
        weights.append(int(value) if str(value).isdigit() else int(number))
    return weights


class Roles(NamedTuple):
    items: list[int]
    """The positions of the columns that give items."""
    weights: Any
    row_ids: Any
    own_ids: Any = None
    """Those that the rows have unless `row_ids` replaces them."""

    @classmethod
    def of(cls, table: Table, options: Options, quiet: bool = False) -> "Roles":
        """A column of row numbers or ids gives no items, unless `columns` asks for it."""
        weights, row_ids, taken = options.weights, options.row_ids, set()
        if is_name(weights):
            taken.add(at := table.position(weights))
            column = table.load(at)
            weights = list(map(weights_in(table, column).__getitem__, column.codes.tolist()))
        if is_name(row_ids):
            taken.add(at := table.position(row_ids))
            row_ids = table.load(at).cells()
        ignored = set(map(table.position, options.ignore or ()))
        if options.columns is not None:
            chosen = dict.fromkeys(map(table.position, options.columns))
            items = [at for at in chosen if at not in ignored]
        else:
            taken |= ignored
            items = [at for at in range(len(table.names)) if at not in taken]
            if len(table.names) > 1 and (ids := _id_columns(table, items, quiet)):
                items = [at for at in items if at not in ids]
                found = table.load(ids[0]).cells()
                if row_ids is None:
                    row_ids = found
                elif table.index is None:
                    return cls(items, weights, row_ids, found)
        return cls(items, weights, row_ids, table.index)

    def dataset(
        self, n_rows: int, entries: Iterable[tuple[Codes, Codes]], items: list[Any]
    ) -> Rows:
        """`entries` has pairs of arrays: rows, and positions in `items`."""
        pairs, n_entries = [], 0
        for pair in entries:
            pairs.append(pair)
            n_entries += len(pair[0])
            check(ENTRY_BYTES * n_entries)
        sets = _core.group(pairs, n_rows, current_limits())
        return Rows(sets, Labels.adopt(sets, items), *self[1:])
