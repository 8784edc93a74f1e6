"""Numbers to items."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import choice, integer
from zdd._basics.extras import sklearn_utils
from zdd._basics.intervals import Interval, even_cuts, intervals
from zdd._basics.labels import Labels
from zdd._basics.limits import check, current_limits, one_call
from zdd._basics.per_row import RowIds
from zdd._basics.samples import Samples
from zdd._io.rows import Matrix, Rows
from zdd._nouns.dataset import Dataset
lazy from zdd._io.readers import arrays, table

METHODS = dict.fromkeys(["mdl", "quantile", "width"])
DEFAULT_BINS, MOST_BINS = 3, 100_000


def _classes(y: Iterable[Hashable], matrix: Matrix) -> list[Any]:
    shape: tuple[int, ...] = getattr(y, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise ValueError(f"y must be one column of classes, not {shape[1]:,}")
        frame: Any = y
        names = getattr(frame, "column_names", getattr(frame, "columns", None))
        y = frame[:, 0] if names is None else frame[names[0]]
    return RowIds(matrix.row_ids).matched(
        "y", list(y) if isinstance(y, str) else y, len(matrix.values)
    )


def _class_codes(y: Iterable[Hashable], matrix: Matrix) -> Any:
    column = table.Column.of("y", _classes(y, matrix))
    if not column.codes.all():
        raise ValueError(f"y has no class for sample {column.first_row(0)}")
    return column.codes - 1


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
    _samples: tuple[Samples, ...] = ()
    """Those whose classes chose the items, by all their columns and by the kept ones."""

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

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, as scikit-learn asks for them to clone it."""
        return {"method": self.method, "top": self.top, "bins": self.bins}

    def set_params(self, **params: Any) -> Self:
        vars(self).update(vars(type(self)(**self.get_params() | params)))
        return self

    def __sklearn_tags__(self) -> Any:
        needs_classes = sklearn_utils.TargetTags(required=self._uses_classes)
        return sklearn_utils.Tags(None, needs_classes, sklearn_utils.TransformerTags())

    @property
    def _uses_classes(self) -> bool:
        return self.method == "mdl" or self.top is not None

    def _cuts_and_gains(self, columns: Any, classes: Any) -> list[tuple[list[float], float]]:
        if self.method == "mdl":
            return _core.mdl_cuts(columns, classes, current_limits())
        found = []
        for column in columns:
            check()
            cuts = even_cuts(column, self.bins or DEFAULT_BINS, self.method == "width")
            found.append(
                (cuts, 0 if classes is None else _core.information_gain(column, classes, cuts))
            )
        return found

    @one_call
    def fit(self, X: Any, y: Iterable[Hashable] | None = None) -> Self:
        """Learn the cuts. `X` is an array, a data frame or a `Matrix`; `y` has each row's class."""
        matrix, by_name = arrays.as_matrix(X)
        y = matrix.classes if y is None else y
        if y is None and self._uses_classes:
            needs = "method 'mdl'" if self.method == "mdl" else "top"
            raise ValueError(f"{needs} needs the class of each sample")
        if not len(matrix.values):
            raise ValueError("X has no samples")
        classes = None if y is None else _class_codes(y, matrix)
        found = self._cuts_and_gains(matrix.values.T, classes)
        kept = sorted(
            (at for at, (cuts, _) in enumerate(found) if cuts), key=lambda at: -found[at][1]
        )[: self.top]
        cuts_of = {matrix.columns[at]: found[at][0] for at in kept}
        items: dict[str, Interval] = {}
        for column, cuts in cuts_of.items():
            check()
            items |= intervals(column, cuts)
        if len(items) < sum(len(found[at][0]) + 1 for at in kept) or len(cuts_of) < len(kept):
            raise ValueError("X has two columns of one name")
        ways = (list(range(len(matrix.columns))), kept) if self._uses_classes else ()
        samples = tuple(Samples.of(matrix.values, columns, matrix.row_ids) for columns in ways)
        # Last, so that an interrupted fit leaves the earlier one whole.
        self.gains_ = {matrix.columns[at]: found[at][1] for at in kept if y is not None}
        self._columns, self._by_name, self._samples = matrix.columns, by_name, samples
        self.cuts_, self.intervals_ = cuts_of, items
        return self

    def _positions(self, matrix: Matrix, has_names: bool) -> dict[Any, int]:
        names = matrix.columns if has_names and self._by_name else self._columns
        if len(names) != len(matrix.columns):
            raise ValueError(
                f"X has {len(matrix.columns):,} columns, and was fitted with {len(names):,}"
            )
        position = {name: at for at, name in enumerate(names)}
        if missing := [name for name in self.cuts_ if name not in position]:
            raise ValueError(f"X lacks the fitted column {missing[0]!r}")
        return position

    def _fitted_rows(self, matrix: Matrix, position: dict[Any, int]) -> tuple[int, ...]:
        for samples, names in zip(self._samples, (self._columns, self.cuts_), strict=False):
            if all(name in position for name in names):
                columns = [position[name] for name in names]
                return samples.among(Samples.of(matrix.values, columns, matrix.row_ids))
        return ()

    @one_call
    def transform(self, X: Any) -> Dataset:
        """The items of each sample. Columns go by name where both tables have names."""
        if not hasattr(self, "cuts_"):
            raise ValueError("call fit before transform")
        matrix, has_names = arrays.as_matrix(X)
        position = self._positions(matrix, has_names)
        values = matrix.values[:, [position[name] for name in self.cuts_]]
        codes = np.empty(values.shape, np.uint32)
        first = 0
        for at, cuts in enumerate(self.cuts_.values()):
            check()
            codes[:, at] = first + np.searchsorted(cuts, values[:, at])
            first += len(cuts) + 1
        known = ~np.isnan(values)
        rows = _core.SetList(np.append(0, known.sum(axis=1).cumsum()), codes[known])
        labels = Labels.adopt(rows, list(self.intervals_))
        data = Dataset._of(Rows(rows, labels, classes=matrix.classes, own_ids=matrix.row_ids))
        data._facts = data._facts._replace(fitted=self._fitted_rows(matrix, position))
        data._history = (*getattr(X, "_history", ()), repr(self))
        return data

    @one_call
    def fit_transform(self, X: Any, y: Iterable[Hashable] | None = None) -> Dataset:
        """The same for the samples that it learns from. They keep `y` as their classes."""
        classes = None if y is None else _classes(y, arrays.as_matrix(X)[0])
        data = self.fit(X, classes).transform(X)
        if classes is not None:
            data._facts = data._facts._replace(classes=tuple(classes))
        return data
