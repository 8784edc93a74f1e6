"""A workbook. XlsxWriter makes all of it but the rows, which the engine writes fifty times as fast."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import Any
lazy import html
lazy import zipfile

lazy import numpy as np

from zdd import _core
from zdd._basics.extras import xlsxwriter
from zdd._io.files import Destination, writing
from zdd._io.lines import lines_of
from zdd._io.reports.report import COLUMNS, Report, separator, shown
from zdd._io.tables import Columns

MOST_ROWS, LONGEST_CELL = 1_048_576 - 1, 32_767  # a sheet's own limits, less the header
NARROWEST, WIDEST = 12, 70
SHEET = "xl/worksheets/sheet1.xml"
FORMATS = {
    "items": "@",
    "whole": "#,##0",
    "share": "0.00%",
    "ratio": "#,##0.00",
    "small": "0.0000",
    "chance": "0.00E+00",
}


def _longest(sets: _core.SetList, widths: Any) -> int:
    offsets, codes = sets.arrays()
    longest = int(np.diff(np.append(0, widths[codes].cumsum())[offsets]).max(initial=0))
    if longest > LONGEST_CELL:
        raise ValueError(
            f"one set's items take {longest:,} characters, and a cell holds {LONGEST_CELL:,}. "
            "Filter by max_length, or write .csv or .html"
        )
    return longest


def _frame(report: Report, first: Columns, widths: Any) -> Any:
    """The whole workbook, with only a last row of blank cells below the header."""
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        sheet, about = book.add_worksheet(f"{report.noun.title()}s"), book.add_worksheet("About")
        bold = book.add_format({"bold": True, "valign": "top"})
        for at, (name, cells) in enumerate(first.items()):
            width = _longest(cells, widths) if COLUMNS[name].style == "items" else 0
            sheet.set_column(at, at, min(max(width, len(name) + 4, NARROWEST), WIDEST))
            sheet.write_string(0, at, name, bold)
            style = book.add_format({"num_format": FORMATS[COLUMNS[name].style]})
            if report.size:
                sheet.write_blank(report.size, at, None, style)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, report.size, len(first) - 1)
        about.set_column(0, 0, 20)
        about.set_column(1, 1, 100, book.add_format({"text_wrap": True}))
        meanings = [(name, COLUMNS[name].meaning) for name in first]
        for row, (key, text) in enumerate([*report.about(), ("", ""), *meanings]):
            about.write_string(row, 0, key, bold)
            about.write_string(row, 1, text)
    return zipfile.ZipFile(content)


def _escaped(name: str) -> str:
    """A spreadsheet takes _x0041_ for the letter A."""
    return str(re.sub(r"_(?=x[0-9a-fA-F]{4}_)", "_x005F_", html.escape(name, quote=False)))


def _writer(columns: Columns, blank_row: str, names: list[str], between: str) -> _core.TableWriter:
    joints, closing = [], "<row>"
    for name, style in zip(columns, re.findall(r' s="(\d+)"', blank_row), strict=True):
        is_text = COLUMNS[name].style == "items"
        opening = ' t="inlineStr"><is><t xml:space="preserve">' if is_text else "><v>"
        joints.append(f'{closing}<c s="{style}"{opening}')
        closing = "</t></is></c>" if is_text else "</v></c>"
    return _core.TableWriter([*joints, closing + "</row>"], list(map(_escaped, names)), between, "")


def write(report: Report, path: Destination) -> None:
    report.require_at_most(MOST_ROWS, "a sheet")
    used = report.names()
    names, between = (
        [used.get(code, "") for code in range(len(report.items))],
        separator(used.values()),
    )
    widths = np.array([len(name.encode("utf-16-le")) // 2 + len(between) for name in names], int)
    batches = map(shown, report.batches)
    frame = _frame(report, first := next(batches), widths)

    def sheet() -> Iterator[bytes]:
        above, *blank = re.split(r'(?s)(<row r="(?!1")\d+".*</row>)', frame.read(SHEET).decode())
        yield above.encode()
        if not report.size:
            return
        writer = _writer(first, blank[0], names, between)
        for batch in chain([first], batches):
            for name in batch:
                if COLUMNS[name].style == "items":
                    _longest(batch[name], widths)
            # A sheet has no infinite number, and no NaN.
            rows = lines_of(writer, batch.values()).replace(b"<v>nan</v>", b"")
            yield rows.replace(b"><v>inf</v>", b' t="inlineStr"><is><t>inf</t></is>')
        yield blank[1].encode()

    with (
        writing(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
    ):
        for member in frame.namelist():
            with book.open(member, "w") as content:
                content.writelines(sheet() if member == SHEET else [frame.read(member)])
