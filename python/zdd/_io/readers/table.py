"""Named columns, whatever they came from. Each has a code a row, so memory follows the cells."""

import math
import re
import warnings
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Callable, Container, Generator, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, islice
from typing import Any, NamedTuple, Self
lazy from concurrent import futures

lazy import numpy as np
lazy import pyarrow as pa

from zdd import _core
from zdd._basics.columns import as_list
from zdd._basics.errors import InputError
from zdd._basics.labels import is_missing
from zdd._basics.limits import check, current_limits

Codes = Any
SHOWN_NAMES, CHUNK, TEXT_BYTES = 12, 1 << 16, 64
# The name of a column that has none, and is not read.
UNUSED = "(unused)"
NO_NUMBER = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}


def listing(names: Iterable[Hashable]) -> str:
    shown = [f"{name!r:.40}" for name in names if name != UNUSED]
    more = f" and {len(shown) - SHOWN_NAMES:,} more" if len(shown) > SHOWN_NAMES else ""
    return ", ".join(shown[:SHOWN_NAMES]) + more


def to_number(value: Any, decimal: str | None = ".") -> float | None:
    """NaN for a missing value, and None for one that is no number. With no `decimal`, either mark is."""
    if isinstance(value, str):
        thousands = (
            "." if decimal == "," or (not decimal and "," in value.rpartition(".")[2]) else ","
        )
        if thousands in value or "_" in value:
            if not re.fullmatch(
                rf"[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+([^\{thousands}_\d]\d*)?", value
            ):
                return None
            value = value.replace(thousands, "")
        value = value.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        return math.nan if value is None else float(value)
    except ValueError, TypeError:
        return math.nan if str(value).casefold() in NO_NUMBER else None


def ahead[A, B](
    work: Callable[[A], B], inputs: Iterable[A], most_threads: int = 8
) -> Generator[tuple[A, B]]:
    """Each input with its outcome, in order. Other threads work on the next few meanwhile."""
    inputs, threads = iter(inputs), min(current_limits().threads(), most_threads)
    yield from ((one, work(one)) for one in islice(inputs, 1 if threads > 1 else None))
    pending: deque[Any] = deque()
    if threads > 1:
        with futures.ThreadPoolExecutor(threads - 1) as pool:
            for one in inputs:
                pending.append((one, pool.submit(work, one)))
                if len(pending) > threads:
                    yield pending[0][0], pending.popleft()[1].result()
            yield from ((one, outcome.result()) for one, outcome in pending)


class Column(NamedTuple):
    name: Any
    codes: Codes
    """0 for a missing cell, and else the value's place from 1."""
    values: Any
    """A list or an array, in order of first sight."""
    sizes: Codes | None = None
    """Set where each row has a list of cells."""

    @classmethod
    def of(cls, name: Hashable, cells: Any) -> Self:
        (coder := Coder(name)).add(cells)
        return cls(*coder.finish())

    def by_code(self) -> list[Any]:
        return [None, *as_list(self.values)]

    def cells(self) -> list[Any]:
        return list(map(self.by_code().__getitem__, self.codes.tolist()))

    def first_row(self, code: int) -> int:
        at = int(np.argmax(self.codes == code))
        return at if self.sizes is None else int(np.searchsorted(self.sizes.cumsum(), at, "right"))

    def recoded(self, values: Iterable[Any]) -> Self:
        """With other values, of which some may be equal, or None."""
        code_of: dict[Any, int] = {None: 0}
        codes = [0, *(code_of.setdefault(value, len(code_of)) for value in values)]
        return self._replace(
            codes=np.array(codes, self.codes.dtype)[self.codes], values=list(code_of)[1:]
        )

    def take(self, rows: Any) -> Self:
        """Some rows of a column without lists, and the values that are left."""
        codes, kept = self.codes[rows], _core.Dictionary()
        picks = np.arange(len(self.values) + 1, dtype=np.uint32)
        for at in range(0, len(codes), 16 * CHUNK):
            part = codes[at : at + 16 * CHUNK]
            part[:] = kept.code_all(
                picks[1:].view(np.uint8), None, 4, part.astype(np.int32) - 1, current_limits()
            )
        places = np.frombuffer(kept.keys()[0], np.uint32) - 1
        is_list = isinstance(self.values, list)
        values = (
            list(map(self.values.__getitem__, places.tolist())) if is_list else self.values[places]
        )
        return self._replace(codes=codes, values=values)


