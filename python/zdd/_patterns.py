"""Mined sets, with the rows that give their counts."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Self, SupportsIndex, overload

from zdd import _core
from zdd._arguments import integer
from zdd._dataset import Dataset, as_dataset
from zdd._family import Family
from zdd._files import Destination
from zdd._labels import Baskets, Items
from zdd._limits import Call, current_limits
from zdd._rules import Rules, rule_options, settled
from zdd._sets import Sets, cursor
from zdd._stats import Stats
from zdd._weighted import WeightedFamily

if TYPE_CHECKING:
    from zdd._export.frames import Arrays

TARGETS = _core.Target.__members__


class Pattern(NamedTuple):
    items: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float


class Patterns(Sets):
    """The result of `zdd.mine`: a diagram of sets. Counts are worked out as sets are listed.

    `|`, `&`, `-` and `^` go by label. Over two datasets they give a `Family`. `&` has the higher
    `min_count` of the two, and `|` and `^` the lower.
    """

    _native: _core.Patterns
    _controls: Dataset | None = None

    def __init__(self, native: _core.Patterns, data: Dataset) -> None:
        self._native, self._data, self._labels = native, data, data._labels

    def _like(self, native: _core.Patterns) -> Self:
        return type(self)(native, self._data)

    @property
    def _diagram(self) -> _core.Family:
        return self._native.family(current_limits())

    @property
    def data(self) -> Dataset:
        """The rows that the counts come from. Item codes are positions in `data.items`."""
        return self._data

    @property
    def min_count(self) -> int:
        """The threshold that the sets were mined at. Queries keep it."""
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

    def __iter__(self) -> Iterator[Pattern]:
        return cursor(self._native).patterns(
            self._labels.labeller, Pattern, self._data.total_weight
        )

    def tuples(self) -> Iterator[tuple[tuple[Any, ...], int]]:
        """Each set as (items in item order, count): the quickest way to Python objects."""
        return cursor(self._native).tuples(self._labels.labeller)

    def __contains__(self, items: Any) -> bool:
        return super().__contains__(items.items if hasattr(items, "support") else items)

    @overload
    def __getitem__(self, index: SupportsIndex) -> Pattern: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._indexed(index)

    def filter(
        self,
        *,
        include: Items = (),
        exclude: Items = (),
        within: Items | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
        min_count: int | None = None,
    ) -> Self:
        """The sets with all of `include`, none of `exclude`, and nothing outside `within`."""
        constraints = self._labels.constraints(min_length, max_length, include, exclude, within)
        least = 0 if min_count is None else integer("min_count", min_count, 1)
        return self._like(self._native.filter(constraints, least, current_limits()))

    def top(self, k: int) -> Self:
        """The best `k` sets, listed by count, then shorter first, then in item order."""
        k = integer("k", k)
        with self._choosing(min(k, self.size)) as call:
            return self._like(self._native.top(k, call.limits))

    def by_count(self) -> dict[int, int]:
        """The number of sets of each count."""
        return self._native.by_count(current_limits())

    def _only(self, target: str) -> Self:
        with Call("mining") as call:
            return self._like(self._native.only(TARGETS[target], call.limits))

    def closed(self) -> Self:
        """The members that are closed in the dataset."""
        return self._only("closed")

    def maximal(self) -> Self:
        """The members that are maximal in the dataset at `min_count`."""
        return self._only("maximal")

    def generators(self) -> Self:
        """The members that are generators in the dataset."""
        return self._only("generators")

    def _has_same_rows(self, other: Patterns) -> bool:
        mine, theirs = self._data, other._data
        return mine is theirs or (
            mine.items == theirs.items and mine._native.equals(theirs._native)
        )

    def _combine(self, operation: _core.SetOperation, other: object) -> Any:
        if not isinstance(other, Patterns):
            return self.family._combine(operation, other)
        if not self._has_same_rows(other):
            return self.family._combine(operation, other.family)
        native = self._native.combine(operation, other._native, current_limits())
        if operation == _core.SetOperation.subtract or other._controls is None:
            return self._like(native)
        if self._controls is None or self._controls._native.equals(other._controls._native):
            return other._like(native)
        return Patterns(native, self._data)  # there is no one count in two sets of controls

    def __or__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.unite, other)

    def __and__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.intersect, other)

    def __sub__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.subtract, other)

    def __xor__(self, other: Patterns | Family) -> Any:
        return self._combine(_core.SetOperation.symmetric_difference, other)

    __ror__, __rand__, __rxor__ = __or__, __and__, __xor__

    def __rsub__(self, other: Family) -> Family:
        return other - self.family if isinstance(other, Family) else NotImplemented

    def __eq__(self, other: object) -> bool:
        """The same sets with the same counts."""
        if not isinstance(other, Patterns):
            return NotImplemented
        return self.family == other.family and (
            self._has_same_rows(other) or self.weighted() == other.weighted()
        )

    def __hash__(self) -> int:
        return hash(self.size)

    def rules(
        self,
        *,
        min_confidence: float,
        min_lift: float | None = None,
        antecedent: Items | None = None,
        consequent: Items | None = None,
        max_consequent: int | None = 1,
    ) -> Rules:
        """Every split of a member into antecedent and consequent that meets the thresholds.

        `antecedent` and `consequent` list the items that each side may have. `max_consequent=None`
        allows consequents of any length.
        """
        antecedent, consequent = (
            settled("antecedent", antecedent),
            settled("consequent", consequent),
        )
        options = rule_options(
            self._labels, min_confidence, min_lift, antecedent, consequent, max_consequent
        )
        return Rules._recorded(
            _core.Rules(self._native, options),
            self._data,
            self,
            "rules",
            min_confidence=min_confidence,
            min_lift=min_lift,
            antecedent=antecedent,
            consequent=consequent,
            max_consequent=max_consequent,
        )

    def _more_columns(self, sets: _core.SetList, counts: Any) -> dict[str, Any]:
        """What exports show beside the count."""
        return {}

    def to_pandas(self) -> Any:
        """A frame with the columns support, itemsets (frozensets) and count."""
        from zdd._export import frames

        return frames.to_pandas(self)

    def to_arrow(self) -> Any:
        """An Arrow table with the columns support, itemsets (lists) and count."""
        from zdd._export import frames

        return frames.to_arrow(self)

    def to_polars(self) -> Any:
        """A Polars frame with the columns support, itemsets (lists) and count."""
        from zdd._export import frames

        return frames.to_polars(self)

    def to_arrays(self) -> Arrays:
        """NumPy arrays: set `i` is `codes[offsets[i]:offsets[i + 1]]`, with `counts[i]`."""
        from zdd._export import frames

        return frames.to_arrays(self)

    def batches(self, n: int) -> Iterator[Arrays]:
        """The same arrays for `n` sets at a time."""
        from zdd._export import frames

        return frames.batches(self, integer("n", n, 1))

    def covers(self, data: Dataset | Baskets | None = None) -> Any:
        """A sparse matrix with a row for each row of `data` and a column for each set, true where
        the row holds the set. Items go by label; the default is the mined data."""
        from zdd._export import frames

        return frames.covers(self, self._data if data is None else as_dataset(data))

    def write(self, path: Destination, *, format: str | None = None) -> None:
        """Stream the sets to a path or a binary file as "fimi", "spmf", "csv", "jsonl" or "parquet".
        The default goes by the file's ending, or is FIMI. "zdd" is the same as `save`."""
        from zdd._export import files

        files.write(self, path, format)
