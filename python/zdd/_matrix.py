"""Samples by numeric attributes."""

from __future__ import annotations

import math
import os
from collections.abc import Hashable, Iterable
from typing import IO, Any, NamedTuple

from zdd._interruptible import interruptibly
from zdd._limits import Call


class Matrix(NamedTuple):
    values: Any
    """A NumPy array with a row for each sample. NaN is missing."""
    columns: list[Any]
    row_ids: list[Any] | None = None
    classes: list[Any] | None = None

    def __repr__(self) -> str:
        return f"<Matrix: {len(self.values):,} samples by {len(self.columns):,} attributes>"


def read_matrix(
    path: str | os.PathLike[str] | IO[Any],
    *,
    classes: str | os.PathLike[str] | None = None,
    row_ids: str | None = None,
    transpose: bool = False,
    ignore: Iterable[Hashable] = (),
    header: bool | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Matrix:
    """Read a table of measurements for a `Discretizer`, from CSV, xlsx or ARFF.

    `classes` names the column of classes ("class" by default), or a file of sample ids and their
    classes. `row_ids` names the column that names the rows. With `transpose`, the file's rows are
    attributes and its columns are samples. With `header=False` the columns are named "1", "2"...
    """
    from zdd._labels import as_itemset
    from zdd._readers import matrix
    from zdd._readers.content import Content

    ignored = list(as_itemset("ignore", ignore))

    def parse() -> Matrix:
        table = content.table(header)
        if header is None:
            matrix.require_header(table)
        return matrix.from_table(table, classes, row_ids, transpose, ignored, decimal)

    with Call():
        content = Content.read(path, sep, encoding, sheet)
        return interruptibly(parse, content.size)


def _numbers(cells: Any) -> Any:
    """A masked cell is missing, whatever lies under its mask."""
    import numpy as np

    try:
        values = np.asarray(np.ma.filled(np.ma.asanyarray(cells, np.float64), np.nan))
    except (TypeError, ValueError) as error:
        raise TypeError(f"X must be a table of numbers: {error}") from None
    if values.ndim != 2:
        raise ValueError(f"X must have a row for each sample, but its shape is {values.shape}")
    return values


def as_matrix(x: Any) -> tuple[Matrix, bool]:
    """Any table of numbers, and whether its columns have names."""
    if isinstance(x, Matrix):
        return x._replace(values=_numbers(x.values)), True
    names = row_ids = None
    if hasattr(x, "columns"):
        from zdd._readers import frames

        frame = frames.wrap(x)
        names = frame.columns
        if texts := [name for name, kind in frame.schema.items() if not kind.is_numeric()]:
            raise TypeError(
                f"X must be numbers, but column {texts[0]!r} is {frame.schema[texts[0]]}"
            )
        row_ids = x.index if hasattr(x, "iloc") else None
        x = x.to_numpy(float, na_value=math.nan) if hasattr(x, "iloc") else frame.to_numpy()
    values = _numbers(x)
    return Matrix(values, list(names or range(values.shape[1])), row_ids), names is not None
