"""Parts of a dataset."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from zdd import _core
from zdd._dataset import Dataset
from zdd._labels import Items, Labels
from zdd._limits import Call, current_limits
from zdd._readers.table import Column

# A class, a position and an offset in several forms; and a code.
ROW_BYTES, ENTRY_BYTES = 32, 4


def drop(data: Dataset, items: Items) -> Dataset:
    dropped = set(data._labels.exact_codes("items", items))
    rows = _core.SetList(*data._native.arrays())
    kept = [None if code in dropped else item for code, item in enumerate(data.items)]
    part = Dataset._assemble(
        rows, Labels.adopt(rows, kept), data._native.weights() or None, data._row_ids
    )
    part._came_without_ids = data._came_without_ids
    return part


def _take(data: Dataset, groups: Iterable[Any]) -> Iterator[Dataset]:
    """A dataset for each array of row positions. Rows keep their ids, or get those positions."""
    weights = np.array(data._native.weights(), np.uint64)
    ids = data._row_ids
    if isinstance(ids, range):
        ids = np.arange(ids.start, ids.stop, ids.step)
    for positions in groups:
        rows = data._native.rows_at(positions, current_limits())
        part = Dataset._assemble(
            rows,
            Labels.adopt(rows, data.items),
            weights[positions] if weights.size else None,
            positions
            if ids is None
            else data._ids_at(positions.tolist())
            if isinstance(ids, list)
            else ids[positions],
        )
        part._came_without_ids = ids is None or data._came_without_ids
        yield part


def subset(data: Dataset, mask: Iterable[bool]) -> Dataset:
    chosen = np.array(data._for_each_row("mask", mask))
    if chosen.size and chosen.dtype != bool:
        raise TypeError("mask must have True or False for each row")
    with Call():
        return next(_take(data, [np.flatnonzero(chosen)]))


def split(data: Dataset, classes: Iterable[Hashable]) -> dict[Any, Dataset]:
    with Call() as call:
        column = Column.of_classes("classes", data._for_each_row("classes", classes))
        positions = np.arange(data.n_rows, dtype=np.uint32)
        ends, rows = _core.group(
            [(column.codes, positions)], len(column.values), call.limits
        ).take_arrays()
        call.require_bytes(ROW_BYTES * data.n_rows + ENTRY_BYTES * len(data._native.arrays()[1]))
        parts = _take(data, (rows[first:last] for first, last in pairwise(ends.tolist())))
        return dict(zip(column.values, parts, strict=True))
