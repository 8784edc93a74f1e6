"""What the whole of the data may show to be no data. These refuse or warn, and change nothing."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import Any

lazy import numpy as np

from zdd._basics.limits import check
from zdd._io.readers.delimited import ITEMS, SEPARATORS, TOTAL
from zdd._io.readers.options import Options
from zdd._io.readers.table import Column, Table

SPREADSHEET_ERROR = re.compile(r"#(DIV/0|REF|VALUE|NUM|NULL|SPILL|CALC|UNCALCULATED)!.*|#NAME\?.*")
WITH_COMMA, LIKE_THOUSANDS = r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?", r"[-+]?[1-9]\d{0,2},\d{3}"
# How R, pandas and Excel write a missing cell.
MISSING = ["?", "NA", "N/A", "NULL", "NaN", "nan", "<NA>", "#N/A"]
# They are taken as missing by default, but may be meant: NA is a region.
MISSING_WORDS = ("NA", "N/A", "NULL")


def _stands_alone(cells: Column, code: int) -> bool:
    sizes: Any = cells.sizes
    return bool((np.repeat(sizes, sizes)[cells.codes == code] == 1).all())


def column(table: Table, cells: Column, options: Options) -> Column:
    """Refuses a spreadsheet's error."""
    if not options.sep or not isinstance(cells.values, list):
        return cells
    if "\0#" in (joined := "\0" + "\0".join(cells.values)):
        for code, value in enumerate(cells.values, 1):
            if SPREADSHEET_ERROR.fullmatch(value) and value not in options.missing:
                place = "" if cells.name == ITEMS else f" in column {cells.name!r}"
                raise table.error(
                    f"{value!r}{place} is a spreadsheet's error. Correct the cell",
                    cells.first_row(code),
                )
    if cells.name == ITEMS and ("\n" in joined or "\r" in joined) and "quote" not in table.given:
        code = next(
            code for code, value in enumerate(cells.values, 1) if re.search("[\r\n]", value)
        )
        cause = "an item has a line break, so stray quotes may have joined rows. If it is meant, pass quote='\"'"
        raise table.error(cause, cells.first_row(code))
    if cells.name == ITEMS and "missing" not in table.given:
        _padding(table, cells, options)
    for other in SEPARATORS if cells.name == ITEMS and "sep" not in table.given else "":
        known = set(cells.values) if other != options.sep and other in joined else set()
        for code, value in enumerate(cells.values if known else (), 1):
            parts = [part.strip() for part in value.split(other) if part.strip()]
            if len(parts) > 1 and known.issuperset(parts) and _stands_alone(cells, code):
                cause = f"this line is parted by {other!r}, and others by {options.sep!r}. Give them one separator"
                raise table.error(
                    f"{cause} or, if it is one cell, pass sep={options.sep!r}",
                    cells.first_row(code),
                )
    return cells


def _padding(table: Table, cells: Column, options: Options) -> None:
    """A word such as NA that padded none of the first baskets."""
    for word in sorted(set(MISSING).intersection(cells.values).difference(options.missing)):
        sizes: Any = cells.sizes
        rows = np.repeat(np.arange(len(sizes)), sizes)[cells.codes == cells.values.index(word) + 1]
        advice = f"if it means missing, pass missing={[*options.missing, word]!r}"
        if (twice := rows[1:][rows[1:] == rows[:-1]]).size:
            raise table.error(f"{word!r} is twice in this basket; {advice}", twice[0])
        if rows.size:
            table.warn(f"{word!r} pads no rows, so it is an item; {advice}")


def totals(
    table: Table, ids: Any, baskets: Any, items: Any, table_row: Callable[[int], int]
) -> None:
    """Order lines with no item, whose basket is named like a total."""
    lines = np.flatnonzero(items == 0)
    found, firsts = np.unique(baskets[lines], return_index=True)
    for basket, line in zip(found.tolist(), lines[firsts].tolist(), strict=True):
        if TOTAL.fullmatch(str(ids[basket]).rpartition(" ")[2]):
            raise table.error(
                f"{ids[basket]!r:.60} looks like a line of totals. Delete those", table_row(line)
            )


def missing_words(table: Table, cells: Column, options: Options) -> None:
    words = [
        word
        for word in MISSING_WORDS
        if cells.name != ITEMS
        and word in cells.values
        and word in options.missing
        and "missing" not in table.given
    ]
    if words and any(
        str(value)[:1].isalpha() for value in cells.values if value not in options.missing
    ):
        rest = [mark for mark in options.missing if mark != words[0] and mark in cells.values]
        cause = f"{words[0]!r} in column {cells.name!r} is read as missing; if it is a value, pass missing={rest!r}"
        table.warn(cause, cells.first_row(cells.values.index(words[0]) + 1))


def decimal_mark(table: Table, columns: Iterable[Column], given: str | None) -> str:
    unclear = None
    for cells in () if given else columns:
        check()
        for code, value in enumerate(cells.values if isinstance(cells.values, list) else (), 1):
            if isinstance(value, str) and "," in value and re.fullmatch(WITH_COMMA, value):
                if not re.fullmatch(LIKE_THOUSANDS, value):
                    return ","
                unclear = unclear or (value, cells.first_row(code))
    if unclear:
        cause = f"the comma in {unclear[0]!r} may mark decimals or thousands"
        raise table.error(f"{cause}; pass decimal=',' or decimal='.'", unclear[1])
    return given or "."


def joined_items(table: Table, items: Column, table_row: Callable[[int], int]) -> None:
    """Where each basket has one line, its cell may hold all the items."""
    for code, value in enumerate(
        items.values if isinstance(items.values, list) and items.sizes is None else (), 1
    ):
        if isinstance(value, str) and (mark := re.search("[,;|]", value)):
            cause = f"each basket has one line, so {value!r:.60} may be a whole basket in one cell"
            return table.warn(
                f"{cause}; if so, pass item_sep={mark[0]!r}", table_row(items.first_row(code))
            )
    return None


def labels(table: Table, items: Iterable[Any], given: Options, options: Options) -> None:
    texts = [item for item in items if isinstance(item, str)]
    first_spelling: dict[str, str] = {}
    for item in (
        texts if given.encoding is None and options.encoding in ("cp1250", "cp1252") else ()
    ):
        if not item.isascii() and "\ufffd" not in item.encode(
            options.encoding or "", "replace"
        ).decode(errors="replace"):
            raise table.error(
                f"it is only partly UTF-8, as {item!r:.60} shows. Save all of it in one encoding"
            )
    for item in set(texts).intersection(text[:-2] for text in texts if text.endswith(".0")):
        if options.layout == "baskets" and given.layout is None and item.isdecimal():
            cause = (
                f"{item} and {item}.0 would be two items, as where a frame's numbers became floats"
            )
            raise table.error(f"{cause}. Write them alike or, if they are two, name the layout=")
    for item in texts:
        other = first_spelling.setdefault(unicodedata.normalize("NFKC", item).casefold(), item)
        if other != item:  # they may be meant as two: Aa and AA are genotypes
            return table.warn(
                f"{other!a:.60} and {item!a:.60} differ only in letter case or Unicode form, and are "
                "two items. If they are one, spell them alike"
            )
    return None
