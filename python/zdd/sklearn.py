"""Subgroups as features for scikit-learn."""

import re
import warnings
from collections.abc import Collection
from numbers import Number
from typing import Any, Self

lazy import numpy as np

from zdd import _core
from zdd._basics.columns import as_list
from zdd._basics.extras import sklearn_base, sklearn_classes, sklearn_validation, sparse
from zdd._basics.labels import Labels, in_item_order, is_missing
from zdd._basics.limits import current_limits, one_call
from zdd._basics.per_row import RowFacts
from zdd._io import tables
from zdd._io.names import tokens
from zdd._io.rows import Matrix
from zdd._nouns.dataset import Dataset, as_dataset
from zdd._nouns.discretizer import Discretizer
from zdd._verbs.classes import subgroups

__all__ = ["PatternFeatures"]

Transformer: Any = sklearn_base.TransformerMixin
Estimator: Any = sklearn_base.BaseEstimator


def _are_baskets(X: Any) -> bool:
    """Lists of one length are a table if they hold floats."""
    if isinstance(X, Dataset) or hasattr(X, "columns") or len(getattr(X, "shape", ())) == 2:
        return isinstance(X, Dataset)
    if not isinstance(X, Collection):
        return False
    rows = [() if row is None else row for row in X]
    if not all(isinstance(row, Collection) and not isinstance(row, str) for row in rows):
        return False
    if len(set(map(len, rows))) != 1 or isinstance(rows[0], set | frozenset):
        return True
    if any(isinstance(cell, float | np.floating) for row in rows for cell in row):
        return False
    if any(len(set(row)) < len(row) for row in rows):
        raise TypeError(
            "X may be a table or baskets. Pass a table as an array, and baskets as sets"
        )
    return True


def _listed(cells: Any) -> list[Any]:
    """A missing cell turns a column's whole numbers into floats."""
    listed = as_list(cells)
    return [int(x) if isinstance(x, float) and x.is_integer() else x for x in listed]


def _as_numbers(cells: Any) -> Any:
    """None unless every cell is a number or is missing."""
    if str(getattr(cells, "dtype", "")).lower().startswith(("categor", "enum")):
        return None
    if (cells := np.asarray(cells)).dtype.kind in "biuf":
        return cells.astype(float)
    if cells.dtype.kind in "mM":
        return np.where(
            np.isnat(cells), np.nan, cells.astype(f"{cells.dtype.kind}8[s]").astype(float)
        )
    known = [np.nan if is_missing(cell) else cell for cell in cells.tolist()]
    are_numbers = all(isinstance(cell, Number | np.bool_) for cell in known)
    return np.array(known, float) if are_numbers and cells.dtype.kind == "O" else None


def _cells_of(data: Dataset) -> Any:
    offsets, codes = data._native.arrays()
    cells = np.ones(len(codes), bool), codes.astype(np.int64), offsets.astype(np.int64)
    return sparse.csr_array(cells, shape=(data.n_rows, len(data.items)))


class _Items:
    """How a table's columns give items. That is settled on the training rows."""

    def __init__(self, columns: list[Any], names: list[str], classes: Any, cutter: Discretizer):
        numbers = {
            at: cells for at, cells in enumerate(map(_as_numbers, columns)) if cells is not None
        }
        self.names = names
        self.categories = [at for at in range(len(names)) if at not in numbers]
        numbers = {at: x for at, x in numbers.items() if not np.isnan(x).all()}
        self.flags = [at for at, x in numbers.items() if ((x == 0) | (x == 1) | np.isnan(x)).all()]
        self.measured = sorted(numbers.keys() - set(self.flags))
        self.cutter = (
            cutter.fit(self._matrix(columns, self.measured), classes) if self.measured else None
        )

    def _matrix(self, columns: list[Any], positions: list[int]) -> Matrix:
        values = np.empty((len(columns[0]), len(positions)), order="F")
        for to, at in enumerate(positions):
            if (numbers := _as_numbers(columns[at])) is None:
                raise TypeError(f"column {self.names[at]!r} held numbers in fit, and now does not")
            values[:, to] = numbers
        return Matrix(values, [self.names[at] for at in positions])

    def of(self, columns: list[Any]) -> Dataset:
        flags = self._matrix(columns, self.flags)
        blocks, items = [sparse.csr_array(flags.values > 0)], flags.columns
        parts = [self.cutter.transform(self._matrix(columns, self.measured))] if self.cutter else []
        for at in self.categories:
            cells = _listed(columns[at])
            parts.append(
                as_dataset([() if is_missing(x) else (f"{self.names[at]}={x}",) for x in cells])
            )
        for part in parts:
            blocks.append(_cells_of(part))
            items += part.items
        return Dataset.from_onehot(sparse.hstack(blocks, format="csr"), items=items)


