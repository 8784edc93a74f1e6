"""Turn a table of numbers, such as gene expression, into baskets of intervals."""

import sys
from argparse import ArgumentParser, Namespace
from itertools import islice
from typing import Any

import zdd
from zdd._basics.wording import counted, item_text
from zdd._cli import options, summary
from zdd._io.files import format_of
from zdd._io.lines import write_rows
from zdd._io.readers.matrix import open_table
from zdd._io.readers.options import Options
from zdd._io.readers.source import Source
from zdd._nouns.discretizer import METHODS

FORMATS = ["csv", "spmf", "fimi", "zdd"]


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="CSV, xlsx or ARFF, or - for standard input")
    parser.add_argument(
        "--classes", "--class", metavar="COLUMN|FILE",
        help="a column (default: class), or a file of sample ids and classes",
    )  # fmt: skip
    parser.add_argument("--method", choices=METHODS, default="mdl")
    parser.add_argument(
        "--top", type=int, metavar="N", help="keep the N attributes of highest gain"
    )
    parser.add_argument("--bins", type=int, metavar="N", help="for quantile and width; default: 3")
    parser.add_argument("--apply", metavar="FILE", help="write the baskets of these new samples")
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="write the baskets; - is standard output"
    )
    parser.add_argument(
        "--format",
        choices=FORMATS,
        help="default: by OUT's ending, or csv; zdd keeps ids and classes",
    )
    reading = parser.add_argument_group("reading")
    reading.add_argument("--transpose", action="store_true", help="the rows are attributes")
    reading.add_argument("--row-ids", metavar="COLUMN", help="the column that names the rows")
    reading.add_argument("--ignore", nargs="+", default=[], metavar="COLUMN")
    options.add_text_options(reading)
    options.add_limits(parser)


def print_summary(matrix: zdd.Matrix, fitted: zdd.Discretizer) -> None:
    print(
        f"{counted(len(matrix.values), 'sample')}; {len(fitted.cuts_):,} of "
        f"{counted(len(matrix.columns), 'attribute')} kept, giving {counted(len(fitted.intervals_), 'item')}"
    )
    rows = [
        (
            item_text(name),
            f"{fitted.gains_[name]:.4f}" if fitted.gains_ else "",
            ", ".join(f"{cut:g}" for cut in cuts),
        )
        for name, cuts in islice(fitted.cuts_.items(), summary.TOP)
    ]
    if rows:
        summary.print_table(("attribute", "gain", "cuts"), rows, text_last=True)


def _read_new_samples(
    path: str, classes: str | None, reading: dict[str, Any], keeps_classes: bool
) -> zdd.Matrix:
    """They may have the class column or lack it."""
    with Source(path, reading["encoding"]) as source:
        text = Options(**{key: reading[key] for key in ("header", "sep", "sheet")})
        own = [classes or "class"] if open_table(source, text).find(classes or "class") else []
    if own and keeps_classes:
        return zdd.read_matrix(path, classes=own[0], **reading)
    reading = reading | {"ignore": [*reading["ignore"], *own]}
    return zdd.read_matrix(path, **reading)


def run(arguments: Namespace) -> None:
    if arguments.apply and not arguments.output:
        raise ValueError("--apply needs -o")
    destination = options.destination(arguments, arguments.output)
    is_saved = format_of(destination, arguments.format, FORMATS, "csv") == "zdd"
    discretizer = zdd.Discretizer(arguments.method, top=arguments.top, bins=arguments.bins)
    reading = {
        key: getattr(arguments, key)
        for key in (
            "transpose",
            "row_ids",
            "ignore",
            "header",
            "footer",
            "decimal",
            "sep",
            "encoding",
            "sheet",
        )
    }
    matrix = zdd.read_matrix(options.source(arguments.file), classes=arguments.classes, **reading)
    if matrix.classes is None and (arguments.method == "mdl" or arguments.top):
        raise ValueError("ranking and MDL need classes: pass --classes, or use --method quantile")
    discretizer.fit(matrix)
    if not discretizer.cuts_:
        print("zdd: no attribute has a cut, so there are no items", file=sys.stderr)
    if not destination:
        return print_summary(matrix, discretizer)
    if arguments.apply:
        matrix = _read_new_samples(arguments.apply, arguments.classes, reading, is_saved)
    data = discretizer.transform(matrix)
    if is_saved:
        return data._save(destination)
    write_rows(data._native, data.items, destination, arguments.format, default="csv")
