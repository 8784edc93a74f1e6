"""CSV and its kin. The engine splits the cells, and only those that are used are kept."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

lazy import numpy as np

from zdd import _core
from zdd._basics.arguments import LARGEST
from zdd._basics.errors import InputError
from zdd._basics.limits import current_limits
from zdd._io.readers.options import Options
from zdd._io.readers.table import Coder, Table, ahead

SEPARATORS = ",;\t|"
# The column of a basket file that has all its cells but those of named columns.
ITEMS = "(items)"
ALL_ROWS, LONGEST_ROW = 2 * LARGEST - 1, 1 << 26
TOTAL = re.compile(
    r"(?i)(grand |sub)?(totals?|totaa?le?|sum|summe|gesamt|итого|合计|合計)[:\s]*[\d.,]*( ?(rows|lines|orders|items))?"
)
REPEATED_HEADER = (
    "this repeats the header. Delete the line or, if the file has no header, pass header=False"
)
OPEN_QUOTE = (
    'a quote is never closed at the end of a cell. Remove it, write it as "" inside a quoted cell '
    "or, if the file quotes nothing, pass quote=''"
)


class Sample(NamedTuple):
    rows: list[list[str]]
    lines: list[int]
    n_bytes: int
    n_lines: int

    @classmethod
    def of(cls, text: bytes, sep: str, quote: str, most: int) -> Sample:
        """The first rows with any text. Empty cells at the end of a row are kept."""
        [(texts, codes)], lines, sizes, n_bytes, n_lines, _ = _core.split_cells(
            text, (sep, quote, (), True, most)
        )
        cells = list(
            map(["", *map(str.strip, texts.texts(current_limits()))].__getitem__, codes.tolist())
        )
        rows = [cells[first:last] for first, last in pairwise([0, *sizes.cumsum().tolist()])]
        return cls(rows, (lines + 1).tolist(), n_bytes, n_lines)


class Batch(NamedTuple):
    cells: list[tuple[_core.Dictionary, Any]]
    lines: Any
    sizes: Any
    """Of each row's list, or else its width, which is 0 where all its cells are empty."""
    text: bytes
    first_line: int


