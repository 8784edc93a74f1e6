"""FIMI, and SPMF's form of it. The parser is the engine's; this tells when to use it."""

import io
import os
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any

from zdd import _core
from zdd._basics.errors import InputError
from zdd._basics.labels import Labels
from zdd._basics.limits import current_limits
from zdd._io.readers.options import Options
from zdd._io.readers.text import Text
from zdd._io.rows import Rows

SAMPLE_BYTES = 1 << 15
COMMENT = r"(?:^|(?<=\r))[ \t]*[@#%][^\r\n]*"
# Fewer rows than this show a pattern by chance.
FEWEST_ROWS = 4
# Wider rows of one length are encoded categories, as in chess and mushroom.
MOST_ORDER_COLUMNS = 12
# A first column with more values than this holds ids, not a category.
MOST_CATEGORIES = 20
# Shuffled items give each column about as many values. Quantities have this many times fewer.
UNEVEN_COLUMNS = 3
# The share of a column's values that may equal another column's by chance.
CHANCE_OVERLAP = 0.1


def _are_order_lines(rows: list[list[int]]) -> bool:
    """Whether rows of one length have an order's id and then other fields."""
    firsts = [row[0] for row in rows]
    ids, *fields = map(set, zip(*rows, strict=True))
    # One id all through may be a long first order, if its lines differ.
    is_common_item = len(ids) == 1 and max(map(len, fields)) <= MOST_CATEGORIES
    if len(ids) == len(rows) or is_common_item:
        return False
    if len(fields) == 1:
        return True
    keeps_apart = len(ids & set().union(*fields)) <= CHANCE_OVERLAP * len(ids)
    if all(a < b for row in rows for a, b in pairwise(row)):
        return keeps_apart and len(ids) > MOST_CATEGORIES
    sizes = list(map(len, (ids, *fields)))
    return keeps_apart or firsts == sorted(firsts) or max(sizes) >= UNEVEN_COLUMNS * min(sizes)


def _doubt(lines: list[str]) -> str | None:
    """Why lines of whole numbers may be something else than FIMI's rows, and what to pass then."""
    rows = [line.split(None, MOST_ORDER_COLUMNS) for line in lines]
    widths = set(map(len, rows))
    if len(rows) < FEWEST_ROWS or min(widths) < 2:
        return None
    if min(widths) > 2 and all(set(line.split()) <= {"0", "1"} for line in lines):
        return "a one-hot table; if so, pass layout='onehot', header=False"
    if any(all(row[0] == str(n) for n, row in enumerate(rows, first)) for first in (0, 1)):
        return "rows that start with their number; if so, pass layout='baskets'"
    is_narrow_table = len(widths) == 1 and max(widths) <= MOST_ORDER_COLUMNS
    if is_narrow_table and _are_order_lines([list(map(int, row)) for row in rows]):
        return "order lines; if so, pass basket='1', item='2', header=False"
    return None


def _without_comments(text: str) -> str:
    """The line numbers stay."""
    has_comments = any(mark in text for mark in "@#%")
    return re.sub(COMMENT, "", text, flags=re.MULTILINE) if has_comments else text


def _finished(native: _core.Dataset, options: Options, names: dict[int, str] | None = None) -> Rows:
    if options.names_columns:
        raise ValueError("a FIMI file has no columns; give weights and row_ids as sequences")
    numbers = native.labels()
    if not names and options.weights is None and options.row_ids is None:
        return Rows(native, Labels(numbers))
    rows = _core.SetList(*native.arrays())
    labels = Labels.adopt(rows, [(names or {}).get(number, number) for number in numbers])
    return Rows(rows, labels, options.weights, options.row_ids)


def read_if_plain(
    start: bytes, name: str, parse: Callable[[_core.Limits], _core.Dataset], options: Options
) -> Rows | None:
    """Parses bytes that start as plain FIMI, with no decoding. Returns None for any others."""
    start = start[: SAMPLE_BYTES + 1]
    if options.layout not in (None, "fimi") or options.header or options.names_columns:
        return None
    if start.translate(None, b"0123456789 \t\r\n"):
        return None
    try:
        if options.layout is None and not is_fimi(Text([start.decode()]), name):
            return None
        return _finished(parse(current_limits()), options)
    except InputError:
        return None  # it may go on as another kind of file, which the general reader can tell


def read_from_disk_if_plain(path: Any, options: Options) -> Rows | None:
    """The same for a file, which is then never held whole."""
    if not (
        isinstance(path, str | os.PathLike) and os.path.isfile(path) and os.access(path, os.R_OK)
    ):
        return None
    with open(path, "rb") as file:
        start = file.read(SAMPLE_BYTES + 1)
    return read_if_plain(start, os.fspath(path), partial(_core.read_fimi, path), options)


def number_lines(text: str) -> list[str]:
    """The first lines that are only numbers and spaces, if that is most of them. Else none."""
    sample = _without_comments(text).lstrip()
    lines = list(filter(str.strip, sample[:SAMPLE_BYTES].splitlines()))
    if len(text) > SAMPLE_BYTES and len(lines) > 1:
        lines.pop()  # it may be cut short
    numeric = list(filter(re.compile(r"[-0-9 \t]+").fullmatch, lines))
    return numeric if 2 * len(numeric) >= len(lines) else []


def _has_separators_below_the_first_line(text: Text) -> bool:
    is_below = False
    for piece in map(_without_comments, text):
        rest = piece if is_below else piece.lstrip().partition("\n")[2]
        if any(mark in rest for mark in ",;|"):
            return True
        is_below = is_below or bool(piece.strip())
    return False


def is_fimi(text: Text, name: str) -> bool:
    """Raises where it is numbers that could be read in two ways."""
    if re.match(r"\s*@(CONVERTED_FROM_TEXT|ITEM=)", text.start, re.IGNORECASE) or not any(
        map(str.strip, text)
    ):
        return True
    lines = number_lines(text.start)
    if not lines or re.search(r"0(?<!\S0)\d", " ".join(lines)):  # ids such as 007 are text
        return False
    if re.match(r"\s*[^\r\n]*[^-0-9\s][^\r\n]*", text.start) and all(
        "\t" in line for line in lines
    ):
        return False  # a table with a header
    if _has_separators_below_the_first_line(text):
        return False
    if "-" not in "".join(lines) and (doubt := _doubt(lines)):
        raise InputError(
            f"{name}: these numbers may be {doubt}. For FIMI's baskets, pass layout='fimi'"
        )
    return True


def parse(text: Text, name: str, options: Options) -> Rows:
    names: dict[int, str] = {}
    bare, above = io.BytesIO(), int(options.header or 0)
    for piece in text:
        named = re.findall(r"@ITEM=(\d+)=([^\r\n]*)", piece, re.IGNORECASE) if "@" in piece else []
        names |= {int(number): label.strip() for number, label in named}
        rows = _without_comments(piece)
        if above:
            rows, dropped = re.subn(r"\S[^\r\n]*", "", rows, count=above)
            above -= dropped
        bare.write(rows.encode(errors="replace"))
    return _finished(_core.parse_fimi(bare.getvalue(), name, current_limits()), options, names)
