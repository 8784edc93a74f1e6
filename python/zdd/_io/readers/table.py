"""Named columns, whatever they came from. Each holds a code a row, so memory follows the cells."""

import warnings
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

from zdd import _core
from zdd._basics.errors import InputError
from zdd._basics.labels import encode_cells, is_missing
from zdd._basics.late import np
from zdd._basics.limits import current_limits

Codes = Any
SHOWN_NAMES = 12
# How R, pandas and Excel write a missing cell. The words may also be meant: NA is a region.
MISSING_WORDS = frozenset({"NA", "N/A", "NULL"})
MISSING_MARKS = MISSING_WORDS | {"NaN", "nan", "<NA>", "#N/A"}


def listing(names: Iterable[Hashable]) -> str:
    shown = [f"{name!r:.40}" for name in names]
    more = f" and {len(shown) - SHOWN_NAMES:,} more" if len(shown) > SHOWN_NAMES else ""
    return ", ".join(shown[:SHOWN_NAMES]) + more


def distinct(codes: Codes) -> Codes:
    """Ascending. Asked for the values alone, NumPy aborts an exit that meets a daemon thread there."""
    return np.unique(codes, return_counts=True)[0]


def _folded(name: Hashable) -> str:
    return str(name).strip().casefold()


def cleaned(cell: Any) -> Any:
    """Text without the spaces around it; None if that leaves nothing, or a question mark."""
    if not isinstance(cell, str):
        return cell
    text = cell.strip()
    return None if text in ("", "?") else text


@dataclass(frozen=True)
class Column:
    name: Hashable
    codes: Codes
    values: Any
    """A list or an array, by code, in order of first sight. Each occurs; None is a missing cell."""

    @classmethod
    def merged(cls, name: Hashable, codes: Codes, values: list[Any]) -> Self:
        """From `values` of which some may be equal."""
        code_of: dict[Any, int] = {}
        recoded = np.array([code_of.setdefault(value, len(code_of)) for value in values], np.uint32)
        return cls(name, codes if len(code_of) == len(values) else recoded[codes], list(code_of))

    @classmethod
    def of_classes(cls, name: str, cells: list[Any]) -> Self:
        try:
            coded, seen = encode_cells([cells])
        except TypeError:
            raise TypeError(f"{name} must have a hashable value for each row") from None
        return cls.merged(name, coded.take_items(), [None if is_missing(v) else v for v in seen])

    @classmethod
    def sharing(cls, name: Hashable, codes: Codes, values: Sequence[Any]) -> Self:
        """From codes into values that other columns share."""
        local, used = _core.factorize(codes, current_limits())
        return cls(name, local, [values[code] for code in used.tolist()])

    def listed_values(self) -> list[Any]:
        return self.values if isinstance(self.values, list) else list(self.values.tolist())

    def cells(self, rows: Any = slice(None)) -> list[Any]:
        return list(map(self.listed_values().__getitem__, self.codes[rows].tolist()))

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def missing_code(self) -> int | None:
        return (
            self.values.index(None)
            if isinstance(self.values, list) and None in self.values
            else None
        )

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.codes) and self.missing_code() is None


@dataclass(frozen=True)
class Table:
    source: str
    """What errors call it."""
    names: list[Any]
    n_rows: int
    load: Callable[[int], Column]
    lines: Codes | None = None
    """The line of the file that each row is on."""
    index: Any = None
    """The rows' own ids, where a frame has them."""

    def error(self, cause: str, row: int | None = None) -> InputError:
        if row is None:
            return InputError(f"{self.source}: {cause}")
        place = f"row {row}" if self.lines is None else f"line {self.lines[row]}"
        return InputError(f"{self.source}, {place}: {cause}")

    def warn(self, cause: str, row: int | None = None) -> None:
        warnings.warn(str(self.error(cause, row)), stacklevel=2)

    def load_values(self, position: int) -> Column:
        """The column, where a file's marks for a missing cell are None."""
        column = self.load(position)
        if self.lines is None or MISSING_MARKS.isdisjoint(column.values):
            return column
        values = [None if value in MISSING_MARKS else value for value in column.values]
        if any(value and value[0].isalpha() for value in values):
            for word in sorted(MISSING_WORDS.intersection(column.values)):
                self.warn(
                    f"{word!r} in column {column.name!r} is read as missing; if it is a value, rename it",
                    column.first_row(column.values.index(word)),
                )
        return Column.merged(column.name, column.codes, values)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            positions.setdefault(_folded(name), []).append(at)
        return positions

    def find(self, name: Hashable) -> list[int]:
        """The columns of this name or, failing that, of this name in another letter case."""
        alike = self._by_folded_name.get(_folded(name), [])
        return [at for at in alike if self.names[at] == name] or alike

    def position(self, name: Hashable) -> int:
        found = self.find(name)
        if not found:
            raise self.error(f"there is no column {name!r}; the columns are {listing(self.names)}")
        if len(found) > 1:
            raise self.error(f"two columns are named {name!r}")
        return found[0]

    def require_distinct(self, names: Iterable[Hashable], noun: str = "columns") -> None:
        repeated = [name for name, uses in Counter(names).items() if uses > 1]
        if repeated:
            raise self.error(f"two {noun} are named {listing(repeated)}")
