"""Find association rules, in data or in a saved result."""

import io
import json
import os
from argparse import ArgumentParser, Namespace
from typing import Any

import zdd
from zdd._basics.labels import in_item_order
from zdd._basics.wording import counted, itemset_text
from zdd._cli import mine, options, results, summary
from zdd._io.readers.source import Source
from zdd._nouns.rules import FORMATS, MEASURES

MINING: dict[str, Any] = {
    "target": "frequent",
    "method": "auto",
    "order": "rarest-first",
    "scheduler": None,
}


def add_arguments(parser: ArgumentParser) -> None:
    mine.add_search(parser, needs_threshold=False)
    group = parser.add_argument_group("rules")
    group.add_argument(
        "--min-confidence", type=options.share, default=0, metavar="C", help="0.5 or 50%%"
    )
    group.add_argument("--min-lift", type=float, metavar="L")
    for side in ("--antecedent", "--consequent"):
        group.add_argument(
            side, nargs="+", action="extend", metavar="ITEM", help="the items that it may have"
        )
    group.add_argument(
        "--max-consequent", type=int, metavar="N", help="default: 1; 0 is any length"
    )
    group.add_argument("--non-redundant", action="store_true")
    group.add_argument(
        "--top",
        type=int,
        metavar="K",
        help="keep the best K rules; with no threshold, search for them",
    )
    group.add_argument(
        "--by",
        choices=MEASURES,
        metavar="MEASURE",
        help="sort by this; default: lift, but leverage for data with no threshold",
    )
    group.add_argument("--per", choices=["antecedent", "consequent"], help="keep K for each")
    options.add_max_overlap(group, "rule")
    results.add_output(parser, FORMATS)


def _opened(arguments: Namespace) -> tuple[Any, str]:
    """Data or a saved result, and its name."""
    [name, *others], opened = arguments.file, None
    if not others and (name == "-" or os.path.exists(name)) and not os.path.isdir(name):
        with Source(options.source(name)) as source:
            name, is_saved = source.name, source.is_saved
            if not os.path.isfile(name):  # a pipe can be read only once
                opened = io.BytesIO(source.whole())
                opened.name = name
        if is_saved:
            return zdd.load(opened or name), name
    return options.read_files(arguments, opened), name


def _has_threshold(arguments: Namespace) -> bool:
    return any(getattr(arguments, key) is not None for key in ("min_support", "min_count", "top_k"))


def _sets(source: Any, name: str, arguments: Namespace) -> zdd.Patterns:
    if not isinstance(source, zdd.Dataset | zdd.Patterns):
        raise ValueError(f"{name} holds a {type(source).__name__}, which has no rows to count in")
    if _has_threshold(arguments):
        if isinstance(source, zdd.Patterns):
            raise ValueError(
                f"{name} is mined already; leave out the threshold, or filter it with zdd show"
            )
        return mine.search(source, arguments)
    if isinstance(source, zdd.Dataset):
        raise ValueError(
            "give one of --min-support, --min-count and --top-k, or --top for the best rules with no threshold"
        )
    if (arguments.method, arguments.order, arguments.scheduler) != ("auto", "rarest-first", None):
        raise ValueError(f"{name} is mined already; leave out --method, --order and --scheduler")
    sets = source.filter(**results.constraints(arguments, source.data.items))
    return sets if arguments.target == "frequent" else getattr(sets, arguments.target)()


def _refuse(arguments: Namespace, defaults: dict[str, Any], cause: str) -> None:
    for key, default in defaults.items():
        if getattr(arguments, key) != default:
            raise ValueError(f"--{key.replace('_', '-')} {cause}")


def _searched(data: zdd.Dataset, arguments: Namespace, bounds: dict[str, Any]) -> zdd.Rules:
    plain: dict[str, Any] = MINING | {
        "min_length": None,
        "include": [],
        "per": None,
        "max_consequent": None if arguments.max_consequent is None else 1,
    }
    _refuse(arguments, plain, "needs one of --min-support, --min-count and --top-k")
    return zdd.rules(
        data,
        top_k=arguments.top,
        by=arguments.by or "leverage",
        max_overlap=arguments.max_overlap,
        max_length=arguments.max_length,
        exclude=results.items_named("--exclude", arguments.exclude, data.items),
        **bounds,
    )


def print_text(rules: zdd.Rules, sets: zdd.Patterns | None, by: str, most: int) -> None:
    print(
        counted(rules.size, "rule")
        + ("" if sets is None else f" from {counted(sets.size, 'set')}"),
        flush=True,
    )
    best = rules.top(most, by)
    measured = [] if by in ("count", "confidence", "lift") else [by]
    values = [value for columns in best._columns() for value in columns[by].tolist()]
    rows = [
        (
            f"{rule.count:,}",
            f"{rule.confidence:.1%}",
            f"{rule.lift:.2f}",
            *(f"{value:.4g}" for _ in measured),
            " -> ".join(itemset_text(in_item_order(list(side))) for side in rule[:2]),
        )
        for rule, value in zip(best, values, strict=True)
    ]
    if rows:
        summary.print_table(
            ("count", "confidence", "lift", *measured, f"top {len(rows)} by {by}"),
            rows,
            text_last=True,
        )


def _chosen(rules: zdd.Rules, arguments: Namespace, is_written: bool) -> zdd.Rules:
    if arguments.non_redundant:
        rules = rules.non_redundant()
    if arguments.top is None and not (arguments.by and is_written):
        return rules
    k = rules.size if arguments.top is None else arguments.top
    return rules.top(k, arguments.by or "lift", arguments.per, arguments.max_overlap)


def run(arguments: Namespace) -> None:
    destination = results.destination(arguments, FORMATS)
    if arguments.top is None:
        _refuse(arguments, {"per": None, "max_overlap": None}, "needs --top")
    source, name = _opened(arguments)
    items = getattr(getattr(source, "data", source), "items", ())
    bounds: dict[str, Any] = {
        "min_confidence": arguments.min_confidence,
        "min_lift": arguments.min_lift,
    } | {
        side: results.items_named(f"--{side}", texts, items)
        for side in ("antecedent", "consequent")
        if (texts := getattr(arguments, side))
    }
    sets, by, most = None, arguments.by or "lift", summary.TOP
    if (
        isinstance(source, zdd.Dataset)
        and arguments.top is not None
        and not _has_threshold(arguments)
    ):
        rules, by, most = (
            _searched(source, arguments, bounds),
            arguments.by or "leverage",
            arguments.top,
        )
    elif isinstance(source, zdd.Rules):
        _refuse(
            arguments,
            MINING | {"min_support": None, "top_k": None},
            f"is for mining, and {name} holds rules",
        )
        bounds |= {
            "max_consequent": arguments.max_consequent or None,
            "min_count": arguments.min_count,
        }
        rules = _chosen(
            source.filter(**bounds, **results.constraints(arguments, items)),
            arguments,
            bool(destination),
        )
    else:
        sets = _sets(source, name, arguments)
        longest = 1 if arguments.max_consequent is None else arguments.max_consequent or None
        rules = _chosen(sets.rules(**bounds, max_consequent=longest), arguments, bool(destination))
    if destination:
        rules.write(destination, format=arguments.format)
    if arguments.json:
        mined = {} if sets is None else {"sets": sets.size, "stats": sets.stats.as_dict()}
        print(json.dumps({"size": rules.size} | mined))
    elif not destination:
        print_text(rules, sets, by, most)
