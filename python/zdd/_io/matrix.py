"""Samples by numeric attributes."""

from __future__ import annotations

import math
from typing import Any

from zdd._basics.late import np
from zdd._io.readers import frames
from zdd._io.rows import Matrix


def _numbers(cells: Any) -> Any:
    """A masked cell is missing, whatever lies under its mask."""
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
