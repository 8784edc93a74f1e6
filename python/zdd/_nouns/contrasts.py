"""Sets with counts in two groups of rows."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple, Self, SupportsIndex, overload

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import choice, integer, overlap
from zdd._basics.history import recorded
from zdd._basics.iteration import joined, records
from zdd._basics.labels import Labels
from zdd._basics.limits import Call, current_limits, lazy_limits, one_call
from zdd._basics.per_row import NO_FACTS, RowFacts
from zdd._basics.wording import counted
from zdd._io import reports
from zdd._io.tables import Columns, with_sets_as
from zdd._nouns.dataset import Dataset
from zdd._nouns.patterns import SMALL_BATCH, Patterns

FORMATS = ["csv", "jsonl", "parquet", "fimi", "spmf", *reports.WRITERS, "zdd"]
ONE_SIDED = _core.Alternative.__members__["greater"]
MEASURES = _core.ContrastMeasure.__members__


class Contrast(NamedTuple):
    items: frozenset[Any]
    count: int  # type: ignore[assignment]  # hides tuple.count
    support: float
    control_count: int
    growth: float
    """The support in the cases over that in the controls; infinite where the controls have none."""
    p_value: float = math.nan
    """Of Fisher's exact test, uncorrected. It is one-sided, unless `significant` was two-sided."""
    log_p_value: float = math.nan
    wracc: float = math.nan
    """The set's cases beyond those that its size would give by chance, as a share of all rows."""


def top_options(k: int, by: _core.ContrastMeasure, max_overlap: float | None) -> tuple[Any, ...]:
    return k, by, overlap(max_overlap)


class Contrasts(Patterns):
    """The result of `zdd.contrast`, `zdd.subgroups` and `zdd.significant`. Counts are those in the cases."""

    _native: _core.Contrasts
    _has_only_counts, _best_by = False, "p_value"

    @classmethod
    def _wrap(cls, native: _core.Contrasts, labels: Labels, facts: RowFacts = NO_FACTS) -> Self:
        """The fitted rows of the controls are numbered after the cases."""
        own = tuple(row for row in facts.fitted if row < native.data.n_rows)
        sets = super()._wrap(native, labels, facts._replace(fitted=own))
        sets._facts = facts
        return sets

    def _like(self, native: _core.Patterns) -> Self:
        sets = super()._like(self._native.like(native))
        sets._facts = self._facts
        return sets

    def _untested(self, controls: Dataset, alternative: _core.Alternative) -> Self:
        return self._wrap(
            _core.Contrasts(self._native, controls._native, alternative), self._labels, self._facts
        )

    def _coded_as(self, data: Dataset) -> Patterns:
        sets, controls = (
            Patterns(self._native, self._data)._coded_as(data),
            self.controls._coded_as(data._labels),
        )
        return self._wrap(
            _core.Contrasts(sets._native, controls._native, self._native.alternative),
            data._labels,
            self._facts,
        )

    @property
    def controls(self) -> Dataset:
        """The other rows, with the items of `data`."""
        fitted = (row - len(self._data) for row in self._facts.fitted if row >= len(self._data))
        return Dataset._wrap(self._native.controls, self._labels, RowFacts(fitted=tuple(fitted)))

    @property
    def threshold(self) -> float | None:
        """The p-value that `significant` asked of a set. None for the other searches."""
        return self._native.correction and self._native.correction[0]

    @property
    def tested(self) -> int | None:
        """The number of sets that `significant` tested. None for the other searches."""
        return self._native.correction and self._native.correction[1]

    @recorded
    def top(self, k: int, by: str = "count", max_overlap: float | None = None) -> Self:
        """The best `k` by "count", "growth", "wracc", "p_value" or "log_p_value". Ties go shorter
        first, then in item order.

        With `max_overlap`, a set is skipped if its rows, in both groups, have a higher Jaccard index
        with those of a set already taken.
        """
        options = top_options(integer("k", k), choice("by", by, MEASURES), max_overlap)
        with Call("choosing") as call:
            self._require_room_to_choose(min(k, self.size))
            return self._like(self._native.top_by(options, call.limits))

    def _columns(self, batch: _core.Batch) -> Columns:
        columns, limits = super()._columns(batch), current_limits()
        control_counts = self._native.control_counts(columns["itemsets"], limits)
        columns["control_count"] = control_counts.view(np.int64)
        for name in Contrast._fields[4:]:
            columns[name] = self._native.measure(
                MEASURES[name], columns["count"], control_counts, limits
            )
        return columns

    def __iter__(self) -> Iterator[Contrast]:  # type: ignore[override]
        def contrasts_of(batch: _core.Batch) -> Iterator[Contrast]:
            columns = with_sets_as(self._labels.labeller.frozensets, self._columns(batch))
            fields = ["itemsets", *Contrast._fields[1:]]
            return records(Contrast, (columns[field].tolist() for field in fields))

        return joined(map(contrasts_of, self._batches(lazy_limits(), *SMALL_BATCH)))

    @overload  # type: ignore[override]
    def __getitem__(self, index: SupportsIndex) -> Contrast: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Any:
        return self._indexed(index)

    def _correction(self) -> str:
        if self.tested is None:
            return "not corrected for the search"
        return f"{counted(self.tested, 'set')} tested, each at p <= {self.threshold:.4g}"

    def _origin(self) -> list[tuple[str, str]]:
        sides = "one-sided" if self._native.alternative == ONE_SIDED else "two-sided"
        facts = [("Cases" if key == "Data" else key, text) for key, text in super()._origin()]
        controls = counted(self._native.controls.total_weight, "row")
        return [*facts, ("Controls", controls), ("P-values", f"{sides}; {self._correction()}")]

    def _joined_with(self, other: Patterns, native: _core.Patterns, only_own: bool) -> Patterns:
        sets, mine = self._like(native), self._native
        if not isinstance(other, Contrasts):
            return sets if only_own else sets._untested(self.controls, mine.alternative)
        theirs = other._native
        if not mine.controls.equals(theirs.controls):
            return Patterns(native, self._data)  # there is no one count in two sets of controls
        if (mine.alternative, mine.correction) == (theirs.alternative, theirs.correction):
            return sets
        return sets._untested(
            self.controls, mine.alternative if mine.alternative == theirs.alternative else ONE_SIDED
        )

    @one_call
    def __eq__(self, other: object) -> bool:
        """With other contrasts, the counts in the controls must agree too."""
        same = super().__eq__(other)
        if same is True and isinstance(other, Contrasts):
            return self._has_counts_in(other.controls._coded_as(self._labels)._native)
        return same

    def _has_counts_in(self, controls: _core.Dataset) -> bool:
        own, limits = self._native.controls, current_limits()
        return own.equals(controls) or all(
            _core.count_each(own, batch.sets, limits)
            == _core.count_each(controls, batch.sets, limits)
            for batch in self._batches(limits, *SMALL_BATCH)
        )

    __hash__ = Patterns.__hash__
