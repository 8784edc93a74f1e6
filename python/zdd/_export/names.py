"""Items as text. In every format, one item is one token, and text stays text."""

import json
import math
import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

from zdd._arguments import choice
from zdd._files import Destination

ENDINGS = {"dat": "fimi", "txt": "fimi", "ndjson": "jsonl", "pq": "parquet"}
KNOWN_FORMATS = {"arff", "csv", "json", "jsonl", "parquet", "tsv", "xls", "xlsx", "zdd"}
COMPRESSIONS = {"bz2", "gz", "xz", "zip"}
CSV_JOINT = ", "


def format_of(path: Destination, given: str | None, formats: Iterable[str], default: str) -> str:
    """The format that is asked for, or that the file's ending names."""
    options = {name: name for name in formats}
    if given is not None:
        return choice("format", given, options)
    ending = os.path.splitext(path)[1][1:].lower() if isinstance(path, str | os.PathLike) else ""
    named = ENDINGS.get(ending, ending)
    if named not in options and named in KNOWN_FORMATS | COMPRESSIONS:
        raise ValueError(
            f"cannot write this as a .{ending} file; change the ending, or give the format: "
            + ", ".join(options)
        )
    return options.get(named, default)


def _json_string(text: str) -> str:
    return json.dumps(text, ensure_ascii=not text.isprintable())


def tokens(items: Sequence[Hashable], plain: str = r'[^\s()"]+') -> list[str]:
    """Each item as it prints, or as a JSON string if it is not `plain` or would pass for another."""
    texts = [str(item) for item in items]
    if set(map(type, items)) <= {int}:
        return texts
    uses = Counter(texts)
    is_plain = re.compile(plain).fullmatch
    return [
        text
        if text.isprintable() and is_plain(text) and (uses[text] == 1 or not isinstance(item, str))
        else _json_string(text)
        for item, text in zip(items, texts, strict=True)
    ]


def are_numbers(items: Sequence[Hashable]) -> bool:
    """Whether they can stand as FIMI's and SPMF's items."""
    return all(not isinstance(item, str) and str(item).isdigit() for item in items)


def spmf_names(items: Sequence[Hashable]) -> tuple[str, list[str]]:
    """SPMF's items are numbers. Returns the header that names them, and the numbers."""
    if are_numbers(items):
        return "", list(map(str, items))
    names = tokens(items, plain=r'[^\s"](.*\S)?')
    header = "".join(f"@ITEM={number}={name}\n" for number, name in enumerate(names, 1))
    return "@CONVERTED_FROM_TEXT\n" + header, list(map(str, range(1, len(items) + 1)))


def inert(text: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first."""
    is_formula = text.lstrip().startswith(("=", "+", "-", "@")) and not re.fullmatch(
        r"[-+]?[\d.]+", text
    )
    return "'" + text if is_formula else text


def csv_names(items: Sequence[Hashable]) -> list[str]:
    """For a cell that lists items. One that would start a formula is in quotes, and so is text."""
    return tokens(items, plain=r'-?[\d.]+|[^\s,"=+\-@][^,"]*(?<!\s)')


def json_names(items: Sequence[Hashable]) -> list[str]:
    def plain(item: Any) -> Any:
        item = item.item() if hasattr(item, "dtype") else item
        if isinstance(item, tuple):
            return list(map(plain, item))
        return (
            item
            if isinstance(item, str | int) or (isinstance(item, float) and math.isfinite(item))
            else str(item)
        )

    return [json.dumps(plain(item), ensure_ascii=not str(item).isprintable()) for item in items]
