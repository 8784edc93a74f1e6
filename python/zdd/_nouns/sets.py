"""What families and patterns answer alike."""

from __future__ import annotations

import operator
import os
import sys
from functools import cached_property
from typing import Any, Self, SupportsIndex, TypeVar

from zdd import _core
from zdd._basics.arguments import exact_integer
from zdd._basics.labels import Items, Labels
from zdd._basics.limits import Call, current_limits, lazy_limits, one_call, require_room
from zdd._basics.wording import counted, number
from zdd._io import preview
from zdd._nouns.savable import Savable

Diagram = TypeVar("Diagram", _core.Family, _core.WeightedFamily)

# The least that a chosen set takes while it is being placed.
CHOSEN_SET_BYTES = 96


def cursor(sets: _core.Family | _core.WeightedFamily | _core.Patterns) -> _core.Cursor:
    return _core.Cursor(sets, lazy_limits())


def aligned(
    f: Diagram, f_labels: Labels, g: Diagram, g_labels: Labels
) -> tuple[Diagram, Diagram, Labels]:
    """Two diagrams in one coding of their items."""
    labels = f_labels.merged(g_labels)

    def recoded(diagram: Diagram, own: Labels) -> Diagram:
        if own is labels or labels.items[: len(own)] == own.items:
            return diagram
        return diagram.renamed(labels.codes("items", own.items))

    return recoded(f, f_labels), recoded(g, g_labels), labels


class Sets(Savable):
    """`_native` is a _core.Family or a _core.Patterns, whose methods of one name mean the same."""

    @property
    def _diagram(self) -> _core.Family:
        raise NotImplementedError

    def _like(self, native: Any) -> Self:
        """Other sets of the same kind, with the same labels."""
        raise NotImplementedError

    @cached_property
    def size(self) -> int:
        """The exact number of sets, however large."""
        return int(self._native.size(current_limits()))

    @property
    def node_count(self) -> int:
        """The nodes of the diagram, without its sinks."""
        return int(self._native.node_count)

    @property
    @one_call
    def prefix_tree_nodes(self) -> int:
        """The nodes that a prefix tree of the same sets in the same order would have."""
        return self._diagram.prefix_tree_nodes(current_limits())

    @property
    def order(self) -> tuple[Any, ...]:
        """The diagram's items from the root down."""
        return self._labels.decode(self._native.order())

    def by_length(self) -> dict[int, int]:
        """The number of sets of each length."""
        return dict(self._native.by_length(current_limits()))

    def by_item(self) -> dict[Any, int]:
        """The number of sets with each item that is in any, in item order."""
        sizes = self._native.by_item(current_limits())
        return dict(zip(self._labels.decode(sizes), sizes.values(), strict=True))

    def _require_room_to_choose(self, sets: int) -> None:
        require_room(sets, "set", sets * CHOSEN_SET_BYTES)

    @one_call
    def sample(self, n: int, *, seed: int | None = None) -> Self:
        """`n` sets, drawn uniformly without replacement."""
        if exact_integer("n", n) > self.size:
            raise ValueError(f"n is {number(n)}, but there are only {counted(self.size, 'set')}")
        seed = (
            int.from_bytes(os.urandom(8)) if seed is None else exact_integer("seed", seed) % 2**64
        )
        self._require_room_to_choose(int(n))
        with Call("choosing") as call:
            return self._like(self._native.sample(int(n), seed, call.limits))

    @one_call
    def _indexed(self, index: SupportsIndex | slice) -> Any:
        """By position in the order of iteration, without walking up to it."""
        if not isinstance(index, slice):
            if not hasattr(index, "__index__"):
                raise TypeError(f"an index must be a position or a slice, not {index!r:.60}")
            if not -self.size <= (position := operator.index(index)) < self.size:
                raise IndexError(
                    f"there is no position {position} among {counted(self.size, 'set')}"
                )
            return next(iter(self._like(self._native.at([position % self.size], current_limits()))))
        chosen = range(self.size)[index]
        if chosen.step == 1 or not chosen:
            bounds = (chosen.start, chosen.stop) if chosen else (0, 0)
            return self._like(self._native.slice(*bounds, current_limits()))
        self._require_room_to_choose((chosen[-1] - chosen[0]) // chosen.step + 1)
        with Call("choosing") as call:
            return self._like(self._native.at(chosen, call.limits))

    def __iter__(self) -> Any:
        raise NotImplementedError

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} is immutable")
        object.__setattr__(self, name, value)

    def __bool__(self) -> bool:
        return not self._native.empty

    def __len__(self) -> int:
        if self.size > sys.maxsize:
            raise OverflowError(f"len() cannot return {number(self.size)}; use .size")
        return self.size

    def __contains__(self, items: Items) -> bool:
        return bool(self._native.contains(self._labels.codes("the left side of 'in'", items)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {counted(self.size, 'set')} in {counted(self.node_count, 'node')}>"

    def _repr_html_(self) -> str:
        return preview.of_sets(self)
