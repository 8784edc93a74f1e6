"""Parts of a dataset."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from zdd import _core
from zdd._dataset import Dataset, one_for_each_row
from zdd._interruptible import interruptibly
from zdd._labels import Items, Labels, as_itemset
from zdd._limits import Call
from zdd._readers.table import Column

# A guess, which only chooses where the work runs.
ROW_CELLS = 16


def drop(data: Dataset, items: Items) -> Dataset:
    dropped = set(as_itemset("items", items))
    rows = _core.SetList(*data._native.arrays())
    labels = Labels.adopt(rows, [None if item in dropped else item for item in data.items])
    return Dataset._assemble(rows, labels, data._native.weights() or None, data._row_ids)


def _take(data: Dataset, groups: Iterable[Any]) -> list[Dataset]:
    """A dataset for each array of row positions. Rows keep their ids, or get those positions."""

    def parts() -> Iterator[Dataset]:
        offsets, codes = data._native.arrays()
        starts, lengths = offsets[:-1].astype(np.int64), np.diff(offsets).astype(np.int64)
        weights = np.array(data._native.weights(), np.uint64)
        for positions in groups:
            ends = np.cumsum(lengths[positions])
            entries = np.repeat(starts[positions] - ends + lengths[positions], lengths[positions])
            rows = _core.SetList(np.append(0, ends), codes[entries + np.arange(len(entries))])
            labels = Labels.adopt(rows, data.items)
            yield Dataset._assemble(
                rows,
                labels,
                weights[positions] if weights.size else None,
                positions if data._row_ids is None else data._ids_at(positions.tolist()),
            )

    return interruptibly(lambda: list(parts()), ROW_CELLS * data.n_rows)


def subset(data: Dataset, mask: Iterable[bool]) -> Dataset:
    chosen = np.array(one_for_each_row("mask", mask, data.n_rows))
    if chosen.size and chosen.dtype != bool:
        raise TypeError("mask must have True or False for each row")
    return _take(data, [np.flatnonzero(chosen)])[0]


def split(data: Dataset, classes: Iterable[Hashable]) -> dict[Any, Dataset]:
    with Call() as call:
        column = Column.of_classes("classes", one_for_each_row("classes", classes, data.n_rows))
        positions = np.arange(data.n_rows, dtype=np.uint32)
        ends, rows = _core.group(
            [(column.codes, positions)], len(column.values), call.limits
        ).take_arrays()
        parts = _take(data, (rows[first:last] for first, last in pairwise(ends.tolist())))
        return dict(zip(column.values, parts, strict=True))