class _Codes:
    """As narrow as they can be, in one block: the allocator would keep many small ones once freed."""

    def __init__(self) -> None:
        self._bytes, self._type = bytearray(), np.dtype(np.uint8)

    def extend(self, codes: Codes, highest: int) -> int:
        """Returns the bytes that they take."""
        if (needed := np.min_scalar_type(highest)) != self._type:
            self._bytes, self._type = bytearray(self.array().astype(needed).data), needed
        self._bytes += codes.astype(needed, copy=False).view(np.uint8).data
        return int(len(codes) * needed.itemsize)

    def array(self) -> Codes:
        return np.frombuffer(self._bytes, self._type)


class Coder:
    """Makes a column of its batches, whose types may differ from file to file."""

    def __init__(self, name: Hashable) -> None:
        self.name, self.n_bytes = name, 0
        self._runs: list[tuple[Any, Any, _Codes]] = []  # a type, its values and their codes
        self._sizes: list[Codes] = []

    def _add_keys(self, kind: Any, keys: Any, ends: Any, picks: Any = None, width: int = 1) -> None:
        if not self._runs or str(self._runs[-1][0]) != str(kind):
            self._runs.append((kind, _core.Dictionary(), _Codes()))
        _, dictionary, held = self._runs[-1]
        before = dictionary.n_bytes
        codes = dictionary.code_all(
            np.frombuffer(keys or b"", np.uint8), ends, width, picks, current_limits()
        )
        self.n_bytes += 2 * (held.extend(codes, len(dictionary)) + dictionary.n_bytes - before)

    def add_split(self, texts: _core.Dictionary, codes: Codes, sizes: Codes | None = None) -> None:
        self._add_keys(str, *texts.keys(), codes.view(np.int32) - 1)
        self._sizes += [] if sizes is None else [sizes]

    def _add_arrow(self, cells: Any) -> None:
        kind, picks = cells.type, None
        if hasattr(cells, "value_lengths") and not pa.types.is_map(kind):
            self._sizes.append(cells.value_lengths().fill_null(0).to_numpy())
            cells, kind = cells.flatten(), kind.value_type
        if pa.types.is_dictionary(kind) and not cells.dictionary.null_count:
            indices = cells.indices.cast("int32")
            picks, cells = (
                (indices.fill_null(-1) if indices.null_count else indices).to_numpy(),
                cells.dictionary,
            )
        elif cells.null_count:
            valid = cells.is_valid().to_numpy(zero_copy_only=False)
            picks = np.where(valid, np.arange(len(cells), dtype=np.int32), -1)
        first, end, kind = cells.offset, cells.offset + len(cells), cells.type
        if str(kind) in ("string", "large_string", "string_view") and len(cells):
            cells = cells.cast(pa.large_string())
            _, ends, keys = cells.buffers()
            self._add_keys(
                str, keys, np.frombuffer(ends, np.int64)[cells.offset :][: len(cells) + 1], picks
            )
        elif (
            pa.types.is_integer(kind) or pa.types.is_temporal(kind) or pa.types.is_floating(kind)
        ) and len(cells):
            width = kind.bit_width // 8
            self._add_keys(
                kind, cells.buffers()[1][first * width : end * width], None, picks, width
            )
        else:
            self._add_objects(
                cells if picks is None else cells.take(pa.array(picks, mask=picks < 0))
            )

    def _add_objects(self, cells: Any) -> None:
        chunks = (as_list(cells[at : at + CHUNK]) for at in range(0, len(cells), CHUNK))
        first = next(
            (
                cell
                for cell in as_list(cells[:99])
                if isinstance(cell, list | tuple) or hasattr(cell, "ndim") or not is_missing(cell)
            ),
            None,
        )
        try:
            if isinstance(first, list | set) or getattr(first, "shape", ()) != ():
                rows = [
                    as_list(cell)
                    if isinstance(cell, Iterable) and not isinstance(cell, str)
                    else [cell]
                    for cell in as_list(cells)
                ]
                self._sizes.append(np.array(list(map(len, rows)), np.int64))
                chunks = iter(rows)  # type: ignore[assignment]
            sets, seen = _core.encode(chunks, lambda *_: None, current_limits())
        except TypeError:
            raise TypeError(f"{self.name!r} has cells that are not hashable") from None
        self._runs.append((object, seen, held := _Codes()))
        held.extend(sets.take_items() + 1, len(seen))
        self.n_bytes += 8 * len(cells) + TEXT_BYTES * len(seen)

    def add(self, cells: Any) -> None:
        """A list, or a column of NumPy, pandas, Polars or Arrow."""
        if type(cells).__module__.startswith("polars") and str(cells.dtype) not in (
            "Object",
            "Int128",
        ):
            cells = cells.to_arrow()
        elif hasattr(cells, "iloc"):
            is_plain = isinstance(cells.dtype, np.dtype) and cells.dtype.kind in "biufO"
            is_arrow = (
                getattr(cells.dtype, "storage", "") == "pyarrow" and cells.dtype.kind not in "mM"
            )
            cells = (
                cells.to_numpy() if is_plain else pa.array(cells.array) if is_arrow else cells.array
            )
        if hasattr(cells, "null_count") and hasattr(cells, "type"):
            for chunk in getattr(cells, "chunks", [cells]):
                for at in range(0, len(chunk), 16 * CHUNK):
                    self._add_arrow(chunk[at : at + 16 * CHUNK])
        elif type(cells) is np.ndarray and cells.dtype.kind in "biuf" and len(cells):
            for at in range(0, len(cells), 16 * CHUNK):
                keys = np.ascontiguousarray(cells[at : at + 16 * CHUNK]).view(np.uint8).data
                self._add_keys(cells.dtype, keys, None, None, cells.itemsize)
                check(self.n_bytes)
        else:
            self._add_objects(cells)

    def _values(self, kind: Any, held: Any) -> Any:
        if kind is object or kind is str:
            return held if kind is object else held.texts(current_limits())
        if isinstance(kind, np.dtype):
            values = np.frombuffer(held.keys()[0], kind)
        else:
            values = pa.Array.from_buffers(kind, len(held), [None, pa.py_buffer(held.keys()[0])])
            values = values.to_numpy() if pa.types.is_integer(kind) else values
        return (
            values
            if getattr(getattr(values, "dtype", None), "kind", "") in ("i", "u")
            else as_list(values)
        )

    def finish(self) -> Column:
        runs, self._runs = self._runs, []
        sizes = np.concatenate(self._sizes) if self._sizes else None
        if len(runs) == 1:
            kind, held, own = runs[0]
            if not isinstance(values := self._values(kind, held), list) or kind is str:
                return Column(self.name, own.array(), values, sizes)
        parts, code_of = [np.zeros(0, np.uint8)], {None: 0}
        has_text = any(kind is str for kind, *_ in runs)  # then another file's 7 is "7"
        for kind, held, own in runs:
            known = (
                None if is_missing(v) or v == "" else v for v in as_list(self._values(kind, held))
            )
            if has_text and kind is not object:
                known = (
                    v if v is None else str(v).removesuffix(".0" * isinstance(v, float))
                    for v in known
                )
            codes = [0, *(code_of.setdefault(value, len(code_of)) for value in known)]
            parts.append(np.array(codes, np.min_scalar_type(len(code_of)))[own.array()])
        return Column(self.name, np.concatenate(parts), list(code_of)[1:], sizes)


