"""From a file to baskets on one thread, beside the quickest library that reads it."""

import csv
import lzma
import os
import tempfile
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import zdd
from benchmarks import harness

os.environ["POLARS_MAX_THREADS"] = "1"
import polars as pl

LINES: dict[str, Any] = {"basket": "InvoiceNo", "item": "StockCode"}
TEXTS = {"InvoiceNo": pl.String, "StockCode": pl.String}
Peer = Callable[[Path], int]


def grouped(path: Path) -> int:
    lines = (
        pl.scan_csv(path, schema_overrides=TEXTS)
        if path.suffix == ".csv"
        else pl.scan_parquet(path)
    )
    return len(lines.group_by("InvoiceNo").agg("StockCode").collect(engine="streaming"))


def as_frame(path: Path) -> int:
    return len(pl.read_csv(path))


def split_cell(path: Path) -> int:
    return len(pl.read_csv(path, infer_schema=False).select(pl.col("items").str.split(";")))


def split_lines(path: Path) -> int:
    with path.open(newline="") as file:
        return len(list(csv.reader(file)))


def files(data: Path, folder: Path) -> Iterator[tuple[str, Path, dict[str, Any], Peer]]:
    """Each copy of the orders has ids of its own."""
    text = lzma.decompress((data / "userfiles/online_retail.csv.xz").read_bytes())
    year = pl.read_csv(text, schema_overrides=TEXTS)

    def copies(numbers: range) -> pl.DataFrame:
        return pl.concat(
            year.with_columns(pl.col("InvoiceNo") + f"-{n}" * bool(n)) for n in numbers
        )

    for times in (1, 10):
        lines, path = copies(range(times)), folder / "file.csv"
        lines.write_csv(path)
        yield f"order lines x{times}, CSV", path, LINES, grouped
        lines.write_parquet(folder / "file.parquet")
        yield f"order lines x{times}, Parquet", folder / "file.parquet", LINES, grouped
        baskets = lines.group_by("InvoiceNo").agg(items=pl.col("StockCode").str.join(";"))
        baskets.write_csv(path)
        yield f"a basket in a cell x{times}", path, {"item": "items", "item_sep": ";"}, split_cell
    for name, source, options, peer in (
        ("baskets", "groceries.csv", {}, split_lines),
        ("one-hot", "german_credit_onehot.csv", {}, as_frame),
        ("categories", "mushrooms.csv", {"layout": "table"}, as_frame),
    ):
        first, *rest = (data / "userfiles" / source).read_text().splitlines()
        for times in (1, 100):
            path.write_text("\n".join([first, *rest * times, ""]))
            yield f"{name} x{times}", path, options, peer
    (folder / "many").mkdir()
    for first_copy in range(0, 185, 5):
        copies(range(first_copy, first_copy + 5)).write_parquet(
            folder / f"many/{first_copy}.parquet"
        )
    yield "100 million lines, 37 Parquet files", folder / "many", LINES, grouped


def ours(path: Path, options: dict[str, Any]) -> Callable[[], int]:
    import pyarrow.parquet  # noqa: F401 (the peers' imports are not timed either)

    def work() -> int:
        with zdd.limits(threads=1, max_memory=6 * 10**9), warnings.catch_warnings(action="ignore"):
            return zdd.read(path, **options).n_rows

    return work


def theirs(path: Path, peer: Peer) -> Callable[[], int]:
    return partial(peer, path)


def main() -> None:
    arguments = harness.parser(__doc__).parse_args()
    harness.print_machine()
    harness.print_header("File", "Rows", "zdd s", "Peer s", "Ratio", "zdd MB", "Peer MB")
    with tempfile.TemporaryDirectory() as folder:
        for name, path, options, peer in files(arguments.data, Path(folder)):
            if harness.is_selected(name, arguments.only):
                contenders = [partial(ours, path, options), partial(theirs, path, peer)]
                own, other = timings = harness.race(contenders, arguments.repeats, arguments.limit)
                harness.print_row(
                    name,
                    f"{own.answer or 0:,}",
                    *map(harness.seconds_text, timings),
                    harness.ratio_text(other, own),
                    *(f"{timing.megabytes:.0f}" for timing in timings),
                )


if __name__ == "__main__":
    main()
