"""What every family of sets can answer from its diagram alone."""

from __future__ import annotations

import sys
from functools import cached_property
from typing import Any, TypeVar

from zdd import _core
from zdd._labels import Items, Labels
from zdd._limits import current_limits
from zdd._wording import counted, number

Diagram = TypeVar("Diagram", _core.Family, _core.WeightedFamily)


def cursor(sets: _core.Family | _core.WeightedFamily | _core.Patterns) -> _core.Cursor:
    return _core.Cursor(sets, current_limits())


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


class Sets:
    _diagram: _core.Family
    _labels: Labels

    @cached_property
    def size(self) -> int:
        """The exact number of sets, however large."""
        return self._diagram.size(current_limits())

    @property
    def node_count(self) -> int:
        """The nodes of the diagram, without its sinks."""
        return self._diagram.node_count

    @property
    def prefix_tree_nodes(self) -> int:
        """The nodes that a prefix tree of the same sets in the same order would have."""
        return self._diagram.prefix_tree_nodes(current_limits())

    @property
    def order(self) -> tuple[Any, ...]:
        """The diagram's items from the root down."""
        return self._labels.decode(self._diagram.order())

    def by_length(self) -> dict[int, int]:
        """The number of sets of each length."""
        return self._diagram.by_length(current_limits())

    def __setattr__(self, name: str, value: object) -> None:
        if not name.startswith("_"):
            raise AttributeError(f"{type(self).__name__} is immutable")
        object.__setattr__(self, name, value)

    def __bool__(self) -> bool:
        return not self._diagram.empty

    def __len__(self) -> int:
        if self.size > sys.maxsize:
            raise OverflowError(f"len() cannot return {number(self.size)}; use .size")
        return self.size

    def __contains__(self, items: Items) -> bool:
        return self._diagram.contains(self._labels.codes("the left side of 'in'", items))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {counted(self.size, 'set')} in {counted(self.node_count, 'node')}>"
