"""Items for many baskets, with the rule behind each."""

import operator
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

lazy import numpy as np
lazy import pyarrow.parquet as parquet

from zdd import _core
from zdd._basics.extras import pd, pl
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits, one_call, require_room
from zdd._basics.per_row import RowIds
from zdd._basics.wording import counted
from zdd._io import tables
from zdd._io.files import Destination, format_of, writing
from zdd._io.lines import write_lines

FORMATS = ["csv", "jsonl", "parquet"]


class Recommendations:
    """The result of `Rules.recommend_all`. Iterating gives a list of items for each basket.

    Exports have a line for each item: basket (its row id), rank (from 1), item, and the confidence,
    lift and antecedent of the item's best rule.
    """

    def __init__(self, native: _core.Recommendations, labels: Labels, ids: RowIds) -> None:
        self._native, self._labels, self._ids = native, labels, ids

    def __len__(self) -> int:
        return len(self._native.items)

    def __iter__(self) -> Iterator[list[Any]]:
        offsets, codes = self._native.items.arrays()
        items = list(self._labels.decode(codes.tolist()))
        return (items[first:end] for first, end in pairwise(offsets.tolist()))

    def __getitem__(self, position: int) -> list[Any]:
        offsets, codes = self._native.items.arrays()
        at = range(len(self))[operator.index(position)]
        return list(self._labels.decode(codes[offsets[at] : offsets[at + 1]].tolist()))

    def __repr__(self) -> str:
        items = counted(self._native.items.n_entries, "item")
        return f"<Recommendations: {items} for {counted(len(self), 'basket')}>"

    def _columns(self) -> tuple[tables.Columns, list[Any]]:
        """With positions for the baskets and codes for the items; and the baskets' ids."""
        offsets, codes = self._native.items.arrays()
        offsets = offsets.view(np.int64)
        rows = np.repeat(np.arange(len(self), dtype=np.uint32), np.diff(offsets))
        require_room(len(rows), "recommendation", len(rows) * tables.frozenset_bytes(1))
        return {
            "basket": rows,
            "rank": np.arange(1, len(rows) + 1) - offsets[rows],
            "item": codes,
            "confidence": self._native.confidences(),
            "lift": self._native.lifts(),
            "antecedent": self._native.antecedents(),
        }, self._ids.at(list(range(len(self))))

    @one_call
    def to_pandas(self) -> Any:
        columns, ids = self._columns()
        for name, values in (("basket", ids), ("item", self._labels.items)):
            columns[name] = pd.Index(
                values, object if None in values else None, tupleize_cols=False
            ).take(columns[name])
        sets = self._labels.labeller.shared_frozensets(columns["antecedent"], current_limits())
        return pd.DataFrame(columns | {"antecedent": pd.Series(sets, dtype=object)}, copy=False)

    @one_call
    def to_arrow(self) -> Any:
        columns, ids = self._columns()
        for name, values in (("basket", ids), ("item", self._labels.items)):
            columns[name] = tables.arrow_labels(values).take(columns[name])
        return tables.arrow_tables(self._labels.items, shares_text=False)(columns)

    def to_polars(self) -> Any:
        return pl.DataFrame(self.to_arrow())

    @one_call
    def write(self, path: Destination, *, format: str | None = None) -> None:
        """As "csv", "jsonl" or "parquet". The default goes by the file's ending, or is CSV."""
        format = format_of(path, format, FORMATS, "csv")
        with writing(path) as file:
            if format == "parquet":
                parquet.write_table(self.to_arrow(), file)
                return
            columns, ids = self._columns()
            one_each = np.arange(len(columns["rank"]) + 1, dtype=np.uint64)
            items = self._labels.items
            for name, first in (("item", len(items)), ("basket", 2 * len(items))):
                columns[name] = _core.SetList(one_each, columns[name] + first)
            write_lines(format, [columns], items, tuple, file, (*items, *ids))
