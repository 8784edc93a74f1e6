"""The cells of a CSV file or a sheet, before anything is known about their meaning."""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, compress, islice, tee
from typing import Any, Self

from zdd._basics.errors import InputError
from zdd._basics.labels import encode_cells
from zdd._basics.late import np, optional_module
from zdd._basics.limits import check, current_limits
from zdd._io.readers.separator import SEPARATORS, find_separator
from zdd._io.readers.table import Codes, Column, Table, cleaned
from zdd._io.readers.text import Text

BLANK = 0
MOST_TITLE_LINES = 10
# A zip archive that is a workbook lists one of these.
BOOK_PARTS = (b"xl/workbook", b"content.xml", b"[Content_Types].xml")
# At its peak, working out a layout takes this many times the memory of coding the cells.
WORKING_COPIES = 4
TOTAL = re.compile(r"(grand |sub)?(totals?|sum)\b[:\s]*(\d.*)?", re.IGNORECASE)


@dataclass(frozen=True)
class Grid:
    """Ragged rows of trimmed text. Rows with no text at all are left out."""

    source: str
    starts: Codes
    lengths: Codes
    lines: Codes
    codes: Codes
    texts: list[str | None]
    """By code. BLANK is None."""
    empty_lines: Codes
    """The lines of the rows that were left out although they have several cells."""

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], source: str, lines: Sequence[int] = ()) -> Self:
        """`lines` has the line that each row starts on, once `rows` is read. Else they count."""
        cells, seen = encode_cells(rows, WORKING_COPIES)
        code_of: dict[Any, int] = {None: BLANK}
        cells.recode(
            [code_of.setdefault(cleaned(text), len(code_of)) for text in seen], current_limits()
        )
        texts = list(code_of)
        offsets, codes = cells.take_arrays()
        starts, lengths = offsets[:-1].astype(np.int64), np.diff(offsets).astype(np.int64)
        numbers = np.array(lines) if lines else np.arange(1, len(starts) + 1)
        grid = cls(source, starts, lengths, numbers, codes, texts, numbers[:0])
        has_text = grid.filled() > 0
        return replace(grid.take(has_text), empty_lines=numbers[~has_text & (lengths > 1)])

    def error(self, cause: str, row: int) -> InputError:
        return InputError(f"{self.source}, line {self.lines[row]}: {cause}")

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Any) -> Self:
        return replace(
            self, starts=self.starts[rows], lengths=self.lengths[rows], lines=self.lines[rows]
        )

    def filled(self) -> Codes:
        """The number of cells with text in each row."""
        check()
        before = np.zeros(len(self.codes) + 1, np.uint32)
        np.cumsum(self.codes != BLANK, out=before[1:])
        return np.asarray(before[self.starts + self.lengths] - before[self.starts], np.int64)

    def row(self, row: int) -> list[str | None]:
        start = self.starts[row]
        return [self.texts[code] for code in self.codes[start : start + self.lengths[row]].tolist()]

    def cells(self, column: int) -> Codes:
        check()
        return np.where(
            self.lengths > column, self.codes.take(self.starts + column, mode="clip"), BLANK
        )

    def entries(self) -> tuple[Codes, Codes, Codes]:
        """The row, the column and the code of each cell with text."""
        check()
        rows = np.repeat(np.arange(len(self), dtype=np.uint32), self.lengths)
        columns = np.arange(len(rows)) - (np.cumsum(self.lengths) - self.lengths)[rows]
        codes = self.codes[self.starts[rows] + columns]
        filled = codes != BLANK
        return rows[filled], columns[filled], codes[filled]

    def ends_in_total(self) -> bool:
        """Whether the last row starts with a word such as Total that is nowhere else."""
        first = next(filter(None, self.row(len(self) - 1)), "")
        if not TOTAL.fullmatch(first):
            return False
        return bool(np.count_nonzero(self.codes == self.texts.index(first)) == 1)

    def refuse_total(self) -> None:
        if self.ends_in_total():
            raise self.error("this looks like a line of totals; delete it", len(self) - 1)

    def repeat_of(self, row: int) -> int | None:
        """The first later row with the same cells, as where two files were joined."""
        cells = list(filter(None, self.row(row)))
        last = self.cells(max(at for at, text in enumerate(self.row(row)) if text))
        for later in (row + 1 + np.flatnonzero(last[row + 1 :] == last[row])).tolist():
            if [text.lstrip("\ufeff") for text in self.row(later) if text] == cells:
                return int(later)
        return None

    def _with_empty_rows(self) -> Self:
        """With those that stand between other rows put back."""
        lines = self.empty_lines
        lines = lines[(lines > self.lines[0]) & (lines < self.lines[-1])]
        at = np.searchsorted(self.lines, lines)
        return replace(
            self,
            starts=np.insert(self.starts, at, 0),
            lengths=np.insert(self.lengths, at, 0),
            lines=np.insert(self.lines, at, lines),
        )

    def title_rows(self) -> int:
        """How many rows stand above the header. A title fills one cell, or less than half of
        what the header does."""
        filled = self.take(slice(MOST_TITLE_LINES + 1)).filled()
        widest = filled.max(initial=0)
        return int(np.argmax((2 * filled > widest) & (filled >= min(2, widest)))) if widest else 0

    def rows_above(self, header: bool | int | None) -> int:
        """How many rows stand above a table's data."""
        return self.title_rows() + 1 if header is None or header is True else int(header)

    def table(self, header: bool | int | None = None, empty_rows: bool = False) -> Table:
        """The columns under the header. With `header=False` they are named 1, 2, and so on."""
        if not len(self):
            raise InputError(f"{self.source} is empty")
        above = self.rows_above(header)
        body = self.take(slice(above, None))
        width = int(body.lengths.max(initial=0))
        names = (
            [name or "" for name in self.row(min(above, len(self)) - 1)]
            if above
            else list(map(str, range(1, width + 1)))
        )
        if len(body) and (body.lengths == len(names) + 1).all() and body.cells(len(names)).any():
            names.insert(0, "")  # R writes no header cell above its row names
        beyond = replace(
            body,
            starts=body.starts + np.minimum(body.lengths, len(names)),
            lengths=np.maximum(body.lengths - len(names), 0),
        )
        if width > len(names) and (overlong := np.flatnonzero(beyond.filled())).size:
            raise InputError(
                f"{self.source}, line {body.lines[overlong[0]]}: more cells than the header's {len(names)}"
            )
        kept = [at for at, name in enumerate(names) if name or body.cells(at).any()]
        if empty_rows and len(body):
            header_rows = min(above, 1)
            body = self.take(slice(above - header_rows, None))._with_empty_rows()
            body = body.take(slice(header_rows, None))
        return body.columns(kept, [names[at] for at in kept])

    def columns(self, positions: list[int], names: list[str]) -> Table:
        def load(at: int) -> Column:
            return Column.sharing(names[at], self.cells(positions[at]), self.texts)

        return Table(self.source, names, len(self), load, self.lines)


