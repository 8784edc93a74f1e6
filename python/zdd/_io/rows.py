"""What a reader returns."""

from typing import Any, NamedTuple

from zdd import _core
from zdd._basics.labels import Labels


class Rows(NamedTuple):
    sets: _core.SetList | _core.Dataset
    """In the codes of `labels`, each of which occurs. A dataset has its weights already."""
    labels: Labels
    weights: Any = None
    row_ids: Any = None
    classes: Any = None
    own_ids: Any = None
    """Those that the rows have unless `row_ids` replaces them."""


class _Cells(NamedTuple):
    values: Any
    """A NumPy array with a row for each sample. NaN is missing."""
    columns: list[Any]
    row_ids: list[Any] | None = None
    classes: list[Any] | None = None


class Matrix(_Cells):
    """Measurements, with the names of their columns and what is known of their rows."""

    _history: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"<Matrix: {len(self.values):,} samples by {len(self.columns):,} attributes>"
