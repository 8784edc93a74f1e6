"""Write synthetic baskets, after Agrawal and Srikant's generator."""

from argparse import ArgumentParser, Namespace

import zdd
from zdd._cli import options
from zdd._io.lines import write_rows


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--rows", type=int, required=True, metavar="D")
    parser.add_argument("--items", type=int, required=True, metavar="N")
    parser.add_argument("--row-length", type=float, required=True, metavar="T", help="the mean")
    parser.add_argument("--pattern-length", type=float, required=True, metavar="I", help="the mean")
    parser.add_argument("--patterns", type=int, default=2000, metavar="L", help="default: 2000")
    parser.add_argument("--seed", type=int, default=0, help="default: 0")
    parser.add_argument(
        "-o", "--output", default="-", metavar="OUT", help="default: standard output"
    )
    parser.add_argument(
        "--format", choices=["fimi", "csv"], help="default: by OUT's ending, or fimi"
    )


def run(arguments: Namespace) -> None:
    destination = options.destination(arguments, arguments.output)
    keys = ("rows", "items", "row_length", "pattern_length", "patterns", "seed")
    data = zdd.generate(**{key: getattr(arguments, key) for key in keys})
    write_rows(data._native, data.items, destination, arguments.format, default="fimi")
