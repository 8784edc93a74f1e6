"""What sets and rules with counts share: the rows that give those."""

from typing import Any, Self

from zdd._basics.labels import Labels
from zdd._basics.per_row import NO_FACTS, RowFacts
from zdd._nouns.dataset import Dataset
from zdd._nouns.members import Members


class Counted(Members):
    def __init__(self, native: Any, data: Dataset) -> None:
        self._native, self._data = native, data
        self._labels, self._facts = data._labels, data._facts

    @classmethod
    def _wrap(cls, native: Any, labels: Labels, facts: RowFacts = NO_FACTS) -> Self:
        return cls(native, Dataset._wrap(native.data, labels, facts))

    def _like(self, native: Any) -> Self:
        return type(self)(native, self._data)

    @property
    def data(self) -> Dataset:
        """The rows that the counts come from. Item codes are positions in `data.items`."""
        return self._data
