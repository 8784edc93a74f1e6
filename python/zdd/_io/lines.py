"""The text formats. The engine writes the lines; this says what stands between their cells."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import chain
from typing import IO, Any, NamedTuple

from zdd import _core
from zdd._basics.limits import current_limits
from zdd._io.files import Destination, format_of, writing
from zdd._io.names import CSV_JOINT, csv_names, inert, json_names, spmf_names, tokens

SET_COLUMNS = ("itemsets", "antecedents", "consequents", "antecedent")
# Sets of one label, which is written bare.
LABEL_COLUMNS = ("basket", "item")
# What stands before a column in SPMF's lines. They have no others.
SPMF_MARKS = {
    "itemsets": "",
    "antecedents": "",
    "consequents": " ==> ",
    "count": " #SUP: ",
    "confidence": " #CONF: ",
}


class Layout(NamedTuple):
    header: str
    columns: list[str]
    joints: list[str]
    """Before each column, and after the last."""
    names: list[str]
    between_items: str
    not_finite: str = ""

    def for_sets(self) -> tuple[Any, ...]:
        """The engine's LineFormat, where the columns are the sets, their count and any support."""
        start, before_count, *before_support, end = self.joints
        return (
            self.names,
            start,
            self.between_items,
            before_count,
            next(iter(before_support), None),
            end,
        )


def layout(
    format: str,
    columns: list[str],
    items: Sequence[Hashable],
    used: Callable[[], Iterable[int]],
    bare: Sequence[Hashable] = (),
) -> Layout:
    """`used` gives the codes that will be written. Those of `bare` labels follow the items'."""
    if format == "fimi":
        return Layout("", ["itemsets", "count"], ["", " (", ")\n"], tokens(items), " ")
    if format == "spmf":
        header, names = spmf_names(items, used)
        columns = [name for name in SPMF_MARKS if name in columns]
        return Layout(header, columns, [*map(SPMF_MARKS.__getitem__, columns), "\n"], names, " ")

    def joints(start: str, end: str, key: str, opening: str, closing: str) -> list[str]:
        wrapped = SET_COLUMNS + LABEL_COLUMNS * (format == "csv")
        before = [key.format(name) + opening * (name in wrapped) for name in columns]
        after = [closing * (name in wrapped) for name in columns]
        between = [f"{a},{b}" for a, b in zip(after, before[1:], strict=False)]
        return [start + before[0], *between, after[-1] + end]

    if format == "csv":
        names = [
            name.replace('"', '""')
            for name in (*csv_names(items), *(inert(str(label)) for label in bare))
        ]
        return Layout(
            ",".join(columns) + "\n", columns, joints("", "\n", "", '"', '"'), names, CSV_JOINT
        )
    return Layout(
        "",
        columns,
        joints("{", "}\n", '"{}":', "[", "]"),
        [*json_names(items), *json_names(bare)],
        ",",
        "null",
    )


def lines_of(writer: _core.TableWriter, columns: Iterable[Any]) -> bytes:
    cells = [c.view("uint64") if getattr(c, "dtype", "") == "int64" else c for c in columns]
    return writer.lines(cells, current_limits())


def write_lines(
    format: str,
    batches: Iterable[dict[str, Any]],
    items: Sequence[Hashable],
    used: Callable[[], Iterable[int]],
    file: IO[bytes],
    bare: Sequence[Hashable] = (),
) -> None:
    """There must be a batch, which may be empty."""
    first = next(batches := iter(batches))
    header, columns, *rest = layout(format, list(first), items, used, bare)
    writer = _core.TableWriter(*rest)
    file.write(header.encode())
    for batch in chain([first], batches):
        file.write(lines_of(writer, (batch[name] for name in columns)))


def write_rows(
    rows: _core.Dataset,
    items: Sequence[Hashable],
    path: Destination,
    format: str | None,
    default: str,
) -> None:
    """As `zdd.read` reads them. FIMI has no names, so items that are not numbers count from 1."""
    format = format_of(path, format, ["fimi", "spmf", "csv"], default)
    header, names = spmf_names(items, lambda: range(len(items)))
    if format == "csv":
        texts = (inert(str(item)) for item in items)
        names = [text if text.isalnum() else '"' + text.replace('"', '""') + '"' for text in texts]
    writer = _core.TableWriter(["", "\n"], names, "," if format == "csv" else " ", "")
    with writing(path) as file:
        file.write(header.encode() if format == "spmf" else b"")
        file.write(writer.lines([_core.SetList(*rows.arrays())], current_limits()))
