"""The separator and the quote."""

import re
from collections import Counter

from zdd._basics.errors import InputError
from zdd._io.readers.delimited import SEPARATORS, Sample
from zdd._io.readers.infer.signs import (
    FEW,
    MOST_TITLES,
    NEARLY_ALL,
    SAMPLE_CELLS,
    SAMPLE_ROWS,
    Cells,
    filled,
    header_row,
    names_ids,
    share,
)
from zdd._io.readers.options import Options
from zdd._io.readers.source import HEAD

IN_SINGLE_QUOTES = re.compile(rb"(?m)(?:^|(?<=[,;\t|])) *'[^'\r\n]*' *(?=[,;\t|\r]|$)")


def _quote(text: bytes) -> str:
    """The apostrophe is one where it wraps all the words below the first line."""
    start = text[: text.rfind(b"\n", 0, HEAD) if len(text) > HEAD else None]
    if b'"' in start or b"'" not in start:
        return '"'
    rest = IN_SINGLE_QUOTES.sub(b"", start)
    has_bare_words = re.search(rb"[A-Za-z]", rest.partition(b"\n")[2])
    return '"' if has_bare_words or 10 * rest.count(b"'") >= start.count(b"'") else "'"


def _cuts(rows: Cells) -> int:
    return sum(max(len(filled(row)) - 1, len(row) > 1) for row in rows)


def _is_even(rows: Cells) -> bool:
    [(width, uses)] = Counter(map(len, rows)).most_common(1)
    return width > 1 and len(rows) > 1 and uses >= NEARLY_ALL * len(rows)


def _plainest(split: dict[str, Cells], n_lines: int) -> list[str]:
    """A wrong separator glues items together in more ways than there are items."""
    distinct = {mark: len({cell for row in rows for cell in row}) for mark, rows in split.items()}
    most = max(map(_cuts, split.values()))
    # One that cuts seldom leaves whole lines, which are few where the file is short.
    rivals = [
        m for m in split if 3 * _cuts(split[m]) > most or m == "\t" or 2 * distinct[m] < n_lines
    ]
    best, *others = sorted(rivals, key=distinct.__getitem__)
    return [best] if all(3 * distinct[best] <= 2 * distinct[other] for other in others) else []


def _separator(text: bytes, source: str, options: Options) -> str:
    top = text[: 8 * HEAD].splitlines()[:100]
    lines = [line for line in top if line.strip() and not line.startswith(b"# ")]
    start, quote = b"\n".join(lines), options.quote or ""
    unquoted = re.sub(rb'"[^"]*"', b"", start) if quote == '"' else start
    present = [mark for mark in SEPARATORS if mark.encode() in unquoted]
    split = {
        mark: rows
        for mark in present
        if _cuts(rows := Sample.of(start, mark, quote, SAMPLE_ROWS).rows)
        and (
            mark != options.item_sep
            or (options.header is not False and header_row(rows, options.names) is not None)
        )
    }
    if not split:
        are_numbers = share(re.fullmatch(rb"[-\d ]+", line) for line in lines) >= 0.5
        if options.layout == "long" or (are_numbers and not options.item):
            return " "
        return next((mark for mark in SEPARATORS if mark not in present), ",")
    named = [mark for mark in split if header_row(split[mark], options.names) is not None]
    even = [mark for mark in split if _is_even(split[mark])]
    if (
        len(even) > 1
        and "," in even
        and not re.search(rb"\D,\S|,[^\d ]", unquoted.partition(b"\n")[2])
    ):
        even.remove(",")  # its commas are decimal marks, or in names
    plainest = _plainest(split, len(lines))
    has_ids = names_ids(split[(even or list(split))[0]][0][0] or "?", 0)
    is_even_by_chance = len(lines) < 2 * FEW and not has_ids
    for found in (list(split), named, plainest if is_even_by_chance or not even else [], even):
        if len(found) == 1:
            return found[0]
    choices = " or ".join(f"sep={mark!r}" for mark in split)
    raise InputError(f"{source}: the separator is not clear; pass {choices}")


def sampled(text: bytes, source: str, options: Options) -> tuple[Sample, Options]:
    """The first rows, and the options with the separator and the quote."""
    quote = _quote(text) if options.quote is None else options.quote
    sep = options.sep or _separator(text, source, options._replace(quote=quote))
    width = max(map(len, Sample.of(text, sep, quote, 1).rows), default=1)
    most = int(options.header or 0) + max(MOST_TITLES + 2, min(SAMPLE_ROWS, SAMPLE_CELLS // width))
    sample = Sample.of(text, sep, quote, most)
    for row in sample.rows if sep == " " else ():
        row[0] = "# " if row[0] == "#" else row[0]  # as other comments start
    if options.footer and len(sample.rows) < most:
        sample = sample._replace(rows=sample.rows[: -options.footer])
    return sample, options._replace(sep=sep, quote=quote)