class PatternFeatures(Transformer, Estimator):  # type: ignore[misc]
    """A 0/1 column for each of the `top_k` best subgroups of each class. See `zdd.subgroups`.

    `X` is baskets, a sparse one-hot matrix, or a table. There a column of 0 and 1 is an item, one of
    text or categories gives "column=value", and one of other numbers is cut by a copy of `discretizer`,
    by default `zdd.Discretizer()`. All is learnt from the rows given to `fit`, and `y` goes by position.
    """

    patterns_: list[frozenset[Any]]
    """The items of each column: class by class, best first."""

    def __init__(
        self,
        top_k: int = 50,
        by: str = "p_value",
        max_length: int | None = 3,
        max_overlap: float | None = None,
        discretizer: Discretizer | None = None,
    ) -> None:
        self.top_k, self.by, self.max_length = top_k, by, max_length
        self.max_overlap, self.discretizer = max_overlap, discretizer

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        for kind in ("sparse", "allow_nan", "categorical", "string"):
            setattr(tags.input_tags, kind, True)
        return tags

    def _checked(self, X: Any, reset: bool) -> Any:
        """A sparse matrix, or a list of columns."""
        columns = list(getattr(X, "columns", ()))
        if reset:
            self._columns = columns
        elif (
            columns
            and self._columns
            and columns != self._columns
            and not isinstance(columns[0], str)
        ):
            raise ValueError("X must have the columns that it had in fit, in the same order")
        if isinstance(X, Matrix):
            X = X.values
        elif columns and len(X):
            sklearn_validation.validate_data(self, X, reset=reset, skip_check_array=True)
            return [column for _, column in X.items()] if hasattr(X, "iloc") else X.get_columns()
        X = sklearn_validation.validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=None, ensure_all_finite=False
        )
        return X if sparse.issparse(X) else list(X.T)

    def _names(self) -> list[str]:
        return list(map(str, self._columns)) or [f"x{at}" for at in range(self.n_features_in_)]

    def _rows(self, table: Any) -> Dataset:
        if self._items:
            return self._items.of(list(table.toarray().T) if sparse.issparse(table) else table)
        cells = table if sparse.issparse(table) else np.column_stack(table)
        return Dataset.from_onehot(cells > 0, items=self._names())

    @one_call
    def fit(self, X: Any, y: Any) -> Self:
        if y is None:
            raise ValueError("PatternFeatures requires y to be passed, but the target y is None")
        self._takes_baskets, self._items = _are_baskets(X), None
        if self._takes_baskets:
            for learnt in ("n_features_in_", "feature_names_in_"):
                self.__dict__.pop(learnt, None)
        else:
            X = self._checked(X, reset=True)
        y = sklearn_validation.column_or_1d(y, warn=True)
        sklearn_classes.check_classification_targets(y)
        self.classes_, classes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError(f"y has {len(self.classes_)} class, and subgroups need two or more")
        if not self._takes_baskets and not sparse.issparse(X):
            cutter = sklearn_base.clone(self.discretizer or Discretizer())
            self._items = _Items(X, self._names(), classes, cutter)
        data = as_dataset(X) if self._takes_baskets else self._rows(X)
        facts = RowFacts(classes=tuple(data._facts.ids.matched("y", classes, data.n_rows)))
        data = Dataset._wrap(data._native, data._labels, facts)
        options = {key: getattr(self, key) for key in ("top_k", "by", "max_length", "max_overlap")}
        found = (subgroups(data, case, **options) for case in range(len(self.classes_)))
        self.patterns_ = list(dict.fromkeys(one.items for best in found for one in best))
        if not self.patterns_:
            self.patterns_ = [frozenset()]  # an estimator cannot be fitted on no column
            warnings.warn(
                "no set tells the classes apart, so the one feature is constant. For numbers, "
                "discretizer=zdd.Discretizer('quantile') always cuts",
                stacklevel=3,
            )
        return self

    @one_call
    def transform(self, X: Any) -> Any:
        """A sparse matrix that is 1 where a row holds a pattern."""
        sklearn_validation.check_is_fitted(self, "patterns_")
        data = as_dataset(X) if self._takes_baskets else self._rows(self._checked(X, reset=False))
        labels = Labels(in_item_order(list(frozenset().union(*self.patterns_))))
        offsets = np.cumsum([0, *map(len, self.patterns_)])
        sets = _core.SetList(offsets, [labels.code_of[item] for s in self.patterns_ for item in s])
        covers = _core.covering_rows(data._coded_as(labels)._native, sets, current_limits())
        return tables.to_matrix(covers, data.n_rows).astype(float)

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """Each pattern's items, with " & " between them."""
        sklearn_validation.check_is_fitted(self, "patterns_")
        items = in_item_order(list(frozenset().union(*self.patterns_)))
        texts = tokens(items, plain=r'(?!"|.* & ).+')
        if not self._takes_baskets:
            given = sklearn_validation._check_feature_names_in(self, input_features)
            if not self._columns:
                texts = [
                    re.sub(r"x(\d+)", lambda x: str(given[int(x[1])]), text, count=1)
                    for text in texts
                ]
        text_of = dict(zip(items, texts, strict=True))
        names = (
            " & ".join(map(text_of.__getitem__, in_item_order(list(s)))) for s in self.patterns_
        )
        return np.array([name or "(any row)" for name in names], object)
