"""Items as text. In every format, one item is one token, and text stays text."""

import math
import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any
lazy import json

CSV_JOINT = ", "
# A spreadsheet runs a cell that starts with one of these, the last four being their wide forms.
FORMULA = r"[=+\-@\uff1d\uff0b\uff0d\uff20]"
# Where it splits at another separator than ours, our quotes are lost on it, and a cell starts here.
OTHER_CELL_START = r"""[;|\t\r\n][\s"]*"""


def _json_string(text: str) -> str:
    return str(json.dumps(text, ensure_ascii=not text.isprintable()))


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


def spmf_names(
    items: Sequence[Hashable], used_codes: Callable[[], Iterable[int]]
) -> tuple[str, list[str]]:
    """SPMF's items are numbers. Returns a header that names the used ones, and each code's number."""
    codes = [] if are_numbers(items) else sorted(set(used_codes()))
    if are_numbers(used := [items[code] for code in codes]):
        return "", list(map(str, items))
    numbers, header = [""] * len(items), ["@CONVERTED_FROM_TEXT\n"]
    for code, name in zip(codes, tokens(used, plain=r'[^\s"](.*\S)?'), strict=True):
        numbers[code] = str(len(header))
        header.append(f"@ITEM={numbers[code]}={name}\n")
    return "".join(header), numbers


def inert(text: str) -> str:
    """With an apostrophe wherever a spreadsheet would start a formula."""
    if re.fullmatch(r"[-+]?[\d.]+", text):
        return text
    text = re.sub(rf"({OTHER_CELL_START})(?={FORMULA})", r"\1'", text)
    return "'" + text if re.match(rf"\s*{FORMULA}", text) else text


def csv_names(items: Sequence[Hashable]) -> list[str]:
    """For a cell that lists items. One that would start a formula is a JSON string, and so is text.
    Further in, the sign that would start one is escaped."""
    hidden = re.compile(rf"({OTHER_CELL_START})({FORMULA})")
    names = tokens(items, plain=rf'-?[\d.]+|(?!{FORMULA}|.*{hidden.pattern})[^\s,"][^,"]*(?<!\s)')
    return [hidden.sub(lambda found: f"{found[1]}\\u{ord(found[2]):04x}", name) for name in names]


def json_names(items: Sequence[Hashable]) -> list[str]:
    def plain(item: Any) -> Any:
        item = item.item() if hasattr(item, "dtype") and item.dtype.kind not in "mM" else item
        if isinstance(item, tuple):
            return list(map(plain, item))
        return (
            item
            if isinstance(item, str | int) or (isinstance(item, float) and math.isfinite(item))
            else getattr(item, "isoformat", item.__str__)()
        )

    return [json.dumps(plain(item), ensure_ascii=not str(item).isprintable()) for item in items]
