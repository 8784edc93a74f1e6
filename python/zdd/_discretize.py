"""Numbers to items."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any, NamedTuple, Self

from zdd import _core
from zdd._arguments import choice, integer
from zdd._dataset import Dataset
from zdd._interruptible import interruptibly
from zdd._labels import Labels
from zdd._limits import Call, current_limits
from zdd._matrix import Matrix, as_matrix
from zdd._per_row import one_for_each_row

METHODS = dict.fromkeys(["mdl", "quantile", "width"])
DEFAULT_BINS, MOST_BINS = 3, 100_000


class Interval(NamedTuple):
    """The values of `column` above `low`, up to and with `high`."""

    column: Hashable
    low: float
    high: float


def _class_codes(y: Iterable[Hashable], matrix: Matrix) -> Any:
    from zdd._readers.table import Column

    shape: tuple[int, ...] = getattr(y, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise ValueError(f"y must be one column of classes, not {shape[1]:,}")
        table: Any = y
        names = getattr(table, "column_names", getattr(table, "columns", None))
        y = table[:, 0] if names is None else table[names[0]]
    labels = one_for_each_row(
        "y", list(y) if isinstance(y, str) else y, len(matrix.values), matrix.row_ids
    )
    column = Column.of_classes("y", labels)
    if (missing := column.missing_code()) is not None:
        raise ValueError(f"y has no class for sample {column.first_row(missing)}")
    return column.codes


def _bounds_text(bounds: list[float]) -> list[str]:
    """Without the noise of halving, unless that would make two bounds look the same."""
    short = [f"{bound:.12g}" for bound in bounds]
    return short if len(set(short)) == len(short) else list(map(repr, bounds))


class Discretizer:
    """Turns each numeric column into items such as "gene=(1.5, inf]".

    `method` is "mdl" for Fayyad and Irani's cuts, which need classes, or "quantile" or "width" for
    `bins` bins (3 by default). A column with no cut gives no items. `top` keeps that many columns,
    by how much class entropy their cuts remove; ties go by column order.
    """

    cuts_: dict[Any, list[float]]
    """The cuts of each kept column, best column first."""
    gains_: dict[Any, float]
    """The entropy that they remove, in bits. Empty without classes."""
    intervals_: dict[str, Interval]
    """What each item means."""

    def __init__(
        self, method: str = "mdl", *, top: int | None = None, bins: int | None = None
    ) -> None:
        choice("method", method, METHODS)
        if method == "mdl" and bins is not None:
            raise ValueError(
                "bins is for the methods 'quantile' and 'width'; 'mdl' chooses its own"
            )
        self.method = method
        self.top = None if top is None else integer("top", top, 1)
        self.bins = None if bins is None else integer("bins", bins, 2)
        if (self.bins or 0) > MOST_BINS:
            raise ValueError(f"bins must be at most {MOST_BINS:,}, not {bins}")

    def __repr__(self) -> str:
        return f"Discretizer({self.method!r}, top={self.top}, bins={self.bins})"

    def _bin_cuts(self, column: Any) -> list[float]:
        import numpy as np

        known = column[np.isfinite(column)]
        if not known.size:
            return []
        shares = np.linspace(0, 1, (self.bins or DEFAULT_BINS) + 1)[1:-1]
        cuts = np.quantile(
            known if self.method == "quantile" else [known.min(), known.max()], shares
        )
        # A cut at the greatest value would leave nothing above it, so it moves to the value before.
        lower = known[known < known.max()]
        return (
            sorted(set(np.where(cuts < known.max(), cuts, lower.max()).tolist()))
            if lower.size
            else []
        )

    def _cuts_and_gains(self, columns: Any, classes: Any) -> list[tuple[list[float], float]]:
        if self.method == "mdl":
            return _core.mdl_cuts(columns, classes, current_limits())
        call, found = Call(), []
        for column in columns:
            call.check()
            cuts = self._bin_cuts(column)
            found.append(
                (cuts, 0 if classes is None else _core.information_gain(column, classes, cuts))
            )
        return found

    def fit(self, X: Any, y: Iterable[Hashable] | None = None) -> Self:
        """Learn the cuts. `X` is an array, a data frame or a `Matrix`; `y` has each row's class."""
        with Call():
            return self._fit(X, y)

    def _fit(self, X: Any, y: Iterable[Hashable] | None) -> Self:
        matrix, by_name = as_matrix(X)
        y = matrix.classes if y is None else y
        if y is None and (self.method == "mdl" or self.top):
            needs = "method 'mdl'" if self.method == "mdl" else "top"
            raise ValueError(f"{needs} needs the class of each sample")
        if not len(matrix.values):
            raise ValueError("X has no samples")
        classes = None if y is None else _class_codes(y, matrix)
        found = interruptibly(
            lambda: self._cuts_and_gains(matrix.values.T, classes), matrix.values.size
        )
        kept = sorted(
            (at for at, (cuts, _) in enumerate(found) if cuts), key=lambda at: -found[at][1]
        )[: self.top]
        cuts_of = {matrix.columns[at]: found[at][0] for at in kept}
        call, intervals = Call(), {}
        for column, cuts in cuts_of.items():
            call.check()
            bounds = [-math.inf, *cuts, math.inf]
            for (low, high), texts in zip(
                pairwise(bounds), pairwise(_bounds_text(bounds)), strict=True
            ):
                intervals[f"{column}=({texts[0]}, {texts[1]}]"] = Interval(column, low, high)
        if len(intervals) < sum(len(found[at][0]) + 1 for at in kept) or len(cuts_of) < len(kept):
            raise ValueError("X has two columns of one name")
        # Last, so that an interrupted fit leaves the earlier one whole.
        self.gains_ = {matrix.columns[at]: found[at][1] for at in kept if y is not None}
        self._columns, self._by_name = matrix.columns, by_name
        self.cuts_, self.intervals_ = cuts_of, intervals
        return self

    def _kept_columns(self, matrix: Matrix, has_names: bool) -> list[int]:
        names = matrix.columns if has_names and self._by_name else self._columns
        if len(names) != len(matrix.columns):
            raise ValueError(
                f"X has {len(matrix.columns):,} columns, and was fitted with {len(names):,}"
            )
        position = {name: at for at, name in enumerate(names)}
        if missing := [name for name in self.cuts_ if name not in position]:
            raise ValueError(f"X lacks the fitted column {missing[0]!r}")
        return [position[name] for name in self.cuts_]

    def transform(self, X: Any) -> Dataset:
        """The items of each sample. Columns go by name where both tables have names."""
        if not hasattr(self, "cuts_"):
            raise ValueError("call fit before transform")
        matrix, has_names = as_matrix(X)
        columns = self._kept_columns(matrix, has_names)
        return interruptibly(lambda: self._rows_of(matrix, columns), matrix.values.size)

    def _rows_of(self, matrix: Matrix, columns: list[int]) -> Dataset:
        import numpy as np

        values = matrix.values[:, columns]
        codes = np.empty(values.shape, np.uint32)
        call, first = Call(), 0
        for at, cuts in enumerate(self.cuts_.values()):
            call.check()
            codes[:, at] = first + np.searchsorted(cuts, values[:, at])
            first += len(cuts) + 1
        known = ~np.isnan(values)
        rows = _core.SetList(np.append(0, known.sum(axis=1).cumsum()), codes[known])
        labels = Labels.adopt(rows, list(self.intervals_))
        return Dataset._assemble(rows, labels, None, None, matrix.row_ids)

    def fit_transform(self, X: Any, y: Iterable[Hashable] | None = None) -> Dataset:
        return self.fit(X, y).transform(X)
