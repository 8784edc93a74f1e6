"""Data frames, streams of them and Parquet files, a batch at a time."""

import io
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import repeat, takewhile
from typing import Any
lazy import urllib.parse as url

lazy import numpy as np
lazy import pyarrow as pa
lazy import pyarrow.parquet as parquet

from zdd._basics.errors import InputError, ZddError
from zdd._io.readers.source import Source
from zdd._io.readers.table import Coder, Table, ahead

BATCH_ROWS = 1 << 19
PARQUET = re.compile(rb"PAR1[\x00-\x08\x0e-\x1f]")


class Frame(Table):
    """`batches(names)` gives tables that have those columns."""

    def __init__(
        self, source: str, names: Iterable[Any], batches: Callable[[list[Any]], Iterable[Any]]
    ) -> None:
        super().__init__(source, list(names))
        self.batches = batches
        self.require_distinct(self.names)

    def feed(self, coders: dict[int, Coder]) -> None:
        for batch in self.batches([self.names[at] for at in coders]):
            for at, coder in coders.items():
                coder.add(batch[self.names[at]])
                self.note_rows(0, None, {at: coder})
            self.note_rows(len(batch), None, coders)


def of_frame(frame: Any) -> Frame:
    def table(names: Iterable[Any], batches: Callable[[list[Any]], Iterable[Any]]) -> Frame:
        return Frame("the frame", names, batches)

    kind = type(frame)
    if hasattr(kind, "npartitions"):  # Dask
        return table(
            frame.columns, lambda names: (part.compute() for part in frame[names].partitions)
        )
    if kind.__name__ == "LazyFrame":  # Polars
        return table(
            frame.collect_schema().names(),
            lambda names: frame.select(names).collect_batches(chunk_size=BATCH_ROWS),
        )
    if hasattr(kind, "scanner"):  # an Arrow dataset
        return table(frame.schema.names, lambda names: frame.to_batches(columns=names))
    if hasattr(kind, "column_names") or (kind.__name__ == "DataFrame" and hasattr(kind, "head")):
        whole = table(
            (getattr(kind, "column_names", None) and frame.column_names) or frame.columns,
            lambda _: [frame],
        )
        whole.index = frame.index if hasattr(kind, "iloc") else None
        return whole
    if not hasattr(kind, "to_reader") and (
        not hasattr(kind, "__arrow_c_stream__") or hasattr(kind, "dtype")
    ):
        raise TypeError(f"frame must be a data frame or an Arrow stream, not {kind.__name__}")
    reader = (
        frame.to_reader() if hasattr(kind, "to_reader") else pa.RecordBatchReader.from_stream(frame)
    )
    return table(reader.schema.names, lambda _: reader)


def _partition(path: str) -> dict[str, Any]:
    """The columns that folders such as year=2024 stand for."""
    found: dict[str, Any] = {}
    for key, value in re.findall(rf"([^{os.sep}=]+)=([^{os.sep}]*){os.sep}", path):
        is_number = re.fullmatch(r"0|-?[1-9]\d{0,17}", value)
        found[url.unquote(key)] = (
            int(value)
            if is_number
            else url.unquote(value.replace("__HIVE_DEFAULT_PARTITION__", ""))
        )
    return found


def of_parquet(source: Source, is_one_of_many: bool) -> tuple[Frame, Callable[[int], Any]]:
    """The table, and a way to its first rows."""
    content = source.path or io.BytesIO(source.whole())

    def guarded(work: Callable[[], Any]) -> Any:
        try:
            return work()
        except ZddError, MemoryError:  # a timeout is an OSError too
            raise
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise InputError(
                f"{source.name} is a truncated or damaged Parquet file: {error}"
            ) from None

    about = guarded(lambda: parquet.read_metadata(content))
    schema = about.schema.to_arrow_schema()
    folders = _partition(source.name) if is_one_of_many else {}
    constants = {name: value for name, value in folders.items() if name not in schema.names}

    def batches(names: list[Any], size: int = BATCH_ROWS) -> Iterator[Any]:
        stored = [name for name in names if name not in constants]
        texts = [
            name for name in stored if "string" in str(schema.field(name).type).partition("<")[0]
        ]
        with parquet.ParquetFile(
            content, metadata=about, read_dictionary=texts, pre_buffer=False, buffer_size=1 << 20
        ) as file:
            parts = file.iter_batches(
                max(min(size, 8 * size // (len(stored) or 1)), 1), columns=stored, use_threads=False
            )
            # With one helper, the batches are read in turn.
            with closing(
                ahead(lambda _: guarded(lambda: next(parts, None)), repeat(None), 2)
            ) as steps:
                for _, batch in takewhile(lambda step: step[1] is not None, steps):
                    for name in constants.keys() & names:
                        same = np.zeros(len(batch), np.int32), pa.array([constants[name]])
                        batch = batch.append_column(name, pa.DictionaryArray.from_arrays(*same))
                    yield batch

    table = Frame(source.name, [*schema.names, *constants], batches)
    for index in (schema.pandas_metadata or {}).get("index_columns", []):
        if isinstance(index, dict):
            table.index = range(index["start"], index["stop"], index["step"])
        elif index in schema.names:
            table.index_names = [*table.index_names, index]
    table.index = table.index if len(table.index or ()) == about.num_rows else None
    return table, lambda size: next(batches(table.names, size), None)
