"""Mined sets, with the rows that give their counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from zdd import _core
from zdd._arguments import integer
from zdd._dataset import Dataset
from zdd._family import Family
from zdd._files import Destination
from zdd._limits import Call, current_limits
from zdd._sets import Sets, cursor
from zdd._stats import Stats
from zdd._weighted import WeightedFamily

if TYPE_CHECKING:
    import pandas as pd

RANKED_SET_BYTES = 64


class Pattern(NamedTuple):
    items: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float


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
        """What the mining run cost."""
        return Stats(*self._native.stats(), self)

    @property
    def family(self) -> Family:
        """The same sets without counts."""
        return Family._wrap(self._diagram, self._labels)

    def weighted(self) -> WeightedFamily:
        """The same sets with their counts as weights."""
        return WeightedFamily._wrap(self._native.weighted(current_limits()), self._labels)

    def __eq__(self, other: object) -> bool:
        """The same sets with the same counts."""
        if not isinstance(other, Patterns):
            return NotImplemented
        return self.family == other.family and (
            self._data is other._data or self.weighted() == other.weighted()
        )

    def __hash__(self) -> int:
        return hash(self.size)

    def __iter__(self) -> Iterator[Pattern]:
        labeller, total = self._labels.labeller, self._data.total_weight
        return cursor(self._native).patterns(labeller, Pattern, total)

    def __contains__(self, items: Any) -> bool:
        return super().__contains__(items.items if isinstance(items, Pattern) else items)

    def tuples(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Each set as (items in item order, count): the quickest way to Python objects."""
        return cursor(self._native).tuples(self._labels.labeller)

    def top(self, k: int) -> Patterns:
        """The best `k` sets, listed by count, then shorter first, then in item order."""
        k = integer("k", k)
        with Call("ranking") as call:
            call.require_room(min(k, self.size), min(k, self.size) * RANKED_SET_BYTES)
            return Patterns(self._native.top(k, call.limits), self._data)

    def to_pandas(self) -> pd.DataFrame:
        """A frame with the columns support, itemsets (frozensets) and count."""
        from zdd._export import frames

        return frames.to_pandas(self)

    def write(self, path: Destination, *, format: str | None = None) -> None:
        """Stream the sets to a path or a binary file, as FIMI lines such as `4 7 9 (31)`."""
        from zdd._export import files

        files.write(self, path, format)
