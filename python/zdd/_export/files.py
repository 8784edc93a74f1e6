"""Patterns as streamed files."""

from collections.abc import Iterator
from typing import Any

from zdd import _core, _saved
from zdd._contrast import Contrasts
from zdd._export.names import CSV_JOINT, csv_names, json_names, spmf_names, tokens
from zdd._files import Destination, format_of, writing
from zdd._limits import Call, current_limits
from zdd._patterns import Patterns

FORMATS = ["fimi", "spmf", "csv", "jsonl", "parquet", "zdd"]
SHORTEST_LINE = 4
GROUP_SETS, GROUP_ITEMS = 1 << 17, 1 << 21


def _line_format(format: str, sets: Patterns) -> tuple[str, _core.LineFormat]:
    """The header, and how the engine writes a line."""
    items = sets.data.items
    if format == "fimi":
        return "", _core.LineFormat(tokens(items), "", " ", " (", None, ")\n")
    if format == "spmf":
        header, names = spmf_names(items, lambda: sets._native.by_item(current_limits()))
        return header, _core.LineFormat(names, "", " ", " #SUP: ", None, "\n")
    if format == "csv":
        names = [name.replace('"', '""') for name in csv_names(items)]
        return "itemsets,count,support\n", _core.LineFormat(names, '"', CSV_JOINT, '",', ",", "\n")
    return "", _core.LineFormat(
        json_names(items), '{"itemsets":[', ",", '],"count":', ',"support":', "}\n"
    )


def _columns(sets: Patterns, call: Call) -> Iterator[dict[str, Any]]:
    from zdd._export import frames

    batches = (
        frames.native_batches(sets, call, GROUP_SETS, GROUP_ITEMS)
        if sets
        else [sets._native.to_batch(call.limits)]
    )
    for batch in batches:
        columns = frames.columns_of(sets, batch, lambda itemsets: itemsets)
        yield dict.fromkeys(["itemsets", "count"]) | columns


def write(sets: Patterns, path: Destination, format: str | None) -> None:
    format = format_of(path, format, FORMATS, "fimi")
    if format == "zdd":
        return _saved.save(sets, path)
    least_bytes = sets.size // 8 if format == "parquet" else sets.size * SHORTEST_LINE
    with Call("writing") as call, writing(path, least_bytes) as file:
        if format == "parquet" or (isinstance(sets, Contrasts) and format in ("csv", "jsonl")):
            from zdd._export.tables import WRITERS

            WRITERS[format](_columns(sets, call), sets.data.items, file)
        else:
            header, lines = _line_format(format, sets)
            file.write(header.encode())
            sets._native.write_lines(file.write, lines, call.limits)
