"""Families of sets with no counts."""

from collections.abc import Iterator
from typing import Any, Self, SupportsIndex, overload

from zdd import _core
from zdd._basics.labels import Baskets, Items, encode
from zdd._basics.limits import current_limits, one_call
from zdd._io import dot
from zdd._nouns.sets import Sets, aligned, cursor


class Family(Sets):
    """An immutable set of sets, held as a zero-suppressed decision diagram.

    `|`, `&`, `-`, `^` and the comparisons work as on Python sets, and go by label.
    """

    _native: _core.Family

    @one_call
    def __init__(self, sets: Baskets = ()) -> None:
        codes, self._labels = encode(sets)
        self._native = _core.Family(codes, current_limits())

    def _like(self, native: _core.Family) -> Self:
        return self._wrap(native, self._labels)

    @property
    def _diagram(self) -> _core.Family:
        return self._native

    @overload
    def __getitem__(self, index: SupportsIndex) -> frozenset[Any]: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._indexed(index)

    def __iter__(self) -> Iterator[frozenset[Any]]:
        return cursor(self._diagram).frozensets(self._labels.labeller)

    def filter(
        self,
        *,
        include: Items = (),
        exclude: Items = (),
        within: Items | None = None,
        min_length: int | None = None,
        max_length: int | None = None,
    ) -> Family:
        """The sets with all of `include`, none of `exclude`, and nothing outside `within`."""
        constraints = self._labels.constraints(min_length, max_length, include, exclude, within)
        return self._like(self._diagram.filter(constraints, current_limits()))

    def maximal(self) -> Family:
        """The sets with no proper superset in this family."""
        return self._like(self._diagram.maximal(current_limits()))

    def minimal(self) -> Family:
        """The sets with no proper subset in this family."""
        return self._like(self._diagram.minimal(current_limits()))

    def union_max(self, other: Family) -> Family:
        """The maximal sets of the union."""
        return self._combine(_core.SetOperation.union_max, _as_family(other))

    def meet(self, other: Family) -> Family:
        """Every intersection of a set of this family with a set of `other`."""
        return self._combine(_core.SetOperation.meet, _as_family(other))

    def join(self, other: Family) -> Family:
        """Every union of a set of this family with a set of `other`."""
        return self._combine(_core.SetOperation.join, _as_family(other))

    def to_dot(self) -> str:
        """The diagram in Graphviz's language: 1-edges are solid, and 0-edges dotted."""
        return dot.draw(self._diagram, self._labels)

    def _combine(self, operation: _core.SetOperation, other: object) -> Family:
        if not isinstance(other, Family):
            return NotImplemented  # type: ignore[no-any-return]
        mine, theirs, labels = aligned(self._diagram, self._labels, other._diagram, other._labels)
        return Family._wrap(mine.combine(operation, theirs, current_limits()), labels)

    def __or__(self, other: Family) -> Family:
        return self._combine(_core.SetOperation.unite, other)

    def __and__(self, other: Family) -> Family:
        return self._combine(_core.SetOperation.intersect, other)

    def __sub__(self, other: Family) -> Family:
        return self._combine(_core.SetOperation.subtract, other)

    def __xor__(self, other: Family) -> Family:
        return self._combine(_core.SetOperation.symmetric_difference, other)

    def __le__(self, other: Family) -> bool:
        return not self - other if isinstance(other, Family) else NotImplemented

    @one_call
    def __lt__(self, other: Family) -> bool:
        return (
            self.size < other.size and self <= other
            if isinstance(other, Family)
            else NotImplemented
        )

    @one_call
    def __eq__(self, other: object) -> bool:
        return (
            self.size == other.size and self <= other
            if isinstance(other, Family)
            else NotImplemented
        )

    def __hash__(self) -> int:
        return hash(self.size)


def _as_family(other: object) -> Family:
    if not isinstance(other, Family):
        raise TypeError(f"other must be a Family, not {type(other).__name__}")
    return other
