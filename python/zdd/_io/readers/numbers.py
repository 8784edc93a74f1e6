"""Numbers as people write them in tables."""

import math
import re
from collections.abc import Iterable
from typing import Any

from zdd._basics.late import np
from zdd._basics.limits import check
from zdd._io.readers.table import Column, Table

MISSING = {"na", "n/a", "#n/a", "nan", "null", "none", "-"}
# A column with a greater share of numbers is not text.
MOST_NUMBERS_IN_TEXT = 0.2
WITH_COMMA = re.compile(r"[-+]?\d*,\d+(?:[eE][-+]?\d+)?")
LIKE_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


def decimal_mark(table: Table, columns: Iterable[Column], given: str | None) -> str:
    if given not in (None, ".", ","):
        raise ValueError(f"decimal must be '.' or ',', not {given!r}")
    if given:
        return given
    unclear = None
    for column in columns:
        check()
        for code, value in enumerate(column.values):
            if isinstance(value, str) and "," in value and WITH_COMMA.fullmatch(value):
                if not LIKE_THOUSANDS.fullmatch(value):
                    return ","
                unclear = unclear or (value, column.first_row(code))
    if unclear:
        raise table.error(
            f"the comma in {unclear[0]!r} may mark decimals or thousands; pass decimal=',' or decimal='.'",
            unclear[1],
        )
    return "."


def to_number(value: Any, decimal: str = ".") -> float | None:
    """NaN for a missing value, and None for one that is no number."""
    if value is None:
        return math.nan
    if isinstance(value, str):
        thousands = "," if decimal == "." else "."
        if thousands in value or "_" in value:
            if not re.fullmatch(
                rf"[-+]?[1-9]\d{{0,2}}(\{thousands}\d{{3}})+(\{decimal}\d*)?", value
            ):
                return None
            value = value.replace(thousands, "")
        value = value.replace(",", ".").replace("\N{MINUS SIGN}", "-")
    try:
        return float(value)
    except (ValueError, TypeError):
        return math.nan if str(value).casefold() in MISSING else None


def numbers(table: Table, column: Column, decimal: str) -> Any:
    """None for a column of text. Text in a column of numbers is an error."""
    check()
    parsed = [to_number(value, decimal) for value in column.values]
    cells = np.array(parsed, np.float64)[column.codes]
    if None not in parsed:
        return cells
    is_text = np.array([number is None for number in parsed])[column.codes]
    n_numbers = np.count_nonzero(~np.isnan(cells))
    if n_numbers <= MOST_NUMBERS_IN_TEXT * (n_numbers + is_text.sum()):
        return None
    row = int(np.argmax(is_text))
    raise table.error(
        f"{column.values[column.codes[row]]!r} in column {column.name!r} is not a number. "
        f"Correct or empty the cell, or pass ignore={[column.name]!r}",
        row,
    )
