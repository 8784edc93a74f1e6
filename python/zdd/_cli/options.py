"""Options that several subcommands share."""

import os
import re
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from operator import attrgetter
from typing import IO, Any

import zdd
from zdd._basics.labels import ORDER_RULES
from zdd._cli import wording
from zdd._io.readers.options import LAYOUTS, Options
from zdd._io.readers.source import Source, files_in


def share(text: str) -> float:
    """`0.01` or `1%`. The percent sign moves the point, so that nothing is rounded twice."""
    try:
        return float(text.removesuffix("%").strip() + "e-2" if text.endswith("%") else text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a share such as 0.01 or 1%") from None


def count(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ArgumentTypeError(
            f"{text!r} is not a number of rows; for a share, use --min-support"
        ) from None


def byte_size(text: str) -> int:
    found = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([kmgt]?)(i?)b?", text.lower())
    if not found:
        raise ArgumentTypeError(f"{text!r} is not a size such as 500M or 2G")
    return int(float(found[1]) * (1024 if found[3] else 1000) ** " kmgt".index(found[2] or " "))


def add_input(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="+",
        help="FIMI, SPMF, CSV, xlsx, ARFF or Parquet, or a folder of them; - is standard input",
    )
    group = parser.add_argument_group("reading")
    group.add_argument("--layout", choices=LAYOUTS, help="default: inferred where it is certain")
    group.add_argument(
        "--basket", nargs="+", action="extend", metavar="COLUMN", help="of order lines"
    )
    group.add_argument("--item", metavar="COLUMN", help="of order lines; alone, of whole baskets")
    group.add_argument("--item-sep", metavar="TEXT", help="between the items in such a cell")
    group.add_argument(
        "--quantity", metavar="COLUMN", help="a line is left out unless it is above 0"
    )
    group.add_argument("--classes", metavar="COLUMN")
    group.add_argument("--missing", nargs="*", metavar="TEXT", help="the cells that mean no item")
    group.add_argument("--quote", choices=['"', "'", ""], metavar="MARK")
    group.add_argument("--columns", nargs="+", metavar="COLUMN", help="the ones that give items")
    group.add_argument("--ignore", nargs="*", metavar="COLUMN", help="ones that give no items")
    group.add_argument("--weights", metavar="COLUMN")
    group.add_argument("--row-ids", metavar="COLUMN")
    group.add_argument("--bins", type=int, metavar="N", help="cut numeric columns into N quantiles")
    add_text_options(group)


def source(path: str) -> str | IO[bytes]:
    if path == "-" and sys.stdin is None:
        raise ValueError("standard input is closed")
    return sys.stdin.buffer if path == "-" else path


def _is_saved(path: str) -> bool:
    with Source(path) as opened:
        return opened.is_saved


def _given(arguments: Namespace) -> dict[str, Any]:
    return {key: getattr(arguments, key) for key in Options._fields}


def read_input(arguments: Namespace) -> zdd.Dataset:
    """A saved dataset, or else the files."""
    name, *others = arguments.file
    if others or not os.path.isfile(name) or not _is_saved(name):
        return read_files(arguments)
    if not isinstance(data := zdd.load(name), zdd.Dataset):
        raise ValueError(
            f"{name} holds {type(data).__name__}, and no dataset; open it with zdd show"
        )
    if unused := [key for key, value in _given(arguments).items() if value is not None]:
        raise ValueError(f"{name} is a saved dataset; leave out --{unused[0].replace('_', '-')}")
    return data


def read_files(arguments: Namespace, opened: IO[bytes] | None = None) -> zdd.Dataset:
    files = list(map(source, arguments.file))
    data = zdd.read(opened or (files if files[1:] else files[0]), **_given(arguments))
    used = ", ".join(f"{key}={value!r}" for key, value in (data.read_options or {}).items())
    print(f"zdd: read with {wording.with_flags(used)}", file=sys.stderr)
    return data


def add_text_options(group: Any) -> None:
    group.add_argument(
        "--header",
        nargs="?",
        type=int,
        const=True,
        metavar="N",
        help="there is one, or N rows stand above the data",
    )
    group.add_argument("--no-header", dest="header", action="store_false", default=None)
    group.add_argument("--footer", type=int, metavar="N", help="N rows stand below the data")
    group.add_argument("--decimal", choices=[".", ","], metavar="MARK")
    group.add_argument(
        "--sep", type=lambda text: "\t" if text in ("tab", "\\t") else text, metavar="CHARACTER"
    )
    group.add_argument("--encoding", metavar="NAME")
    group.add_argument("--sheet", metavar="NAME")


def add_order(parser: ArgumentParser, default: str = "rarest-first") -> None:
    parser.add_argument(
        "--order",
        choices=ORDER_RULES,
        default=default,
        help=f"of the diagram's items; default: {default}",
    )


def add_max_overlap(group: Any, noun: str) -> None:
    group.add_argument(
        "--max-overlap",
        type=share,
        metavar="J",
        help=f"skip a {noun} whose rows overlap more with a better one's",
    )


def add_limits(parser: ArgumentParser) -> None:
    parser.set_defaults(limits=attrgetter("timeout", "max_memory", "threads"))
    group = parser.add_argument_group("limits")
    group.add_argument("--threads", type=int, metavar="N", help="default: all cores")
    group.add_argument("--timeout", type=float, metavar="SECONDS", help="for the whole command")
    group.add_argument(
        "--max-memory",
        type=byte_size,
        metavar="SIZE",
        help="such as 2G; default: most of what is free",
    )


def _is_input(path: str, arguments: Namespace) -> bool:
    inputs = [getattr(arguments, key, None) for key in ("file", "apply", "classes")]
    for name in files_in([os.devnull, *filter(None, inputs)]):
        with suppress(OSError):
            if os.path.samestat(os.stat(path), os.fstat(0) if name == "-" else os.stat(name)):
                return os.path.isfile(path)
    return False


def destination(arguments: Namespace, output: str | None) -> Any:
    """Where an output option points, checked before any long work."""
    if output is None or output == "-":
        return output and sys.stdout.buffer
    if not output or not os.path.isdir(os.path.dirname(output) or "."):
        raise ValueError(f"cannot write {output!r}: there is no such folder")
    if _is_input(output, arguments):
        raise ValueError(f"writing {output} would overwrite the input")
    return output