def from_csv(text: Text, source: str, sep: str | None) -> Grid:
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep must be one character, not {sep!r}")
    if text.start[:4].lower() == "sep=" and text.start[5:6] in ("\r", "\n"):  # Excel's hint
        sep, text = sep or text.start[4], Text([text.start[5:], *text.pieces[1:]])
    delimiter = sep or find_separator(text, source)
    lines = chain.from_iterable(io.StringIO(piece, newline="") for piece in text)
    has_quotes = '"' in text
    parsed, checked = tee(lines) if has_quotes else (lines, lines)
    reader = csv.reader(parsed, delimiter=delimiter, skipinitialspace=True)
    first_lines: list[int] = []

    def rows() -> Iterator[list[str]]:
        done = 0
        for row in reader:
            first_lines.append(done + 1)
            first = next(checked)
            if reader.line_num > done + 1:
                spanned = [first, *islice(checked, reader.line_num - done - 1)]
                _check_quotes(spanned, delimiter, f"{source}, line {done + 1}")
            done = reader.line_num
            yield row

    try:
        grid = Grid.of(rows() if has_quotes else reader, source, first_lines)
    except csv.Error as error:
        raise InputError(
            f"{source}, line {reader.line_num}: {error}; is a quote left open?"
        ) from None
    if sep is None:
        _refuse_other_separators(
            grid, [other for other in SEPARATORS if other != delimiter and other in text], delimiter
        )
    return grid


