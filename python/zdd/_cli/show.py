"""Summarise, filter or export a saved result."""

import json
from argparse import ArgumentParser, Namespace
from itertools import islice

import zdd
from zdd._basics.labels import in_item_order
from zdd._basics.wording import itemset_text
from zdd._cli import classes, options, results, summary
from zdd._nouns.contrasts import MEASURES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="SAVED", help="a file from -o NAME.zdd or save()")
    parser.add_argument("--min-count", type=options.count, metavar="N")
    parser.add_argument("--target", choices=["closed", "maximal", "generators"], help="only these")
    part = parser.add_mutually_exclusive_group()
    part.add_argument("--top", "--top-k", type=int, metavar="K", help="the best K sets")
    part.add_argument("--sample", type=int, metavar="N", help="N sets at random")
    parser.add_argument(
        "--by",
        choices=MEASURES,
        help="ranks contrasts; default: count, or p_value for significant sets",
    )
    options.add_max_overlap(parser, "contrast")
    parser.add_argument("--seed", type=int)
    results.add_constraints(parser)
    results.add_output(parser)
    options.add_limits(parser)


def _show_other(
    saved: zdd.Dataset | zdd.Family | zdd.WeightedFamily | zdd.Rules, arguments: Namespace
) -> None:
    for key in (
        "min_count",
        "target",
        "top",
        "sample",
        "min_length",
        "max_length",
        "include",
        "exclude",
        "output",
    ):
        if getattr(arguments, key) not in (None, []):
            raise ValueError(
                f"--{key.replace('_', '-')} is for patterns, and this is a {type(saved).__name__}"
                + "; zdd rules filters and writes those" * isinstance(saved, zdd.Rules)
            )
    if isinstance(saved, zdd.Rules):
        size = saved.size  # however long it takes
        print(
            json.dumps({"size": size, "node_count": saved.node_count}) if arguments.json else saved
        )
    elif isinstance(saved, zdd.Dataset):
        found = saved.describe(seconds=0)
        print(json.dumps(found.as_dict(), default=str) if arguments.json else found)
    elif arguments.json:
        family = saved if isinstance(saved, zdd.Family) else saved.family
        print(
            json.dumps(
                {
                    "size": saved.size,
                    "node_count": saved.node_count,
                    "by_length": family.by_length(),
                }
            )
        )
    else:
        print(saved)
        for items in islice(saved, summary.TOP):
            weight = f" ({saved[items]:,})" if isinstance(saved, zdd.WeightedFamily) else ""
            print(itemset_text(in_item_order(list(items))) + weight)


def run(arguments: Namespace) -> None:
    destination = results.destination(arguments)
    sets = zdd.load(options.source(arguments.file))
    if not isinstance(sets, zdd.Contrasts) and (arguments.by or arguments.max_overlap is not None):
        raise ValueError(
            f"--by and --max-overlap are for contrasts, and this is a {type(sets).__name__}"
        )
    if not isinstance(sets, zdd.Patterns):
        return _show_other(sets, arguments)
    sets = sets.filter(
        min_count=arguments.min_count, **results.constraints(arguments, sets.data.items)
    )
    if arguments.target:
        sets = getattr(sets, arguments.target)()
    if arguments.sample is not None:
        sets = sets.sample(arguments.sample, seed=arguments.seed)
    if isinstance(sets, zdd.Contrasts):
        arguments.usual_by = "count" if sets.tested is None else "p_value"
        return classes.report(sets, destination, arguments, "set")
    if arguments.top is not None:
        sets = sets.top(arguments.top)
    results.report(sets, destination, arguments, "set")
