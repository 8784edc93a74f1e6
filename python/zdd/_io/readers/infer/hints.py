"""A hint must give the right data when it is followed. Where none is sure, there is none."""

import re
from collections import Counter
from itertools import groupby
from typing import Any

from zdd._basics.errors import InputError
from zdd._io.readers.infer.signs import (
    BASKET_NAME,
    FEW,
    ITEM_NAME,
    MANY,
    NEARLY_ALL,
    Cells,
    columns_of,
    filled,
    share,
)
from zdd._io.readers.layouts import LIST, flag
from zdd._io.readers.table import Table, listing, to_number

Hint = dict[str, Any] | None
DATE, NO_ITEM_NAME = re.compile(r"\d[-/.:]\d"), re.compile("(?i)date|day|shop|store")


def worded(**options: Any) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in options.items())


def basket_column(names: list[Any], columns: Cells) -> int | None:
    """By its name. Else ids come in runs, and the finest that are no dates are the baskets."""
    if len(named := [at for at, name in enumerate(names) if BASKET_NAME.fullmatch(str(name))]) == 1:
        return named[0]
    runs = {
        at: len(set(cells))
        for at, cells in enumerate(columns)
        if 1 < len(set(cells)) == len(list(groupby(cells))) < len(cells)
    }
    finest = [
        at
        for at in runs
        if runs[at] == max(runs.values()) and not ITEM_NAME.fullmatch(str(names[at]))
    ]
    return max(
        (at for at in finest if not DATE.search(" ".join(map(str, columns[at])))), default=None
    )


def order_lines(names: list[Any], rows: Cells) -> Hint:
    """The item's column is named so, or is the only one to vary in a basket and comes after it."""
    columns = columns_of(rows, len(names))
    if (basket := basket_column(names, columns)) is None:
        return None
    n_pairs = [len(set(zip(columns[basket], cells, strict=True))) for cells in columns]
    varying = [at for at, n in enumerate(n_pairs) if n > n_pairs[basket]]
    named = [at for at in varying if ITEM_NAME.fullmatch(str(names[at]))]
    words = [at for at in varying if any(to_number(cell, None) is None for cell in columns[at])]
    may_be_line_numbers = bool(words) and set(named[:1]).isdisjoint(words)
    item = (
        []
        if named and may_be_line_numbers
        else named[:1] or (varying if min(varying, default=0) > basket else [])
    )
    spans_visits = any(NO_ITEM_NAME.search(str(names[at])) for at in varying)
    if len(item) != 1 or spans_visits or n_pairs[item[0]] < NEARLY_ALL * len(rows):
        return None
    return {"basket": names[basket], "item": names[item[0]]}


def basket_cells(names: list[Any], rows: Cells) -> Hint:
    """A column whose cells are whole baskets: lists, or words that recur between separators."""
    for name, cells in zip(names, columns_of(rows, len(names)), strict=True):
        texts = [cell for cell in filled(cells) if isinstance(cell, str)]
        if share(map(LIST.fullmatch, texts)) > NEARLY_ALL:
            return {"item": name}
        for mark in ";|,":
            uses = Counter(part.strip() for text in set(texts) for part in text.split(mark))
            joined = [text for text in texts if mark in text]
            recur = share(uses[part.strip()] > 1 for text in joined for part in text.split(mark))
            if recur >= 0.5 and 5 * len(joined) >= len(texts) and not all(map(str.isdecimal, uses)):
                return {"item": name, "item_sep": mark}
    return None


def _categories(names: list[Any], rows: Cells) -> Hint:
    values = list(map(set, columns_of(rows, len(names))))
    are_few = len(names) > 2 and max(map(len, values)) <= min(MANY, len(rows) / FEW)
    has_words = any(flag(value) is None for own in values for value in own)
    is_plain = not any(ITEM_NAME.fullmatch(str(name).rstrip("0123456789 _")) for name in names)
    return {"layout": "table"} if are_few and has_words and is_plain else None


def unclear(table: Table, rows: Cells, has_header: bool = True) -> InputError:
    names = table.names
    advice = (
        f"The first rows are {' / '.join(map(listing, rows[:3]))}. For order lines, name the columns "
        "with basket= and item=; for baskets, quantities or categories, name the layout="
    )
    hint = order_lines(names, rows) or basket_cells(names, rows)
    if hint := hint or (_categories(names, rows) if has_header else None):
        advice = f"Pass {worded(**hint)}" + ("" if has_header else ", header=False")
    return table.error(f"the layout is not certain. The columns are {listing(names)}. {advice}")
