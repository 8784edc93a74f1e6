"""Mine frequent, closed or maximal itemsets, or generators."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import nullcontext

import zdd
from zdd._basics.search import METHODS, TARGETS
from zdd._basics.wording import counted, item_text
from zdd._cli import options, results
from zdd._verbs.cluster import connect


def add_search(parser: ArgumentParser, needs_threshold: bool = True) -> None:
    options.add_input(parser)
    threshold = parser.add_mutually_exclusive_group(required=needs_threshold)
    threshold.add_argument("--min-support", type=options.share, metavar="S", help="0.01 or 1%%")
    threshold.add_argument("--min-count", type=options.count, metavar="N", help="a number of rows")
    threshold.add_argument("--top-k", type=int, metavar="K", help="the K sets of highest count")
    parser.add_argument("--target", choices=TARGETS, default="frequent")
    parser.add_argument("--method", choices=METHODS, default="auto")
    options.add_order(parser)
    parser.add_argument("--scheduler", metavar="ADDRESS", help="of a Dask cluster to search on")
    results.add_constraints(parser)
    options.add_limits(parser)


def add_arguments(parser: ArgumentParser) -> None:
    add_search(parser)
    results.add_output(parser)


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


def search(data: zdd.Dataset, arguments: Namespace) -> zdd.Patterns:
    keys = ("min_support", "min_count", "top_k", "method", "order")
    chosen = {key: getattr(arguments, key) for key in keys} | results.constraints(
        arguments, data.items
    )
    with nullcontext() if arguments.scheduler is None else connect(arguments.scheduler) as client:
        sets = zdd.mine(data, arguments.target, client=client, **chosen)
    if not sets:
        print(f"zdd: {explain_empty(data, sets.min_count)}", file=sys.stderr)
    return sets


def run(arguments: Namespace) -> None:
    destination = results.destination(arguments)
    sets = search(options.read_input(arguments), arguments)
    noun = "generator" if arguments.target == "generators" else f"{arguments.target} set"
    results.report(sets, destination, arguments, noun)
