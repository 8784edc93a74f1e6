"""Arguments that have one value for each row. Values with keys find their rows by id."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

from zdd._wording import counted


def is_series(values: object) -> bool:
    """Whether it is pandas', which has an index."""
    return hasattr(values, "iloc") and not hasattr(values, "columns")


def as_list(values: Any) -> list[Any]:
    """Python's own values for an array's or a column's, wherever those can hold them exactly."""
    if type(values).__module__.startswith(("polars", "pyarrow")):
        from zdd._readers import frames

        return frames.cells(values)
    if not hasattr(values, "tolist"):
        return list(values)
    listed: list[Any] = values.tolist()
    is_time = getattr(getattr(values, "dtype", None), "kind", "") in ("m", "M")
    return list(values) if is_time and int in set(map(type, listed)) else listed


def _spelling(key: Any) -> Hashable:
    """What stays of an id from one library to another: a file's "7" is pandas' 7."""
    if isinstance(key, tuple):
        return _spelling(key[0]) if len(key) == 1 else tuple(map(_spelling, key))
    if isinstance(key, datetime) and key == key:
        since = key.astimezone(UTC) if key.tzinfo else key.replace(tzinfo=UTC)
        micros = (since - datetime.fromtimestamp(0, UTC)) // timedelta(microseconds=1)
        return 1000 * micros + getattr(key, "nanosecond", 0)
    if type(key).__name__ == "datetime64":
        return int(key.astype("datetime64[ns]").astype("int64"))
    return str(int(key) if isinstance(key, float) and key.is_integer() else key)


def _places(ids: list[Any], keys: list[Any]) -> list[int | None]:
    """Where each id is among the keys."""
    places = list(map(dict(zip(keys, range(len(keys)), strict=True)).get, ids))
    if None in places:
        spelled = list(map(_spelling, keys))
        uses = Counter(spelled)
        loosely = {key: at for at, key in enumerate(spelled) if uses[key] == 1}
        places = [
            loosely.get(_spelling(row)) if at is None else at
            for row, at in zip(ids, places, strict=True)
        ]
    return places


def _by_id(name: str, values: Any, id_lists: list[list[Any]]) -> list[Any]:
    is_mapping = isinstance(values, Mapping)
    keys, cells = (
        as_list(values if is_mapping else values.index),
        as_list(values.values() if is_mapping else values),
    )
    # An index that only counts may be line numbers, so ids that are merely among them are no match.
    only_counts = not is_mapping and values.index.name is None and keys == list(range(len(keys)))
    if any(keys == ids for ids in id_lists):
        return cells
    advice = "" if is_mapping else f". To go by position, pass {name}.to_numpy()"
    if len(set(keys)) < len(keys):
        [(repeated, _)] = Counter(keys).most_common(1)
        raise ValueError(
            f"the index of {name} has {repeated!r} more than once, and is not the row ids. "
            "Give it one value for each id, as groupby(...).first() does"
            + advice
            * (len(keys) == len(id_lists[0]))
        )
    tried = [_places(ids, keys) for ids in id_lists]
    places: Any = max(tried, key=lambda found: (None not in found, len(set(found))))
    if None not in places and not (only_counts and len(set(places)) < len(keys)):
        return [cells[at] for at in places]
    if only_counts:
        return cells
    raise ValueError(
        f"{name} is matched by row id, and has no value for {counted(places.count(None), 'row')}, "
        f"such as {id_lists[tried.index(places)][places.index(None)]!r}"
        + (
            f"; its {'keys are' if is_mapping else 'index has values'} like {keys[0]!r}"
            if keys
            else ""
        )
        + advice * (len(keys) == len(places))
    )


def one_for_each_row(
    name: str, values: Any, n_rows: int, *ids: Sequence[Any] | None, by_position: bool = False
) -> list[Any]:
    """In the order of the rows. `ids` are what the rows are known by: none, or several where ids were
    replaced. A Series goes by position if there are none, or with `by_position`."""
    if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
        raise TypeError(f"{name} must be a sequence with a value for each row, not {values!r:.60}")
    if hasattr(values, "columns"):
        raise TypeError(f"{name} must be one column, not a table")
    known = [row_ids for row_ids in ids if row_ids is not None]
    if isinstance(values, Mapping) or (is_series(values) and known and not by_position):
        listed = _by_id(name, values, [as_list(row_ids) for row_ids in known or [range(n_rows)]])
    else:
        listed = as_list(values)
    if len(listed) != n_rows:
        raise ValueError(f"{name} has {counted(len(listed), 'value')} for {counted(n_rows, 'row')}")
    return listed
