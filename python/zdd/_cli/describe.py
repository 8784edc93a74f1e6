"""Show a dataset's shape, and how many sets to expect at each threshold."""

import json
from argparse import ArgumentParser, Namespace

from zdd._cli import options


def add_arguments(parser: ArgumentParser) -> None:
    options.add_input(parser)
    parser.add_argument(
        "--seconds", type=float, default=1, help="for trying thresholds; default: 1"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options.add_limits(parser)


def run(arguments: Namespace) -> None:
    description = options.read_input(arguments).describe(seconds=arguments.seconds)
    print(json.dumps(description.as_dict(), default=str) if arguments.json else description)
