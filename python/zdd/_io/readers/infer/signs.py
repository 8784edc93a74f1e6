"""What names and cells tell of their part in a file."""

import re
from collections.abc import Iterable
from typing import Any

Cells = list[list[Any]]

SAMPLE_ROWS, SAMPLE_CELLS, MOST_TITLES = 500, 20_000, 10
# Fewer rows than FEW show any pattern by chance, and fewer than MANY a weak one.
FEW, MANY, NEARLY_ALL, HARDLY_ANY = 4, 20, 0.9, 0.05
PURCHASE = "invoice|order|basket|transaction|receipt"
SUBJECT = f"{PURCHASE}|member|customer|user|sample|patient|gene|probe|row"
NUMBER = r"[ _.]?(?:id|no\.?|nr|num|number|#)"
ID_NAME = re.compile(
    rf"(?i:|unnamed: 0|index|t?id|id_ref|__index_level_0__|.*[ _.]id|(?:{SUBJECT}){NUMBER})|.*[a-z]I[Dd]"
)
FIRST_ID_NAME = re.compile(rf"(?i){SUBJECT}|name|no\.?|nr|#|row_0")
BASKET_NAME = re.compile(rf"(?i)({PURCHASE}|session|ticket|bill)({NUMBER})?|tid")
ITEM_NAME = re.compile(
    rf"(?i)(items?|products?|article|sku|stock|description)({NUMBER}|[ _.]?(name|code|description))?"
)


def share(flags: Iterable[Any]) -> float:
    listed = list(map(bool, flags))
    return sum(listed) / len(listed) if listed else 0


def counts_rows(cells: Iterable[Any]) -> bool:
    """Whether the cells are 0, 1, 2... or 1, 2, 3..."""
    texts = list(map(str, cells))
    return any(texts == [str(first + n) for n in range(len(texts) or 1)] for first in (0, 1))


def names_ids(name: object, position: int) -> bool:
    return any(
        names.fullmatch(str(name)) for names in (ID_NAME, FIRST_ID_NAME)[: 1 + (not position)]
    )


def filled(row: list[Any]) -> list[Any]:
    return [cell for cell in row if cell not in ("", None)]


def columns_of(rows: Cells, width: int) -> Cells:
    return [[row[at] if at < len(row) else "" for row in rows] for at in range(width)]


def header_row(rows: Cells, names: list[Any]) -> int | None:
    """The first row that has all the names."""
    wanted = {str(name).casefold() for name in names}
    top = enumerate(rows[: MOST_TITLES + 1] if wanted else ())
    return next((at for at, row in top if wanted <= set(map(str.casefold, row))), None)
