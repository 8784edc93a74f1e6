"""Files to datasets."""

import os
from collections.abc import Hashable, Iterable
from typing import IO, Any

from zdd._basics.arguments import choice
from zdd._basics.labels import as_itemset
from zdd._basics.limits import one_call
from zdd._io.readers import files, fimi, matrix
from zdd._io.readers.content import Content
from zdd._io.readers.options import LAYOUTS, Options
from zdd._io.rows import Matrix
from zdd._nouns.dataset import Dataset


@one_call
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
    is_plain = sep is None and encoding is None
    rows = fimi.read_from_disk_if_plain(path, options) if is_plain else None
    return Dataset._of(rows or files.read(Content.read(path, sep, encoding, sheet), options))


@one_call
def read_matrix(
    path: str | os.PathLike[str] | IO[Any],
    *,
    classes: str | os.PathLike[str] | None = None,
    row_ids: str | None = None,
    transpose: bool = False,
    ignore: Iterable[Hashable] = (),
    header: bool | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Matrix:
    """Read a table of measurements for a `Discretizer`, from CSV, xlsx or ARFF.

    `classes` names the column of classes ("class" by default), or a file of sample ids and their
    classes. `row_ids` names the column that names the rows. With `transpose`, the file's rows are
    attributes and its columns are samples. With `header=False` the columns are named "1", "2"...
    """
    ignored = list(as_itemset("ignore", ignore))
    table = Content.read(path, sep, encoding, sheet).table(header)
    if header is None:
        matrix.require_header(table)
    return matrix.from_table(table, classes, row_ids, transpose, ignored, decimal)
