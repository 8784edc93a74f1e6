"""Families whose sets have weights."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

from zdd import _core
from zdd._basics.arguments import exact_integer
from zdd._basics.labels import Items, encode
from zdd._basics.limits import current_limits, one_call
from zdd._basics.wording import counted, number
from zdd._io import dot
from zdd._nouns.family import Family
from zdd._nouns.savable import Savable
from zdd._nouns.sets import aligned, cursor


class WeightedFamily(Savable):
    """An immutable map from sets to positive weights, held as an edge-weighted diagram.

    `weights` is a mapping, or pairs of a set and its weight. The weights of a repeated set add up.
    A set's weight must stay below 2^63; `total` has no such bound.
    """

    _native: _core.WeightedFamily

    @one_call
    def __init__(self, weights: Mapping[Any, int] | Iterable[tuple[Items, int]] = ()) -> None:
        pairs = list(weights.items() if isinstance(weights, Mapping) else weights)
        checked = [exact_integer(f"the weight of {items!r}", weight) for items, weight in pairs]
        if max(checked, default=0) >= 2**63:
            raise OverflowError("a set's weight must stay below 2^63")
        sets, self._labels = encode([items for items, _ in pairs])
        self._native = _core.WeightedFamily(sets, checked, current_limits())

    @property
    def total(self) -> int:
        """The sum of all weights."""
        return self._native.total

    @property
    def node_count(self) -> int:
        """The nodes of the diagram, without its sinks."""
        return self._native.node_count

    @cached_property
    def family(self) -> Family:
        """The same sets without weights."""
        return Family._wrap(self._native.family(current_limits()), self._labels)

    @property
    @one_call
    def size(self) -> int:
        return self.family.size

    @property
    @one_call
    def prefix_tree_nodes(self) -> int:
        """The nodes that a prefix tree of the same sets in the same order would have."""
        return self.family.prefix_tree_nodes

    def __getitem__(self, items: Items) -> int:
        """The weight of a set, and 0 for one that is not a member."""
        return self._native.weight(self._labels.codes("the key", items))

    def __contains__(self, items: Items) -> bool:
        return self[items] > 0

    def __iter__(self) -> Iterator[frozenset[Any]]:
        return cursor(self._native).frozensets(self._labels.labeller)

    def items(self) -> Iterator[tuple[frozenset[Any], int]]:
        """Each set with its weight."""
        pairs = cursor(self._native).tuples(self._labels.labeller)
        return ((frozenset(items), weight) for items, weight in pairs)

    def __len__(self) -> int:
        return len(self.family)

    def __bool__(self) -> bool:
        return self.total > 0

    def __add__(self, other: WeightedFamily) -> WeightedFamily:
        if not isinstance(other, WeightedFamily):
            return NotImplemented
        mine, theirs, labels = aligned(self._native, self._labels, other._native, other._labels)
        return WeightedFamily._wrap(mine.add(theirs, current_limits()), labels)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, WeightedFamily):
            return NotImplemented
        mine, theirs, _ = aligned(self._native, self._labels, other._native, other._labels)
        return mine.equals(theirs, current_limits())

    def __hash__(self) -> int:
        return hash(self.total)

    def __repr__(self) -> str:
        return f"<WeightedFamily: total {number(self.total)} in {counted(self.node_count, 'node')}>"

    def to_dot(self) -> str:
        """The diagram in Graphviz's language, with weights on its edges."""
        return dot.draw(self._native, self._labels)
