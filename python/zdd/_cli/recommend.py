"""Recommend items for each basket, by saved rules."""

import json
from argparse import ArgumentParser, Namespace
from itertools import islice

import zdd
from zdd._basics.wording import counted, item_text
from zdd._cli import options, results, summary
from zdd._nouns.recommendations import FORMATS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("rules", metavar="RULES", help="a file from zdd rules -o NAME.zdd")
    options.add_input(parser)
    parser.add_argument(
        "-k", "--top", type=int, default=5, metavar="K", help="items for each; default: 5"
    )
    results.add_output(parser, FORMATS)
    options.add_limits(parser)


def run(arguments: Namespace) -> None:
    destination = results.destination(arguments, FORMATS)
    if arguments.bins:
        raise ValueError(
            "--bins would cut this file at its own quantiles, and not where the rules' data was cut"
        )
    if not isinstance(rules := zdd.load(options.source(arguments.rules)), zdd.Rules):
        raise ValueError(f"{arguments.rules} holds no rules; make them with zdd rules -o NAME.zdd")
    baskets = results.spelled_as(options.read_input(arguments), rules.data.items)
    found = rules.recommend_all(baskets, arguments.top)
    served = sum(map(bool, found))
    if destination:
        found.write(destination, format=arguments.format)
    if arguments.json:
        print(json.dumps({"baskets": len(found), "served": served}))
    elif not destination:
        print(f"items for {served:,} of {counted(len(found), 'basket')}; -o writes them all")
        pairs = zip(baskets.rows(()), found, strict=True)
        for basket, items in islice((pair for pair in pairs if pair[1]), summary.TOP):
            print(f"{item_text(basket)}: {', '.join(map(item_text, items))}")
