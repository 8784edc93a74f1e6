"""Options that several subcommands share."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import AbstractContextManager

import zdd
from zdd._files import Destination


def share(text: str) -> float:
    """`0.01` or `1%`. The percent sign moves the point, so that nothing is rounded twice."""
    try:
        return float(text.removesuffix("%").strip() + "e-2" if text.endswith("%") else text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a share such as 0.01 or 1%") from None


def byte_size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([kmgt]?)(i?)b?", text.lower())
    if not found:
        raise ArgumentTypeError(f"{text!r} is not a size such as 500M or 2G")
    return int(float(found[1]) * (1024 if found[3] else 1000) ** " kmgt".index(found[2] or " "))


def add_input(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a FIMI file, or - for standard input")


def read_input(arguments: Namespace) -> zdd.Dataset:
    return zdd.read(sys.stdin.buffer if arguments.file == "-" else arguments.file)


def add_limits(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("limits")
    group.add_argument("--threads", type=int, metavar="N", help="default: all cores")
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="for each step")
    group.add_argument(
        "--max-memory",
        type=byte_size,
        metavar="SIZE",
        help="such as 2G; default: most of what is free",
    )


def limits(arguments: Namespace) -> AbstractContextManager[None]:
    return zdd.limits(
        timeout=arguments.timeout, max_memory=arguments.max_memory, threads=arguments.threads
    )


def destination(arguments: Namespace) -> Destination:
    """Where `-o` points, checked before any long work."""
    output: str = arguments.output
    if output == "-":
        return sys.stdout.buffer
    if not os.path.isdir(os.path.dirname(output) or "."):
        raise ValueError(f"cannot write {output}: its folder does not exist")
    source = getattr(arguments, "file", "")
    if os.path.isfile(output) and os.path.isfile(source) and os.path.samefile(output, source):
        raise ValueError(f"-o {output} would overwrite the input")
    return output
