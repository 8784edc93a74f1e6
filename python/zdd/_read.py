"""Files to datasets."""

import os
from collections.abc import Hashable, Iterable
from typing import IO, Any

from zdd._arguments import choice
from zdd._dataset import Dataset
from zdd._interruptible import interruptibly
from zdd._limits import Call
from zdd._readers import fimi
from zdd._readers.options import LAYOUTS, Options


def read(
    path: str | os.PathLike[str] | IO[Any],
    *,
    layout: str | None = None,
    basket: Hashable | list[Hashable] | None = None,
    item: Hashable | None = None,
    sep: str | None = None,
    encoding: str | None = None,
    header: bool | int | None = None,
    sheet: str | int | None = None,
    columns: Iterable[Hashable] | None = None,
    weights: Hashable | Iterable[int] | None = None,
    row_ids: Hashable | Iterable[Hashable] | None = None,
    bins: int | None = None,
    ignore: Iterable[Hashable] | None = None,
    decimal: str | None = None,
) -> Dataset:
    """Read FIMI, SPMF, CSV, xlsx, ARFF or Parquet, from a path or an open file, packed or not.

    `layout` is "fimi", "baskets", "long" (with `basket` and `item`), "onehot", "table" or "arff".
    It is inferred where it is certain; otherwise the error says what to pass. `header` says whether
    there is one, or how many rows stand above the data. `columns` chooses the columns that give
    items, and `ignore` those that do not. `weights` and `row_ids` are each a column name or a
    sequence. `bins` cuts a table's numeric columns into that many quantiles, and `decimal` is their
    decimal mark.
    """
    if layout is not None:
        choice("layout", layout, dict.fromkeys(LAYOUTS))
    options = Options(
        layout, basket, item, header, columns, weights, row_ids, bins, ignore, decimal
    ).checked()
    with Call():
        if (
            sep is None
            and encoding is None
            and (data := fimi.read_from_disk_if_plain(path, options)) is not None
        ):
            return data
        from zdd._readers import files
        from zdd._readers.content import Content

        content = Content.read(path, sep, encoding, sheet)
        return interruptibly(lambda: files.read(content, options), content.size)
