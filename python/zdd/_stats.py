"""What a mining run cost."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from zdd._patterns import Patterns
    from zdd._weighted import WeightedFamily


@dataclass(frozen=True)
class Stats:
    """The last three properties, which state compression, are worked out when first read."""

    seconds: float
    output_nodes: int
    """Nodes of the answer, in the miner's own encoding."""
    total_nodes: int
    """Nodes made during the run: input, conditional and output diagrams together."""
    cache_hits: int
    bytes: int
    """The most that the run had allocated at once."""
    parallel_seconds: float = field(compare=False)
    """The time during which several threads ran. It is not saved."""
    longest_task_seconds: float = field(compare=False)
    """With several threads, the longest piece of work that could not be split. It is not saved."""
    _sets: Patterns = field(repr=False, compare=False)

    def as_dict(self) -> dict[str, float]:
        """The figures of the run itself."""
        return {f.name: getattr(self, f.name) for f in fields(self) if f.repr}

    @cached_property
    def _input(self) -> WeightedFamily:
        return self._sets._data.to_diagram(order=self._sets.order)

    @property
    def input_nodes(self) -> int:
        """Nodes of the weighted diagram of the rows, in the run's item order."""
        return self._input.node_count

    @property
    def input_tree_nodes(self) -> int:
        """Nodes of a prefix tree of the rows, in that order."""
        return self._input.prefix_tree_nodes

    @property
    def output_tree_nodes(self) -> int:
        """Nodes of a prefix tree of the answer, in that order. It is an FP-tree only if that is
        "frequent-first"; in the default order it can be over ten times as large."""
        return self._sets.prefix_tree_nodes
