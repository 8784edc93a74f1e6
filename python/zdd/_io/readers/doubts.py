"""Cells that would be mined as items of baskets, and may be something else."""

import re
import unicodedata
import warnings
from collections.abc import Iterable
from typing import Any

from zdd._basics.late import np
from zdd._io.readers.grid import Grid
from zdd._io.readers.options import Options
from zdd._io.readers.roles import FEWEST_NUMBERED
from zdd._io.readers.survey import (
    NEARLY_ALL,
    NEARLY_NONE,
    SAMPLE_ROWS,
    WANDERING,
    names_its_columns,
    wandering,
)
from zdd._io.readers.table import Codes, distinct, listing

# What `ignore` calls the last cell of each row.
LAST = "last"
# With fewer rows than this, words keep to one column by chance.
FEWEST_APART = 20
# The share of rows that must look like a list.
LISTED = 0.2
SHOWN_LETTERS = 40
OPEN_LIST = re.compile(r"(\w*\()?[\[{(][^\]})]*|\{\".*")
JOINED = re.compile(r"[,;|]")
ONE_ITEM_A_CELL = (
    "Save each item in a cell of its own, or split the text and pass the lists to zdd.Dataset"
)


def shown(text: str | None) -> str:
    return repr(
        text if text is None or len(text) <= SHOWN_LETTERS else text[:SHOWN_LETTERS] + "..."
    )


def doubt(grid: Grid, row: int, cause: str, options: Options) -> None:
    """An error where the layout was inferred, and a warning where it was given."""
    if options.layout is None:
        raise grid.error(f"{cause}. To mine it as it is, pass layout='baskets'", row)
    warnings.warn(str(grid.error(cause, row)), stacklevel=2)


def ends_of_rows(rows: Codes) -> Codes:
    """The positions of each row's last entry."""
    return np.flatnonzero(np.diff(rows.astype(np.int64), append=-1))


def _matching(grid: Grid, codes: Codes, pattern: re.Pattern[str], whole: bool = False) -> Codes:
    """The positions in `codes` whose text matches."""
    test = pattern.fullmatch if whole else pattern.search
    found = [code for code in distinct(codes).tolist() if test(grid.texts[code] or "")]
    return np.flatnonzero(np.isin(codes, found))


def _share_with_digits(grid: Grid, codes: Codes) -> float:
    return len(_matching(grid, codes, re.compile(r"\d"))) / len(codes)


def mind_lists(grid: Grid, options: Options) -> None:
    """Baskets written as Python or JSON lists, or each in one cell after any id."""
    sample = grid.take(slice(SAMPLE_ROWS))
    rows, _, codes = sample.entries()
    opened = _matching(grid, codes, OPEN_LIST, whole=True)
    if opened.size and (opened[0] == 0 or len(opened) >= LISTED * len(sample)):
        cause = f"{shown(grid.texts[codes[opened[0]]])} starts a list written as text"
        return doubt(grid, rows[opened[0]], f"{cause}. {ONE_ITEM_A_CELL}", options)
    if sample.filled().max() > 2 or names_its_columns(grid, codes):
        return None
    ends = ends_of_rows(rows)
    ids = np.delete(codes, ends)[1:]
    if ids.size and (len(distinct(ids)) < len(ids) or _share_with_digits(grid, ids) < NEARLY_ALL):
        return None
    joined = ends[_matching(grid, codes[ends], JOINED)]
    if joined.size and len(joined) >= LISTED * len(sample):
        cause = f"{shown(grid.texts[codes[joined[0]]])} may be a whole basket in one cell"
        if mark := re.search("[;|]", grid.texts[codes[joined[0]]] or ""):
            cause += f", or the separator may be wrong (pass sep={mark[0]!r})"
        doubt(grid, rows[joined[0]], f"{cause}. {ONE_ITEM_A_CELL}", options)
    return None


