"""What a mining run cost."""

from functools import cached_property
from typing import Any

from zdd._basics.limits import one_call

FIGURES = ("seconds", "output_nodes", "total_nodes", "cache_hits", "bytes")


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
    _sets: Any

    def __init__(self, sets: Any) -> None:
        vars(self).update(zip(FIGURES, sets._native.stats(), strict=True), _sets=sets)

    def as_dict(self) -> dict[str, float]:
        """The figures of the run itself."""
        return {name: getattr(self, name) for name in FIGURES}

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stats) and self.as_dict() == other.as_dict()

    def __hash__(self) -> int:
        return hash(self.seconds)

    def __repr__(self) -> str:
        return f"Stats({', '.join(f'{name}={value}' for name, value in self.as_dict().items())})"

    @cached_property
    def _input(self) -> Any:
        return self._sets._data.to_diagram(order=self._sets.order)

    @property
    def input_nodes(self) -> int:
        """Nodes of the weighted diagram of the rows, in the run's item order."""
        return int(self._input.node_count)

    @property
    @one_call
    def input_tree_nodes(self) -> int:
        """Nodes of a prefix tree of the rows, in that order."""
        return int(self._input.prefix_tree_nodes)

    @property
    def output_tree_nodes(self) -> int:
        """Nodes of a prefix tree of the answer, in that order. It is an FP-tree only if that is
        "frequent-first"; in the default order it can be over ten times as large."""
        return int(self._sets.prefix_tree_nodes)
