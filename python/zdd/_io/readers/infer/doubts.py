"""Signs that lines of cells are not plain baskets. `cells` keep their places, and `rows` have no gaps."""

import re
from collections import Counter
from itertools import pairwise
from typing import Any

from zdd._basics.arguments import LARGEST
from zdd._basics.errors import InputError
from zdd._io.readers.delimited import Sample
from zdd._io.readers.infer import hints
from zdd._io.readers.infer.signs import (
    BASKET_NAME,
    FEW,
    HARDLY_ANY,
    ID_NAME,
    ITEM_NAME,
    MANY,
    MOST_TITLES,
    NEARLY_ALL,
    Cells,
    columns_of,
    filled,
    names_ids,
    share,
)
from zdd._io.readers.layouts import LAST, LIST, flag
from zdd._io.readers.table import Table, listing

TITLE = re.compile(
    r"(?i).*(\b(report|export(ed)?|sales|baskets|transactions|items|products|data)\b|\b(19|20)\d\d\b|: ).*"
)
LIST_START = re.compile(r"(\w*\()?[\[{(][^\]})]*$|\{\"|\[.*\]$")
FENCE = "```"


def _share_moving(cells: Cells) -> float:
    """Of the cells whose text is in more than one column."""
    places = [(at, cell) for row in cells for at, cell in enumerate(row) if cell]
    n_columns = Counter(cell for _, cell in set(places))
    return share(n_columns[cell] > 1 for _, cell in places)


def _keep_to_columns(cells: Cells) -> bool:
    """Whether it looks like a table. In baskets an item turns up in any column, and once."""
    rows = list(map(filled, cells))
    every = [cell for row in rows for cell in row]
    if len(rows) < 3 or all("=" in cell for cell in every):  # such as cap=flat, which is an item
        return False
    moving, repeats = _share_moving(cells), 1 - sum(len(set(row)) for row in rows) / len(every)
    left = min(row.index(own[0]) for row, own in zip(cells, rows, strict=True) if own)
    gaps = share("" in row[left : left + len(own)] for row, own in zip(cells, rows, strict=True))
    if gaps > 0.1 and (moving < HARDLY_ANY or repeats > 0.1):
        return True
    if share(len(row) < 2 for row in rows) > HARDLY_ANY:
        return False
    width = max(map(len, rows[:MANY]))
    if share(len(row) == width for row in rows) > NEARLY_ALL:
        return moving < 0.3 or repeats > 0.1 or all(map(str.isdigit, every))
    return len(rows) >= MANY / 2 and (moving < HARDLY_ANY or repeats > 0.3)


def require_baskets(table: Table, sample: Sample, above: int, cells: Cells) -> None:
    """Refuses what may be a table, or have a whole basket in a cell."""
    rows = list(map(filled, cells))
    first, width, start = rows[0], max(map(len, rows)), (rows[0] or [""])[0]
    if LIST_START.match(start):
        is_whole = LIST.fullmatch(",".join(first))
        advice = ". If each line is one, pass item='1', header=False, sep='\\t'"
        cause = f"starts a list written as text{advice if is_whole else ', which is not read'}"
        raise table.error(f"line {sample.lines[above]} {cause}")
    is_apart = not above and set(first).isdisjoint(cell for row in rows[1:] for cell in row)
    has_header = bool(above) or is_apart
    shown = Table(table.source, sample.rows[0] if is_apart else table.names)
    below = sample.rows[above or is_apart :]
    if (
        width == 1
        and not ITEM_NAME.fullmatch(start)
        and hints.basket_cells(table.names, sample.rows)
    ):
        raise hints.unclear(table, sample.rows, False)
    if width <= 2 and hints.basket_cells(shown.names, below):
        raise hints.unclear(shown, below, has_header)
    has_names = any(
        names_ids(cell, at) or ITEM_NAME.fullmatch(cell) for at, cell in enumerate(first)
    )
    is_header = is_apart and len(first) == width
    columns = columns_of(cells[not above :], max(map(len, cells)))
    has_flags = any(set(column) - {""} == {"0", "1"} for column in columns)
    has_lines = is_header and width > 2 and set(map(len, cells)) == {width}
    if (
        _keep_to_columns(cells)
        or (has_lines and hints.basket_column(shown.names, columns_of(below, width)) is not None)
        or (is_header and ((has_names and width > 1) or _keep_to_columns(cells[1:])))
        or (has_flags and any(flag(cell) is None for row in rows[1:] for cell in row))
    ):
        raise hints.unclear(shown, below, has_header)


