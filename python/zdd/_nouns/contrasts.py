"""Sets that are frequent in one group of rows and rare in another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from zdd import _core
from zdd._basics.iteration import joined, records
from zdd._basics.late import np
from zdd._basics.limits import current_limits, lazy_limits, one_call
from zdd._io.tables import Columns, with_sets_as
from zdd._nouns.dataset import Dataset
from zdd._nouns.patterns import SMALL_BATCH, Patterns


class Contrast(NamedTuple):
    items: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float
    control_count: int
    growth: float
    """The support in the cases over that in the controls; infinite where the controls have none."""


class Contrasts(Patterns):
    """The result of `zdd.contrast`. Counts are those in the cases."""

    _controls: Dataset

    def __init__(self, native: _core.Patterns, data: Dataset, controls: Dataset) -> None:
        """`controls` has the codes of `data`."""
        super().__init__(native, data)
        self._controls = controls

    def _like(self, native: _core.Patterns) -> Self:
        return type(self)(native, self._data, self._controls)

    def _columns(self, batch: _core.Batch) -> Columns:
        columns = super()._columns(batch)
        sets, counts = columns["itemsets"], columns["count"]
        control_counts = np.array(
            _core.count_each(self._controls._native, sets, current_limits()), np.int64
        )
        ratio = self._controls.total_weight / self._data.total_weight if len(sets) else 0
        growth = np.divide(
            counts * ratio,
            control_counts,
            out=np.full(len(sets), math.inf),
            where=control_counts > 0,
        )
        return columns | {"control_count": control_counts, "growth": growth}

    def __iter__(self) -> Iterator[Contrast]:  # type: ignore[override]
        def contrasts_of(batch: _core.Batch) -> Iterator[Contrast]:
            columns = with_sets_as(self._labels.labeller.frozensets, self._columns(batch))
            fields = ["itemsets", *Contrast._fields[1:]]
            return records(Contrast, (columns[field].tolist() for field in fields))

        return joined(map(contrasts_of, self._batches(lazy_limits(), *SMALL_BATCH)))

    @one_call
    def __eq__(self, other: object) -> bool:
        """With other contrasts, the counts in the controls must agree too."""
        same = super().__eq__(other)
        if same is True and isinstance(other, Contrasts):
            return self._has_counts_in(other._controls._coded_as(self._labels)._native)
        return same

    def _has_counts_in(self, controls: _core.Dataset) -> bool:
        own, limits = self._controls._native, current_limits()
        return own.equals(controls) or all(
            _core.count_each(own, batch.sets, limits)
            == _core.count_each(controls, batch.sets, limits)
            for batch in self._batches(limits, *SMALL_BATCH)
        )

    __hash__ = Patterns.__hash__

    def save(self, path: Any) -> None:
        """Save the sets with their counts in the cases. They load as `Patterns`, without controls."""
        super().save(path)

    def _state(self) -> dict[str, Any]:
        return {"sets": Patterns(self._native, self._data), "controls": self._controls}

    @classmethod
    def _restored(cls, sets: Patterns, controls: Dataset) -> Self:  # type: ignore[override]
        return cls(sets._native, sets.data, controls)
