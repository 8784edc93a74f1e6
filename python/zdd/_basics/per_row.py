"""Arguments that have one value for each row. Values with keys find their rows by id."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, NamedTuple, Self
lazy import datetime

lazy import numpy as np

from zdd._basics.columns import as_list
from zdd._basics.wording import counted


def is_series(values: object) -> bool:
    """Whether it is pandas', which has an index."""
    return hasattr(values, "iloc") and not hasattr(values, "columns")


def _spelling(key: Any) -> Hashable:
    """What stays of an id from one library to another: a file's "7" is pandas' 7."""
    if isinstance(key, tuple):
        return _spelling(key[0]) if len(key) == 1 else tuple(map(_spelling, key))
    if hasattr(key, "astimezone") and key == key:
        since = key.astimezone(datetime.UTC) if key.tzinfo else key.replace(tzinfo=datetime.UTC)
        micros = (since - datetime.datetime.fromtimestamp(0, datetime.UTC)) // datetime.timedelta(
            microseconds=1
        )
        return int(1000 * micros + getattr(key, "nanosecond", 0))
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
    keys = as_list(values if is_mapping else values.index)
    cells = as_list(values.values() if is_mapping else values)
    is_unnamed = not is_mapping and values.index.name is None
    if keys == id_lists[0] or (is_unnamed and keys in id_lists):
        return cells
    advice = f". To go by position, pass {name}.to_numpy()"
    advice *= not is_mapping and len(keys) == len(id_lists[0])
    one_each = "Give it one value for each id, as groupby(...).first() does"
    if len(set(keys)) < len(keys):
        [(repeated, _)] = Counter(keys).most_common(1)
        raise ValueError(f"the index of {name} has {repeated!r} more than once. {one_each}{advice}")
    tried = [_places(ids, keys) for ids in id_lists]
    places: Any = max(tried, key=lambda found: (None not in found, len(set(found))))
    is_default = is_unnamed and keys == list(range(len(keys)))
    if is_default and set(places) != set(keys):
        return cells
    if None in places:
        row = id_lists[tried.index(places)][places.index(None)]
        raise ValueError(
            f"{name} is matched by row id, and has no value for {counted(places.count(None), 'row')}, "
            f"such as {row!r}; it starts with {keys[:3]!r}{advice}"
        )
    # Small ids are all among the numbers of a longer table's lines, by chance.
    if (
        is_unnamed
        and len(keys) >= 2 * len(places)
        and values.index.dtype.kind == "i"
        and keys == sorted(keys)
    ):
        raise ValueError(
            f"{name} has {counted(len(keys), 'value')} for {counted(len(places), 'row')}, and its index "
            f"may be line numbers. {one_each}; or, if it is the ids, pass {name}.to_dict()"
        )
    return [cells[at] for at in places]


def _compact(ids: Any) -> Any:
    """Whole numbers stay a range or an array: as objects they would outweigh the rows."""
    if type(ids).__name__ == "RangeIndex":
        return range(ids.start, ids.stop, ids.step)
    if type(ids).__name__ == "ndarray" and ids.dtype.kind in "iu" and ids.ndim == 1:
        return ids.copy()
    return ids if ids is None or isinstance(ids, range | list) else as_list(ids)


def _at(ids: Any, positions: Any) -> Any:
    if isinstance(ids, range):
        return ids.start + ids.step * positions
    if isinstance(ids, list):
        return list(map(ids.__getitem__, positions.tolist()))
    return None if ids is None else ids[positions]


class RowIds(NamedTuple):
    """What rows are known by."""

    ids: Any = None
    replaced: Any = None
    """Those that they came with, where `row_ids` gave others."""
    are_positions: bool = False
    """Whether they came with none, and `ids` are only their places in a larger dataset."""

    @classmethod
    def of(cls, n_rows: int, given: Any, own: Any) -> Self:
        if given is None:
            return cls(_compact(own))
        own = _compact(given.index if own is None and is_series(given) else own)
        is_compact = type(given).__name__ in ("range", "ndarray") and len(given) == n_rows
        return cls(
            _compact(given) if is_compact else cls(own).matched("row_ids", given, n_rows), own
        )

    def take(self, positions: Any) -> RowIds:
        """`positions` is an array."""
        if self.ids is None:
            return RowIds(positions, None, True)
        return RowIds(_at(self.ids, positions), _at(self.replaced, positions), self.are_positions)

    def at(self, positions: list[int]) -> list[Any]:
        if self.ids is None or isinstance(self.ids, list | range):
            return positions if self.ids is None else list(map(self.ids.__getitem__, positions))
        return as_list(self.ids[positions])

    def matched(self, name: str, values: Any, n_rows: int) -> list[Any]:
        """An argument's values, in the order of the rows."""
        if isinstance(values, str | set | frozenset) or not isinstance(values, Iterable):
            raise TypeError(
                f"{name} must be a sequence with a value for each row, not {values!r:.60}"
            )
        if hasattr(values, "columns"):
            raise TypeError(f"{name} must be one column, not a table")
        known = [ids for ids in self[:2] if ids is not None]
        if isinstance(values, Mapping) or (is_series(values) and known and not self.are_positions):
            listed = _by_id(name, values, [as_list(ids) for ids in known or [range(n_rows)]])
        else:
            listed = as_list(values)
        if len(listed) != n_rows:
            raise ValueError(
                f"{name} has {counted(len(listed), 'value')} for {counted(n_rows, 'row')}"
            )
        return listed


class RowFacts(NamedTuple):
    """What is known of rows beside their items and weights."""

    ids: RowIds = RowIds()
    classes: tuple[Any, ...] | None = None
    fitted: tuple[int, ...] = ()
    """The positions of those whose classes helped to choose the items."""

    def take(self, positions: Any) -> RowFacts:
        """`positions` is an array."""
        classes = self.classes and tuple(map(self.classes.__getitem__, positions.tolist()))
        fitted = np.flatnonzero(np.isin(positions, self.fitted)).tolist() if self.fitted else ()
        return RowFacts(self.ids.take(positions.astype(np.int64)), classes, tuple(fitted))


NO_FACTS = RowFacts()
