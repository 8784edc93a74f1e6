"""A file with a basket on each line: its header, its ids and its padding."""

import re
from itertools import pairwise
from typing import Any

from zdd._io.readers.checks import MISSING
from zdd._io.readers.delimited import ITEMS, Sample
from zdd._io.readers.infer import doubts
from zdd._io.readers.infer.signs import (
    FEW,
    MANY,
    Cells,
    counts_rows,
    filled,
    names_ids,
    share,
)
from zdd._io.readers.infer.tables import titles
from zdd._io.readers.layouts import LAST
from zdd._io.readers.options import Options, is_name
from zdd._io.readers.table import UNUSED, Table, listing


def _numbered(header: list[str], below: Cells) -> range | None:
    """In a header such as `Date, Item 1, Item 2` or `0, 1, 2`, the columns of the items."""
    below = [row for row in below if row != header]
    parts = {
        at: part for at, name in enumerate(header) if (part := re.fullmatch(r"(\D*)(\d+)", name))
    }
    own, stems = (
        range(min(parts, default=0), max(parts, default=0) + 1),
        {part[1] for part in parts.values()},
    )
    if (
        len(stems) != 1
        or len(parts) != len(own)
        or len(own) < 2
        or not counts_rows(p[2] for p in parts.values())
    ):
        return None
    [stem], cells = stems, {cell for row in below for cell in row[own.start :] if cell}
    # Among items that are numbered so too, it is a basket, unless pandas has padded the others to it.
    has_kin = stem and any(re.fullmatch(re.escape(stem) + r"\d+", cell) for cell in cells)
    is_padded = (
        header[0] == "0"
        and {len(row) for row in below} == {len(header)}
        and any("" in row for row in below)
    )
    is_basket = (
        header[0] and (has_kin or cells & set(header)) and not (is_padded and "0" not in cells)
    )
    is_too_short = any(
        len(filled(row[own.start :])) > len(filled(header[own.start :])) for row in below
    )
    return None if is_basket or is_too_short else own


def _header(rows: Cells, options: Options) -> tuple[int, list[str], list[int]]:
    """The rows above the data, the header if there is one, and its columns beside any numbered ones."""
    if options.header is False:
        return 0, [], []
    comments = next((at for at, row in enumerate(rows) if not row[0].startswith("# ")), 0)
    top = max(comments, titles(rows, options))
    numbered = _numbered(rows[top], rows[top + 1 :]) if rows else None
    if type(options.header) is int:
        above = options.header
    elif numbered or any(not str(n).isdecimal() and n != LAST for n in options.names):
        above = top + 1
    else:
        above = comments + bool(options.header)
    header = rows[above - 1] if comments < above <= len(rows) else []
    if not numbered or above != top + 1:
        return above, header, []
    return (
        above,
        header,
        [
            at
            for at, name in enumerate(header)
            if at not in numbered and (name or at < numbered.start)
        ],
    )


def _missing(body: Cells, n_leading: int) -> list[str]:
    """Words such as NA are missing only where they pad the rows to one length."""
    marks = {cell for row in body for cell in row if cell in MISSING}
    pairs = (pair for row in body for pair in pairwise(row[n_leading:]))
    are_last = not any(a in marks and b and b not in marks for a, b in pairs)
    return MISSING if marks and are_last and len(set(map(len, body))) == 1 else MISSING[:1]


def _with_ids(
    table: Table, body: Cells, beside: list[int], taken: set[int], options: Options
) -> Options:
    """The columns beside numbered ones give no items, nor does a first one that numbers the rows."""
    firsts, elsewhere = [row[0] for row in body], {cell for row in body for cell in row[1:]}
    may_be_items = share(cell in elsewhere for cell in firsts) >= 0.5 or (
        options.header is False and len(body) < MANY and all(map(str.isdecimal, elsewhere - {""}))
    )
    is_counter = len(body) >= FEW and counts_rows(firsts) and not may_be_items
    has_id_name = names_ids(table.names[0], 0) and len(set(firsts)) == len(firsts)
    leading = sorted({*beside, *[0] * (is_counter or has_id_name)} - taken)
    unique = [at for at in leading if len({row[at] for row in body if len(row) > at}) == len(body)]
    ids = [table.names[at] for at in unique if is_counter or names_ids(table.names[at], 0)]
    options = options.unless_given(row_ids=ids[0] if ids else None)
    others = [table.names[at] for at in leading]
    others = [name for name in others if not is_name(options.row_ids) or name != options.row_ids]
    return options._replace(ignore=[*(options.ignore or ()), *others])


def _doubt(
    table: Table, sample: Sample, above: int, free: list[int], missing: Any, given: Options
) -> None:
    """With the layout given, only a title is refused, and ids get a warning."""
    cells = [
        ["" if row[at] in missing else row[at] for at in free if at < len(row)]
        for row in sample.rows[above:]
    ]
    rows = [[cell.removesuffix(".0") for cell in filled(row)] for row in cells]
    if given.layout is None:
        doubts.require_baskets(table, sample, above, cells)
        is_text = given.sep is None  # a sheet's is set
        if is_text and max(map(len, rows)) == 1 and any(" " in row[0] for row in rows if row):
            raise table.error(
                "there are no commas, semicolons or tabs. Pass sep=' ' if spaces part the items, or "
                "layout='baskets' if each line is one item"
            )
    if given.header is None and not above:
        doubts.require_no_title(table, rows, sample.lines)
    rows = [row[:-1] for row in rows] if LAST in (given.ignore or ()) else rows
    if given.ignore != [] and (odd := doubts.strangers([table.names[at] for at in free], rows)):
        as_ids = f" or row_ids={odd[0]!r}" if len(odd) == 1 and odd != [LAST] else ""
        cause = (
            f"the cells of column {listing(odd)} are unlike the others, and may be ids, dates or counts; "
            f"if so, pass ignore={[*(given.ignore or ()), *odd]!r}{as_ids}"
        )
        if given.layout is None:
            raise table.error(f"{cause}. If they are items, name the layout=")
        table.warn(cause)


def for_baskets(
    source: str, sample: Sample, given: Options, options: Options
) -> tuple[list[Any], Options]:
    """`options` has the dialect too."""
    above, header, beside = _header(sample.rows, given)
    body, width = sample.rows[above:], max(map(len, sample.rows), default=0)
    # Empty cells may pad the header.
    names: list[Any] = [
        header[at] if at < len(header) and (header[at] or not at) else str(at + 1)
        for at in range(width)
    ]
    table = Table(source, names)

    def named(options: Options) -> set[int]:
        ignore = [name for name in options.ignore or () if name != LAST or table.find(LAST)]
        return set(map(table.position, options._replace(columns=None, ignore=ignore).names))

    if body and given.columns is None and given.ignore != []:
        options = _with_ids(table, body, beside, named(given), options)
    taken = named(options)
    chosen = range(width) if given.columns is None else map(table.position, given.columns)
    free = set(chosen) - taken
    missing = _missing(body, len(taken)) if given.missing is None else given.missing
    if body and given.columns is None:
        _doubt(table, sample, above, sorted(free), missing, given)
    names = [
        None if at in free else name if at in taken else UNUSED
        for at, name in enumerate(table.names)
    ]
    options = options._replace(header=above, missing=missing)
    return [*names, ITEMS], options.unless_given(layout="baskets", ignore=[])
