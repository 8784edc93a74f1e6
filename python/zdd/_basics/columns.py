"""Other libraries' columns as Python's own values, with nothing lost."""

from typing import Any
lazy import datetime

lazy import numpy as np
lazy import pyarrow as pa


def _unambiguous(time: Any) -> Any:
    """Python takes the two 02:30s of a night when clocks go back as equal, unless offsets are fixed."""
    if (
        type(time).__name__ == "datetime"
        and time.utcoffset() != time.replace(fold=1 - time.fold).utcoffset()
    ):
        return time.replace(tzinfo=datetime.timezone(time.utcoffset()), fold=0)
    return time


def _exact(cells: Any) -> list[Any]:
    """Of an Arrow array."""
    kind = cells.type
    if pa.types.is_dictionary(kind):
        return _exact(cells.dictionary_decode())
    if hasattr(cells, "value_lengths") and pa.types.is_temporal(
        getattr(kind, "value_type", pa.null())
    ):
        flat = iter(_exact(cells.flatten()))
        return [[next(flat) for _ in range(n or 0)] for n in cells.value_lengths().to_pylist()]
    if getattr(kind, "unit", "") != "ns":
        values: list[Any] = cells.to_pylist()
        return list(map(_unambiguous, values)) if getattr(kind, "tz", None) else values
    # Python's own times end at microseconds.
    is_moment = pa.types.is_timestamp(kind)
    coarse = (
        pa.timestamp("us", kind.tz)
        if is_moment
        else pa.duration("us")
        if pa.types.is_duration(kind)
        else pa.time64("us")
    )
    scalar: Any = np.datetime64 if is_moment else np.timedelta64
    pairs = zip(
        cells.cast("int64").to_pylist(), _exact(cells.cast(coarse, safe=False)), strict=True
    )
    return [scalar(tick, "ns") if tick and tick % 1000 else time for tick, time in pairs]


def is_foreign(values: object) -> bool:
    """Whether it is a column of Polars or Arrow."""
    return type(values).__module__.startswith(("polars", "pyarrow"))


def as_list(values: Any) -> list[Any]:
    if is_foreign(values):
        if not hasattr(values, "to_pylist"):
            if not any(word in str(values.dtype) for word in ("ime", "Duration")):
                return list(values.to_list())
            values = values.to_arrow()
        return [value for chunk in getattr(values, "chunks", [values]) for value in _exact(chunk)]
    if not hasattr(values, "tolist"):
        return list(values)
    listed: list[Any] = values.tolist()
    is_time = getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M")
    return list(values) if is_time and int in set(map(type, listed)) else listed
