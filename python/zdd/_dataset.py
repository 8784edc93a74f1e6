"""Rows of items."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from zdd import _core
from zdd._arguments import integer, real
from zdd._interruptible import interruptibly
from zdd._labels import Baskets, Items, Labels, as_itemset, encode
from zdd._limits import Call, current_limits
from zdd._per_row import as_list, is_series, one_for_each_row
from zdd._savable import Savable
from zdd._weighted import WeightedFamily
from zdd._wording import counted

if TYPE_CHECKING:
    from zdd._describe import Description


def _kept_ids(row_ids: Any, n_rows: int, own_ids: Any) -> Any:
    """A range or an array of whole numbers stays one: as objects they would outweigh the rows."""
    if row_ids is None:
        return None if own_ids is None else _kept_ids(own_ids, n_rows, None)
    if type(row_ids).__name__ == "RangeIndex":
        row_ids = range(row_ids.start, row_ids.stop, row_ids.step)
    if isinstance(row_ids, range) and len(row_ids) == n_rows:
        return row_ids
    if (
        type(row_ids).__name__ == "ndarray"
        and row_ids.dtype.kind in "iu"
        and row_ids.shape == (n_rows,)
    ):
        return row_ids.copy()
    return one_for_each_row("row_ids", row_ids, n_rows, own_ids)


class Dataset(Savable):
    """Immutable rows, each a set of items with a positive whole weight.

    `baskets` is an iterable of iterables and is read once, or a mapping from row id to basket. An
    item is any hashable value. A repeated item counts once; None and NaN are no item. Wherever a call
    takes a value for each row, a mapping or a pandas Series is matched by row id.
    """

    _native: _core.Dataset
    _labels: Labels
    _row_ids: Any
    _came_without_ids = False
    """Whether its ids are only positions in the data that it is a part of."""

    def __init__(
        self,
        baskets: Baskets | Mapping[Any, Items],
        *,
        weights: Iterable[int] | None = None,
        row_ids: Iterable[Hashable] | None = None,
    ) -> None:
        own_ids: Any = None
        if isinstance(baskets, Mapping):
            own_ids, baskets = list(baskets), baskets.values()
        elif is_series(baskets):
            own_ids = getattr(baskets, "index", None)
        with Call():
            vars(self).update(vars(self._assemble(*encode(baskets), weights, row_ids, own_ids)))

    @staticmethod
    def from_long(
        frame: Any, *, basket: Any, item: Hashable, weights: Any = None, row_ids: Any = None
    ) -> Dataset:
        """From order lines in a pandas, Polars or Arrow table.

        `basket` is a column or a list of them, and gives the row ids. Baskets come in order of first
        sight. `weights` and `row_ids` are each a column, or a sequence with a value for each basket.
        """
        from zdd._readers import frames, long
        from zdd._readers.options import Options

        options = Options("long", basket, item, weights=weights, row_ids=row_ids).checked()
        table = frames.table(frames.wrap(frame))
        return interruptibly(partial(long.read, table, options), 2 * table.n_rows)

    @staticmethod
    def from_onehot(
        matrix_or_frame: Any,
        *,
        items: Items | None = None,
        weights: Any = None,
        row_ids: Any = None,
    ) -> Dataset:
        """From a column for each item: an array, a SciPy sparse matrix or a data frame.

        A positive cell is present; zero and NaN are absent. `items` names the columns.
        """
        from zdd._readers import onehot
        from zdd._readers.options import Options

        names = None if items is None else as_itemset("items", items)
        options = Options(weights=weights, row_ids=row_ids).checked()
        return interruptibly(
            partial(onehot.from_any, matrix_or_frame, options, names),
            math.prod(getattr(matrix_or_frame, "shape", ())),
        )

    @staticmethod
    def from_table(
        frame: Any,
        *,
        columns: Items | None = None,
        bins: int | None = None,
        weights: Any = None,
        row_ids: Any = None,
    ) -> Dataset:
        """From a data frame of categories. Each cell gives the item "column=value".

        `bins` cuts numeric columns into that many quantiles.
        """
        from zdd._readers import categorical, frames
        from zdd._readers.options import Options

        options = Options("table", columns=columns, weights=weights, row_ids=row_ids, bins=bins)
        table = frames.table(frames.wrap(frame), trim=True)
        return interruptibly(
            partial(categorical.read, table, options.checked()), table.n_rows * len(table.names)
        )

    @classmethod
    def _assemble(
        cls,
        rows: _core.SetList,
        labels: Labels,
        weights: Iterable[Any] | None,
        row_ids: Iterable[Hashable] | None,
        own_ids: Any = None,
    ) -> Self:
        """Takes over `rows`, in which every label occurs. `row_ids` replace the source's `own_ids`."""
        if hasattr(own_ids, "is_"):  # a column of the very frame is in order, whatever the ids are
            weights, row_ids = (
                as_list(values) if is_series(values) and own_ids.is_(values.index) else values  # type: ignore[union-attr]
                for values in (weights, row_ids)
            )
        ids = _kept_ids(row_ids, len(rows), own_ids)
        checked = []
        if weights is not None:
            checked = one_for_each_row("weights", weights, len(rows), ids, own_ids)
            if set(map(type, checked)) != {int} or not 0 < min(checked) <= max(checked) < 2**63:
                checked = [integer(f"weights[{row}]", w, 1) for row, w in enumerate(checked)]
        return cls._wrap(_core.Dataset(rows, checked, current_limits()), labels, ids)

    @classmethod
    def _wrap(
        cls, native: _core.Dataset, labels: Labels, row_ids: Sequence[Hashable] | None = None
    ) -> Self:
        data = cls.__new__(cls)
        data._native, data._labels, data._row_ids = native, labels, row_ids
        return data

    def _coded_as(self, labels: Labels) -> Dataset:
        """The same rows in another dataset's codes, without the items that it lacks."""
        if labels is self._labels:
            return self
        rows = _core.SetList(*self._native.arrays())
        rows.recode(
            [labels.code_of.get(item, _core.MISSING) for item in self.items], current_limits()
        )
        return self._assemble(rows, labels, self._native.weights() or None, None)

    @property
    def n_rows(self) -> int:
        return self._native.n_rows

    @property
    def total_weight(self) -> int:
        return self._native.total_weight

    @property
    def items(self) -> tuple[Any, ...]:
        """The items that occur, in item order."""
        return self._labels.items

    def __len__(self) -> int:
        return self.n_rows

    def __iter__(self) -> Iterator[frozenset[Any]]:
        for row in range(self.n_rows):
            yield frozenset(self._labels.decode(self._native.row(row)))

    def __repr__(self) -> str:
        return f"<Dataset: {counted(self.n_rows, 'row')}, {counted(len(self.items), 'item')}>"

    def count(self, items: Items) -> int:
        """The total weight of the rows that hold all of `items`."""
        return self._native.count(self._labels.basket_codes("items", items))

    def support(self, items: Items) -> float:
        """`count(items) / total_weight`, and 0 where there are no rows."""
        return self.count(items) / max(self.total_weight, 1)

    def rows(self, items: Items) -> list[Any]:
        """The ids of the rows that hold all of `items`; their positions if they have no ids."""
        return self._ids_at(self._native.rows_with(self._labels.basket_codes("items", items)))

    def _ids_at(self, positions: list[int]) -> list[Any]:
        ids = self._row_ids
        if ids is None:
            return positions
        return (
            [ids[row] for row in positions]
            if isinstance(ids, list | range)
            else list(ids[positions].tolist())
        )

    def _for_each_row(self, name: str, values: Any) -> list[Any]:
        return one_for_each_row(
            name, values, self.n_rows, self._row_ids, by_position=self._came_without_ids
        )

    def drop(self, items: Items) -> Dataset:
        """The same rows without these items."""
        from zdd import _parts

        return _parts.drop(self, items)

    def subset(self, mask: Iterable[bool]) -> Dataset:
        """The rows where `mask` is true, with their weights and ids."""
        from zdd import _parts

        return _parts.subset(self, mask)

    def split(self, classes: Iterable[Hashable]) -> dict[Any, Dataset]:
        """A dataset for each class, given the class of each row. Missing classes go under None."""
        from zdd import _parts

        return _parts.split(self, classes)

    def to_diagram(self, *, order: str | Items | None = None) -> WeightedFamily:
        """The distinct rows with their weights. `order` is as for `zdd.mine`."""
        diagram = _core.WeightedFamily.of_rows(
            self._native, self._labels.item_order(order), current_limits()
        )
        return WeightedFamily._wrap(diagram, self._labels)

    def describe(self, *, seconds: float = 1) -> Description:
        """The data's shape, and its numbers of sets at as many thresholds as `seconds` allow."""
        from zdd._describe import describe

        if not real("seconds", seconds) >= 0:
            raise ValueError(f"seconds must be at least 0, not {seconds}")
        return describe(self, seconds)


def as_dataset(data: Dataset | Baskets) -> Dataset:
    if isinstance(data, Dataset):
        return data
    if type(data) is not list:
        return Dataset(data)
    # A list has no weights or ids to look for, and on ten rows looking shows in the time.
    rows, labels = encode(data)
    return Dataset._wrap(_core.Dataset(rows, (), current_limits()), labels)
