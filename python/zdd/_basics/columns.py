"""Other libraries' columns as Python's own values, with nothing lost."""

from __future__ import annotations

from datetime import datetime, timedelta, timezone
from typing import Any

from zdd._basics.late import np, nw, pa


def _unambiguous(time: Any) -> Any:
    """Python takes the two 02:30s of a night when clocks go back as equal, unless offsets are fixed."""
    if type(time) is datetime and time.utcoffset() != time.replace(fold=1 - time.fold).utcoffset():
        return time.replace(tzinfo=timezone(time.utcoffset() or timedelta()), fold=0)
    return time


def _exact(series: nw.Series[Any]) -> list[Any]:
    kind = series.dtype
    if kind == nw.Categorical and series.implementation.is_pyarrow():
        native = series.to_native()
        return as_list(native.cast(native.type.value_type))
    if isinstance(kind, nw.List) and kind.inner.is_temporal():
        lists = series.to_arrow()
        flat = iter(as_list(lists.flatten()))
        return [[next(flat) for _ in range(n or 0)] for n in lists.value_lengths().to_pylist()]
    values = series.to_list()
    if kind not in (nw.Datetime, nw.Duration, nw.Time):
        return values
    unit = getattr(kind, "time_unit", None) or getattr(
        getattr(series.to_native(), "type", None), "unit", "ns"
    )
    if unit == "ns":  # Python's own times end at microseconds, but pandas' do not
        scalar: Any = np.datetime64 if kind == nw.Datetime else np.timedelta64
        for at, tick in enumerate(series.cast(nw.Int64).to_list()):
            if tick and tick % 1000 and not hasattr(values[at], "to_numpy"):
                values[at] = scalar(tick, "ns")
    return list(map(_unambiguous, values))


def is_foreign(values: object) -> bool:
    """Whether it is a column of Polars or Arrow."""
    return type(values).__module__.startswith(("polars", "pyarrow"))


def as_list(values: Any) -> list[Any]:
    if is_foreign(values):
        if hasattr(values, "to_pylist"):
            values = pa.chunked_array(getattr(values, "chunks", [values]), values.type)
        return _exact(nw.from_native(values, series_only=True))
    if not hasattr(values, "tolist"):
        return list(values)
    listed: list[Any] = values.tolist()
    is_time = getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M")
    return list(values) if is_time and int in set(map(type, listed)) else listed
