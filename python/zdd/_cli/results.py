"""The options that choose among sets, and that say where they go."""

import difflib
import json
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Sequence
from typing import Any

import zdd
from zdd._basics.labels import Labels
from zdd._cli import options, summary
from zdd._io.files import format_of
from zdd._nouns.patterns import FORMATS

CONSTRAINTS = ("min_length", "max_length", "include", "exclude")


def add_constraints(parser: ArgumentParser, keys: Sequence[str] = CONSTRAINTS) -> None:
    group = parser.add_argument_group("constraints")
    for key in keys:
        if key.endswith("length"):
            group.add_argument("--" + key.replace("_", "-"), type=int, metavar="N")
        else:
            group.add_argument(f"--{key}", nargs="+", action="extend", default=[], metavar="ITEM")


def items_named(flag: str, texts: Sequence[str], items: Sequence[Hashable]) -> list[Hashable]:
    """A mistyped item would silently match nothing, so it is an error here."""
    by_text = {str(item): item for item in items} if texts else {}
    for text in texts:
        if text not in by_text:
            near = Labels(by_text).near(text)
            close = [near] if near else difflib.get_close_matches(text, by_text, n=1)
            raise ValueError(
                f"{flag}: there is no item {text!r}"
                + (f"; did you mean {close[0]!r}?" if close else "")
            )
    return [by_text[text] for text in texts]


def spelled_as(data: zdd.Dataset, items: Sequence[Hashable]) -> zdd.Dataset:
    """One file's 7 is another's "7"."""
    by_text = {str(item): item for item in items}
    known = set(items)
    others = {
        item: by_text[str(item)]
        for item in data.items
        if item not in known and str(item) in by_text
    }
    return data.aggregate(others) if others else data


def constraints(arguments: Namespace, items: Sequence[Hashable]) -> dict[str, Any]:
    return {
        key: items_named(f"--{key}", value, items) if isinstance(value, list) else value
        for key in CONSTRAINTS
        if (value := getattr(arguments, key, None)) is not None
    }


def add_output(parser: ArgumentParser, formats: Sequence[str] = FORMATS) -> None:
    parser.add_argument(
        "-o", "--output", metavar="OUT", help="write them all; - is standard output"
    )
    parser.add_argument(
        "--format", choices=formats, help=f"default: by OUT's ending, or {formats[0]}"
    )
    parser.add_argument("--json", action="store_true", help="print the summary as one JSON object")


def destination(arguments: Namespace, formats: Sequence[str] = FORMATS) -> Any:
    if arguments.json and arguments.output == "-":
        raise ValueError("--json and -o - would both write to standard output")
    if arguments.format and arguments.output is None:
        raise ValueError("--format needs -o; for standard output, pass -o -")
    format_of(arguments.output, arguments.format, formats, formats[0])
    return options.destination(arguments, arguments.output)


def report(sets: zdd.Patterns, destination: Any, arguments: Namespace, noun: str) -> None:
    if destination:
        sets.write(destination, format=arguments.format)
    if arguments.json:
        print(json.dumps(summary.as_dict(sets)))
    elif not destination:
        summary.print_text(sets, noun)
