"""Parts of a dataset."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from zdd import _core
from zdd._dataset import Dataset, one_for_each_row
from zdd._labels import Items, Labels, as_itemset
from zdd._limits import Call, current_limits
from zdd._readers.table import Column

# A class, a position and an offset in several forms; and a code.
ROW_BYTES, ENTRY_BYTES = 32, 4


def drop(data: Dataset, items: Items) -> Dataset:
    dropped = set(as_itemset("items", items))
    rows = _core.SetList(*data._native.arrays())
    labels = Labels.adopt(rows, [None if item in dropped else item for item in data.items])
    return Dataset._assemble(rows, labels, data._native.weights() or None, data._row_ids)


def _take(data: Dataset, groups: Iterable[Any]) -> Iterator[Dataset]:
    """A dataset for each array of row positions. Rows keep their ids, or get those positions."""
    weights = np.array(data._native.weights(), np.uint64)
    for positions in groups:
        rows = data._native.rows_at(positions, current_limits())
        yield Dataset._assemble(
            rows,
            Labels.adopt(rows, data.items),
            weights[positions] if weights.size else None,
            positions if data._row_ids is None else data._ids_at(positions.tolist()),
        )


def subset(data: Dataset, mask: Iterable[bool]) -> Dataset:
    chosen = np.array(one_for_each_row("mask", mask, data.n_rows))
    if chosen.size and chosen.dtype != bool:
        raise TypeError("mask must have True or False for each row")
    with Call():
        return next(_take(data, [np.flatnonzero(chosen)]))


def split(data: Dataset, classes: Iterable[Hashable]) -> dict[Any, Dataset]:
    with Call() as call:
        column = Column.of_classes("classes", one_for_each_row("classes", classes, data.n_rows))
        positions = np.arange(data.n_rows, dtype=np.uint32)
        ends, rows = _core.group(
            [(column.codes, positions)], len(column.values), call.limits
        ).take_arrays()
        call.require_bytes(ROW_BYTES * data.n_rows + ENTRY_BYTES * len(data._native.arrays()[1]))
        parts = _take(data, (rows[first:last] for first, last in pairwise(ends.tolist())))
        return dict(zip(column.values, parts, strict=True))
