"""What every family of sets can answer from its diagram alone."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import chain
from typing import Any, TypeVar

from zdd import _core
from zdd._labels import Items, Labels
from zdd._limits import current_limits
from zdd._wording import counted, number

T = TypeVar("T")

# Batches start small, so that the first set comes at once, and stay within the processor's cache.
FIRST_BATCH, LARGEST_BATCH, BATCH_ITEMS = 64, 2048, 1 << 16


class Batches(Iterator[_core.Batch]):
    """Not a generator, which an exception would end: after Ctrl-C this goes on where it was."""

    def __init__(self, sets: _core.Family | _core.Patterns, limits: _core.Limits) -> None:
        self._cursor = _core.Cursor(sets, limits)
        self._size = FIRST_BATCH

    def __next__(self) -> _core.Batch:
        batch = self._cursor.next_batch(self._size, BATCH_ITEMS)
        if not batch:
            raise StopIteration
        self._size = min(2 * self._size, LARGEST_BATCH)
        return batch


def listed(
    sets: _core.Family | _core.Patterns, convert: Callable[[_core.Batch], list[T]]
) -> Iterator[T]:
    return chain.from_iterable(map(convert, Batches(sets, current_limits())))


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
