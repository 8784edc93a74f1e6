"""Whether lines of numbers are FIMI's baskets."""

import re
from itertools import pairwise

from zdd._basics.errors import InputError
from zdd._io.readers.fimi import COMMENT
from zdd._io.readers.infer import hints
from zdd._io.readers.infer.signs import FEW, MANY, SAMPLE_ROWS, Cells, counts_rows
from zdd._io.readers.source import HEAD

OTHER_FORMATS = {
    r"[\d ]+:[\d.]+:[\d. ]+": "utility",
    r"(\d+\([\d.]+\) *)+": "uncertain",
    r"[\d ]+#SUP:.*": "output",
}
WIDEST_ORDER_LINE = 12


def _are_order_lines(rows: Cells) -> bool:
    """Of rows of one length. Their first numbers repeat, and are unlike the others."""
    ids, *fields = map(set, zip(*rows, strict=True))
    firsts, sizes = [int(row[0]) for row in rows], list(map(len, (ids, *fields)))
    stay_apart = len(ids & set().union(*fields)) <= len(ids) / 10
    if all(int(a) < int(b) for row in rows for a, b in pairwise(row)):  # as in most FIMI files
        are_unlike = stay_apart and len(ids) > MANY
    else:
        are_unlike = stay_apart or firsts == sorted(firsts) or max(sizes) >= 3 * min(sizes)
    repeat = len(ids) < len(rows) and (len(ids) > 1 or max(sizes) > MANY)
    return repeat and (are_unlike or len(fields) == 1)


def _other_reading(lines: list[str]) -> str | None:
    rows = [line.split(None, MANY) for line in lines]
    widths = set(map(len, rows))
    if len(rows) < FEW or min(widths) < 2 or "-" in "".join(lines):
        return None
    if min(widths) > 2 and all(set(line.split()) <= {"0", "1"} for line in lines):
        return "a one-hot table; if so, pass layout='onehot', header=False"
    if counts_rows(row[0] for row in rows):
        return "rows that start with their number; if so, pass layout='baskets', row_ids='1'"
    if len(widths) > 1 or max(widths) > WIDEST_ORDER_LINE or not _are_order_lines(rows):
        return None
    if sure := hints.order_lines([str(n + 1) for n in range(max(widths))], rows):
        return f"order lines; if so, pass {hints.worded(**sure, header=False)}"
    return "order lines; if so, name their columns, counted from 1, with basket= and item="


def is_fimi(head: bytes, source: str) -> bool:
    """Raises where it is numbers that could be read in another way."""
    if re.match(rb"(?i)\s*(@CONVERTED_FROM_TEXT|@ITEM=|$)", head):
        return True
    comments = COMMENT.findall(head) if re.search(rb"[@#%]", head) else []
    raw = (COMMENT.sub(b"", head) if comments else head).splitlines()
    whole = raw[:-1] if len(raw) > 1 and len(head) >= HEAD else raw
    lines = [line.decode("latin-1").strip() for line in whole[:SAMPLE_ROWS] if line.strip()]
    for pattern, kind in OTHER_FORMATS.items():
        if lines and all(re.fullmatch(pattern, line) for line in lines):
            cause = f"this is SPMF's {kind} format, which is not read. Only plain transactions are"
            raise InputError(f"{source}: {cause}")
    numeric = list(filter(re.compile(r"[-0-9 \t]+").fullmatch, lines))
    tags = [comment for comment in comments if re.match(rb"[#@](?!ITEM)\w", comment)]
    has_tags = len(tags) > len(numeric) or re.search(rb"[,;|][#@]", b"".join(tags))
    has_header = numeric[:1] != lines[:1] and all("\t" in line for line in numeric)
    has_codes = re.search(r"0(?<!\S0)\d", " ".join(numeric))  # such as 007
    is_delimited = re.search("[,;|]", "".join(lines[len(lines) > 1 :]))
    if 2 * len(numeric) < len(lines) or has_tags or has_header or has_codes or is_delimited:
        return False
    if other := _other_reading(numeric):
        cause = f"these numbers may be {other}. If they are FIMI's baskets, name that layout="
        raise InputError(f"{source}: {cause}")
    return True
