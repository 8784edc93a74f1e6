"""Batches of columns as CSV, JSON Lines or Parquet. A column of sets is a _core.SetList."""

import csv
import io
import json
import math
from collections.abc import Hashable, Iterable, Sequence
from itertools import pairwise
from typing import IO, Any

from zdd import _core
from zdd._arguments import optional_module
from zdd._export.names import CSV_JOINT, csv_names, json_names

Columns = dict[str, Any]


def joined(sets: _core.SetList, names: Sequence[str], joint: str) -> list[str]:
    offsets, codes = sets.arrays()
    cells = list(map(names.__getitem__, codes.tolist()))
    return [joint.join(cells[start:end]) for start, end in pairwise(offsets.tolist())]


def write_csv(batches: Iterable[Columns], items: Sequence[Hashable], file: IO[bytes]) -> None:
    names = csv_names(items)
    for position, columns in enumerate(batches):
        text = io.StringIO()
        writer = csv.writer(text, lineterminator="\n")
        if position == 0:
            writer.writerow(columns)
        cells = (
            joined(c, names, CSV_JOINT) if isinstance(c, _core.SetList) else c.tolist()
            for c in columns.values()
        )
        writer.writerows(zip(*cells, strict=True))
        file.write(text.getvalue().encode())


def write_jsonl(batches: Iterable[Columns], items: Sequence[Hashable], file: IO[bytes]) -> None:
    names = json_names(items)

    def texts(column: Any) -> list[str]:
        if isinstance(column, _core.SetList):
            return [f"[{text}]" for text in joined(column, names, ",")]
        return [repr(value) if math.isfinite(value) else "null" for value in column.tolist()]

    for columns in batches:
        line = "{" + ",".join(f"{json.dumps(name)}:%s" for name in columns) + "}\n"
        file.write(
            "".join(line % row for row in zip(*map(texts, columns.values()), strict=True)).encode()
        )


def write_parquet(batches: Iterable[Columns], items: Sequence[Hashable], file: IO[bytes]) -> None:
    from zdd._export.frames import arrow_lists

    pa, parquet = optional_module("pyarrow", "arrow"), optional_module("pyarrow.parquet", "arrow")
    lists = arrow_lists(items, shares_text=False)
    tables = (
        pa.table(
            {name: lists(c) if isinstance(c, _core.SetList) else c for name, c in columns.items()}
        )
        for columns in batches
    )
    first = next(tables)
    with parquet.ParquetWriter(file, first.schema) as writer:
        writer.write_table(first)
        for table in tables:
            writer.write_table(table)


# Each needs at least one batch, which may be empty.
WRITERS = {"csv": write_csv, "jsonl": write_jsonl, "parquet": write_parquet}