class Table:
    """One file's or frame's columns. A format says how to `feed` them to coders, which it does once."""

    index: Any = None
    """The rows' own ids, where a frame has them. A file may have them in columns."""
    index_names: Sequence[Any] = ()
    kinds: list[Any] | None = None
    """Where the columns' types are declared: the list of each one's values, or its type's name."""
    given: Container[str] = ()
    """The options that the caller gave, which are never doubted."""

    def __init__(self, source: str, names: Sequence[Any]) -> None:
        self.source, self.names, self.n_rows = source, list(names), 0
        self._lines: list[tuple[int, str, Any]] = []  # from a row on, its source and its lines
        self.empty_rows: list[int] = []

    def feed(self, coders: dict[int, Coder]) -> None:
        raise NotImplementedError

    def note_rows(self, n_rows: int, lines: Any, coders: dict[int, Coder]) -> None:
        """After each batch. A frame has no `lines`."""
        self._lines.append((self.n_rows, self.source, lines))
        self.n_rows += n_rows
        check(sum(coder.n_bytes for coder in coders.values()))

    def load(self, positions: Iterable[int]) -> Callable[[int], Column]:
        """Reads these columns. Each can then be taken once."""
        self.feed(coders := {at: Coder(self.names[at]) for at in positions})
        return lambda at: coders.pop(at).finish()

    def error(self, cause: str, row: int | None = None) -> InputError:
        if row is None:
            return InputError(f"{self.source}: {cause}")
        runs = self._lines or [(0, self.source, None)]
        first, source, lines = runs[bisect_right(runs, row, key=lambda run: run[0]) - 1]
        start = next(run[0] for run in runs if run[1] == source)
        place = f"row {row - start}" if lines is None else f"line {lines[row - first]}"
        return InputError(f"{source}, {place}: {cause}")

    def warn(self, cause: str, row: int | None = None) -> None:
        warnings.warn(str(self.error(cause, row)), stacklevel=2)

    @cached_property
    def _by_folded_name(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for at, name in enumerate(self.names):
            positions.setdefault(str(name).strip().casefold(), []).append(at)
        return positions

    def find(self, name: Hashable) -> list[int]:
        """The columns of this name or, failing that, of this name in another letter case."""
        alike = self._by_folded_name.get(str(name).strip().casefold(), [])
        return [at for at in alike if self.names[at] == name] or alike

    def position(self, name: Hashable) -> int:
        if not (found := self.find(name)):
            raise self.error(f"there is no column {name!r}; the columns are {listing(self.names)}")
        if len(found) > 1:
            raise self.error(f"two columns are named {name!r}")
        return found[0]

    def require_distinct(self, names: Iterable[Hashable], noun: str = "columns") -> None:
        if repeated := [name for name, uses in Counter(names).items() if uses > 1]:
            raise self.error(f"two {noun} are named {listing(repeated)}")


class Stack(Table):
    """Tables one below the other, each opened when it is reached. Columns go by the first's names."""

    def __init__(self, first: Table, others: Iterable[Table], needs_all: bool) -> None:
        super().__init__(first.source, first.names)
        self._parts, self._needs_all = chain([first], others), needs_all
        self.index_names, self.given = first.index_names, first.given
        self.kinds = first.kinds

    def feed(self, coders: dict[int, Coder]) -> None:
        for part in self._parts:
            if self._needs_all and (extra := [name for name in part.names if not self.find(name)]):
                raise part.error(
                    f"{self.source} lacks its columns {listing(extra)}; choose some with columns="
                )
            for at in coders if self.kinds else ():
                if (
                    not part.kinds
                    or part.kinds[part.position(self.names[at])] != (self.kinds or [])[at]
                ):
                    raise part.error(f"{self.source} declares {self.names[at]!r} otherwise")
            part.feed({part.position(self.names[at]): coder for at, coder in coders.items()})
            self._lines += [
                (self.n_rows + row, source, lines) for row, source, lines in part._lines
            ]
            self.empty_rows += [self.n_rows + row for row in part.empty_rows]
            self.n_rows += part.n_rows
