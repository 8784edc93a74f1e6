"""Salleb and Vrain's ADD of a dataset, and their sparseness coefficient."""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Iterator
from importlib.machinery import PathFinder
from importlib.util import find_spec
from itertools import islice
from typing import Any, NamedTuple

from zdd import _core, _dot
from zdd._arguments import integer
from zdd._dataset import Dataset, as_dataset
from zdd._labels import Baskets, Items, Labels, as_itemset, encode
from zdd._limits import Call, current_limits
from zdd._wording import counted

STREAM_ROWS = 256


class Sparseness(NamedTuple):
    nodes: int
    """Of the ADD, its leaves included."""
    leaves: int
    percent: float
    """100 * nodes / (total weight * items). NaN with no rows or no items."""


def _variables(labels: Labels, order: str | Items | None) -> tuple[Labels, _core.ItemOrder]:
    """A listed item that never occurs is a variable too, with a code after the others."""
    if order is not None and not isinstance(order, str):
        order = list(as_itemset("order", order))
        labels = Labels(dict.fromkeys([*labels.items, *order]))
    return labels, labels.item_order(order)


def sparseness(data: Dataset | Baskets, *, order: str | Items | None = "item") -> Sparseness:
    """The exact size of the data's ADD, and the coefficient. No ADD is built."""
    data = as_dataset(data)
    return Sparseness(
        *_core.sparseness(data._native, _variables(data._labels, order)[1], current_limits())
    )


def growth(
    data: Dataset | Baskets, *, order: str | Items | None = "item", points: int = 100
) -> list[tuple[int, int]]:
    """(rows read, ADD nodes) at up to `points` evenly spaced places. No ADD is built."""
    data = as_dataset(data)
    with Call("measuring") as call:
        return _core.growth(
            data._native,
            _variables(data._labels, order)[1],
            integer("points", points, 1),
            call.limits,
        )


def _bundled_cudd() -> str:
    """The compiled module of the package dd, found without the cost of importing it."""
    package = find_spec("dd")
    module = package and PathFinder.find_spec("cudd", package.submodule_search_locations)
    return os.fspath(module.origin) if module and module.origin else ""


class Add:
    """An immutable ADD in CUDD that maps each row to its multiplicity. See `zdd.load_add`."""

    __iter__ = None  # indexing takes a row, not a position

    def __init__(self, native: _core.Add, labels: Labels) -> None:
        self._native, self._labels = native, labels

    @property
    def node_count(self) -> int:
        """Leaves included, as CUDD counts them."""
        return self._native.node_count

    @property
    def order(self) -> tuple[Any, ...]:
        """The variables from the root down."""
        return self._labels.decode(self._native.order())

    def __getitem__(self, row: Items) -> int:
        """How often exactly this row occurs."""
        return self._native.multiplicity(self._labels.codes("the key", row))

    def __contains__(self, row: Items) -> bool:
        return self[row] > 0

    def count(self, items: Items) -> int:
        """The total weight of the rows that hold `items`, summed on the diagram."""
        return self._native.count(self._labels.basket_codes("items", items), current_limits())

    def to_dataset(self) -> Dataset:
        """The distinct rows, with their multiplicities as weights."""
        found = self._native.to_dataset(current_limits())
        rows = _core.SetList(*found.arrays())
        return Dataset._assemble(
            rows, Labels.adopt(rows, self._labels.items), found.weights() or None, None
        )

    def reorder(self) -> Add:
        """A new ADD of the same rows, after sifting every variable."""
        return Add(self._native.reorder(current_limits()), self._labels)

    def to_dot(self) -> str:
        """The diagram in Graphviz's language: 1-edges are solid, and 0-edges dashed."""
        return _dot.draw_add(self._native, self._labels)

    def __reduce__(self) -> tuple[Any, ...]:
        return _reload, (self.to_dataset(), self.order)

    def __repr__(self) -> str:
        return (
            f"<Add: {counted(self.node_count, 'node')} over {counted(len(self._labels), 'item')}>"
        )


def _reload(data: Dataset, order: Items) -> Add:
    return load_add(data, order=order)


def _load_stream(rows: Iterator[Items], order: Iterable[Hashable]) -> Add:
    labels, _ = _variables(Labels(()), order)
    with Call() as call:
        stream = _core.AddStream(range(len(labels)), _bundled_cudd(), call.limits)
        while part := list(islice(rows, STREAM_ROWS)):
            sets, seen = encode(part)
            if unknown := [item for item in seen.items if item not in labels.code_of]:
                raise ValueError(f"a row has the item {unknown[0]!r}, which order does not list")
            sets.recode(labels.codes("a row", seen.items), current_limits())
            stream.push(sets)
            call.check()
        return Add(stream.finish(), labels)


def load_add(
    data: Dataset | Baskets, *, order: str | Items | None = "item", stream: bool = False
) -> Add:
    """Load rows into an algebraic decision diagram, with multiplicities at its leaves.

    It is built bottom-up, and refused beforehand if it would not fit the memory budget. With
    `stream` it is built row by row, as in the paper. An iterator is then never held whole, so
    `order` must list all its items.
    """
    if stream and isinstance(data, Iterator):
        if order is None or isinstance(order, str):
            raise ValueError("order must list the items of a stream, which can be read only once")
        return _load_stream(data, order)
    data = as_dataset(data)
    labels, item_order = _variables(data._labels, order)
    return Add(
        _core.load_add(data._native, item_order, bool(stream), _bundled_cudd(), current_limits()),
        labels,
    )
