"""What families and patterns answer alike."""

from typing import Any

from zdd import _core
from zdd._basics.labels import Items, Labels
from zdd._basics.limits import current_limits, lazy_limits, one_call
from zdd._basics.wording import counted
from zdd._io import preview
from zdd._nouns.members import Members


def cursor(sets: _core.Family | _core.WeightedFamily | _core.Patterns) -> _core.Cursor:
    return _core.Cursor(sets, lazy_limits())


def aligned[Diagram: (_core.Family, _core.WeightedFamily)](
    f: Diagram, f_labels: Labels, g: Diagram, g_labels: Labels
) -> tuple[Diagram, Diagram, Labels]:
    """Two diagrams in one coding of their items."""
    labels = f_labels.merged(g_labels)

    def recoded(diagram: Diagram, own: Labels) -> Diagram:
        if own is labels or labels.items[: len(own)] == own.items:
            return diagram
        return diagram.renamed(labels.codes("items", own.items))

    return recoded(f, f_labels), recoded(g, g_labels), labels


class Sets(Members):
    """`_native` is a _core.Family or a _core.Patterns, whose methods of one name mean the same."""

    @property
    def _diagram(self) -> _core.Family:
        raise NotImplementedError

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

    def __bool__(self) -> bool:
        return not self._native.empty

    def __contains__(self, items: Items) -> bool:
        return bool(self._native.contains(self._labels.codes("the left side of 'in'", items)))

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {counted(self.size, 'set')} in {counted(self.node_count, 'node')}>"

    def _repr_html_(self) -> str:
        return preview.of_sets(self)
