"""A sheet as CSV text, so that both are read alike."""

import io
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any
lazy import csv
lazy import zipfile

from zdd._basics.extras import calamine
from zdd._basics.limits import check
from zdd._io.readers.source import Source

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A zip archive that is a workbook lists one of these.
BOOK_PARTS = (b"xl/workbook", b"content.xml", b"[Content_Types].xml")
UNCALCULATED = re.compile(
    rb'<c r="([A-Z]+)(\d+)"(?![^>]*t="str")[^>]*><f\b(?:[^>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _uncalculated(content: bytes, position: int) -> set[tuple[str, int]]:
    """Formulas with no stored value, which the parser gives as empty cells."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        check(2 * sum(part.file_size for part in archive.infolist()))  # what the parser will take
        if "xl/_rels/workbook.xml.rels" not in archive.namelist():
            return set()
        key = re.findall(rb'<(?:\w+:)?sheet\b[^>]*:id=("[^"]*")', archive.read("xl/workbook.xml"))[
            position
        ]
        links = re.findall(rb"<Relationship\b[^>]*>", archive.read("xl/_rels/workbook.xml.rels"))
        [target] = re.findall(
            rb'Target="/?(?:xl/)?([^"]*)"', b"".join(link for link in links if b"Id=" + key in link)
        )
        sheet = archive.read(f"xl/{target.decode()}")
    found = UNCALCULATED.findall(sheet) if b"<f" in sheet else []
    return {(column.decode(), int(row)) for column, row in found}


def _texts(cells: list[Any], line: int, uncalculated: set[tuple[str, int]]) -> list[Any]:
    """As the sheet shows them: every number there is a float, but ids and counts are whole."""
    for at, cell in enumerate(cells):
        kind = type(cell)
        if kind is float:
            cells[at] = int(cell) if cell.is_integer() else cell
        elif kind is bool:
            cells[at] = str(cell).upper()
        elif kind.__name__ == "CellError":
            cells[at] = (
                cell.value if cell.value == "#N/A" else f"{cell.value} in {_letters(at)}{line}"
            )
        elif uncalculated and (_letters(at), line) in uncalculated:
            cells[at] = f"#UNCALCULATED! in {_letters(at)}{line}"
    return cells


def open_sheet(source: Source, sheet: str | int | None) -> tuple[str | None, Iterator[bytes]]:
    """Its name, and its text."""
    content = source.whole()
    is_zip = zipfile.is_zipfile(io.BytesIO(content))
    if is_zip and not any(part in content for part in BOOK_PARTS):
        raise source.error(
            "this is a zip archive. Unpack it; gzip, bzip2 and xz are read as they are"
        )
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = book.sheet_names
        if sheet is not None and sheet not in names and sheet not in range(len(names)):
            raise source.error(f"there is no sheet {sheet!r}; the sheets are {names}")
        chosen = names if sheet is None else [names[sheet] if isinstance(sheet, int) else sheet]
        gaps = {
            name: _uncalculated(content, names.index(name)) if is_zip else set() for name in chosen
        }
        sheets = [book.get_sheet_by_name(name, load_merged_cells=False) for name in chosen]
    except (calamine.CalamineError, zipfile.BadZipFile, LookupError) as error:
        raise source.error(f"this is not a readable workbook: {error}") from None
    if len(sheets := [found for found in sheets if found.height]) > 1:
        raise source.error(
            "there are several sheets; pass " + " or ".join(f"sheet={s.name!r}" for s in sheets)
        )

    def text(found: Any) -> Iterator[bytes]:
        width, unknown = found.end[1] + 1, gaps[found.name]
        for letters, line in unknown:  # the parser leaves out those beyond all its values
            if line > found.end[0] + 1 or letters not in map(_letters, range(width)):
                raise source.error(
                    f"the formula in {letters}{line} was never calculated; open the workbook and save it"
                )
        rows = (
            # A row comes without the empty columns on its left.
            _texts([""] * (width - len(row)) + row, line, unknown)
            for line, row in enumerate(found.iter_rows(preserve_errors=True), 1)
        )
        while part := list(islice(rows, 20 + 50_000 // width)):
            csv.writer(lines := io.StringIO(), lineterminator="\n").writerows(part)
            yield lines.getvalue().encode()

    return (sheets[0].name, text(sheets[0])) if sheets else (None, iter([b""]))
