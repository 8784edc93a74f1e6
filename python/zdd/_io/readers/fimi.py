"""FIMI, and SPMF's form of it. The parser is the engine's."""

import io
import re
from collections.abc import Iterable
from typing import Any

lazy import numpy as np

from zdd import _core
from zdd._basics.labels import Labels
from zdd._basics.limits import check, current_limits
from zdd._io.readers.options import Options
from zdd._io.rows import Rows

COMMENT = re.compile(rb"(?:^|(?<=\r))[ \t]*([@#%][^\r\n]*)", re.MULTILINE)


def _bare(text: Iterable[bytes], options: Options, names: dict[int, str]) -> bytes:
    """One file's rows, whose line numbers stay. `names` gets those that it gives its items."""
    bare, above = io.BytesIO(), int(options.header or 0)
    for piece in text:
        if any(mark in piece for mark in (b"@", b"#", b"%")):
            for comment in COMMENT.findall(piece):
                if named := re.fullmatch(rb"(?i)@ITEM=(\d+)=(.*)", comment):
                    names[int(named[1])] = named[2].decode().strip()
            piece = COMMENT.sub(b"", piece)
        if above:
            piece, dropped = re.subn(rb"\S[^\r\n]*", b"", piece, count=above)
            above -= dropped
        check(bare.tell() + bare.write(piece))
    rows = bare.getvalue()
    for _ in range(options.footer or 0):
        rows = rows[: max(map(rows.rstrip().rfind, (b"\n", b"\r"))) + 1]
    return rows


def read(files: Iterable[tuple[str, Iterable[bytes]]], options: Options) -> Rows:
    """Each file may number its named items in its own way."""
    entries, n_rows = [], 0
    items: list[Any] = []
    for name, text in files:
        names: dict[int, str] = {}
        native = _core.parse_fimi(_bare(text, options, names), name, current_limits())
        offsets, codes = native.arrays()
        rows = np.arange(n_rows, n_rows := n_rows + native.n_rows, dtype=np.uint32)
        entries.append(
            (np.repeat(rows, np.diff(offsets).astype(np.int64)), codes + np.uint32(len(items)))
        )
        items += [names.get(number, number) for number in native.labels()]
    sets = _core.group(entries, n_rows, current_limits())
    return Rows(sets, Labels.adopt(sets, items), options.weights, options.row_ids, options.classes)
