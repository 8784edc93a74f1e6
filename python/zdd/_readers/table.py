"""Named columns, whatever they came from. Each holds a code a row, so memory follows the cells."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from zdd._errors import InputError

Codes = NDArray[np.integer[Any]]
SHOWN_NAMES = 12


def listing(names: Iterable[Hashable]) -> str:
    shown = [f"{name!r:.40}" for name in names]
    more = f" and {len(shown) - SHOWN_NAMES:,} more" if len(shown) > SHOWN_NAMES else ""
    return ", ".join(shown[:SHOWN_NAMES]) + more


@dataclass(frozen=True)
class Column:
    name: Hashable
    codes: Codes
    values: list[Any]
    """By code. Each occurs; None is a missing cell."""

    def cells(self) -> list[Any]:
        return list(map(self.values.__getitem__, self.codes.tolist()))

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    @property
    def is_unique(self) -> bool:
        return len(self.values) == len(self.codes) and None not in self.values


def column_of(name: Hashable, codes: Codes, values: Sequence[Any]) -> Column:
    """From codes into a list of values that other columns share."""
    used, local = np.unique(codes, return_inverse=True)
    return Column(name, local.astype(np.uint32), [values[code] for code in used.tolist()])


@dataclass(frozen=True)
class Table:
    source: str
    """What errors call it."""
    names: list[Any]
    n_rows: int
    load: Callable[[int], Column]
    lines: Codes | None = None
    """The line of the file that each row is on."""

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