def _refuse_other_separators(grid: Grid, others: list[str], delimiter: str) -> None:
    """As where two exports were joined: a row is one cell, made of cells that other rows have."""
    if not others or not len(grid):
        return
    is_alone = grid.filled() == 1
    lone_codes = grid.cells(0)[is_alone]
    in_company = np.bincount(grid.codes, minlength=len(grid.texts)) > np.bincount(
        lone_codes, minlength=len(grid.texts)
    )
    suspects = np.flatnonzero(~in_company[lone_codes])
    if not suspects.size:
        return
    known = set(compress(grid.texts, in_company))
    widths = grid.lengths[~is_alone]
    table_width = int(widths[0]) if widths.size and np.ptp(widths) == 0 else None
    for at in suspects[np.sort(np.unique(lone_codes[suspects], return_index=True)[1])].tolist():
        text = grid.texts[lone_codes[at]] or ""
        for other in others:
            parts = [part.strip() for part in text.split(other) if part.strip()]
            familiar = sum(part in known for part in parts)
            if len(parts) > 1 and (
                familiar > len(parts) / 2 or (familiar and len(parts) == table_width)
            ):
                raise grid.error(
                    f"this line is parted by {other!r}, and others by {delimiter!r}. Give them one "
                    f"separator or, if it is one cell, pass sep={delimiter!r}",
                    int(np.flatnonzero(is_alone)[at]),
                )


def _check_quotes(lines: list[str], delimiter: str, place: str) -> None:
    """A row of several lines must be strict CSV, or a stray quote has swallowed rows."""
    tight = (re.sub(r'" +', '"', line) if delimiter != " " else line for line in lines)
    try:
        list(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        raise InputError(
            f"{place}: a quote is never closed at the end of a cell, so {len(lines):,} lines would be "
            'one row. Remove it, or write it as "" inside a quoted cell. '
            f"If {delimiter!r} is not the separator, pass sep="
        ) from None


def _cell_text(cell: object) -> str:
    """As the sheet shows it: every number there is a float, but ids and counts are whole."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def from_workbook(content: bytes, source: str, sheet: str | int | None) -> Grid:
    if zipfile.is_zipfile(io.BytesIO(content)) and not any(part in content for part in BOOK_PARTS):
        raise InputError(
            f"{source} is a zip archive. Unpack it; gzip, bzip2 and xz are read as they are"
        )
    # The parser takes about twice the unpacked XML. It names the faults of a damaged archive.
    with (
        suppress(zipfile.BadZipFile, NotImplementedError, UnicodeError),
        zipfile.ZipFile(io.BytesIO(content)) as archive,
    ):
        check(2 * sum(part.file_size for part in archive.infolist()))
    calamine = optional_module("python_calamine", "excel")
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if sheet is not None:
            if sheet not in names and sheet not in range(len(names)):
                raise InputError(f"{source}: there is no sheet {sheet!r}; the sheets are {names}")
            names = [names[sheet] if isinstance(sheet, int) else sheet]
        loaded = [book.get_sheet_by_name(name, load_merged_cells=False) for name in names]
        sheets = [found for found in loaded if found.height]
    except calamine.CalamineError as error:
        raise InputError(f"{source} is not a readable workbook: {error}") from None
    if len(sheets) > 1:
        options = " or ".join(f"sheet={found.name!r}" for found in sheets)
        raise InputError(f"{source} has several sheets; pass {options}")
    if not sheets:
        return Grid.of([], source)
    width = (sheets[0].end or (0, 0))[1] + 1  # a row comes without the empty columns on its left
    rows = ([""] * (width - len(row)) + list(map(_cell_text, row)) for row in sheets[0].iter_rows())
    return Grid.of(rows, source)
