"""Mine frequent, closed or maximal itemsets."""

import sys
from argparse import ArgumentParser, Namespace

import zdd
from zdd._cli import options, summary
from zdd._mine import METHODS, TARGETS
from zdd._wording import counted, item_text


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    threshold = parser.add_mutually_exclusive_group(required=True)
    threshold.add_argument("--min-support", type=options.share, metavar="S", help="0.01 or 1%%")
    threshold.add_argument("--min-count", type=options.count, metavar="N", help="a number of rows")
    parser.add_argument("--target", choices=TARGETS, default="frequent")
    parser.add_argument("--method", choices=METHODS, default="auto")
    options.add_order(parser)
    parser.add_argument("--min-length", type=int, default=1, metavar="N")
    parser.add_argument("--max-length", type=int, metavar="N")
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="write the sets; - is standard output"
    )
    parser.add_argument("--format", choices=["fimi"])
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON object")
    options.add_limits(parser)


def explain_empty(data: zdd.Dataset, min_count: int) -> str:
    counts = data._native.item_counts()
    if not counts:
        return "no sets: the data has no items"
    highest = max(counts)
    if highest >= min_count:
        return "no set meets the constraints"
    return (
        f"no set reaches count {min_count:,}: the highest item support is "
        f"{highest / data.total_weight:.4g} ({item_text(data.items[counts.index(highest)])}, "
        f"in {counted(highest, 'row')})"
    )


def run(arguments: Namespace) -> None:
    if arguments.json and arguments.output == "-":
        raise ValueError("--json and -o - would both write to standard output")
    destination = options.destination(arguments, arguments.output)
    with options.limits(arguments):
        data = options.read_input(arguments)
        sets = zdd.mine(
            data,
            arguments.target,
            min_support=arguments.min_support,
            min_count=arguments.min_count,
            min_length=arguments.min_length,
            max_length=arguments.max_length,
            method=arguments.method,
            order=arguments.order,
        )
        if not sets:
            print(f"zdd: {explain_empty(data, sets.min_count)}", file=sys.stderr)
        if destination:
            sets.write(destination, format=arguments.format)
        if arguments.json:
            summary.print_json(sets)
        elif not destination:
            summary.print_text(sets, f"{arguments.target} set")
