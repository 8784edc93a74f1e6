"""Salleb and Vrain's ADD of a dataset."""

import os
from typing import Any

from zdd import _core
from zdd._basics.labels import ItemOrder, Items, Labels, as_itemset
from zdd._basics.limits import current_limits, one_call
from zdd._basics.pickling import Picklable
from zdd._basics.wording import counted
from zdd._io import dot
from zdd._nouns.dataset import Dataset


def variables(labels: Labels, order: str | Items | None) -> tuple[Labels, ItemOrder]:
    """A listed item that never occurs is a variable too, with a code after the others."""
    if order is not None and not isinstance(order, str):
        order = list(as_itemset("order", order))
        labels = Labels(dict.fromkeys([*labels.items, *order]))
    return labels, labels.item_order(order)


def bundled_cudd() -> str:
    """Empty where the package was built without it."""
    path = os.path.join(os.path.dirname(_core.__file__), "cudd", "libcudd.so")
    return path if os.path.exists(path) else ""


class Add(Picklable):
    """An immutable ADD in CUDD that maps each row to its multiplicity. See `zdd.load_add`."""

    __iter__ = None  # indexing takes a row, not a position

    def __init__(self, native: _core.Add, labels: Labels) -> None:
        self._native, self._labels = native, labels

    @classmethod
    def _of(cls, data: Dataset, order: str | Items | None, stream: bool = False) -> Add:
        labels, item_order = variables(data._labels, order)
        options = item_order, stream, bundled_cudd()
        return cls(_core.load_add(data._native, options, current_limits()), labels)

    _restored = _of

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

    @one_call
    def to_dataset(self) -> Dataset:
        """The distinct rows, with their multiplicities as weights."""
        return Dataset(self)  # type: ignore[arg-type]

    def reorder(self) -> Add:
        """A new ADD of the same rows, after sifting every variable."""
        return Add(self._native.reorder(current_limits()), self._labels)

    def to_dot(self) -> str:
        """The diagram in Graphviz's language: 1-edges are solid, and 0-edges dashed."""
        return dot.draw_add(self._native, self._labels)

    def _state(self) -> dict[str, Any]:
        return {"data": self.to_dataset(), "order": self.order}

    def __repr__(self) -> str:
        return (
            f"<Add: {counted(self.node_count, 'node')} over {counted(len(self._labels), 'item')}>"
        )
