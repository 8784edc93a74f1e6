"""Mined sets, with the rows that give their counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from zdd import _core, _export
from zdd._arguments import integer
from zdd._dataset import Dataset
from zdd._family import Family
from zdd._files import Destination
from zdd._limits import Call
from zdd._sets import Sets, listed

if TYPE_CHECKING:
    import pandas as pd


class Pattern(NamedTuple):
    items: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float


class Stats(NamedTuple):
    """What a mining run cost."""

    seconds: float
    output_nodes: int
    """Nodes of the answer, in the miner's own encoding."""
    total_nodes: int
    """Nodes made during the run."""
    cache_hits: int
    bytes: int
    """The most that the run had allocated at once."""


class Patterns(Sets):
    """The result of `zdd.mine`: a diagram of sets. Counts are worked out as sets are listed."""

    def __init__(self, core: _core.Patterns, data: Dataset) -> None:
        self._native = core
        self._data = data
        self._diagram = core.family
        self._labels = data._labels

    @property
    def min_count(self) -> int:
        return self._native.min_count

    @property
    def stats(self) -> Stats:
        return Stats(*self._native.stats())

    @property
    def family(self) -> Family:
        """The same sets without counts."""
        return Family._wrap(self._diagram, self._labels)

    def __iter__(self) -> Iterator[Pattern]:
        labeller, total = self._labels.labeller, self._data.total_weight
        return listed(self._native, lambda batch: batch.patterns(labeller, Pattern, total))

    def __contains__(self, items: Any) -> bool:
        return super().__contains__(items.items if isinstance(items, Pattern) else items)

    def tuples(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Each set as (items in item order, count): the quickest way to Python objects."""
        return listed(self._native, lambda batch: batch.tuples(self._labels.labeller))

    def top(self, k: int) -> Patterns:
        """The best `k` sets, listed by count, then shorter first, then in item order."""
        k = integer("k", k)
        with Call("ranking") as call:
            call.require_room(min(k, self.size), min(k, self.size) * _export.RANKED_SET_BYTES)
            return Patterns(self._native.top(k, call.limits), self._data)

    def to_pandas(self) -> pd.DataFrame:
        """A frame with the columns support, itemsets (frozensets) and count."""
        return _export.to_pandas(self)

    def write(self, path: Destination, *, format: str | None = None) -> None:
        """Stream the sets to a path or a binary file, as FIMI lines such as `4 7 9 (31)`."""
        _export.write(self, path, format)