def _is_bookkeeping(grid: Grid, edge: Codes, others_in_row: Codes) -> bool:
    """Whether cells number the rows or count their items, which shows even among numbers."""
    texts = [grid.texts[code] or "" for code in edge.tolist()]
    if len(texts) < FEWEST_APART or not all(map(str.isdecimal, texts)):
        return False
    numbers = np.array(texts, float)
    counts_items = np.ptp(numbers) > 0 and (numbers == others_in_row).all()
    return bool(counts_items or (np.diff(numbers) == 1).mean() > NEARLY_ALL)


def _stands_apart(grid: Grid, edge: Codes, columns: Codes, others: Codes, leads: bool) -> bool:
    """Whether the values of `edge` are in no other column, while the others' values wander."""
    if len(edge) < FEWEST_NUMBERED or np.isin(edge, others).mean() >= NEARLY_NONE:
        return False
    n_values = len(distinct(edge))
    next_recurs = (np.bincount(others)[others[columns == columns.min()]] > 1).any()
    if leads and n_values == len(edge) and next_recurs:
        return True
    looks_different = _share_with_digits(grid, edge) > NEARLY_ALL > _share_with_digits(grid, others)
    is_evident = looks_different or (n_values > 1 and len(edge) >= FEWEST_APART)
    return is_evident and wandering(columns, others) > WANDERING


def _strangers(body: Grid, entries: tuple[Codes, Codes, Codes]) -> list[int | None]:
    """The leading and trailing columns that hold no items. None is a ragged row's last cell."""
    found: list[int | None] = []
    rows, columns, codes = entries
    for leads in (True, False):
        while len(codes) and None not in found:
            edge = np.flatnonzero(columns == columns.min()) if leads else ends_of_rows(rows)
            rest = [np.delete(part, edge) for part in (rows, columns, codes)]
            if not len(rest[0]):
                break
            others_in_row = np.bincount(rest[0], minlength=len(body))[rows[edge]]
            if not (
                _is_bookkeeping(body, codes[edge], others_in_row)
                or _stands_apart(body, codes[edge], rest[1], rest[2], leads)
            ):
                break
            found.append(None if np.ptp(columns[edge]) else int(columns[edge[0]]))
            rows, columns, codes = rest
    return found


def mind_items(
    body: Grid, entries: tuple[Codes, Codes, Codes], name_of: dict[int, str], options: Options
) -> None:
    """`entries` are the cells about to be mined, and `name_of` names their columns."""
    rows, columns, codes = entries
    if (broken := _matching(body, codes, re.compile(r"[\r\n]"))).size:
        doubt(
            body,
            rows[broken[0]],
            "an item has a line break, so stray quotes may have joined rows",
            options,
        )
    if body.ends_in_total():
        doubt(body, len(body) - 1, "this may be a line of totals; if so, delete it", options)
    sampled = int(np.searchsorted(rows, SAMPLE_ROWS))
    if options.columns is not None or names_its_columns(body, codes[:sampled]):
        return
    if found := _strangers(body, (rows[:sampled], columns[:sampled], codes[:sampled])):
        names = [LAST if at is None else name_of[at] for at in found]
        as_ids = f" or row_ids={names[0]!r}" if len(found) == 1 and None not in found else ""
        doubt(
            body,
            0,
            f"the cells of column {listing(names)} are unlike the others, and may be ids, dates or counts; "
            f"if so, pass ignore={[*(options.ignore or ()), *names]!r}{as_ids}",
            options,
        )


def mind_spellings(items: Iterable[Any], source: str) -> None:
    """They may be meant as one item, or not: `Aa` and `AA` are two genotypes."""
    first_spelling: dict[str, str] = {}
    for item in items:
        if isinstance(item, str):
            other = first_spelling.setdefault(unicodedata.normalize("NFKC", item).casefold(), item)
            if other != item:
                return warnings.warn(
                    f"{source}: {other!a:.60} and {item!a:.60} differ only in letter case or Unicode "
                    "form, and are two items. If they are one, spell them alike",
                    stacklevel=2,
                )
    return None
