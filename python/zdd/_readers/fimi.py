"""FIMI, and SPMF's form of it. The parser is the engine's; this tells when to use it."""

import os
import re
from itertools import pairwise
from typing import Any

from zdd import _core
from zdd._dataset import Dataset
from zdd._errors import InputError
from zdd._labels import Labels
from zdd._limits import current_limits
from zdd._readers.options import Options

SAMPLE_BYTES, SAMPLE_LINES = 4096, 30
COMMENT = r"(?:^|(?<=\r))[ \t]*[@#%][^\r\n]*"


def _doubt(lines: list[str]) -> str | None:
    """Why lines of whole numbers may be something else than FIMI's rows, and what to pass then."""
    rows = [line.split(None, 8)[:8] for line in lines]
    if len(rows) < 4:
        return None
    widths = set(map(len, rows))
    if min(widths) > 2 and {token for row in rows for token in row} <= {"0", "1"}:
        return "a one-hot table; if so, pass layout='onehot', header=False"
    firsts = [int(row[0]) for row in rows]
    if (
        firsts[0] <= 1
        and min(widths) > 1
        and firsts == list(range(firsts[0], firsts[0] + len(rows)))
    ):
        return "rows that start with their number; if so, pass layout='baskets'"
    ascending = all(int(a) < int(b) for row in rows for a, b in pairwise(row))
    has_more_columns = max(widths) < 6 and firsts == sorted(firsts) and not ascending
    if (
        len(widths) == 1
        and 1 < len(set(firsts)) < len(rows)
        and (widths == {2} or has_more_columns)
    ):
        return "order lines; if so, pass basket='1', item='2', header=False"
    return None


def _finished(
    native: _core.Dataset, options: Options, names: dict[int, str] | None = None
) -> Dataset:
    if options.names_columns:
        raise ValueError("a FIMI file has no columns; give weights and row_ids as sequences")
    numbers = native.labels()
    if not names and options.weights is None and options.row_ids is None:
        return Dataset._wrap(native, Labels(numbers))
    rows = _core.SetList(*native.arrays())
    labels = Labels.adopt(rows, [(names or {}).get(number, number) for number in numbers])
    return Dataset._assemble(rows, labels, options.weights, options.row_ids)


def read_if_plain(path: Any, options: Options) -> Dataset | None:
    """Reads a file that starts as plain FIMI straight from disk, and returns None for any other."""
    if options.layout not in (None, "fimi") or options.header or options.names_columns:
        return None
    if (
        not isinstance(path, str | os.PathLike)
        or not os.path.isfile(path)
        or not os.access(path, os.R_OK)
    ):
        return None
    with open(path, "rb") as file:
        start = file.read(SAMPLE_BYTES)
    if start.translate(None, b"0123456789 \t\r\n") or re.search(rb"\s0\d", b" " + start):
        return None
    lines = [line for line in start.decode().splitlines()[:SAMPLE_LINES] if line.strip()]
    if options.layout is None and _doubt(lines if len(start) < SAMPLE_BYTES else lines[:-1]):
        return None
    try:
        return _finished(_core.read_fimi(path, current_limits()), options)
    except InputError:
        return None  # it may go on as another kind of file, which the general reader can tell


def number_lines(text: str) -> list[str]:
    """The first lines that are only numbers and spaces, if that is most of them. Else none."""
    sample = re.sub(COMMENT, "", text[: 256 * SAMPLE_BYTES], flags=re.MULTILINE)
    lines = [line for line in sample.splitlines() if line.strip()][:SAMPLE_LINES]
    numeric = [line for line in lines if re.fullmatch(r"[-0-9 \t]+", line)]
    return numeric if 2 * len(numeric) >= len(lines) else []


def is_fimi(text: str, name: str) -> bool:
    """Raises where it is numbers that could be read in two ways."""
    if re.match(r"\s*@(CONVERTED_FROM_TEXT|ITEM=)", text, re.IGNORECASE) or not text.strip():
        return True
    lines = number_lines(text)
    if not lines or any(
        re.search(r"(?:^|\s)0\d", line) for line in lines
    ):  # ids such as 007 are text
        return False
    if re.match(r"\s*[^\r\n]*[^-0-9\s][^\r\n]*", text) and all("\t" in line for line in lines):
        return False  # a table with a header
    if re.search(
        "[,;|]", re.sub(COMMENT, "", text, flags=re.MULTILINE).lstrip().partition("\n")[2]
    ):
        return False
    if "-" not in "".join(lines) and (doubt := _doubt(lines)):
        raise InputError(
            f"{name}: these numbers may be {doubt}. For FIMI's baskets, pass layout='fimi'"
        )
    return True


def parse(text: str, name: str, options: Options) -> Dataset:
    names = {}
    if any(mark in text for mark in "@#%"):
        for number, label in re.findall(r"@ITEM=(\d+)=([^\r\n]*)", text, re.IGNORECASE):
            names[int(number)] = label.strip()
        text = re.sub(COMMENT, "", text, flags=re.MULTILINE)  # the line numbers stay
    for _ in range(options.header or 0):
        text = re.sub(r"\S[^\r\n]*", "", text, count=1)
    return _finished(
        _core.parse_fimi(text.encode(errors="replace"), name, current_limits()), options, names
    )
