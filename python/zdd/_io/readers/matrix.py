"""Files of measurements, such as gene expression."""

import os
from typing import Any

lazy import numpy as np

from zdd._basics.limits import check
from zdd._io.readers import arff, checks, files, infer
from zdd._io.readers.delimited import Delimited, Sample
from zdd._io.readers.options import Options
from zdd._io.readers.source import Path, Source
from zdd._io.readers.table import UNUSED, Column, Table, listing, to_number
from zdd._io.rows import Matrix

CLASS_NAMES = ("class", "classes", "label")
# A column with a greater share of numbers is not text.
MOST_NUMBERS_IN_TEXT = 0.2


def open_table(source: Source, given: Options) -> Table:
    first, text, options = files.text_of(source, given)
    if arff.START.match(first):
        return arff.Arff(source.name, text)
    sample, options = infer.sampled(first, source.name, options)
    if not sample.rows:
        raise source.error("it is empty")
    above, names = infer.header_of(first, sample, options)
    table = Delimited(source.name, names, text, options._replace(header=above))
    table.given = given.given()
    numeric = [name for name in names if name and to_number(name, None) is not None]
    is_named = infer.names_ids(names[0], 0) or any(map(table.find, CLASS_NAMES))
    # A sample's line has at most an id and a class beside its numbers.
    if (
        given.header is None
        and numeric
        and len(names) - len(numeric) <= 2
        and not (is_named or infer.counts_rows(numeric))
    ):
        raise table.error(
            f"the first line, {listing(names)}, has numbers for names. "
            "Pass header=False if it is data, or header=True if it is the header"
        )
    return table


def _classes_from_file(path: Path, ids: list[str], table: Table) -> list[str]:
    """The file has sample ids and then classes. Among more columns, a header must name the class."""
    with Source(path) as source:
        first, text, options = files.text_of(source, Options())
        sample, options = infer.sampled(first, source.name, options)
        rows = Sample.of(b"".join(text), options.sep or ",", options.quote or "", 1 << 40).rows
    above, names = infer.header_of(first, sample, options) if rows else (0, [])
    named = [
        at for wanted in CLASS_NAMES for at, name in enumerate(names) if name.casefold() == wanted
    ]
    if len(names) > 2 and not named:
        raise source.error(
            "several columns could hold the classes; name one of them 'class'",
            sample.lines[above - 1],
        )
    at = named[0] if len(names) > 2 else 1
    class_of = {row[0]: row[at] for row in rows if len(row) > at and row[at] not in ("", "?")}
    if unknown := [sample for sample in ids if sample not in class_of]:
        raise table.error(f"{source.name} has no class for the samples {listing(unknown)}")
    return [class_of[sample] for sample in ids]


def _numbers(table: Table, column: Column, decimal: str) -> Any:
    """None for a column of text. Text in a column of numbers is an error."""
    check()
    parsed = [to_number(value, decimal) for value in column.by_code()]
    cells = np.array(parsed, np.float64)[column.codes]
    if None not in parsed:
        return cells
    is_text = np.array([number is None for number in parsed])[column.codes]
    n_numbers = np.count_nonzero(~np.isnan(cells))
    if n_numbers <= MOST_NUMBERS_IN_TEXT * (n_numbers + is_text.sum()):
        return None
    row = int(np.argmax(is_text))
    raise table.error(
        f"{column.by_code()[column.codes[row]]!r} in column {column.name!r} is not a number. "
        f"Correct or empty the cell, or pass ignore={[column.name]!r}",
        row,
    )


def read(table: Table, options: Options, transpose: bool) -> Matrix:
    classes, ignored = options.classes, set(map(table.position, options.ignore or ()))
    class_name = "class" if classes is None else os.fspath(classes)
    id_at = None if options.row_ids is None else table.position(options.row_ids)
    class_at = table.position(class_name) if not transpose and table.find(class_name) else None
    if class_at is None and classes is not None and not os.path.exists(classes):
        raise table.error(
            f"classes={classes!r} is neither a file nor one of the columns {listing(table.names)}"
        )
    class_at = None if classes is None and class_at in (*ignored, id_at) else class_at
    used = [
        at
        for at, name in enumerate(table.names)
        if at in (id_at, class_at) or (at not in ignored and name != UNUSED)
    ]
    take, columns = table.load(used), {}
    rows = np.delete(np.arange(table.n_rows), table.empty_rows)
    for at in used:
        column = take(at)
        columns[at] = (
            column.recoded(None if v == "?" else v for v in column.values)
            if "?" in column.values
            else column
        )

    def cells(column: Column) -> list[Any]:
        return column._replace(codes=column.codes[rows]).cells()

    labels = None if class_at is None else cells(columns[class_at])
    if labels and None in labels:
        raise table.error(
            f"column {class_name!r} has no class here. Delete a line of units or totals; "
            f"to read samples without classes, pass ignore={[class_name]!r}",
            int(rows[labels.index(None)]),
        )
    named = [
        at
        for at in columns
        if at == id_at or (at != class_at and infer.names_ids(table.names[at], at))
    ]
    ids = columns[id_at if id_at is not None else named[0]] if named else None
    others = [column for at, column in columns.items() if at != class_at and at not in named]
    decimal = checks.decimal_mark(table, others, options.decimal)
    parsed = [(column, _numbers(table, column, decimal)) for column in others]
    texts = [column for column, numbers in parsed if numbers is None]
    if ids is None and (unique := [column for column in texts if len(column.values) == len(rows)]):
        ids = min(unique, key=lambda column: sum(map(len, column.values)))
    # Beside genes as rows, text is annotation. Beside samples as rows, it would be lost data.
    if not transpose and (lost := [column.name for column in texts if column is not ids]):
        raise table.error(
            f"the columns {listing(lost)} are not numbers. Name the class column with classes=, "
            "and others with ignore=; if the rows are genes, pass transpose=True"
        )
    names = [column.name for column, numbers in parsed if numbers is not None]
    if not names or not len(rows):
        raise table.error(f"there are no numbers; the columns are {listing(table.names)}")
    values = np.array([numbers[rows] for _, numbers in parsed if numbers is not None])
    row_names: Any = cells(ids) if ids else None
    if transpose and row_names is None:
        raise table.error("no column has a different name in each row; choose one with row_ids=")
    names, row_names, values = (
        (row_names, names, values) if transpose else (names, row_names, values.T)
    )
    table.require_distinct(names, "attributes")
    if labels is None and classes is not None:
        if row_names is None:
            raise table.error("a file of classes needs sample ids; name their column with row_ids=")
        labels = _classes_from_file(classes, list(map(str, row_names)), table)
    return Matrix(values, names, row_names, labels)
