"""Patterns as streamed files."""

from zdd._export.names import format_of, tokens
from zdd._files import Destination, writing
from zdd._limits import Call
from zdd._patterns import Patterns

SHORTEST_LINE = 4


def write(sets: Patterns, path: Destination, format: str | None) -> None:
    format_of(path, format, ["fimi"], "fimi")
    names = [name.encode() for name in tokens(sets._labels.items)]
    with Call("writing") as call, writing(path, sets.size * SHORTEST_LINE) as file:
        sets._native.write_lines(file.write, names, " ", " (", ")\n", call.limits)
