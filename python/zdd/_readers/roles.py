"""Which columns give weights, row ids and items."""

from typing import Any, NamedTuple

import numpy as np

from zdd import _core
from zdd._dataset import Dataset
from zdd._labels import Labels
from zdd._readers.numbers import to_number
from zdd._readers.options import Options, is_name
from zdd._readers.table import Codes, Column, Table

# What programs call the column of row numbers or ids that they add.
ID_NAMES = {"", "unnamed: 0", "index", "id", "tid", "__index_level_0__"}
# Fewer rows than this count upwards by chance.
FEWEST_NUMBERED = 4


def counts_rows(cells: list[Any]) -> bool:
    """Whether the cells are 0, 1, 2... or 1, 2, 3..."""
    if not cells or str(cells[0]) not in ("0", "1"):
        return False
    return all(str(cell) == str(number) for number, cell in enumerate(cells, int(cells[0])))


def _is_id_column(column: Column) -> bool:
    if not column.is_unique:
        return False
    named_so = str(column.name).casefold() in ID_NAMES
    return named_so or (len(column.codes) >= FEWEST_NUMBERED and counts_rows(column.cells()))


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

    @classmethod
    def of(cls, table: Table, options: Options) -> "Roles":
        """A first column of row numbers or ids gives no items, unless `columns` asks for it."""
        weights, row_ids, taken = options.weights, options.row_ids, set()
        if is_name(weights):
            taken.add(at := table.position(weights))
            column = table.load(at)
            weights = list(map(weights_in(table, column).__getitem__, column.codes.tolist()))
        if is_name(row_ids):
            taken.add(at := table.position(row_ids))
            row_ids = table.load(at).cells()
        if options.columns is not None:
            items = list(dict.fromkeys(map(table.position, options.columns)))
        else:
            if len(table.names) > 1 and 0 not in taken and _is_id_column(first := table.load(0)):
                taken.add(0)
                row_ids = first.cells() if row_ids is None else row_ids
            items = [at for at in range(len(table.names)) if at not in taken]
        return cls(items, weights, table.index if row_ids is None else row_ids)

    def dataset(self, n_rows: int, entries: list[tuple[Codes, Codes]], items: list[Any]) -> Dataset:
        """`entries` has pairs of arrays: rows, and positions in `items`."""
        rows, codes = (
            np.concatenate(
                [np.empty(0, np.uint32), *(pair[side] for pair in entries)],
                dtype=np.uint32,
                casting="unsafe",
            )
            for side in (0, 1)
        )
        sets = _core.group(rows, codes, n_rows)
        return Dataset._assemble(sets, Labels.adopt(sets, items), self.weights, self.row_ids)
