"""Rows of items."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any, Self

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import integer, real
from zdd._basics.columns import as_list
from zdd._basics.history import recorded
from zdd._basics.labels import Baskets, Items, Labels, as_itemset, encode, is_missing
from zdd._basics.limits import check, current_limits, one_call
from zdd._basics.per_row import RowFacts, RowIds, is_series
from zdd._basics.wording import counted
from zdd._io import saved
from zdd._io.files import Destination
from zdd._io.readers.options import Options
from zdd._io.rows import Rows
from zdd._nouns.description import Description, describe
from zdd._nouns.savable import Savable
from zdd._nouns.weighted import WeightedFamily
lazy from zdd._io.readers import arrays, table

# A class, a position and an offset in several forms.
ROW_BYTES = 32


class Dataset(Savable):
    """Immutable rows, each a set of items with a positive whole weight.

    `baskets` is an iterable of iterables and is read once, a mapping from row id to basket, or an
    `Add` or a `WeightedFamily`, whose weights are kept. An
    item is any hashable value. A repeated item counts once; None and NaN are no item. Wherever a call
    takes a value for each row, a mapping or a pandas Series is matched by row id.
    """

    _native: _core.Dataset

    _read_options: dict[str, Any] | None = None

    @one_call
    def __init__(
        self,
        baskets: Baskets | Mapping[Any, Items],
        *,
        weights: Iterable[int] | None = None,
        row_ids: Iterable[Hashable] | None = None,
        classes: Iterable[Hashable] | None = None,
    ) -> None:
        own_ids: Any = None
        if (weighed := _weighed_rows(baskets)) is not None:
            own = weighed.weights if weights is None else weights
            vars(self).update(
                vars(self._of(weighed._replace(weights=own, row_ids=row_ids, classes=classes)))
            )
            self._facts = self._facts._replace(
                fitted=getattr(baskets, "_facts", self._facts).fitted
            )
            self._history = getattr(baskets, "_history", ())
            return
        if isinstance(baskets, Mapping):
            own_ids, baskets = list(baskets), baskets.values()
        elif is_series(baskets):
            own_ids = getattr(baskets, "index", None)
        vars(self).update(
            vars(self._of(Rows(*encode(baskets), weights, row_ids, classes, own_ids)))
        )

    @staticmethod
    @one_call
    def from_long(
        frame: Any,
        *,
        basket: Any,
        item: Hashable,
        quantity: Hashable = None,
        item_sep: str | None = None,
        missing: Items | None = None,
        weights: Any = None,
        row_ids: Any = None,
        classes: Any = None,
    ) -> Dataset:
        """From order lines in a pandas, Polars, Dask or Arrow table, a lazy frame or an Arrow stream.

        `basket` is a column or a list of them, and gives the row ids. Baskets come in order of first
        sight. `weights`, `row_ids` and `classes` are each a column, or a value for each basket. The
        other options are `zdd.read`'s.
        """
        options = Options(
            "long", basket, item, item_sep, quantity, None, None, weights, row_ids, classes
        )
        return Dataset._of(arrays.from_frame(frame, options._replace(missing=missing).checked()))

    @staticmethod
    @one_call
    def from_onehot(
        matrix_or_frame: Any,
        *,
        items: Items | None = None,
        weights: Any = None,
        row_ids: Any = None,
        classes: Any = None,
    ) -> Dataset:
        """From a column for each item: an array, a SciPy sparse matrix or a data frame.

        A positive cell is present; zero and NaN are absent. `items` names the columns.
        """
        names = None if items is None else as_list(as_itemset("items", items))
        options = Options("onehot", weights=weights, row_ids=row_ids, classes=classes).checked()
        return Dataset._of(arrays.from_onehot(matrix_or_frame, options, names))

    @staticmethod
    @one_call
    def from_table(
        frame: Any,
        *,
        columns: Items | None = None,
        bins: int | None = None,
        weights: Any = None,
        row_ids: Any = None,
        classes: Any = None,
    ) -> Dataset:
        """From a data frame of categories. Each cell gives the item "column=value".

        `bins` cuts numeric columns into that many quantiles.
        """
        options = Options(
            "table",
            columns=columns,
            weights=weights,
            row_ids=row_ids,
            classes=classes,
            bins=bins,
            missing=["?"],
        )
        return Dataset._of(arrays.from_frame(frame, options.checked()))

    @classmethod
    def _of(cls, rows: Rows) -> Self:
        """Takes over their sets."""
        sets, labels, weights, row_ids, classes, own_ids = rows
        if isinstance(sets, _core.Dataset):
            return cls._wrap(sets, labels)
        ids, checked = RowIds.of(len(sets), row_ids, own_ids), []
        if weights is not None:
            checked = ids.matched("weights", weights, len(sets))
            if set(map(type, checked)) != {int} or not 0 < min(checked) <= max(checked) < 2**63:
                checked = [integer(f"weights[{row}]", w, 1) for row, w in enumerate(checked)]
        if classes is not None:
            classes = ids.matched("classes", classes, len(sets))
            if (
                not (column := table.Column.of("classes", classes)).codes.all()
                or column.sizes is not None
            ):
                raise ValueError(
                    f"classes has no class for the row {ids.at([column.first_row(0)])[0]!r}"
                )
        facts = RowFacts(ids, None if classes is None else tuple(classes))
        return cls._wrap(_core.Dataset(sets, checked, current_limits()), labels, facts)

    def _relabelled(self, native: _core.Dataset, items: list[Any], facts: RowFacts) -> Dataset:
        """With `items[code]` for each code. Those that are None, or do not occur, go."""
        rows = _core.SetList(*native.arrays())
        labels = Labels.adopt(rows, items)
        return self._wrap(_core.Dataset(rows, native.weights(), current_limits()), labels, facts)

    def _coded_as(self, labels: Labels) -> Dataset:
        """The same rows in another dataset's codes, without the items that it lacks."""
        if labels is self._labels:
            return self
        native = _core.Dataset(self._rows_in(labels), self._native.weights(), current_limits())
        return self._wrap(native, labels, self._facts)

    def _rows_in(self, labels: Labels) -> _core.SetList:
        rows = _core.SetList(*self._native.arrays())
        rows.recode(
            [labels.code_of.get(item, _core.MISSING) for item in self.items], current_limits()
        )
        return rows

    def _save(self, path: Destination) -> None:
        saved.save(self._native, self._labels, self._facts, path)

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

    @property
    def classes(self) -> list[Any] | None:
        """One for each row, if the data has them."""
        return None if self._facts.classes is None else list(self._facts.classes)

    @property
    def read_options(self) -> dict[str, Any] | None:
        """What `zdd.read` was given or inferred. With these it guesses nothing."""
        return self._read_options and dict(self._read_options)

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
        return self._facts.ids.at(self._native.rows_with(self._labels.basket_codes("items", items)))

    @recorded
    @one_call
    def drop(self, items: Items) -> Dataset:
        """The same rows without these items."""
        dropped = set(self._labels.exact_codes("items", items))
        kept = [None if code in dropped else item for code, item in enumerate(self.items)]
        return self._relabelled(self._native, kept, self._facts)

    @recorded
    @one_call
    def aggregate(self, groups: Mapping[Any, Hashable]) -> Dataset:
        """The same rows with each item replaced by its group. One that has none stays as it is."""
        if not isinstance(groups, Mapping) and not is_series(groups):
            raise TypeError(
                f"groups must be a mapping from item to group, not {type(groups).__name__}"
            )
        pairs = [(item, group) for item, group in groups.items() if not is_missing(group)]
        codes, items = (
            self._labels.exact_codes("groups", [item for item, _ in pairs]),
            list(self.items),
        )
        group_of: dict[int, Hashable] = {}
        for code, (item, group) in zip(codes, pairs, strict=True):
            if code < len(items) and group_of.setdefault(code, group) != group:
                raise ValueError(f"groups has both {group_of[code]!r} and {group!r} for {item!r}")
        return self._relabelled(
            self._native, [group_of.get(*pair) for pair in enumerate(items)], self._facts
        )

    def _take(self, positions: Any) -> Dataset:
        """Rows keep their ids, or get those positions."""
        limits = current_limits()
        taken = self._native.take(positions, limits)
        rows = _core.SetList(*taken.arrays())
        labels = Labels(self._labels.decode(rows.renumber(len(self._labels), limits)))
        return self._wrap(
            _core.Dataset(rows, taken.weights(), limits), labels, self._facts.take(positions)
        )

    @recorded
    @one_call
    def subset(self, mask: Iterable[bool]) -> Dataset:
        """The rows where `mask` is true, with their weights and ids."""
        chosen = np.array(self._facts.ids.matched("mask", mask, self.n_rows))
        if chosen.size and chosen.dtype != bool:
            raise TypeError("mask must have True or False for each row")
        return self._take(np.flatnonzero(chosen))

    @one_call
    def split(self, classes: Iterable[Hashable] | None = None) -> dict[Any, Dataset]:
        """A dataset for each class: the data's own, or those given. Missing ones go under None."""
        if (classes := self._facts.classes if classes is None else classes) is None:
            raise TypeError("the data has no classes; give the class of each row")
        column = table.Column.of(
            "classes", self._facts.ids.matched("classes", classes, self.n_rows)
        )
        if column.sizes is not None:
            raise TypeError("classes must have a hashable value for each row")
        check(ROW_BYTES * self.n_rows)
        entries, keys = (column.codes, np.arange(self.n_rows, dtype=np.uint32)), column.by_code()
        ends, rows = _core.group([entries], len(keys), current_limits()).take_arrays()
        groups = sorted(
            (
                (rows[a:b], key)
                for (a, b), key in zip(pairwise(ends.tolist()), keys, strict=True)
                if a < b
            ),
            key=lambda group: group[0][0],
        )
        parts = {key: self._take(positions) for positions, key in groups}
        for key, part in parts.items():
            part._history = (*self._history, f"split()[{key!r}]")
        return parts

    def to_diagram(self, *, order: str | Items | None = None) -> WeightedFamily:
        """The distinct rows with their weights. `order` is as for `zdd.mine`."""
        diagram = _core.WeightedFamily.of_rows(
            self._native, self._labels.item_order(order), current_limits()
        )
        return WeightedFamily._wrap(diagram, self._labels)

    @one_call
    def describe(self, *, seconds: float = 1) -> Description:
        """The data's shape, and its numbers of sets at as many thresholds as `seconds` allow."""
        if not real("seconds", seconds) >= 0:
            raise ValueError(f"seconds must be at least 0, not {seconds}")
        return describe(self._native, self._labels, seconds)


def _weighed_rows(data: Any) -> Rows | None:
    """Of a dataset, an ADD or a weighted family, whose weights iterating would lose."""
    if not isinstance(
        native := getattr(data, "_native", None), _core.Dataset | _core.Add | _core.WeightedFamily
    ):
        return None
    found = native if isinstance(native, _core.Dataset) else native.to_dataset(current_limits())
    rows, ids = _core.SetList(*found.arrays()), data._facts.ids.ids if found is native else None
    return Rows(rows, Labels.adopt(rows, data._labels.items), found.weights() or None, own_ids=ids)


def as_dataset(data: Dataset | Baskets) -> Dataset:
    if isinstance(data, Dataset):
        return data
    return Dataset._of(Rows(*encode(data))) if type(data) is list else Dataset(data)
