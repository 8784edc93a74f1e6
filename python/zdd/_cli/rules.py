"""Find association rules, in data or in a saved result."""

import io
import json
import os
from argparse import ArgumentParser, Namespace
from typing import Any

import zdd
from zdd import _core
from zdd._basics.labels import in_item_order
from zdd._basics.wording import counted, itemset_text
from zdd._cli import mine, options, results, summary
from zdd._io.readers.source import Source
from zdd._nouns.rules import FORMATS, MEASURES


def add_arguments(parser: ArgumentParser) -> None:
    mine.add_search(parser, needs_threshold=False)
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--min-confidence", type=options.share, required=True, metavar="C", help="0.5 or 50%%"
    )
    group.add_argument("--min-lift", type=float, metavar="L")
    for side in ("--antecedent", "--consequent"):
        group.add_argument(
            side, nargs="+", action="extend", metavar="ITEM", help="the items that it may have"
        )
    group.add_argument(
        "--max-consequent", type=int, default=1, metavar="N", help="default: 1; 0 is any length"
    )
    group.add_argument("--non-redundant", action="store_true")
    group.add_argument("--top", type=int, metavar="K", help="keep the best K rules")
    group.add_argument(
        "--by", choices=MEASURES, metavar="MEASURE", help="sort by this; default for --top: lift"
    )
    results.add_output(parser, FORMATS)


def _opened(arguments: Namespace) -> tuple[Any, str]:
    """Data or a saved result, and its name."""
    [name, *others], opened = arguments.file, None
    if not others and (name == "-" or os.path.exists(name)) and not os.path.isdir(name):
        with Source(options.source(name)) as source:
            name, is_saved = source.name, source.head.startswith(_core.SAVED_SIGNATURE)
            if not os.path.isfile(name):  # a pipe can be read only once
                opened = io.BytesIO(source.whole())
                opened.name = name
        if is_saved:
            return zdd.load(opened or name), name
    return options.read_input(arguments, opened), name


def _sets(arguments: Namespace) -> zdd.Patterns:
    source, name = _opened(arguments)
    if not isinstance(source, zdd.Dataset | zdd.Patterns):
        raise ValueError(f"{name} holds a {type(source).__name__}, which has no rows to count in")
    if any(getattr(arguments, key) is not None for key in ("min_support", "min_count", "top_k")):
        if isinstance(source, zdd.Patterns):
            raise ValueError(
                f"{name} is mined already; leave out the threshold, or filter it with zdd show"
            )
        return mine.search(source, arguments)
    if isinstance(source, zdd.Dataset):
        raise ValueError("give one of --min-support, --min-count and --top-k")
    if (arguments.method, arguments.order, arguments.scheduler) != ("auto", "rarest-first", None):
        raise ValueError(f"{name} is mined already; leave out --method, --order and --scheduler")
    sets = source.filter(**results.constraints(arguments, source.data.items))
    return sets if arguments.target == "frequent" else getattr(sets, arguments.target)()


def print_text(rules: zdd.Rules, sets: zdd.Patterns, by: str) -> None:
    print(f"{counted(rules.size, 'rule')} from {counted(sets.size, 'set')}", flush=True)
    rows = [
        (
            f"{rule.count:,}",
            f"{rule.confidence:.1%}",
            f"{rule.lift:.2f}",
            " -> ".join(itemset_text(in_item_order(list(side))) for side in rule[:2]),
        )
        for rule in rules.top(summary.TOP, by)
    ]
    if rows:
        summary.print_table(
            ("count", "confidence", "lift", f"top {len(rows)} by {by}"), rows, text_last=True
        )


def run(arguments: Namespace) -> None:
    destination = results.destination(arguments, FORMATS)
    sets = _sets(arguments)
    sides = {
        side: results.items_named(f"--{side}", texts, sets.data.items)
        for side in ("antecedent", "consequent")
        if (texts := getattr(arguments, side))
    }
    rules = sets.rules(
        min_confidence=arguments.min_confidence,
        min_lift=arguments.min_lift,
        antecedent=sides.get("antecedent"),
        consequent=sides.get("consequent"),
        max_consequent=arguments.max_consequent or None,
    )
    if arguments.non_redundant:
        rules = rules.non_redundant()
    by = arguments.by or "lift"
    if arguments.top is not None:
        rules = rules.top(arguments.top, by)
    elif arguments.by and destination:
        rules = rules.top(rules.size, by)
    if destination:
        rules.write(destination, format=arguments.format)
    if arguments.json:
        print(json.dumps({"size": rules.size, "sets": sets.size, "stats": sets.stats.as_dict()}))
    elif not destination:
        print_text(rules, sets, by)