class Delimited(Table):
    """`names` are by position. With a last one of ITEMS, rows may have any length, and the cells under
    None go there too."""

    def __init__(
        self, source: str, names: list[Any], text: Iterator[bytes], options: Options
    ) -> None:
        super().__init__(source, names)
        self._text, self._options, self._header = text, options, b""

    def _error(self, cause: str, line: int) -> InputError:
        return InputError(f"{self.source}, line {line}: {cause}")

    def _batches(self, columns: list[int], has_list: bool) -> Iterator[Batch]:
        """A piece is split as if it began outside quotes, and again if the last one ended within."""
        sep, quote, first = self._options.sep or ",", self._options.quote or "", next(self._text)
        above = Sample.of(first, sep, quote, int(self._options.header or 0))
        line, rest = above.n_lines + 1, b""
        self._header = b"".join(first[: above.n_bytes].strip().splitlines()[-1:])

        def split(piece: bytes) -> tuple[Any, ...]:
            return _core.split_cells(piece, (sep, quote, columns, has_list, ALL_ROWS))

        for piece, outcome in ahead(split, chain([first[above.n_bytes :]], self._text)):
            if rest:
                outcome = split(piece := rest + piece)
            cells, lines, sizes, n_bytes, n_lines, has_stray_quote = outcome
            if len(sizes):
                yield Batch(cells, lines.astype(np.int64) + line, sizes, piece, line)
            rest, line = piece[n_bytes:], line + n_lines
            if has_stray_quote or len(rest) > LONGEST_ROW:
                break
        if rest:
            raise self._error(OPEN_QUOTE, line)

    def _require_even(self, batch: Batch, rows: Any, rows_below: int) -> None:
        width = len(self.names)
        if not (odd := np.flatnonzero(batch.sizes[rows] != width)).size:
            return
        line, size = batch.lines[rows[odd[0]]], batch.sizes[rows[odd[0]]]
        text = batch.text.splitlines()[line - batch.first_line].decode(errors="replace")
        cause = f"{'more' if size > width else 'fewer'} cells than the header's {width}"
        for other in SEPARATORS.replace(self._options.sep or "", "") * int(size == 1):
            if text.count(other) == width - 1:
                cause = f"this line is parted by {other!r}, and others by {self._options.sep!r}"
        last = batch.sizes[rows[odd[0] :]]
        if (
            rows_below == (self._options.footer or 0)
            and len(last) < 10
            and (last < width / 2 + 1).all()
            and size < width
        ):
            raise self._error(
                f"{cause}. If {text!r:.60} starts a footer, pass footer={len(last) + rows_below}",
                line,
            )
        raise self._error(f"{cause}: {text!r:.80}", line)

    def _require_no_header(self, batch: Batch, order: list[int]) -> None:
        """As where two exports were joined. A row of flags may equal a header of numbers."""
        names = [self.names[at] for at in order[:3]]
        if not self._options.header or all(str(name).isdecimal() for name in names):
            return
        is_header = np.ones(len(batch.sizes), bool)
        for name, (texts, codes) in zip(names, batch.cells, strict=False):
            if not (
                found := [code for mark in ("", "\ufeff") if (code := texts.find(mark + name))]
            ):
                return
            is_header &= np.isin(codes, found)
        if len(self.names) > 1 and is_header.any():
            raise self._error(REPEATED_HEADER, batch.lines[np.argmax(is_header)])

    def _require_no_header_line(self, batch: Batch) -> None:
        if self._header and self._header in batch.text and not self._header.startswith(b"# "):
            lines = [line.removeprefix(BOM_UTF8).strip() for line in batch.text.splitlines()]
            if self._header in lines:
                raise self._error(REPEATED_HEADER, batch.first_line + lines.index(self._header))

    def _require_no_footer(self, batch: Batch, row: int, has_list: bool) -> None:
        """A last line of totals, or one of words above empty cells."""
        options, line = self._options, batch.lines[row]
        end = (
            batch.text[-max(1 << 16, 64 * len(self.names)) :]
            .rstrip(b",;| \t\r\n")
            .splitlines()[-2:]
        )
        rows = Sample.of(b"\n".join(end), options.sep or ",", options.quote or "", 2).rows
        first, *others = [cell for cell in (rows or [[]])[-1] if cell] or [""]
        is_note = (
            not others
            and len(self.names) > 1
            and not has_list
            and " " in first
            and " " not in rows[0][0]
        )
        if (
            (TOTAL.fullmatch(first) or is_note)
            and batch.text.count(first.encode()) == 1
            and (has_list or batch.sizes[row] == len(self.names))
        ):
            raise self._error(
                f"{first!r:.60} looks like a footer or a line of totals. If so, pass footer=1; if it is data, footer=0",
                line,
            )

    def _rows_of_data(self, batch: Batch, below: int, has_list: bool) -> int:
        """How many, in a batch that may have odd rows or a footer. `below` rows follow it."""
        footer = self._options.footer or 0
        rows = np.arange(len(batch.sizes)) if has_list else np.flatnonzero(batch.sizes)
        rows = rows[: max(len(rows) - max(footer - below, 0), 0)]
        n_rows = len(batch.sizes) if below > footer else int(rows.max(initial=-1)) + 1
        if not below and rows.size and "footer" not in self.given:
            self._require_no_footer(batch, int(rows[-1]), has_list)
        if has_list:
            self._require_no_header_line(batch)
        else:
            self._require_even(batch, rows, max(below, footer))
            self.empty_rows += (self.n_rows + np.flatnonzero(batch.sizes[:n_rows] == 0)).tolist()
        return n_rows

    def feed(self, coders: dict[int, Coder]) -> None:
        has_list, footer = self.names[-1:] == [ITEMS], self._options.footer or 0
        order = sorted(coders, key=lambda at: self.names[at] != ITEMS)
        slots = {at: slot for slot, at in enumerate(order)}
        columns = [0 if name is None else slots.get(at, -1) for at, name in enumerate(self.names)]
        batches = self._batches(columns[: -has_list or None], has_list)
        later = list(islice(batches, 2))  # a footer may span the last batches
        while later:
            batch, *later = *later, *islice(batches, 1)
            below = sum(
                len(one.sizes) if has_list else int(np.count_nonzero(one.sizes)) for one in later
            )
            n_rows, lines = len(batch.sizes), batch.lines
            if not has_list:
                self._require_no_header(batch, order)
            if has_list or below <= footer or (batch.sizes != len(self.names)).any():
                n_rows = self._rows_of_data(batch, below, has_list)
            sizes = batch.sizes[:n_rows]
            for at, (texts, codes) in zip(order, batch.cells, strict=True):
                is_list = self.names[at] == ITEMS
                coders[at].add_split(
                    texts, codes[: sizes.sum() if is_list else n_rows], sizes if is_list else None
                )
            is_dense = lines[-1] - lines[0] == len(lines) - 1
            self.note_rows(n_rows, range(lines[0], lines[-1] + 1) if is_dense else lines, coders)