def require_no_title(table: Table, rows: Cells, lines: list[int]) -> None:
    """Text that is nowhere else is ordinary in a small file, so there only its looks tell."""
    uses = Counter(cell for row in rows for cell in row)
    is_lone = [all(uses[cell] == 1 for cell in row) for row in rows]
    first, others = rows[0], [cell for row in rows[1:] for cell in row]
    if first and first[0].startswith(FENCE):
        raise InputError(
            f"{table.source}, line {lines[0]}: this is a Markdown fence. Delete both of them"
        )
    if not first or not others or not is_lone[0]:
        return
    has_gap = lines[1] - lines[0] > max((b - a for a, b in pairwise(lines[1:])), default=LARGEST)
    is_wordy = len(first[0].split()) > max(2, *(len(cell.split()) for cell in others))
    has_looks = (TITLE.fullmatch(first[0]) or is_wordy) and (
        len(rows) >= MANY or not first[0][0].islower()
    )
    stands_out = has_gap or (has_looks and not any(map(TITLE.fullmatch, others[MOST_TITLES:])))
    is_title = stands_out and len(first) < 3 and not all(map(str.isdecimal, first))
    is_header = (any if len(rows) >= MANY else all)(
        any(names.fullmatch(cell) for names in (ID_NAME, BASKET_NAME, ITEM_NAME)) for cell in first
    )
    has_capitals = len(first) == 1 and first[0] != first[0].lower() and len(rows) > FEW
    has_capitals &= all(cell == cell.lower() for cell in others)
    above = is_lone.index(False) if False in is_lone[: MOST_TITLES + 1] and len(rows) >= MANY else 1
    is_rare = len(rows) >= 3 * MANY and share(is_lone[above:]) < 0.01
    if is_title or is_header or has_capitals or is_rare:
        raise InputError(
            f"{table.source}, line {lines[0]}: {listing(first)} is nowhere else, so it may be a header or "
            f"a title. Pass header={above if above > 1 else True} to skip it, or header=False to mine it"
        )


def _are_ids(cells: list[str], rest: Cells, leads: bool) -> bool:
    """Whether the cells at one end of the baskets are unlike the others."""
    others = Counter(cell for row in rest for cell in row)
    if len(cells) >= MANY and all(map(str.isdecimal, cells)):
        counts_items = len(set(cells)) > 1 and list(map(int, cells)) == list(map(len, rest))
        if counts_items or share(int(b) == int(a) + 1 for a, b in pairwise(cells)) > NEARLY_ALL:
            return True
    if len(cells) < FEW or not others or share(cell in others for cell in cells) >= HARDLY_ANY:
        return False
    own_digits, other_digits = (
        share(re.search(r"\d", cell) for cell in some) for some in (cells, others.elements())
    )
    if leads and len(set(cells)) == len(cells) and any(others[row[0]] > 1 for row in rest if row):
        return len(cells) >= MANY or own_digits == 1
    is_evident = own_digits > NEARLY_ALL > other_digits or (
        len(set(cells)) > 1 and len(cells) >= MANY
    )
    return is_evident and _share_moving(rest) > 0.3


def strangers(names: list[Any], rows: Cells) -> list[Any]:
    """The columns at the ends of the baskets that may hold ids, dates or counts."""
    found: list[Any] = []
    if all("=" in cell for row in rows for cell in row):
        return found
    while _are_ids([row[0] for row in rows if row], [row[1:] for row in rows if row], True):
        found.append(names[len(found)])
        rows = [row[1:] for row in rows]
    if _are_ids([row[-1] for row in rows if row], [row[:-1] for row in rows if row], False):
        is_even = len(set(map(len, rows))) == 1
        found.append(names[len(found) + len(rows[0]) - 1] if is_even else LAST)
    return found
