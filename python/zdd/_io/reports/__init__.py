"""Results for people: a workbook, or a page."""

from zdd._io.reports import page, workbook
from zdd._io.reports.report import Report

WRITERS = {"xlsx": workbook.write, "html": page.write}

__all__ = ["WRITERS", "Report"]
