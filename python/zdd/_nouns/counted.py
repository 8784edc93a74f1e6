"""What sets and rules with counts share: the rows that give those."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, Self

from zdd._basics.labels import Labels
from zdd._basics.per_row import NO_FACTS, RowFacts
from zdd._basics.wording import counted
from zdd._io import reports
from zdd._io.files import Destination
from zdd._io.tables import Columns
from zdd._nouns.dataset import Dataset
from zdd._nouns.members import Members


class Counted(Members):
    _best_by = "count"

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

    def _origin(self) -> list[tuple[str, str]]:
        """What was run, on what data."""
        weight = f" of total weight {self._data.total_weight:,}" * (
            self._data.total_weight != len(self._data)
        )
        rows = f"{counted(len(self._data), 'row')}{weight}, {counted(len(self._labels), 'item')}"
        return [*((f"Step {n}", step) for n, step in enumerate(self._history, 1)), ("Data", rows)]

    def _write_report(
        self,
        format: str,
        path: Destination,
        batches: Iterator[Columns],
        used: Callable[[], Iterable[int]],
    ) -> None:
        order = None if self._native.is_ranked else self._best_by
        report = reports.Report(
            self._noun, self.size, order, self._origin(), batches, self._labels.items, used
        )
        reports.WRITERS[format](report, path)
