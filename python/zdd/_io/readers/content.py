"""What kind of file some bytes are."""

from dataclasses import dataclass
from functools import cached_property

from zdd._io.readers import arff, grid
from zdd._io.readers.source import Source, name_of, read_bytes
from zdd._io.readers.table import Table
from zdd._io.readers.text import Text, decode

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
PACKING = 16


@dataclass
class Content:
    name: str
    raw: bytes
    sep: str | None
    encoding: str | None
    sheet: str | int | None

    @classmethod
    def read(
        cls, source: Source, sep: str | None, encoding: str | None, sheet: str | int | None
    ) -> "Content":
        return cls(name_of(source), read_bytes(source), sep, encoding, sheet)

    @property
    def size(self) -> int:
        """About what it would have as text."""
        is_packed = self.is_workbook or self.is_parquet
        return len(self.raw) * (PACKING if is_packed else 1)

    @property
    def is_parquet(self) -> bool:
        return self.raw.startswith(b"PAR1")

    @property
    def is_workbook(self) -> bool:
        return self.raw.startswith(WORKBOOK_SIGNATURES)

    @property
    def is_arff(self) -> bool:
        return not self.is_workbook and arff.is_arff(self.text.start)

    @cached_property
    def text(self) -> Text:
        return decode(self.raw, self.name, self.encoding)

    def grid(self) -> grid.Grid:
        if self.is_workbook:
            return grid.from_workbook(self.raw, self.name, self.sheet)
        return grid.from_csv(self.text, self.name, self.sep)

    def table(self, header: bool | int | None = None) -> Table:
        if self.is_arff:
            return arff.parse(self.text, self.name).table()
        cells = self.grid()
        table = cells.table(header)
        cells.refuse_total()
        return table
