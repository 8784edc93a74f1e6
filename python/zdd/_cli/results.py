"""The options that choose among sets, and that say where they go."""

import difflib
from argparse import ArgumentParser, Namespace
from collections.abc import Hashable, Sequence
from typing import Any

import zdd
from zdd._basics.labels import Labels
from zdd._cli import options, summary
from zdd._io.files import format_of
from zdd._nouns.patterns import FORMATS


def add_constraints(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("constraints")
    group.add_argument("--min-length", type=int, metavar="N")
    group.add_argument("--max-length", type=int, metavar="N")
    for flag in ("--include", "--exclude"):
        group.add_argument(flag, nargs="+", action="extend", default=[], metavar="ITEM")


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
    lengths = {key: getattr(arguments, key) for key in ("min_length", "max_length")}
    return {key: value for key, value in lengths.items() if value is not None} | {
        key: items_named(f"--{key}", getattr(arguments, key), items)
        for key in ("include", "exclude")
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
        summary.print_json(sets)
    elif not destination:
        summary.print_text(sets, noun)
