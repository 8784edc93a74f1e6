"""Weka's ARFF, dense and sparse. Every pattern here takes time in proportion to its line."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

lazy import numpy as np

from zdd import _core
from zdd._basics.errors import InputError
from zdd._basics.limits import check, current_limits
from zdd._io.readers.table import Coder, Column, Table, to_number

START = re.compile(rb"(?:\s|%[^\r\n]*+)*+@relation\s", re.IGNORECASE)
# A comment, a quoted value, a quote that is left open, a brace or a word. Commas are as spaces.
TOKEN = re.compile(r"""%.*|'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|['"].*|[{}]|[^\x00-\x20,{}%'"]+""")
ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
NUMERIC = ("numeric", "real", "integer")


def _tokens(line: str) -> list[str]:
    if line.isascii() and not any(mark in line for mark in "%'\"{}"):
        return line.replace(",", " ").split()
    tokens = TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1][0] == "%" else tokens


def _value(token: str) -> str | None:
    if token[0] not in "'\"":
        return None if token == "?" else token
    if not re.fullmatch(r"""(['"])(?:(?!\1)[^\\]|\\.)*+\1""", token):
        raise ValueError(f"the quote in {token!r:.40} is never closed")
    return re.sub(r"\\(.)", lambda found: ESCAPES.get(found[1], found[1]), token[1:-1])


class Arff(Table):
    def __init__(self, source: str, text: Iterable[bytes]) -> None:
        super().__init__(source, [])
        self.kinds: list[Any] = []
        lines = (line.decode() for piece in text for line in piece.splitlines())
        self._rows = ((n, tokens) for n, line in enumerate(lines, 1) if (tokens := _tokens(line)))
        for line, (keyword, *rest) in self._rows:
            if keyword.lower() == "@data":
                return
            try:
                self._declare(keyword.lower(), rest)
            except ValueError as error:
                raise self._error(str(error), line) from None
        raise self.error("there is no @data line")

    def _error(self, cause: str, line: int) -> InputError:
        return InputError(f"{self.source}, line {line}: {cause}")

    def _declare(self, keyword: str, tokens: list[str]) -> None:
        check()
        if keyword == "@relation":
            return
        if keyword != "@attribute" or len(tokens) < 2:
            raise ValueError("expected @attribute with a name and a type, or @data")
        self.names.append(_value(tokens[0]))
        if tokens[1] == "{" and tokens[-1] == "}":
            self.kinds.append([_value(token) or token for token in tokens[2:-1]])
        elif (kind := tokens[1].lower().partition("[")[0]) in (*NUMERIC, "string", "date"):
            self.kinds.append(kind)
        else:
            raise ValueError(f"the type {tokens[1]!r:.40} is not read")

    def _cells(self, lines: list[int], places: list[Any]) -> Iterator[list[str]]:
        """Each row's written values. `places` gets the attributes of those of a sparse row."""
        for line, tokens in self._rows:
            if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
                raise self._error(
                    f"{{{tokens[-2]}}} is an instance weight, which is not read. "
                    "Make the weights an attribute, and name it with weights=",
                    line,
                )
            at: Any = range(len(tokens))
            if tokens[0] == "{":
                keys, tokens, is_closed = tokens[1:-1:2], tokens[2:-1:2], tokens[-1] == "}"
                at = [
                    int(key) if key.isdecimal() and len(key) < 10 else len(self.names)
                    for key in keys
                ]
                if (
                    not is_closed
                    or not len(set(at)) == len(at) == len(tokens)
                    or max(at, default=-1) >= len(self.names)
                ):
                    raise self._error(
                        "expected {attribute value, ...}, with attributes counted from 0", line
                    )
            elif len(tokens) != len(self.names):
                raise self._error(
                    f"{len(tokens):,} values for {len(self.names):,} attributes", line
                )
            lines.append(line)
            places.append(at)
            yield tokens

    def load(self, positions: Iterable[int]) -> Callable[[int], Column]:
        """A column is made when it is taken, so that sparse data is never held whole."""
        lines: list[int] = []
        places: list[Any] = []
        sets, tokens = _core.encode(self._cells(lines, places), lambda *_: None, current_limits())
        self.note_rows(len(lines), lines, {})
        ends, codes = sets.take_arrays()
        check(32 * len(codes))
        every = np.arange(len(self.names), dtype=np.uint32)
        attributes = np.concatenate(
            [every[:0], *(every if type(at) is range else every[at] for at in places)]
        )
        rows = np.repeat(np.arange(len(lines), dtype=np.uint32), np.diff(ends).astype(np.int64))
        starts, cells = _core.group(
            [(attributes, np.arange(len(codes)))], len(every), current_limits()
        ).take_arrays()

        def column(at: int) -> Column:
            kind, own = self.kinds[at], cells[starts[at] : starts[at + 1]]
            used, local = np.unique(codes[own], return_inverse=True)
            # A sparse row leaves out the first value, or the number 0.
            values: list[Any] = [
                next(iter(kind), None)
                if isinstance(kind, list)
                else "0"
                if kind in NUMERIC
                else None
            ]
            allowed = {None, *kind}
            for code in used.tolist():
                try:
                    values.append(value := _value(str(tokens[code])))
                    if (
                        (value not in allowed)
                        if isinstance(kind, list)
                        else (kind in NUMERIC and to_number(value) is None)
                    ):
                        raise ValueError(
                            f"{value!r:.40} is no value of the attribute {self.names[at]!r}"
                        )
                except ValueError as error:
                    raise self.error(
                        str(error), int(rows[own[np.argmax(codes[own] == code)]])
                    ) from None
            dense = np.ones(self.n_rows, np.uint32)
            dense[rows[own]] = local + 2
            return Column(self.names[at], dense, values).recoded(values).take(slice(None))

        return column

    def feed(self, coders: dict[int, Coder]) -> None:
        column = self.load(coders)
        for at, coder in coders.items():
            coder.add(column(at).cells())
