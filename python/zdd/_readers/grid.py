"""The cells of a CSV file or a sheet, before anything is known about their meaning."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from zdd import _core
from zdd._arguments import optional_module
from zdd._errors import InputError
from zdd._limits import Call
from zdd._readers.table import Codes, Column, Table, cleaned

BLANK = 0
SEPARATORS = ",;\t|"
SNIFFED_LINES, SNIFFED_CHARACTERS = 100, 20_000
MOST_TITLE_LINES = 10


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

    @classmethod
    def of(cls, rows: Iterable[Sequence[str]], source: str) -> Self:
        cells, seen = _core.encode(rows, lambda *_: None, Call().check)
        code_of: dict[Any, int] = {None: BLANK}
        cells.recode([code_of.setdefault(cleaned(text), len(code_of)) for text in seen])
        texts = list(code_of)
        offsets, codes = cells.arrays()
        starts, lengths = offsets[:-1].astype(np.int64), np.diff(offsets).astype(np.int64)
        grid = cls(source, starts, lengths, np.arange(1, len(starts) + 1), codes, texts)
        return grid.take(grid.filled() > 0)

    def __len__(self) -> int:
        return len(self.starts)

    def take(self, rows: Any) -> Self:
        return replace(
            self, starts=self.starts[rows], lengths=self.lengths[rows], lines=self.lines[rows]
        )

    def filled(self) -> Codes:
        """The number of cells with text in each row."""
        before = np.zeros(len(self.codes) + 1, np.uint32)
        np.cumsum(self.codes != BLANK, out=before[1:])
        return np.asarray(before[self.starts + self.lengths] - before[self.starts], np.int64)

    def row(self, row: int) -> list[str | None]:
        start = self.starts[row]
        return [self.texts[code] for code in self.codes[start : start + self.lengths[row]].tolist()]

    def cells(self, column: int) -> Codes:
        return np.where(
            self.lengths > column, self.codes.take(self.starts + column, mode="clip"), BLANK
        )

    def title_rows(self) -> int:
        """How many rows stand above the header. A title fills one cell, or less than half of
        what the header does."""
        filled = self.take(slice(MOST_TITLE_LINES + 1)).filled()
        widest = filled.max(initial=0)
        return int(np.argmax((2 * filled > widest) & (filled >= min(2, widest)))) if widest else 0

    def table(self, header: bool | int | None = None) -> Table:
        """The columns under the header. With `header=False` they are named 1, 2, and so on."""
        if not len(self):
            raise InputError(f"{self.source} is empty")
        above = self.title_rows() + 1 if header is None or header is True else int(header)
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

        def load(position: int) -> Column:
            return Column.sharing(names[kept[position]], body.cells(kept[position]), self.texts)

        return Table(self.source, [names[at] for at in kept], len(body), load, body.lines)


def _separator(text: str, source: str) -> str:
    lines = text[:SNIFFED_CHARACTERS].splitlines()[:SNIFFED_LINES]
    present = [separator for separator in SEPARATORS if separator in text]
    # Beside semicolons or tabs, a comma that always has a space after it is part of a name.
    rivalled = 2 * sum(";" in line or "\t" in line for line in lines) > sum(
        "," in line for line in lines
    )
    if rivalled and not re.search(r",(?! )", text):
        present = [separator for separator in present if separator != ","]
    if len(present) < 2:
        return (*present, ",")[0]
    import clevercsv

    sample = "\n".join(lines)
    dialect = clevercsv.Sniffer().sniff(sample, delimiters=present)
    if dialect is None or not dialect.delimiter:
        options = " or ".join(f"sep={separator!r}" for separator in present)
        raise InputError(f"{source}: the separator is not clear; pass {options}")
    return str(dialect.delimiter)


def from_csv(text: str, source: str, sep: str | None) -> Grid:
    if sep is not None and len(sep) != 1:
        raise ValueError(f"sep must be one character, not {sep!r}")
    skipped = ""
    if text[:4].lower() == "sep=" and text[5:6] in ("\r", "\n"):  # Excel's hint
        sep, skipped = sep or text[4], text[:5]
    rows = csv.reader(
        io.StringIO(text.removeprefix(skipped), newline=""),
        delimiter=sep or _separator(text, source),
        skipinitialspace=True,
    )
    try:
        grid = Grid.of(rows, source)
    except csv.Error as error:
        raise InputError(
            f"{source}, line {rows.line_num}: {error}; is a quote left open?"
        ) from None
    # The reader takes the rest of the file as one cell if a quote is never closed.
    if rows.line_num > grid.lines.max(initial=0) and text.count('"') % 2:
        last = grid.row(len(grid) - 1)[-1] if len(grid) else None
        if last and "\n" in last:
            raise InputError(f"{source}, line {grid.lines[-1]}: a quote is never closed")
    return grid


def _cell_text(cell: object) -> str:
    """As the sheet shows it: every number there is a float, but ids and counts are whole."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def from_workbook(content: bytes, source: str, sheet: str | int | None) -> Grid:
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
    rows = sheets[0].to_python(skip_empty_area=False) if sheets else []
    return Grid.of((list(map(_cell_text, row)) for row in rows), source)
