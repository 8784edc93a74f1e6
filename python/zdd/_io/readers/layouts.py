"""Columns to rows, as the options say. Nothing here guesses."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any
lazy import ast

lazy import numpy as np

from zdd import _core
from zdd._basics.columns import as_list
from zdd._basics.intervals import even_cuts, intervals
from zdd._basics.labels import Labels
from zdd._basics.limits import check, current_limits
from zdd._io.readers import checks
from zdd._io.readers.arff import NUMERIC
from zdd._io.readers.delimited import ITEMS
from zdd._io.readers.options import PER_ROW, Options, is_name
from zdd._io.readers.table import CHUNK, UNUSED, Codes, Column, Table, listing, to_number
from zdd._io.rows import Rows

Entries = tuple[Codes, Codes]

FLAG_WORDS = dict.fromkeys(["true", "t", "yes", "y", "x"], 1.0) | dict.fromkeys(
    ["false", "f", "no", "n"], 0.0
)
# What `ignore` calls the last cell of each basket.
LAST = "last"
# A column with fractions and more values than this is a measurement, not a category.
MOST_FRACTIONS = 20
QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
NUMPY_SCALAR = re.compile(rf"np\.\w+\(({QUOTED}|[^()]*)\)")
LIST = re.compile(
    rf"""(?:frozenset\(|array\(|frozenset|set|c)?[\[({{]((?:{QUOTED}|[^\[\](){{}}'"])*+)[\])}}]\)?"""
)


def flag(value: Any) -> float | None:
    """The quantity in a one-hot cell: NaN for a missing one, and None for one that is none."""
    return (
        FLAG_WORDS.get(value.strip().casefold(), to_number(value, None))
        if isinstance(value, str)
        else to_number(value)
    )


def split_basket(cell: Any, item_sep: str) -> Any:
    """A list as Python, JSON, NumPy or R writes it, or else items between separators."""
    if not isinstance(cell, str):
        return cell if isinstance(cell, tuple | frozenset) else [cell]
    may_be_list = cell.rstrip().endswith(("]", ")", "}"))
    if not (listed := may_be_list and LIST.fullmatch(NUMPY_SCALAR.sub(r"\1", cell).strip())):
        return cell.split(item_sep)
    if re.fullmatch(r"[-\d.\s]+", listed[1]):
        return listed[1].split()
    if not (parts := re.split(f"({QUOTED})", listed[1]))[1:]:
        return [
            part
            for part in listed[1].split(item_sep if item_sep in listed[1] else ",")
            if part.strip() not in ("null", "None")
        ]
    bare = re.sub(r"\b(null|None|nan)\b", "", ",".join(parts[::2])).split(",")
    return bare + [_unquoted(part) for part in parts[1::2]]


def _unquoted(text: str) -> str:
    if "\\" not in text:
        return text[1:-1]
    try:  # JSON writes a character beyond the first 65,536 in two halves
        return (
            str(ast.literal_eval(text.replace("\\/", "/")))
            .encode("utf-16", "surrogatepass")
            .decode("utf-16")
        )
    except SyntaxError, ValueError:
        return text[1:-1]


def numbers_in(
    table: Table, column: Column, parse: Callable[[Any], float | None], advice: str
) -> Any:
    """By code."""
    values = column.by_code()
    if None in (numbers := list(map(parse, values))):
        code = numbers.index(None)
        raise table.error(
            f"{values[code]!r:.60} in column {column.name!r} is {advice}", column.first_row(code)
        )
    return np.array(numbers, float)


def assembled(
    n_rows: int, entries: Iterable[Entries], items: list[Any]
) -> tuple[_core.SetList, Labels]:
    """`entries` has pairs of arrays: rows, and positions in `items`."""
    pairs, held = [], 0
    for pair in entries:
        pairs.append(pair)
        check(held := held + 12 * len(pair[0]))
    sets = _core.group(pairs, n_rows, current_limits())
    pairs.clear()
    return sets, Labels.adopt(sets, items)


class Reading:
    """The used columns of a table, without its missing cells. With `trims`, they are a file's."""

    def __init__(self, table: Table, options: Options, trims: bool) -> None:
        self.table, self.options, self.trims = table, options, trims
        self.named = {
            key: table.position(name)
            for key in (*PER_ROW, "quantity", "item")
            if is_name(name := getattr(options, key))
        }
        self.ids = list(
            map(table.position, options.baskets if options.layout == "long" else table.index_names)
        )
        if options.columns is not None and not table.find(ITEMS):
            chosen: Iterable[int] = dict.fromkeys(map(table.position, options.columns))
        else:
            chosen = [
                at
                for at, name in enumerate(table.names)
                if name not in (None, UNUSED) and at not in (*self.named.values(), *self.ids)
            ]
        self.drops_last = (
            LAST in (options.ignore or ()) and not table.find(LAST) and bool(table.find(ITEMS))
        )
        left_out = {
            table.position(name)
            for name in options.ignore or ()
            if not (name == LAST and self.drops_last)
        }
        left_out.add(self.named.get("classes", -1))
        self.items = (
            [self.named["item"]]
            if "item" in self.named
            else [at for at in chosen if at not in left_out]
        )
        self._uses = Counter(
            [*self.named.values(), *self.ids, *self.items * ("item" not in self.named)]
        )
        self._kept: dict[int, Column] = {}
        self._take = table.load(self._uses)
        self.has_blanks = self.has_zeros = False
        self.rows: Any = None
        """Which rows of the table are kept, if not all."""

    def is_shared(self, at: int) -> bool:
        return self._uses[at] > 1

    def column(self, at: int) -> Column:
        check()
        column = self._kept.get(at) or self.cleaned(
            checks.column(self.table, self._take(at), self.options)
        )
        if self.is_shared(at):
            self._kept[at] = column
        return column

    def cleaned(self, column: Column) -> Column:
        missing, values = set(self.options.missing or ()), column.values
        if not isinstance(values, list):
            values = values.tolist() if any(not isinstance(mark, str) for mark in missing) else []
        trimmed = values
        if self.trims and set(map(type, values)) == {str}:
            trimmed, missing = list(map(str.strip, values)), missing | {""}
        elif self.trims:
            trimmed = [v.strip() or None if isinstance(v, str) else v for v in values]
        if trimmed == values and missing.isdisjoint(values):
            return column
        checks.missing_words(self.table, column, self.options)
        return column.recoded(None if value in missing else value for value in trimmed)

    def entries(self, column: Column, rows: Codes | None = None) -> tuple[Entries, list[Any]]:
        """Of a column whose cells are items, or lists of them. `rows` has the basket of each line."""
        rows = np.arange(self.table.n_rows, dtype=np.uint32) if rows is None else rows
        if self.options.item_sep and column.sizes is None:
            baskets = (split_basket(cell, self.options.item_sep) for cell in column.by_code())
            sets, seen = _core.encode(baskets, lambda *_: None, current_limits())
            offsets, codes = (
                _core.Dataset(sets, (), current_limits())
                .take(column.codes, current_limits())
                .arrays()
            )
            seen = [item.strip() or None if isinstance(item, str) else item for item in seen]
            column = self.cleaned(
                Column(column.name, codes + 1, seen, np.diff(offsets).astype(np.int64))
            )
        if column.sizes is None:
            return (rows, column.codes), column.by_code()
        codes = column.codes
        if self.drops_last:
            codes[column.sizes.cumsum()[column.sizes > 0] - 1] = 0
        return (np.repeat(rows, column.sizes), codes), column.by_code()

    def per_row(self, key: str, narrowed: Callable[[Column], Column]) -> Any:
        """The values of `weights`, `row_ids` or `classes`."""
        if key not in self.named:
            return getattr(self.options, key)
        column, table = self.column(self.named[key]), self.table
        if key == "weights":
            advice = "no weight: weights are positive whole numbers"
            numbers = numbers_in(
                table,
                column,
                lambda v: n if (n := to_number(v)) != n or (n and n >= 1 and n % 1 == 0) else None,
                advice,
            )
            exact = (
                int(v) if str(v).isdigit() else None if n != n else int(n)
                for v, n in zip(column.by_code()[1:], numbers[1:], strict=True)
            )
            column = column.recoded(exact)
        column = narrowed(column)
        if key != "row_ids" and not column.codes.all():
            raise table.error(
                f"column {column.name!r} has no {'class' if key == 'classes' else 'weight'} here",
                self.table_row(column.first_row(0)),
            )
        return column.cells()

    def table_row(self, row: int) -> int:
        """Where a row of the result starts."""
        return row if self.rows is None else int(np.flatnonzero(self.rows)[row])


def _by_rows(reading: Reading, entries: Iterable[Entries], items: list[Any]) -> Rows:
    """Where each line is a row. One of empty cells is a row only if absence is written so."""
    table = reading.table
    sets, labels = assembled(table.n_rows, entries, items)
    if table.empty_rows and (
        reading.named or reading.ids or not reading.has_blanks or reading.has_zeros
    ):
        reading.rows = np.ones(table.n_rows, bool)
        reading.rows[table.empty_rows] = False
        offsets, codes = sets.take_arrays()
        sets = _core.SetList(offsets[np.append(reading.rows, True)], codes)

    def narrowed(column: Column) -> Column:
        return column if reading.rows is None else column.take(reading.rows)

    ids = [reading.column(at).cells() for at in reading.ids]
    own = table.index if not ids else ids[0] if len(ids) == 1 else list(zip(*ids, strict=True))
    weights, row_ids, classes = (reading.per_row(key, narrowed) for key in PER_ROW)
    return Rows(sets, labels, weights, row_ids, classes, own)


def _categories(reading: Reading, column: Column, is_numeric: bool) -> Column | None:
    """With an item for each value. None for a measurement that is not to be cut."""
    options, values = reading.options, as_list(column.values)
    if (is_numeric or len(values) > (options.bins or MOST_FRACTIONS)) and not any(
        isinstance(value, bool) or to_number(value, None) is None for value in values
    ):
        decimal = checks.decimal_mark(reading.table, [column], options.decimal)
        numbers = numbers_in(reading.table, column, lambda v: to_number(v, decimal), "not a number")
        if options.bins:
            cuts = even_cuts(numbers[column.codes], options.bins)
            names, places = (
                list(intervals(column.name, cuts)),
                np.searchsorted(cuts, numbers).tolist(),
            )
            return column.recoded(
                names[at] if cuts and not math.isnan(n) else None
                for at, n in zip(places[1:], numbers[1:], strict=True)
            )
        if is_numeric or (numbers % 1 > 0).any():
            return None
    # Missing cells turn a frame's whole numbers into floats.
    return column._replace(
        values=[
            f"{column.name}={int(v) if isinstance(v, float) and v.is_integer() else v}"
            for v in values
        ]
    )


def by_columns(table: Table, options: Options, trims: bool, names: list[Any] | None = None) -> Rows:
    """Every layout but order lines. `names` replace those of one-hot columns."""
    reading = Reading(table, options, trims)
    items: list[Any] = []
    if names is not None and len(names) != len(reading.items):
        raise ValueError(f"items has {len(names):,} names for {len(reading.items):,} columns")
    names = [table.names[at] for at in reading.items] if names is None else names
    table.require_distinct(names if options.layout != "baskets" else ())
    kinds, refused = table.kinds, []

    def entries() -> Iterator[Entries]:
        for at, name in zip(reading.items, names, strict=True):
            column, kind = reading.column(at), kinds[at] if kinds else None
            reading.has_blanks |= int(np.count_nonzero(column.codes == 0)) > len(table.empty_rows)
            if options.layout == "onehot":
                advice = "not a number, TRUE/FALSE or yes/no"
                numbers = numbers_in(table, column, flag, advice)
                if (numbers < 0).any():
                    numbers_in(
                        table, column, lambda v: None if (flag(v) or 0) < 0 else 0, "negative"
                    )
                if trims and "layout" not in table.given:
                    advice = "no flag. If it is a total, leave it out with footer=; if a quantity, name the layout="
                    numbers_in(
                        table, column, lambda v: None if 0 < (flag(v) or 0) != 1 else 0, advice
                    )
                reading.has_zeros |= bool((numbers == 0).any())
                column = column._replace(values=[name if n > 0 else None for n in numbers[1:]])
            elif (
                options.layout == "arff"
                and isinstance(kind, list)
                and (len(kind) == 1 or set(kind) == {"0", "1"})
            ):
                column = column._replace(
                    values=[None if value == "0" else name for value in column.values]
                )
            elif options.layout != "baskets":
                if (categories := _categories(reading, column, kind in NUMERIC)) is None:
                    refused.append(name)
                    continue
                column = categories
            if options.layout == "baskets":
                (rows, codes), labels = reading.entries(column)
            else:
                labels = column.by_code()
                rows = np.flatnonzero(
                    np.array([label is not None for label in labels])[column.codes]
                )
                rows, codes = rows.astype(np.uint32), column.codes[rows]
            yield rows, np.add(codes, len(items), dtype=np.uint32)
            items.extend(labels)
        if refused:
            raise table.error(
                f"the columns {listing(refused)} are numeric. Pass bins=3 to cut them into intervals, "
                "or choose other columns with columns=; zdd.Discretizer has more ways to cut them"
            )

    return _by_rows(reading, entries(), items)


def order_lines(table: Table, options: Options, trims: bool) -> Rows:
    if options.item is None or None in options.baskets or not options.baskets:
        raise table.error(
            f"order lines need both basket= and item=; the columns are {listing(table.names)}"
        )
    if table.position(options.item) in map(table.position, options.baskets):
        raise ValueError(
            f"basket and item must be different columns, but both have {options.item!r}"
        )
    reading, lines = Reading(table, options, trims), None
    if "quantity" in reading.named:
        column = reading.column(reading.named["quantity"])
        lines = (numbers_in(table, column, lambda v: to_number(v, None), "no quantity") > 0)[
            column.codes
        ]
    elif table.empty_rows:
        (lines := np.ones(table.n_rows, bool))[table.empty_rows] = False

    def on_lines(column: Column) -> Column:
        return column if lines is None else column.take(lines)

    def table_row(line: Any) -> int:
        return int(line if lines is None else np.flatnonzero(lines)[line])

    parts = [on_lines(reading.column(at)) for at in reading.ids]
    for part in parts:
        if not part.codes.all():
            cause = f"the basket column {part.name!r} is empty here ({np.count_nonzero(part.codes == 0):,} in all)"
            raise table.error(
                f"{cause}, or holds a value that counts as missing; fill or drop those, or change missing=",
                table_row(part.first_row(0)),
            )
    baskets = parts[0]
    for part in parts[1:]:
        baskets = Column.of("basket", baskets.codes.astype(np.int64) << 32 | part.codes)
    rows, ids = baskets.codes, baskets.values
    rows = np.subtract(rows, 1, out=None if reading.is_shared(reading.ids[0]) else rows)

    def by_basket(column: Column) -> Column:
        """For a column that must not change within a basket. A missing cell says nothing."""
        codes, given = np.zeros(len(ids), column.codes.dtype), column.codes
        for at in reversed(range(0, len(rows), CHUNK)):
            known = at + np.flatnonzero(given[at : at + CHUNK])[::-1]
            codes[rows[known]] = given[known]
        for at in range(0, len(rows), CHUNK):
            part = given[at : at + CHUNK]
            if (
                differing := np.flatnonzero((codes[rows[at : at + CHUNK]] != part) & (part > 0))
            ).size:
                raise table.error(
                    f"column {column.name!r} has two values for one basket",
                    table_row(at + differing[0]),
                )
        return column._replace(codes=codes)

    if len(parts) > 1:
        ids = list(zip(*(by_basket(part).cells() for part in parts), strict=True))
    reading.table_row = lambda row: table_row(np.argmax(rows == row))  # type: ignore[method-assign]
    weights, row_ids, classes = (
        reading.per_row(key, lambda column: by_basket(on_lines(column))) for key in PER_ROW
    )
    items = reading.column(reading.items[0])
    if items.sizes is not None and lines is not None:
        items = items._replace(
            codes=items.codes[np.repeat(lines, items.sizes)], sizes=items.sizes[lines]
        )
    elif lines is not None:
        items = items._replace(codes=items.codes[lines])
    if items.sizes is None and options.footer != 0:
        checks.totals(table, ids, rows, items.codes, table_row)
    if len(ids) == len(rows) and not options.item_sep:
        checks.joined_items(table, items, table_row)
    entries, labels = reading.entries(items, rows)
    return Rows(*assembled(len(ids), [entries], labels), weights, row_ids, classes, ids)


def read(table: Table, options: Options, trims: bool) -> Rows:
    return (order_lines if options.layout == "long" else by_columns)(table, options, trims)
