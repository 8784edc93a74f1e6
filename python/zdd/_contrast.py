"""Sets that are frequent in one group of rows and rare in another."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self

from zdd import _core
from zdd._arguments import real
from zdd._dataset import Dataset, as_dataset
from zdd._iteration import joined, records
from zdd._labels import Baskets, Items
from zdd._limits import Call, current_limits
from zdd._mine import least_count
from zdd._patterns import Patterns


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

    def _more_columns(self, sets: _core.SetList, counts: Any) -> dict[str, Any]:
        import numpy as np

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
        return {"control_count": control_counts, "growth": growth}

    def __iter__(self) -> Iterator[Contrast]:  # type: ignore[override]
        from zdd._export import frames

        def contrasts_of(batch: _core.Batch) -> Iterator[Contrast]:
            columns = frames.columns_of(self, batch, self._labels.labeller.frozensets)
            fields = ["itemsets", *Contrast._fields[1:]]
            return records(Contrast, (columns[field].tolist() for field in fields))

        return joined(map(contrasts_of, frames.native_batches(self, Call(), whole_timeout=False)))

    def __eq__(self, other: object) -> bool:
        """With other contrasts, the counts in the controls must agree too."""
        same = super().__eq__(other)
        if same is True and isinstance(other, Contrasts):
            return self._has_counts_in(other._controls._coded_as(self._labels)._native)
        return same

    def _has_counts_in(self, controls: _core.Dataset) -> bool:
        from zdd._export import frames

        own = self._controls._native
        with Call() as call:
            return own.equals(controls) or all(
                _core.count_each(own, batch.sets, call.limits)
                == _core.count_each(controls, batch.sets, call.limits)
                for batch in frames.native_batches(self, call)
            )

    __hash__ = Patterns.__hash__

    def save(self, path: Any) -> None:
        """Save the sets with their counts in the cases. They load as `Patterns`, without controls."""
        super().save(path)

    def __reduce__(self) -> tuple[Any, ...]:
        return _with_controls, (Patterns(self._native, self._data), self._controls)


def _with_controls(sets: Patterns, controls: Dataset) -> Contrasts:
    return Contrasts(sets._native, sets.data, controls)


def _most_count(controls: Dataset, max_support: float) -> int:
    """The greatest count whose support is at most `max_support`."""
    support = real("max_support", max_support)
    if not 0 <= support <= 1:
        raise ValueError(f"max_support must be from 0 to 1, not {max_support}")
    return (
        controls.total_weight
        if support == 1
        else controls._native.count_for_support(math.nextafter(support, 2)) - 1
    )


def contrast(
    cases: Dataset | Baskets,
    controls: Dataset | Baskets,
    *,
    min_support: float | None = None,
    max_support: float = 0.0,
    minimal: bool = True,
    min_count: int | None = None,
    min_length: int = 1,
    max_length: int | None = None,
    include: Items = (),
    exclude: Items = (),
    threads: int | None = None,
    timeout: float | None = None,
    max_memory: int | None = None,
    progress: bool | None = None,
) -> Contrasts:
    """The sets with at least `min_support` in `cases` and at most `max_support` in `controls`.

    With `minimal`, only those of which no proper subset is one. The other options are `mine`'s.
    """
    with Call("mining", timeout, max_memory, threads, progress) as call:
        cases, controls = as_dataset(cases), as_dataset(controls)
        if not controls.n_rows:
            raise ValueError("controls has no rows")
        controls = controls._coded_as(cases._labels)
        options = _core.ContrastOptions(
            least_count(cases, min_support, min_count),
            _most_count(controls, max_support),
            bool(minimal),
            cases._labels.constraints(min_length, max_length, include, exclude),
        )
        return Contrasts(
            _core.contrast(cases._native, controls._native, options, call.limits), cases, controls
        )
