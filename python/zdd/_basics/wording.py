"""Numbers and items as people read them."""

import math
import re
from collections.abc import Hashable, Sequence

EXACT_DIGITS = 30
UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def number(value: int) -> str:
    """With thousands separators, or rounded where nobody would read all the digits."""
    if value < 10**EXACT_DIGITS:
        return f"{value:,}"
    exponent, fraction = divmod(math.log10(value), 1)
    return f"{10**fraction:.4f}e{int(exponent)}"


def counted(value: int, noun: str) -> str:
    return f"{number(value)} {noun}{'' if value == 1 else 's'}"


def byte_size(size: int) -> str:
    if size < 10**6:
        return counted(size, "byte")
    return f"{size / 10**6:.3g} MB" if size < 10**8 else f"{number(size // 10**6)} MB"


def item_text(item: Hashable) -> str:
    """One line. Controls, and what turns the direction of writing, must not reach a screen or a file."""
    text = str(item)
    return text if text and not UNSAFE.search(text) else repr(text)


def itemset_text(items: Sequence[Hashable], most: int | None = None) -> str:
    shown = items[:most]
    more = f" and {len(items) - len(shown):,} more" * (len(shown) < len(items))
    return ", ".join(map(item_text, shown)) + more or "(empty)"


def table(header: tuple[str, ...], rows: Sequence[tuple[str, ...]], text_last: bool = False) -> str:
    """Columns set flush right, but for a last one of text."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    if text_last:
        widths[-1] = 0
    return "\n".join(
        "  ".join(map(str.rjust, row, widths, strict=False)) for row in (header, *rows)
    )
