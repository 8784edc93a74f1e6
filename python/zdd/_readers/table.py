"""Named columns, whatever they came from. Each holds a code a row, so memory follows the cells."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from zdd import _core
from zdd._errors import InputError

Codes = NDArray[np.integer[Any]]
SHOWN_NAMES = 12


def listing(names: Iterable[Hashable]) -> str:
    shown = [f"{name!r:.40}" for name in names]
    more = f" and {len(shown) - SHOWN_NAMES:,} more" if len(shown) > SHOWN_NAMES else ""
    return ", ".join(shown[:SHOWN_NAMES]) + more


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
    def sharing(cls, name: Hashable, codes: Codes, values: Sequence[Any]) -> Self:
        """From codes into values that other columns share."""
        local, used = _core.factorize(codes)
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

    def find(self, name: Hashable) -> list[int]:
        """The columns of this name or, failing that, of this name in another letter case."""
        exact = [at for at, own in enumerate(self.names) if own == name]
        wanted = str(name).strip().casefold()
        return exact or [at for at, own in enumerate(self.names) if str(own).casefold() == wanted]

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
