"""Tables of measurements, such as gene expression."""

import os
from collections.abc import Hashable, Iterable
from typing import Any

from zdd._basics.late import np
from zdd._io.readers.content import Content
from zdd._io.readers.numbers import decimal_mark, numbers, to_number
from zdd._io.readers.roles import counts_rows, names_ids
from zdd._io.readers.table import Column, Table, listing
from zdd._io.rows import Matrix

CLASS_NAMES = ("class", "classes", "label")
# A sample's line has an id and a class beside its numbers.
MOST_TEXT_CELLS = 2


def require_header(table: Table) -> None:
    """Refuses a first line that looks like one more sample."""
    numeric = [
        name
        for name in table.names
        if name and any(to_number(name, mark) is not None for mark in ".,")
    ]
    texts = len(table.names) - len(numeric)
    is_named = names_ids(table.names[0], 0) or any(map(table.find, CLASS_NAMES))
    if numeric and texts <= MOST_TEXT_CELLS and not is_named and not counts_rows(numeric):
        raise table.error(
            f"the first line, {listing(table.names)}, has numbers for names. "
            "Pass header=False if it is data, or header=True if it is the header"
        )


def _labels(table: Table, column: Column) -> list[Any]:
    if (code := column.missing_code()) is not None:
        raise table.error(
            f"column {column.name!r} has no class here. Delete a line of units or totals; "
            f"to read samples without classes, pass ignore={[column.name]!r}",
            column.first_row(code),
        )
    return column.cells()


def _classes_from_file(path: str | os.PathLike[str], ids: list[str], table: Table) -> list[str]:
    """The file has sample ids and then classes. Among more columns, a header must name the class."""
    grid = Content.read(path, None, None, None).grid()
    at = 1
    if grid.filled().max(initial=0) > 2:
        header = [str(name).casefold() for name in grid.row(grid.title_rows())]
        named = [name for name in CLASS_NAMES if name in header]
        if not named:
            raise grid.error(
                "several columns could hold the classes; name one of them 'class'",
                grid.title_rows(),
            )
        at = header.index(named[0])
    class_of = {row[0]: row[at] for row in map(grid.row, range(len(grid))) if len(row) > at}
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
    id_position = None if row_ids is None else table.position(row_ids)
    columns = {
        at: table.load(at)
        for at in range(len(table.names))
        if at not in ignored and at != id_position
    }
    labels = None
    class_name = "class" if classes is None else os.fspath(classes)
    if not transpose and table.find(class_name):
        if (at := table.position(class_name)) in columns:
            labels = _labels(table, columns.pop(at))
        elif classes is not None:
            labels = _labels(table, table.load(at))
    elif classes is not None and not os.path.exists(classes):
        raise table.error(
            f"classes={classes!r} is neither a file nor one of the columns {listing(table.names)}"
        )

    named = [columns.pop(at) for at in list(columns) if names_ids(table.names[at], at)]
    ids = table.load(id_position) if id_position is not None else next(iter(named), None)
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
