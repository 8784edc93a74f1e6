"""Tables of measurements, such as gene expression."""

import os
from collections.abc import Hashable, Iterable

import numpy as np

from zdd._matrix import Matrix
from zdd._readers.content import Content
from zdd._readers.numbers import decimal_mark, numbers
from zdd._readers.table import Table, listing

ID_NAMES = {
    "",
    "id",
    "sample",
    "sample_id",
    "patient",
    "gene",
    "gene_id",
    "probe",
    "id_ref",
    "name",
    "unnamed: 0",
}


def _classes_from_file(path: str | os.PathLike[str], ids: list[str], table: Table) -> list[str]:
    """The file has a column of sample ids and then one of classes, with a header or without."""
    grid = Content.read(path, None, None, None).grid()
    class_of = {row[0]: row[1] for row in map(grid.row, range(len(grid))) if len(row) > 1}
    if unknown := [sample for sample in ids if class_of.get(sample) is None]:
        raise table.error(f"{os.fspath(path)} has no class for the samples {listing(unknown)}")
    return [str(class_of[sample]) for sample in ids]


def from_table(
    table: Table,
    classes: str | os.PathLike[str] | None,
    row_ids: str | None,
    transpose: bool,
    ignore: Iterable[Hashable],
    decimal: str | None,
) -> Matrix:
    ignored = {table.position(name) for name in ignore}
    columns = {at: table.load(at) for at in range(len(table.names)) if at not in ignored}
    labels = None
    class_name = "class" if classes is None else os.fspath(classes)
    if not transpose and table.find(class_name):
        labels = columns.pop(table.position(class_name)).cells()
    elif classes is not None and not os.path.exists(classes):
        raise table.error(
            f"classes={classes!r} is neither a file nor one of the columns {listing(table.names)}"
        )

    ids = None
    if row_ids is not None:
        ids = columns.pop(table.position(row_ids))
    elif 0 in columns and str(table.names[0]).casefold() in ID_NAMES:
        ids = columns.pop(0)
    decimal = decimal_mark(table, columns.values(), decimal)
    parsed = [(column, numbers(table, column, decimal)) for column in columns.values()]
    texts = [column for column, cells in parsed if cells is None]
    if ids is None and (unique := [column for column in texts if column.is_unique]):
        ids = min(unique, key=lambda column: sum(map(len, map(str, column.values))))
    # Beside genes as rows, text is annotation. Beside samples as rows, it would be lost data.
    if not transpose and (others := [column.name for column in texts if column is not ids]):
        raise table.error(
            f"the columns {listing(others)} are not numbers. Name the class column with classes=, "
            "and others with ignore=; if the rows are genes, pass transpose=True"
        )
    measured = [(column.name, cells) for column, cells in parsed if cells is not None]
    if not measured or not table.n_rows:
        raise table.error(f"there are no numbers; the columns are {listing(table.names)}")
    names = [name for name, _ in measured]
    values = np.array([cells for _, cells in measured])
    row_names = ids.cells() if ids else None
    if transpose:
        if row_names is None:
            raise table.error(
                "no column has a different name in each row; choose one with row_ids="
            )
        names, row_names = row_names, names
    else:
        values = values.T
    table.require_distinct(names, "attributes")
    if labels is None and classes is not None:
        if row_names is None:
            raise table.error("a file of classes needs sample ids; name their column with row_ids=")
        labels = _classes_from_file(classes, list(map(str, row_names)), table)
    return Matrix(values, names, row_names, labels)
