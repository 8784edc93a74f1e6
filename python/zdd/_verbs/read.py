"""Files to datasets and matrices."""

from collections.abc import Hashable, Iterable
from typing import IO, Any

from zdd._basics.history import file_step
from zdd._basics.limits import one_call
from zdd._io.readers.options import Options
from zdd._io.readers.source import Path, Source, Sources
from zdd._io.rows import Matrix
from zdd._nouns.dataset import Dataset
lazy from zdd._io.readers import files, matrix


@one_call
def read(
    path: Sources,
    *,
    layout: str | None = None,
    basket: Hashable | list[Hashable] | None = None,
    item: Hashable | None = None,
    item_sep: str | None = None,
    quantity: Hashable | None = None,
    columns: Iterable[Hashable] | None = None,
    ignore: Iterable[Hashable] | None = None,
    weights: Any = None,
    row_ids: Any = None,
    classes: Any = None,
    bins: int | None = None,
    decimal: str | None = None,
    missing: Iterable[Hashable] | None = None,
    header: bool | int | None = None,
    footer: int | None = None,
    sep: str | None = None,
    quote: str | None = None,
    encoding: str | None = None,
    sheet: str | int | None = None,
) -> Dataset:
    """Read FIMI, SPMF, CSV, xlsx, ARFF or Parquet, packed or not, as one dataset. `path` is a path,
    an open file, a folder, a glob or a list of these.

    `layout` is "fimi", "baskets", "long", "onehot", "table" or "arff". Order lines have a `basket` and
    an `item` column; a line whose `quantity` is not above zero is no line. With `item` alone, that
    cell holds a whole basket, as a list or between `item_sep`. `columns` chooses the columns that give
    items, and `ignore` those that do not. `weights`, `row_ids` and `classes` are each a column, or a
    value for each row. `bins` cuts numeric columns into quantiles. `missing` lists the cells that mean
    no item. `header` and `footer` count the rows above and below the data.

    What is not given is inferred where it is certain, and is then in the data's `read_options`.
    """
    options = Options(**{name: value for name, value in locals().items() if name != "path"})
    rows, used = files.read(path, options.checked())
    data = Dataset._of(rows)
    named = {"basket": ", ".join(map(str, basket))} if isinstance(basket, list) else {}
    data._read_options, data._history = used, (file_step("read", path, used | named),)
    return data


@one_call
def read_matrix(
    path: Path | IO[Any],
    *,
    classes: Path | None = None,
    row_ids: str | None = None,
    transpose: bool = False,
    ignore: Iterable[Hashable] = (),
    header: bool | int | None = None,
    footer: int | None = None,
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
    options = Options(
        ignore=ignore,
        row_ids=row_ids,
        classes=classes,
        decimal=decimal,
        header=header,
        footer=footer,
        sep=sep,
        sheet=sheet,
    ).checked()
    with Source(path, encoding) as source:
        table = matrix.read(matrix.open_table(source, options), options, transpose)
    table._history = (file_step("read_matrix", path, {"transpose": transpose or None}),)
    return table
